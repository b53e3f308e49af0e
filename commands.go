package segno

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/segno/segno/correlation"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/store"
)

// ErrNotAllowed means that the status of an instance or a message does not allow a command.
var ErrNotAllowed = interp.ErrNotAllowed

// Suspend stops an instance where it is. Its messages, answers and timers keep until Resume.
func (e *Engine) Suspend(ctx context.Context, id string) error {
	return e.Command(ctx, id, interp.Suspend)
}

// Resume lets a suspended instance go on, unless it is suspended at a failed activity.
func (e *Engine) Resume(ctx context.Context, id string) error {
	return e.Command(ctx, id, interp.Resume)
}

// Cancel stops an instance and undoes its work, by its termination and compensation handlers. Use Wait to see that end.
func (e *Engine) Cancel(ctx context.Context, id string) error {
	return e.Command(ctx, id, interp.Cancel)
}

// Terminate ends an instance at once. No handler runs.
func (e *Engine) Terminate(ctx context.Context, id string) error {
	return e.Command(ctx, id, interp.Terminate)
}

// Retry runs again the failed activity at which an instance is suspended. It takes WithVariables.
func (e *Engine) Retry(ctx context.Context, id string, repairs ...Repair) error {
	return e.Command(ctx, id, interp.Retry, repairs...)
}

// Skip goes on as if the failed activity at which an instance is suspended had completed. It takes WithResult.
func (e *Engine) Skip(ctx context.Context, id string, repairs ...Repair) error {
	return e.Command(ctx, id, interp.Skip, repairs...)
}

// Fail lets the fault at which an instance is suspended go on its way, whatever undo that drops.
func (e *Engine) Fail(ctx context.Context, id string) error { return e.Command(ctx, id, interp.Fail) }

// Command gives an instance an operator's command by its name, and returns once that is stored.
func (e *Engine) Command(ctx context.Context, id string, command interp.Command, repairs ...Repair) error {
	o, err := e.repairOf(command, repairs)
	if err != nil {
		return err
	}
	return e.onceAdmitted(ctx, id, func() error { return e.command(ctx, id, o) })
}

func (e *Engine) command(ctx context.Context, id string, o interp.Repair) error {
	var refusal error
	err := e.do(ctx, func(b *batch) error {
		if f := b.microflows.running[parseID(id)]; f != nil {
			refusal = b.commandMicroflow(f, o.Command)
			return nil
		}
		a, err := b.load(parseID(id))
		if errors.Is(err, ErrNotFound) {
			if refusal = err; b.results.ofInstance(id) != nil {
				refusal = fmt.Errorf("%s is %w: the microflow has ended", o.Command, ErrNotAllowed)
			}
			return nil
		}
		if err == nil {
			refusal, err = b.command(a, o)
		}
		return err
	}, store.Need{Instances: []int64{parseID(id)}})
	return cmp.Or(err, about("instance", id, refusal))
}

func (b *batch) command(a *active, o interp.Repair) (refusal, err error) {
	status, command := Status(a.row.Status), o.Command
	switch {
	case status.Ended():
		return fmt.Errorf("%s is %w: the instance is %s", command, ErrNotAllowed, status), nil
	case a.instance == nil && command == interp.Terminate:
		return nil, b.terminateUnreadable(a)
	case a.instance == nil:
		return fmt.Errorf("%s is %w: %s", command, ErrNotAllowed, a.row.Reason), nil
	}
	var event interp.Event = command
	if refusal = a.instance.Check(command); refusal == nil && (o.Variables != nil || o.HasWith) {
		if event, refusal = o, a.instance.CheckRepair(o); errors.Is(refusal, interp.ErrInvalidData) {
			refusal = expr.Faultf(expr.InvalidMessage, "%v", refusal)
		}
	}
	if refusal != nil {
		return refusal, nil
	}
	if status != Suspended {
		return nil, b.step(a, event)
	}
	// What it has missed comes first, as the command may have it recall the very children whose ends those are.
	reports, unreadable, err := b.missedReports(a)
	if unreadable != "" && command != interp.Terminate {
		return fmt.Errorf("%s is %w: it waits for the instance %s, which has ended, but whose state cannot be read", command, ErrNotAllowed, unreadable), nil
	}
	for i := 0; i < len(reports) && err == nil; i++ {
		err = b.step(a, reports[i])
	}
	if err == nil {
		err = b.step(a, event)
	}
	// A call whose partner panicked has had no answer.
	b.callAgain(a, nil)
	return nil, err
}

// terminateUnreadable ends an instance without its state, and so without its sends. It frees its keys.
func (b *batch) terminateUnreadable(a *active) error {
	a.row.Status, a.row.Reason, a.row.Calling, a.row.Owes, a.row.Ended = string(Terminated), "", nil, false, b.now()
	b.announce(a)
	if err := b.tx.PutInstance(a.row, store.Change{}); err != nil {
		return err
	}
	if err := b.withdrawTasks(a.row.ID); err != nil {
		return err
	}
	if err := b.leaveFamily(a.row); err != nil {
		return err
	}
	keys, err := b.tx.Keys(a.row.ID)
	for _, key := range append(keys, store.Key{Key: string(correlation.Address(formatID(a.row.ID))), Held: true}) {
		if err == nil && key.Held {
			err = b.releaseKey(a.row, correlation.Key(key.Key))
		}
	}
	return err
}
