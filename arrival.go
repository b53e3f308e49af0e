package segno

import (
	"fmt"
	"slices"

	"github.com/segno/segno/correlation"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/store"
)

// arrival is a message on its way in.
type arrival struct {
	settings
	message store.Message
	body    expr.Value
	// unfit is the refusal of a message that no version could take.
	unfit *Fault
	// The message has its keys by this catalog, and was examined by this version of it.
	catalog *catalog
	examination
	// refusal is what to tell the sender, if the message is not accepted.
	refusal error
}

// examination is what one version makes of a message.
type examination struct {
	version  *deployment
	unwanted bool
	identity string
	keys     []correlation.Key
	invalid  *Fault
}

// prepare does on the sender's goroutine all that needs no store, which for a large message is most of the work.
func (a *arrival) prepare(e *Engine, message any) error {
	m := &a.message
	if a.instance != nil {
		m.Instance, m.Address = parseID(*a.instance), string(correlation.Address(*a.instance))
	}
	if a.body, a.unfit = e.config.Limits.carry(message, "the message"); a.unfit == nil {
		m.Body = payload{value: a.body}.encode()
	}
	m.Arrived = e.now()
	a.consult(e.catalog.Load())
	return a.refusal
}

// consult examines the message by a catalog, and reports whether that has its operation.
func (a *arrival) consult(c *catalog) bool {
	m := &a.message
	d := c.receiver(m.Process, m.Operation)
	if d == nil {
		a.refusal = c.missing(m.Process, m.Operation)
		return false
	}
	a.catalog = c
	if a.examine(d); a.unfit == nil {
		c.rekey(m, a.body, a.keys)
	}
	return true
}

func (a *arrival) examine(d *deployment) {
	if a.examination = (examination{version: d, invalid: a.unfit}); a.unfit != nil {
		return
	}
	op := d.Operations[a.message.Operation]
	subject := correlation.Subject{Process: d.Process, Body: a.body, Time: a.message.Arrived}
	wanted, id, invalid := subject.Screen(op)
	if a.unwanted, a.invalid = !wanted && invalid == nil, invalid; wanted {
		a.keys, a.invalid = subject.Admit(op, a.instance != nil)
	}
	if id != "" {
		a.examination.identity = identityOf("id", id)
	}
}

// accept gives the message its fate.
func (a *arrival) accept(b *batch) error {
	m := &a.message
	m.Arrived = b.now()
	sendersKey := a.settings.identity(m.Operation)
	if original, err := b.original(m, sendersKey); original.ID != 0 || err != nil {
		*m = original
		return err
	}
	if a.catalog != b.catalog {
		if !a.consult(b.catalog) {
			return nil
		}
	}
	m.ID = b.messages.next(m.Arrived)
	b.arriving.id, b.arriving.body = m.ID, a.body
	holder, err := b.holderAfterTimers(m, m.Arrived)
	if err != nil {
		return err
	}
	if d := b.governing(m, holder); d != a.version {
		a.examine(d)
	}
	m.Request, m.Identities = a.version.Operations[m.Operation].Request, identities(sendersKey)
	if ignored, err := a.ignore(b); ignored || err != nil {
		return err
	}
	r := routing{route: correlation.ToRefusal, reason: a.invalid}
	if a.invalid == nil {
		r = b.decide(m, holder, false)
	}
	if full, err := b.full(m, r); full || err != nil {
		a.refusal = fmt.Errorf("%w for %s", ErrTooManyHeld, m.Operation)
		return err
	}
	if m.Identities = identities(sendersKey, a.examination.identity); r.route == correlation.ToRefusal {
		a.refusal, m.Identities = r.reason, nil
	}
	return b.followToRest(m, r)
}

func identities(all ...string) []string {
	if all = slices.DeleteFunc(all, func(identity string) bool { return identity == "" }); len(all) == 0 {
		return nil
	}
	return all
}

// ignore ignores the message if it is unwanted or a repeat.
func (a *arrival) ignore(b *batch) (bool, error) {
	m := &a.message
	if a.unwanted {
		b.setFate(m, Ignored)
		return true, b.answer(m, payload{})
	}
	original, err := b.original(m, a.examination.identity)
	if err != nil || original.ID == 0 {
		return false, err
	}
	return true, b.ignoreRepeat(m, &original)
}

// original returns the message of the last 7 days that was accepted with an identity, or the zero Message.
func (b *batch) original(m *store.Message, identity string) (store.Message, error) {
	if identity == "" {
		return store.Message{}, nil
	}
	original, err := b.tx.Original(m.Process, identity)
	if err != nil || original.Fate == Refused || m.Arrived.Sub(original.Arrived) > correlation.RepeatWindow {
		return store.Message{}, err
	}
	return original, nil
}

// full reports whether a message would be held when its operation has no room for another.
func (b *batch) full(m *store.Message, r routing) (bool, error) {
	takenAtOnce := r.awaited && Status(r.holder.row.Status) != Suspended
	if takenAtOnce || r.route != correlation.ToHolder && r.route != correlation.ToAwaitHolder {
		return false, nil
	}
	held, err := b.tx.CountHeld(m.Process, m.Operation)
	return held >= b.config.Limits.HeldMessages, err
}
