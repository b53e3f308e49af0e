package segno

import (
	"slices"

	"github.com/segno/segno/correlation"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/store"
)

// amongSharers picks a message's instance where several may hold its key: the oldest that would take it now,
// else the oldest. If none would and it can only start an instance, it has none.
func (b *batch) amongSharers(m *store.Message, oldest *active, d *deployment) (*active, error) {
	op := d.Operations[m.Operation]
	var taker *active
	if correlation.OnlyStarts(op) {
		// A lone start activity never waits, so however many hold the key, none need be looked at.
		if oldest = nil; !startsBeside(d.Process, op) {
			return nil, nil
		}
	}
	for _, key := range m.Keys {
		a, err := b.firstTaker(m, key)
		if err != nil {
			return nil, err
		}
		if a != nil && (taker == nil || a.row.ID < taker.row.ID) {
			taker = a
		}
	}
	if taker == nil {
		return oldest, nil
	}
	return taker, nil
}

// startsBeside reports whether a start activity for an operation could still wait after another has started the instance.
func startsBeside(p *dsl.Process, op *dsl.Operation) bool {
	for _, other := range p.Operations {
		if other != op && correlation.Starts(other) {
			return true
		}
	}
	return len(op.Receivers) > 1
}

// firstTaker returns the oldest holder of a key that would take a message now, or nil.
func (b *batch) firstTaker(m *store.Message, key string) (*active, error) {
	for id := int64(0); ; {
		var err error
		if id, err = b.tx.Holder(m.Process, key, id); err != nil || id == 0 {
			return nil, err
		}
		a, err := b.load(id)
		if err != nil {
			return nil, err
		}
		if a.instance == nil || a.instance.Status() == Suspended {
			continue
		}
		mail := b.mailOf(b.catalog.versions[a.row.Version], m)
		if slices.Contains(mail.Keys, correlation.Key(key)) && a.instance.Awaits(mail) {
			return a, nil
		}
	}
}
