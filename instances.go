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
	// Parent is the instance that called it, as a child or as a peer.
	Parent string
	// Owes is true while it has sends that are not delivered, which may be after it has ended.
	Owes bool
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
	// Children has the first 100 of the instances that it has called. Filter.Parent lists all.
	Children []Summary
}

// Wait is a message, an answer or a time that an instance waits for.
type Wait = interp.Wait

const waitsShown, childrenShown = 100, 100

// Wait waits until an instance has ended or is suspended, and returns it. Unless it completed, there is an
// error too: ErrSuspended, the *Fault that ended it, or one named exited, cancelled or terminated.
func (e *Engine) Wait(ctx context.Context, id string) (*Instance, error) {
	if f := e.results.ofInstance(id); f != nil {
		return e.waitForMicroflow(ctx, f)
	}
	var in *Instance
	err := e.onceAdmitted(ctx, id, func() (err error) {
		in, err = watch(ctx, e, &e.endings, parseID(id), func() (*Instance, error) {
			return e.look(context.WithoutCancel(ctx), id, func(s Status) bool { return s.Ended() || s == Suspended })
		})
		return err
	})
	if err != nil {
		return nil, err
	}
	return outcomeOf(in)
}

func outcomeOf(in *Instance) (*Instance, error) {
	switch {
	case in.Status == Completed:
		return in, nil
	case in.Status == Suspended:
		return in, fmt.Errorf("%w: %s", ErrSuspended, in.Reason)
	case in.Fault != nil:
		return in, in.Fault
	}
	return in, expr.Faultf(string(in.Status), "the instance ended as %s", in.Status)
}

// Run starts an instance and waits for it, as Start and Wait do.
func (e *Engine) Run(ctx context.Context, process string, input any, options ...Option) (*Instance, error) {
	if settle(options).staging {
		return nil, fmt.Errorf("to run an instance is %w in the caller's transaction, as it starts only after the commit; use Start, commit, and then Wait", ErrNotAllowed)
	}
	receipt, err := e.submit(ctx, process, "", input, settle(options))
	switch {
	case err != nil:
		return nil, err
	case receipt.flow != nil:
		return e.waitForMicroflow(ctx, receipt.flow)
	}
	return e.Wait(ctx, receipt.Instance)
}

// Instance looks an instance up by its id. If it is suspended because its state cannot be read, only its Summary is filled in.
func (e *Engine) Instance(ctx context.Context, id string) (in *Instance, err error) {
	if f := e.results.ofInstance(id); f != nil {
		return f.describe(), nil
	}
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
	described := describe(row, in)
	if process == nil || calleesOf(process) != nil {
		described.Children, err = e.List(ctx, Filter{Parent: id, Limit: childrenShown})
	}
	return described, err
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
		Started: row.Started, Ended: row.Ended, Reason: row.Reason, Parent: formatID(row.Parent), Owes: row.Owes,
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
