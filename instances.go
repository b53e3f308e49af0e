package segno

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/segno/segno/correlation"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/store"
)

// Status is where an instance stands.
type Status = interp.Status

// The statuses.
const (
	Running    = interp.Running
	Waiting    = interp.Waiting
	Suspended  = interp.Suspended
	Completed  = interp.Completed
	Faulted    = interp.Faulted
	Exited     = interp.Exited
	Cancelled  = interp.Cancelled
	Terminated = interp.Terminated
)

// ErrSuspended means that an instance goes no further until an operator's command.
var ErrSuspended = errors.New("the instance is suspended")

// Summary is an instance as a list shows it.
type Summary struct {
	ID               string
	Process, Version string
	Status           Status
	// Ended is zero until it has.
	Started, Ended time.Time
	// Reason says why it is suspended.
	Reason string
}

// Instance is an instance as it stood at one moment.
type Instance struct {
	Summary
	Output Value
	// Fault is the one that ended it, or at which it is suspended.
	Fault *Fault
	// Variables are the process's own.
	Variables map[string]Value
	// WaitingFor has the first 100 of the messages, answers and times that it waits for.
	WaitingFor []Wait
}

// Wait is a message, an answer or a time that an instance waits for.
type Wait = interp.Wait

const waitsShown = 100

// Filter selects instances. A field that is zero selects all.
type Filter struct {
	Process string
	Status  Status
	// After is the id of the last instance of the page before.
	After string
	Limit int
}

// Start starts an instance of a process that has no start activity, and returns its id once it is stored.
func (e *Engine) Start(ctx context.Context, process string, input any) (id string, err error) {
	d, err := e.process(process)
	if err != nil {
		return "", err
	}
	if d.StartsByMessage {
		starts := slices.DeleteFunc(slices.Sorted(maps.Keys(d.Operations)), func(op string) bool { return !correlation.Starts(d.Operations[op]) })
		return "", fmt.Errorf("the process %s is started by a message, so send it %s", process, strings.Join(starts, " or "))
	}
	value, err := fromGo(input)
	if err != nil {
		return "", expr.Faultf(expr.InvalidMessage, "the input cannot be carried: %v", err)
	}
	if fault := e.config.Limits.checkSize(value, "the input"); fault != nil {
		return "", fault
	}
	err = e.do(ctx, func(b *batch) error {
		a := b.create(d, value, nil)
		id = formatID(a.row.ID)
		return b.step(a, interp.Tick{})
	})
	if err != nil {
		return "", err
	}
	return id, nil
}

// Wait waits until an instance has ended or is suspended, and returns it. Unless it completed, there is an
// error too: ErrSuspended, the *Fault that ended it, or one named exited, cancelled or terminated.
func (e *Engine) Wait(ctx context.Context, id string) (*Instance, error) {
	news, stopWaiting := e.endings.add(parseID(id))
	defer stopWaiting()
	in, err := e.look(ctx, id, func(s Status) bool { return s.Ended() || s == Suspended })
	if in == nil && err == nil {
		in, err = await(ctx, e, news)
	}
	switch {
	case err != nil || in.Status == Completed:
		return in, err
	case in.Status == Suspended:
		return in, fmt.Errorf("%w: %s", ErrSuspended, in.Reason)
	case in.Fault != nil:
		return in, in.Fault
	}
	return in, expr.Faultf(string(in.Status), "the instance ended as %s", in.Status)
}

// Instance looks an instance up by its id. If it is suspended because its state cannot be read, only its Summary is filled in.
func (e *Engine) Instance(ctx context.Context, id string) (*Instance, error) {
	return e.look(ctx, id, func(Status) bool { return true })
}

// look returns an instance, or nil if its status is not wanted.
func (e *Engine) look(ctx context.Context, id string, wanted func(Status) bool) (*Instance, error) {
	var row store.Instance
	var state []byte
	err := e.config.Store.View(ctx, func(r store.Reader) (err error) {
		if row, err = r.Instance(parseID(id)); err == nil && wanted(Status(row.Status)) {
			state, err = r.State(row.ID)
		}
		return err
	})
	if err != nil || !wanted(Status(row.Status)) {
		return nil, about("instance", id, err)
	}
	in, unreadable := e.decode(row, state)
	if unreadable != nil && !row.Unreadable {
		return nil, about("instance", id, unreadable)
	}
	return describe(row, in), nil
}

// List lists instances in the order in which they started.
func (e *Engine) List(ctx context.Context, filter Filter) (list []Summary, err error) {
	err = e.config.Store.View(ctx, func(r store.Reader) error {
		rows, err := r.Instances(store.InstanceQuery{Process: filter.Process, Status: string(filter.Status), After: parseID(filter.After), Limit: filter.Limit})
		for _, row := range rows {
			list = append(list, summarize(row))
		}
		return err
	})
	return list, err
}

func summarize(row store.Instance) Summary {
	return Summary{
		ID: formatID(row.ID), Process: row.Process, Version: row.Version, Status: Status(row.Status),
		Started: row.Started, Ended: row.Ended, Reason: row.Reason,
	}
}

func describe(row store.Instance, in *interp.Instance) *Instance {
	described := &Instance{Summary: summarize(row)}
	if in == nil {
		return described
	}
	described.Output, described.Fault, described.WaitingFor = Value{in.Output()}, ownFault(in.Fault()), in.Waits(waitsShown)
	described.Variables = map[string]Value{}
	for name, value := range in.Variables() {
		described.Variables[name] = Value{value}
	}
	return described
}
