package segno

import (
	"context"
	"errors"
	"time"

	"github.com/segno/segno/correlation"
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
// consumed, ignored or refused before it. It keeps what is still owed: a request with no reply yet, and
// for 7 days the message that a repeat must find.
func (e *Engine) Purge(ctx context.Context, before time.Time) error {
	forgotten := e.now().Add(-correlation.RepeatWindow)
	var errs []error
	for _, status := range []Status{Completed, Faulted, Exited, Cancelled, Terminated} {
		errs = append(errs, e.purge(ctx, store.Tx.DeleteInstance, func(r store.Reader, after int64) (p purgeable, err error) {
			rows, err := r.Instances(store.InstanceQuery{Status: string(status), After: after, Limit: purgePage})
			for _, in := range rows {
				p.consider(in.ID, in.Started.Before(before), in.Ended.Before(before))
			}
			p.need.Instances = p.ids
			return p, err
		}))
	}
	for _, fate := range []Fate{Consumed, Ignored, Refused} {
		errs = append(errs, e.purge(ctx, store.Tx.DeleteMessage, func(r store.Reader, after int64) (p purgeable, err error) {
			rows, err := r.Messages(store.MessageQuery{Fate: fate, After: after, Limit: purgePage, WithoutBodies: true})
			for _, m := range rows {
				owed := m.Request && m.Outcome == nil && m.Original == 0 || m.Identities != nil && !m.Arrived.Before(forgotten)
				p.consider(m.ID, m.Arrived.Before(before), m.Since.Before(before) && !owed)
			}
			p.need.Messages = p.ids
			return p, err
		}))
	}
	return errors.Join(errs...)
}

// purgeable is what can go from one page. Pages are in the order of beginning, so they stop at the first that began too late.
type purgeable struct {
	ids  []int64
	need store.Need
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

func (e *Engine) purge(ctx context.Context, remove func(store.Tx, int64) error, page func(store.Reader, int64) (purgeable, error)) error {
	for p := (purgeable{next: -1}); p.next != 0; {
		err := e.view(ctx, func(r store.Reader) (err error) {
			p, err = page(r, max(p.next, 0))
			return err
		})
		if err == nil && p.ids != nil {
			err = e.do(ctx, func(b *batch) (err error) {
				for i := 0; i < len(p.ids) && err == nil; i++ {
					err = remove(b.tx, p.ids[i])
				}
				return err
			}, p.need)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
