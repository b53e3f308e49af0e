package segno

import (
	"context"
	"errors"
	"fmt"
	"time"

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
	// Key selects those that hold or have held a correlation key: "4711", or "byOrder=4711" for one set's.
	// The parts of a key are written with commas between them.
	Key string
	// After is the id of the last instance of the page before.
	After string
	Limit int
}

// Wait waits until an instance has ended or is suspended, and returns it. Unless it completed, there is an
// error too: ErrSuspended, the *Fault that ended it, or one named exited, cancelled or terminated.
func (e *Engine) Wait(ctx context.Context, id string) (*Instance, error) {
	var in *Instance
	err := e.onceAdmitted(ctx, id, func() (err error) {
		in, err = watch(ctx, e, &e.endings, parseID(id), func() (*Instance, error) {
			return e.look(context.WithoutCancel(ctx), id, func(s Status) bool { return s.Ended() || s == Suspended })
		})
		return err
	})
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
func (e *Engine) Instance(ctx context.Context, id string) (in *Instance, err error) {
	err = e.onceAdmitted(ctx, id, func() (err error) {
		in, err = e.look(ctx, id, func(Status) bool { return true })
		return err
	})
	return in, err
}

// look returns an instance, or nil if its status is not wanted.
func (e *Engine) look(ctx context.Context, id string, wanted func(Status) bool) (*Instance, error) {
	var row store.Instance
	var state []byte
	err := e.view(ctx, func(r store.Reader) (err error) {
		if row, err = r.Instance(parseID(id)); err == nil && wanted(Status(row.Status)) {
			state, err = r.State(row.ID)
		}
		return err
	})
	if err != nil || !wanted(Status(row.Status)) {
		return nil, about("instance", id, err)
	}
	var in *interp.Instance
	process, unreadable := e.Version(ctx, row.Version)
	if unreadable == nil {
		in, unreadable = interp.Decode(process, state)
	}
	if unreadable != nil && !row.Unreadable {
		return nil, about("instance", id, unreadable)
	}
	return describe(row, in), nil
}

// List lists instances in the order in which they started.
func (e *Engine) List(ctx context.Context, filter Filter) (list []Summary, err error) {
	query := store.InstanceQuery{Process: filter.Process, Status: string(filter.Status), After: parseID(filter.After), Limit: filter.Limit}
	if filter.Key != "" {
		query.Keys = e.catalog.Load().spellings(filter.Key)
	}
	err = e.view(ctx, func(r store.Reader) error {
		rows, err := r.Instances(query)
		for _, row := range rows {
			list = append(list, summarize(row))
		}
		return err
	})
	return list, err
}

// Key is a correlation key that an instance holds, or has held.
type Key = store.Key

// Keys returns an instance's correlation keys.
func (e *Engine) Keys(ctx context.Context, id string) (keys []Key, err error) {
	err = e.view(ctx, func(r store.Reader) (err error) {
		keys, err = r.Keys(parseID(id))
		return err
	})
	return keys, err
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
