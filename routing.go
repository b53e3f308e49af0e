package segno

import (
	"errors"
	"time"

	"github.com/segno/segno/correlation"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/store"
)

// routing is the way that a message is to go.
type routing struct {
	route  correlation.Route
	reason *Fault
	holder *active
	// awaited is true if the holder would take the message now.
	awaited bool
}

// decide finds a message's route. First it fires the timers of its instance that were due before it arrived.
func (b *batch) decide(d *deployment, m *store.Message, leftover bool) (routing, error) {
	holder, err := b.holderOf(m)
	for ; err == nil && !leftover && holder != nil && overdue(holder, m.Arrived); holder, err = b.holderOf(m) {
		if err := b.step(holder, interp.Tick{}); err != nil {
			return routing{}, err
		}
		if err := b.rerouteLeftovers(); err != nil {
			return routing{}, err
		}
	}
	if err != nil {
		return routing{}, err
	}
	r := routing{holder: holder, awaited: holder != nil && holder.instance != nil && holder.instance.Awaits(mailOf(m))}
	r.route, r.reason = correlation.Decide(correlation.Situation{
		Operation: d.Operations[m.Operation], Addressed: m.Address != "", Holder: holder != nil, Awaited: r.awaited, Leftover: leftover,
	})
	return r, nil
}

func overdue(a *active, arrival time.Time) bool {
	return !a.row.Wake.IsZero() && a.row.Wake.Before(arrival)
}

// holderOf returns the live instance that a message is addressed to, or the oldest that holds one of its keys, or nil.
func (b *batch) holderOf(m *store.Message) (*active, error) {
	id := m.Instance
	if m.Address == "" {
		id = 0
		for _, key := range m.Keys {
			holder, err := b.tx.Holder(m.Process, key)
			if err != nil {
				return nil, err
			}
			if holder != 0 && (id == 0 || holder < id) {
				id = holder
			}
		}
	}
	if id == 0 {
		return nil, nil
	}
	a, err := b.load(id)
	if errors.Is(err, store.ErrNotFound) || err == nil && (a.row.Process != m.Process || Status(a.row.Status).Ended()) {
		return nil, nil
	}
	return a, err
}

func mailOf(m *store.Message) interp.Mail {
	return interp.Mail{Operation: m.Operation, Keys: convertKeys[correlation.Key](m.Keys), Addressed: m.Address != ""}
}

// follow sends a message along its route.
func (b *batch) follow(d *deployment, m *store.Message, r routing) error {
	m.Expires, m.Outcome = time.Time{}, nil
	switch r.route {
	case correlation.ToHolder:
		m.Fate, m.Instance = store.Held, r.holder.row.ID
		if err := b.tx.PutMessage(*m); err != nil {
			return err
		}
		return b.step(r.holder, mailOf(m))
	case correlation.ToNewInstance:
		starter, err := b.open(*m)
		if err != nil {
			return b.bury(m, expr.Faultf(expr.InvalidMessage, "the message cannot be read: %v", err))
		}
		a := b.create(d, starter.Body, starter)
		m.Fate, m.Instance = store.Consumed, a.row.ID
		if err := b.tx.PutMessage(*m); err != nil {
			return err
		}
		return b.step(a, interp.Tick{})
	case correlation.ToAwaitHolder:
		m.Fate, m.Instance, m.Expires = store.Held, 0, d.Operations[m.Operation].Hold.After(m.Arrived, d.Zone).UTC()
		b.nextExpiry = earlier(b.nextExpiry, interp.Moment{Time: m.Expires})
		return b.tx.PutMessage(*m)
	case correlation.ToDead:
		return b.bury(m, r.reason)
	}
	return b.refuse(d, m, r.reason)
}

// create makes an instance, which its first Tick runs and stores.
func (b *batch) create(d *deployment, input expr.Value, starter *interp.Message) *active {
	now := b.now()
	id := b.instances.next(now)
	a := &active{process: d, row: store.Instance{ID: id, Process: d.Name, Version: d.Version, Started: now}}
	a.anew = func() *interp.Instance { return interp.New(d.Process, formatID(id), now, input, starter) }
	a.instance = a.anew()
	return a
}

func (b *batch) writeKeys(a *active, effects *interp.Effects) error {
	for _, key := range effects.Claimed {
		if err := b.tx.PutKey(a.row.Process, string(key), a.row.ID); err != nil {
			return err
		}
	}
	for _, key := range effects.Released {
		if err := b.releaseKey(a.row.Process, string(key)); err != nil {
			return err
		}
	}
	return nil
}
