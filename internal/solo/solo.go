// Package solo runs one process by itself, on the memory store, until it ends or can go no further.
// It is what `segno run` does.
package solo

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/sources"
	"github.com/segno/segno/store"
	"github.com/segno/segno/store/memory"
)

// Config says what to run, and who is told of it. Logger and the callbacks are required.
type Config struct {
	Process *segno.Process
	// Others are the processes that it reaches. Only the instances that come of a call activity are traced and explained.
	Others   []*segno.Process
	Bindings segno.Bindings
	Limits   segno.Limits
	Logger   *slog.Logger

	// Input starts a process that is not started by a message.
	Input segno.Value
	// Messages are sent in order, each once the engine has settled.
	Messages []Message
	// Fast skips the time in which nothing happens, and gives up once only repeating alarms have fired
	// IdleAlarms times in a row (10,000 if zero).
	Fast       bool
	IdleAlarms int

	// OnEntry is told of each entry of history, and whose it is. It is called on
	// another goroutine than the other callbacks.
	OnEntry func(who Who, entry segno.Entry)
	// OnSkip is told when the clock skips.
	OnSkip func(from, to time.Time)
	// OnUntaken is told of each message that no activity took, by its index: at once if it is refused
	// or ignored, and otherwise at the end.
	OnUntaken func(index int, fate segno.Fate, reason string)
}

// Result is how a run ended.
type Result struct {
	// Outputs are those of the instances that completed or, if the process has no output, their replies,
	// as JSON or XML.
	Outputs []string
	// Problems explain, in position, each instance that did not complete.
	Problems source.Errors
	// Instances counts those that started, and Refused the messages that were refused.
	Instances, Refused int
}

// Succeeded reports whether something ran, all of it completed and no message was refused.
func (r *Result) Succeeded() bool { return r.Instances > 0 && len(r.Problems) == 0 && r.Refused == 0 }

// run is one call of Run.
type run struct {
	Config
	engine  *segno.Engine
	store   store.Store
	clock   *clock
	journal *journal
	// hasMicroflow is true if some process is one, and microflows has the ids of the run's own instances if they are.
	hasMicroflow bool
	microflows   []string

	// Once the interrupt has come, it is nil and cancelling is true.
	interrupt     <-chan struct{}
	cancelling    bool
	lastCancelled string
	// open has the accepted messages whose fate is yet to be told.
	open    []accepted
	refused int
	// gaveUp is true if the run was left to its repeating alarms.
	gaveUp bool
}

// Run runs the process. When interrupt is closed it cancels the instances, and goes on until their work is undone.
// The error is source.Errors if partners are not bound.
func Run(ctx context.Context, config Config, interrupt <-chan struct{}) (*Result, error) {
	processes := append([]*segno.Process{config.Process}, config.Others...)
	for _, p := range processes {
		if unbound := unboundPartners(p, config.Bindings); unbound != nil {
			return nil, unbound
		}
	}
	r := &run{
		Config: config, store: memory.New(), clock: &clock{}, journal: newJournal(processes),
		interrupt: interrupt, hasMicroflow: slices.ContainsFunc(processes, func(p *segno.Process) bool { return p.Microflow }),
	}
	var err error
	r.engine, err = segno.New(segno.Config{
		Processes: processes, Store: r.store, Bindings: config.Bindings, Drivers: sources.Drivers,
		Limits: config.Limits, Logger: config.Logger, Now: r.clock.now,
		OnHistory: func(entry segno.Entry) {
			if s := r.journal.record(entry); s != nil {
				config.OnEntry(s.Who, entry)
			}
			r.journal.announce()
		},
	})
	if err != nil {
		return nil, err
	}
	defer r.engine.Close()

	if !r.Process.StartsByMessage {
		id, err := r.engine.Start(ctx, r.Process.Name, r.Input)
		if err != nil {
			return nil, err
		}
		if r.Process.Microflow {
			r.microflows = []string{id}
		}
	}
	if err := r.sendAll(ctx); err != nil {
		return nil, err
	}
	if err := r.passTime(ctx); err != nil {
		return nil, err
	}
	return r.conclude(ctx)
}

func (r *run) conclude(ctx context.Context) (*Result, error) {
	instances, err := r.instances(ctx)
	if err != nil {
		return nil, err
	}
	unfinished, err := r.unfinished(ctx)
	if err != nil {
		return nil, err
	}
	// Closing waits for the last of the history, so that nothing is told after the result.
	if err := r.engine.Close(); err != nil {
		return nil, err
	}
	if err := r.tellLastFates(ctx); err != nil {
		return nil, err
	}
	result := &Result{Instances: len(instances), Refused: r.refused, Problems: r.explain(instances, unfinished), Outputs: r.journal.replies}
	if hasOutput(r.Process) || len(result.Outputs) == 0 {
		result.Outputs = nil
		for _, in := range instances {
			if in.Status == segno.Completed {
				result.Outputs = append(result.Outputs, in.Output.String())
			}
		}
	}
	return result, nil
}

// instances returns all of the run's own that have started, in that order.
func (r *run) instances(ctx context.Context) ([]*segno.Instance, error) {
	return r.lookUp(ctx, slices.Clip(r.microflows), func(in segno.Summary) bool { return in.Process == r.Process.Name && in.Parent == "" })
}

// unfinished returns those of the run's own and of the called instances that have not ended, or have sends left.
func (r *run) unfinished(ctx context.Context) ([]*segno.Instance, error) {
	return r.lookUp(ctx, nil, func(in segno.Summary) bool {
		return (in.Process == r.Process.Name || in.Parent != "") && (!in.Status.Ended() || in.Owes)
	})
}

// lookUp returns the instances with some ids, and then the stored ones that are wanted.
func (r *run) lookUp(ctx context.Context, ids []string, wanted func(segno.Summary) bool) ([]*segno.Instance, error) {
	list, err := r.engine.List(ctx, segno.Filter{})
	for _, in := range list {
		if wanted(in) {
			ids = append(ids, in.ID)
		}
	}
	instances := make([]*segno.Instance, len(ids))
	for i := 0; i < len(ids) && err == nil; i++ {
		instances[i], err = r.engine.Instance(ctx, ids[i])
	}
	return instances, err
}
