package segno

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/segno/segno/correlation"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/store"
)

// purgePage is how much one transaction deletes, so that steps never wait long for a purge.
const purgePage = 128

func (e *Engine) purgeRegularly(ctx context.Context) {
	interval := min(max(e.config.Retain/10, time.Second), 10*time.Minute)
	// Not at once: after a long downtime, sources and calls must first find what they had already handed over.
	for pause := min(interval, time.Minute); ; pause = interval {
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
		err := e.Purge(ctx, e.now().Add(-e.config.Retain))
		if err != nil && ctx.Err() == nil {
			e.config.Logger.Warn("a purge failed, and will be tried again", "error", err)
		}
	}
}

// Purge deletes the instances that ended before a time, with their history, and the messages that were
// consumed, ignored or refused before it. It keeps what is still owed: a request with no reply yet, an instance
// with sends to deliver or dead ones, a child that its caller may yet compensate, what a suspended instance has called, and for 7 days the message that a repeat must find.
// Tasks go with their instance, and milestones stay.
func (e *Engine) Purge(ctx context.Context, before time.Time) error {
	forgotten := e.now().Add(-correlation.RepeatWindow)
	var errs []error
	for _, status := range []Status{Completed, Faulted, Exited, Cancelled, Terminated} {
		errs = append(errs, e.purge(ctx, e.purgeInstances, func(r store.Reader, after int64) (p purgeable, err error) {
			rows, err := r.Instances(store.InstanceQuery{Status: string(status), After: after, Limit: purgePage})
			for _, in := range rows {
				p.consider(in.ID, in.Started.Before(before), in.Ended.Before(before) && !in.Owes)
				if in.Parent != 0 {
					p.called = append(p.called, in)
				}
			}
			return p, err
		}))
	}
	for _, fate := range []Fate{Consumed, Ignored, Refused} {
		errs = append(errs, e.purge(ctx, e.purgeMessages, func(r store.Reader, after int64) (p purgeable, err error) {
			rows, err := r.Messages(store.MessageQuery{Fate: fate, After: after, Limit: purgePage, WithoutBodies: true})
			for _, m := range rows {
				owed := m.Request && m.Outcome == nil && m.Original == 0 || m.Identities != nil && !m.Arrived.Before(forgotten)
				p.consider(m.ID, m.Arrived.Before(before), m.Since.Before(before) && !owed)
				if m.Outbound {
					p.resent = append(p.resent, m.ID)
				}
			}
			return p, err
		}))
	}
	return errors.Join(errs...)
}

// purgeable is what can go from one page. Pages are in the order of beginning, so they stop at the first that began too late.
type purgeable struct {
	ids []int64
	// called has the instances of the page that were called.
	called []store.Instance
	// resent has its outbound messages.
	resent []int64
	// next is the id after which the next page starts, or 0 if there is none.
	next int64
}

func (p *purgeable) consider(id int64, beganInTime, goes bool) {
	if p.next = 0; beganInTime {
		p.next = id
	}
	if goes {
		p.ids = append(p.ids, id)
	}
}

func (e *Engine) purge(ctx context.Context, remove func(context.Context, purgeable) error, page func(store.Reader, int64) (purgeable, error)) error {
	for p := (purgeable{next: -1}); p.next != 0; {
		err := e.view(ctx, func(r store.Reader) (err error) {
			p, err = page(r, max(p.next, 0))
			return err
		})
		if err == nil && p.ids != nil {
			err = remove(ctx, p)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// purgeMessages looks at each again, as a send that was resent may have died once more.
func (e *Engine) purgeMessages(ctx context.Context, p purgeable) error {
	return e.do(ctx, func(b *batch) error {
		for _, id := range p.ids {
			var m store.Message
			var err error
			if slices.Contains(p.resent, id) {
				m, err = b.tx.Message(id)
			}
			if err == nil && m.Fate != Dead {
				err = b.tx.DeleteMessage(id)
			}
			if err != nil && !errors.Is(err, ErrNotFound) {
				return err
			}
		}
		return nil
	}, store.Need{Messages: p.ids})
}

func (e *Engine) purgeInstances(ctx context.Context, p purgeable) error {
	for _, row := range p.called {
		place := slices.Index(p.ids, row.ID)
		if place < 0 {
			continue
		}
		if keep, err := e.callerNeeds(ctx, row); err != nil {
			return err
		} else if keep {
			p.ids = slices.Delete(p.ids, place, place+1)
		}
	}
	return e.do(ctx, func(b *batch) error {
		for _, id := range p.ids {
			var err error
			var listed, row store.Instance
			if i := slices.IndexFunc(p.called, func(called store.Instance) bool { return called.ID == id }); i >= 0 {
				// It may have been compensated since it was listed.
				listed = p.called[i]
				row, err = b.tx.Instance(id)
			}
			if err == nil && row.Status == listed.Status {
				err = b.tx.DeleteInstance(id)
			}
			if err != nil && !errors.Is(err, ErrNotFound) {
				return err
			}
		}
		return nil
	}, store.Need{Instances: p.ids})
}

// callerNeeds reports whether a called instance has a suspended caller, which may have missed its end,
// or is the last of a line of completed children, each with something to undo, from one that is live.
func (e *Engine) callerNeeds(ctx context.Context, row store.Instance) (bool, error) {
	var line []store.Instance
	var caller store.Instance
	err := e.view(ctx, func(r store.Reader) (err error) {
		caller, err = r.Instance(row.Parent)
		for err == nil && Status(row.Status) == Completed && row.Parent != 0 {
			line = append(line, row)
			row, err = r.Instance(row.Parent)
		}
		return err
	})
	if Status(caller.Status) == Suspended {
		return true, nil
	}
	for i := 0; err == nil && !Status(row.Status).Ended(); i++ {
		if i == len(line) {
			return true, nil
		}
		var state []byte
		err = e.view(ctx, func(r store.Reader) (err error) {
			state, err = r.State(line[i].ID)
			return err
		})
		if err != nil {
			break
		}
		// One that cannot be read is kept.
		if process, unreadable := e.Version(ctx, line[i].Version); unreadable == nil {
			if in, unreadable := interp.Decode(process, state); unreadable == nil && in.Status() == Completed && !in.Undoable() {
				break
			}
		}
	}
	if errors.Is(err, ErrNotFound) {
		err = nil
	}
	return false, err
}
