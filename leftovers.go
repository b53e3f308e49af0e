package segno

import (
	"time"

	"github.com/segno/segno/correlation"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/store"
)

// leftover is the oldest message not yet looked at under a key that was released.
type leftover struct {
	process, key string
	message      int64
}

func (l leftover) Before(other leftover) bool { return l.message < other.message }

func (b *batch) releaseKey(row store.Instance, key correlation.Key) error {
	if key != correlation.Address(formatID(row.ID)) {
		if err := b.tx.PutKey(row.Process, row.ID, store.Key{Key: string(key)}); err != nil {
			return err
		}
	}
	return b.queueNextLeftover(leftover{process: row.Process, key: string(key)})
}

func (b *batch) queueNextLeftover(l leftover) error {
	m, err := b.tx.NextHeld(l.process, l.key, "", l.message)
	if l.message = m.ID; m.ID != 0 {
		b.leftovers.Push(l)
	}
	return err
}

// rerouteLeftovers sends the untaken messages of released keys through the rules again, in arrival order.
func (b *batch) rerouteLeftovers() error {
	for len(b.leftovers) > 0 {
		l := b.leftovers.Pop()
		holder, err := b.tx.Holder(l.process, l.key, 0)
		if err != nil {
			return err
		}
		// Once the key has a new holder, the rest of the backlog is that one's just where it lies.
		if holder != 0 && b.catalog.families[l.process].singleKeyed {
			continue
		}
		if err := b.reroute(l.message); err != nil {
			return err
		}
		if err := b.queueNextLeftover(l); err != nil {
			return err
		}
	}
	return nil
}

func (b *batch) reroute(id int64) error {
	m, err := b.tx.Message(id)
	if err != nil || m.Fate != store.Held {
		return err
	}
	holder, err := b.holderOf(&m)
	if err != nil || holder != nil && holder.row.ID == m.Instance {
		return err
	}
	return b.follow(&m, b.decide(&m, holder, true))
}

// expireNext ends the wait of a message that came before its instance, if that is the next thing due.
func (b *batch) expireNext() error {
	if b.shared != nil {
		return b.takeDue(&b.nextExpiry, b.shared.TakeExpiries, b.expireIfDue)
	}
	m, err := b.tx.NextExpiry()
	if err != nil {
		return err
	}
	if b.nextExpiry = never; m.ID != 0 {
		b.nextExpiry = interp.Moment{Time: m.Expires}
	}
	if b.nextDue() != b.nextExpiry || b.nextExpiry.Time.After(b.now()) {
		return nil
	}
	return b.expire(m)
}

func (b *batch) expire(m store.Message) error {
	holder, err := b.holderOf(&m)
	switch {
	case err != nil:
		return err
	case holder != nil:
		m.Instance, m.Expires = holder.row.ID, time.Time{}
		return b.tx.PutMessage(m)
	}
	reason := expr.Faultf(correlation.NoInstance, "no instance initiated the key of %s while the message was held", m.Operation)
	if m.Request {
		return b.refuse(&m, reason)
	}
	return b.bury(&m, reason)
}
