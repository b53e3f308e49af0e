package solo

import (
	"context"
	"errors"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/store"
)

// passTime lets timers fire and partners answer until no instance has anything left but to wait for a message.
func (r *run) passTime(ctx context.Context) error {
	idle := idleness{run: r}
	for {
		next, err := r.settle(ctx)
		if err != nil {
			return err
		}
		switch cancelled, err := r.obeyInterrupt(ctx); {
		case err != nil:
			return err
		case cancelled:
		case next.IsZero():
			return nil
		case r.Fast:
			if r.gaveUp, err = idle.tooLong(ctx, next); r.gaveUp || err != nil {
				return err
			}
			if from, skipped := r.clock.skipTo(next); skipped {
				r.OnSkip(from, next)
			}
		default:
			r.sleepUntil(ctx, next)
		}
	}
}

// settle waits until the clock must move for an instance to go on, and returns the time that it must move
// to. That is zero if no instance has a timer or a call left, and now if the interrupt comes first.
//
// Engine.Settle alone would also wait for a call that its instance has given up, and would count the day
// on which a held message dies.
func (r *run) settle(ctx context.Context) (time.Time, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var next time.Time
	settled := make(chan error, 1)
	go func() {
		var err error
		next, err = r.engine.Settle(ctx)
		settled <- err
	}()
	for {
		// That a microflow has begun is sure to be known only once the engine has settled.
		if active, err := r.active(ctx); !active && !r.hasMicroflow || err != nil {
			return time.Time{}, err
		}
		select {
		case <-r.journal.news:
		case <-r.interrupt:
			return r.clock.now(), nil
		case err := <-settled:
			if err != nil {
				return time.Time{}, err
			}
			if active, err := r.active(ctx); !active || err != nil {
				return time.Time{}, err
			}
			return next, nil
		}
	}
}

// active reports whether some instance will go on without a message or an operator. The timers of other
// processes count only while an instance of this one, or a called one, may be waiting for them. Sends go on
// in any status, but are no longer tried again after the interrupt.
func (r *run) active(ctx context.Context) (active bool, err error) {
	err = r.store.View(ctx, func(reader store.Reader) error {
		rows, err := reader.Instances(store.InstanceQuery{})
		var timers, live bool
		for _, row := range rows {
			status := segno.Status(row.Status)
			active = active || status == segno.Running || status == segno.Waiting && row.Calling != nil
			timers = timers || status == segno.Waiting && !row.Wake.IsZero()
			live = live || status == segno.Waiting && (row.Process == r.Process.Name || row.Parent != 0 && !r.cancelling)
			active = active || row.Owes && (row.Calling != nil || !row.Wake.IsZero() && !r.cancelling)
		}
		active = active || timers && live
		return err
	})
	return active || r.journal.microflowsRun(), err
}

func (r *run) sleepUntil(ctx context.Context, due time.Time) {
	select {
	case <-time.After(due.Sub(r.clock.now())):
	case <-r.journal.news:
	case <-r.interrupt:
	case <-ctx.Done():
	}
}

// interrupted reports whether the interrupt has come. From then on, it cuts no wait short.
func (r *run) interrupted() bool {
	select {
	case <-r.interrupt:
		r.interrupt, r.cancelling = nil, true
	default:
	}
	return r.cancelling
}

// obeyInterrupt cancels, once the interrupt has come, the instances that are new to it, and reports whether
// there were any. One that ends can leave a message that starts another.
func (r *run) obeyInterrupt(ctx context.Context) (bool, error) {
	if !r.interrupted() {
		return false, nil
	}
	list, err := r.engine.List(ctx, segno.Filter{After: r.lastCancelled})
	for _, in := range list {
		// A child is its caller's to cancel, and may itself be part of the undo.
		if r.lastCancelled = in.ID; in.Parent != "" {
			continue
		}
		if err := r.engine.Cancel(ctx, in.ID); err != nil && !errors.Is(err, segno.ErrNotAllowed) {
			return false, err
		}
	}
	return len(list) > 0, err
}
