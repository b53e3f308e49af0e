package segno

import (
	"errors"
	"slices"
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
	// version is the one whose rules decided.
	version *deployment
	// awaited is true if the holder would take the message now.
	awaited bool
}

// governing returns the version whose rules apply to a message: that of its instance, if it has one.
func (b *batch) governing(m *store.Message, holder *active) *deployment {
	if holder != nil && b.catalog.versions[holder.row.Version] != nil {
		return b.catalog.versions[holder.row.Version]
	}
	return b.catalog.receiver(m.Process, m.Operation)
}

// decide finds a message's route.
func (b *batch) decide(m *store.Message, holder *active, leftover bool) routing {
	r := routing{holder: holder, version: b.governing(m, holder)}
	if r.version == nil {
		r.route, r.reason = correlation.ToRefusal, expr.Faultf(correlation.NoInstance, "%s no longer has the operation %s", m.Process, m.Operation)
	} else {
		r.awaited = holder != nil && holder.instance != nil && holder.instance.Awaits(b.mailOf(r.version, m))
		r.route, r.reason = correlation.Decide(correlation.Situation{
			Operation: r.version.Operations[m.Operation], Addressed: m.Address != "", Holder: holder != nil, Awaited: r.awaited,
			Leftover: leftover, Retired: r.version != b.catalog.current[m.Process],
		})
	}
	if leftover && r.route == correlation.ToRefusal && !m.Request {
		r.route = correlation.ToDead
	}
	return r
}

// holderAfterTimers returns a message's instance, having first fired those of its timers that were due before the message arrived.
func (b *batch) holderAfterTimers(m *store.Message, arrival time.Time) (*active, error) {
	// A longer backlog must not hold up the batch. The instance still takes the message only after it.
	for ticks := batchSize; ; ticks-- {
		holder, err := b.holderOf(m)
		if err != nil || holder == nil || ticks == 0 || holder.row.Wake.IsZero() || !holder.row.Wake.Before(arrival) {
			return holder, err
		}
		if err := b.step(holder, interp.Tick{}); err != nil {
			return nil, err
		}
		if err := b.rerouteLeftovers(); err != nil {
			return nil, err
		}
	}
}

// holderOf returns the live instance that a message is addressed to, or the oldest that holds one of its keys, or nil.
func (b *batch) holderOf(m *store.Message) (_ *active, err error) {
	id := m.Instance
	if m.Address == "" {
		if id, err = b.oldestHolder(m, nil); err != nil || id == 0 {
			return nil, err
		}
	}
	a, err := b.load(id)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	}
	if err != nil || a.row.Process != m.Process || Status(a.row.Status).Ended() {
		return nil, err
	}
	if d := b.catalog.versions[a.row.Version]; d != nil && d.Operations[m.Operation] == nil {
		return nil, nil
	} else if d != nil && d.SharedKeys && m.Address == "" {
		return b.amongSharers(m, a, d)
	}
	return a, nil
}

// oldestHolder returns the oldest instance that holds a key that the message has in that instance's version,
// among those that count, or 0.
func (b *batch) oldestHolder(m *store.Message, counts func(int64, correlation.Key) bool) (oldest int64, _ error) {
	for _, key := range convertKeys[correlation.Key](m.Keys) {
		id, err := b.tx.Holder(m.Process, string(key), 0)
		if err != nil {
			return 0, err
		}
		if id == 0 || oldest != 0 && oldest <= id || counts != nil && !counts(id, key) {
			continue
		}
		row, err := b.row(id)
		if err != nil {
			return 0, err
		}
		if slices.Contains(b.keysFor(b.catalog.versions[row.Version], m), key) {
			oldest = id
		}
	}
	return oldest, nil
}

func (b *batch) mailOf(d *deployment, m *store.Message) interp.Mail {
	return interp.Mail{Operation: m.Operation, Keys: b.keysFor(d, m), Addressed: m.Address != ""}
}

// follow sends a message along its route.
func (b *batch) follow(m *store.Message, r routing) error {
	m.Outcome = nil
	switch r.route {
	case correlation.ToHolder:
		b.setFate(m, Held)
		m.Instance = r.holder.row.ID
		if err := b.tx.PutMessage(*m); err != nil {
			return err
		}
		return b.step(r.holder, b.mailOf(r.version, m))
	case correlation.ToNewInstance:
		starter, err := b.open(r.version, *m)
		if err != nil {
			return b.bury(m, expr.Faultf(expr.InvalidMessage, "the message cannot be read: %v", err))
		}
		if r.version.Microflow {
			return b.handToMicroflow(m, r.version, starter)
		}
		a := b.create(0, r.version, starter.Body, starter)
		if err := b.takenBy(m, a); err != nil {
			return err
		}
		return b.step(a, interp.Tick{})
	case correlation.ToAwaitHolder:
		b.setFate(m, Held)
		m.Instance, m.Expires = 0, r.version.Operations[m.Operation].Hold.After(m.Since, r.version.Zone).UTC()
		b.nextExpiry = earlier(b.nextExpiry, interp.Moment{Time: m.Expires})
		return b.tx.PutMessage(*m)
	case correlation.ToDead:
		return b.bury(m, r.reason)
	}
	return b.refuse(m, r.reason)
}

// followToRest follows a route, and updates the message with where that has left it.
func (b *batch) followToRest(m *store.Message, r routing) (err error) {
	if err := b.follow(m, r); err != nil || r.route != correlation.ToHolder {
		return err
	}
	if err := b.rerouteLeftovers(); err != nil {
		return err
	}
	*m, err = b.tx.Message(m.ID)
	return err
}

func (b *batch) claimKey(row store.Instance, key correlation.Key) error {
	if b.shared != nil && !b.catalog.versions[row.Version].SharedKeys {
		return b.shared.PutSoleKey(row.Process, row.ID, string(key))
	}
	return b.tx.PutKey(row.Process, row.ID, store.Key{Key: string(key), Held: true})
}

func (b *batch) writeKeys(a *active, effects *interp.Effects) error {
	for _, key := range effects.Claimed {
		if err := b.claimKey(a.row, key); err != nil {
			return err
		}
	}
	for _, key := range effects.Released {
		if err := b.releaseKey(a.row, key); err != nil {
			return err
		}
	}
	return nil
}
