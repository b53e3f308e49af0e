package segno

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/store"
)

// Repair is what an operator gives with a retry or a skip. It is recorded in the history.
type Repair func(*repairs)

type repairs struct {
	variables map[string]any
	result    *any
}

// WithVariables has a retry first set variables that are in scope at the failed activity. Each key is a name or,
// like order.address.zip, a target of an assign. If one cannot be set, none is, and the error is a *Fault.
func WithVariables(variables map[string]any) Repair {
	return func(r *repairs) { r.variables = variables }
}

// WithResult gives a skip the value that the failed activity's into gets.
func WithResult(result any) Repair { return func(r *repairs) { r.result = &result } }

func (e *Engine) repairOf(command interp.Command, all []Repair) (interp.Repair, error) {
	var r repairs
	for _, repair := range all {
		repair(&r)
	}
	o := interp.Repair{Command: command, HasWith: r.result != nil}
	var unfit *Fault
	switch {
	case !slices.Contains(interp.Commands, command):
		return o, fmt.Errorf("there is no command %q", string(command))
	case len(r.variables) > 0 && command != interp.Retry:
		return o, fmt.Errorf("to give %s variables is %w: only retry takes them", command, ErrNotAllowed)
	case o.HasWith && command != interp.Skip:
		return o, fmt.Errorf("to give %s a result is %w: only skip takes one", command, ErrNotAllowed)
	case o.HasWith:
		o.With, unfit = e.config.Limits.carry(*r.result, "the result")
	case len(r.variables) > 0:
		o.Variables = map[string]expr.Value{}
		for name, data := range r.variables {
			if o.Variables[name], unfit = e.config.Limits.carry(data, "the value of "+name); unfit != nil {
				break
			}
		}
	}
	if unfit != nil {
		return o, unfit
	}
	return o, nil
}

// Report says what a command did to the instances that a filter selects.
type Report struct {
	// Done has the ids of those that took it.
	Done    []string
	Refused []Refusal
	// Next is the filter's After for the next page, or empty if there is none.
	Next string
}

// Refusal is why an instance did not take a command.
type Refusal struct {
	Instance string
	Reason   error
}

// commandPage is how many instances one transaction commands, so that other work never waits long.
const commandPage = 64

// CommandAll gives a command once to each instance that a filter selects, up to its Limit. The filter must select by something.
// Without a Status it selects the suspended ones for resume, retry, skip and fail, and otherwise all that have not ended.
// Beside an error, the report has what was done before it, and Next is where to go on.
func (e *Engine) CommandAll(ctx context.Context, f Filter, command interp.Command, repairs ...Repair) (report Report, _ error) {
	o, err := e.repairOf(command, repairs)
	if err != nil {
		return report, err
	}
	if (f == Filter{After: f.After, Limit: f.Limit}) {
		return report, fmt.Errorf("to %s every instance is %w: select them by process, status, key, fault or parent", command, ErrNotAllowed)
	}
	if command != interp.Suspend && command != interp.Cancel && command != interp.Terminate {
		f.Status = cmp.Or(f.Status, Suspended)
	}
	// Those that start meanwhile are left alone, so that it ends however busy the engine is.
	last, limit := e.instances.highest(e.now()), f.Limit
	for report.Next = f.After; limit <= 0 || len(report.Done)+len(report.Refused) < limit; f.After = report.Next {
		if f.Limit = commandPage; limit > 0 {
			f.Limit = min(commandPage, limit-len(report.Done)-len(report.Refused))
		}
		page, err := e.List(ctx, f)
		page = slices.DeleteFunc(page, func(s Summary) bool { return parseID(s.ID) > last })
		if err == nil && len(page) > 0 {
			err = e.commandSome(ctx, f, page, o, &report)
		}
		if err != nil {
			return report, err
		}
		if len(page) < f.Limit {
			report.Next = ""
			break
		}
		report.Next = page[len(page)-1].ID
	}
	return report, nil
}

func (e *Engine) commandSome(ctx context.Context, f Filter, page []Summary, o interp.Repair, report *Report) error {
	var ids []int64
	for _, s := range page {
		if f.Status != "" || !s.Status.Ended() {
			ids = append(ids, parseID(s.ID))
		}
	}
	if ids == nil {
		return nil
	}
	var some Report
	err := e.do(ctx, func(b *batch) error {
		some = Report{}
		for _, id := range ids {
			if err := b.commandIfSelected(f, id, o, &some); err != nil {
				return err
			}
		}
		return nil
	}, store.Need{Instances: ids})
	if err == nil {
		report.Done, report.Refused = append(report.Done, some.Done...), append(report.Refused, some.Refused...)
	}
	return err
}

// commandIfSelected passes over an instance that has changed since it was listed.
func (b *batch) commandIfSelected(f Filter, id int64, o interp.Repair, report *Report) error {
	a, err := b.load(id)
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	status := Status(a.row.Status)
	if f.Status == "" && status.Ended() || f.Status != "" && status != f.Status || a.instance != nil && !f.selectsFault(a.instance.Fault()) {
		return nil
	}
	refusal, err := b.command(a, o)
	if refusal != nil {
		report.Refused = append(report.Refused, Refusal{formatID(id), refusal})
	} else {
		report.Done = append(report.Done, formatID(id))
	}
	if err != nil {
		return err
	}
	return b.followUp()
}
