package segno

import (
	"fmt"
	"slices"

	"github.com/segno/segno/correlation"
	"github.com/segno/segno/store"
)

// plan is what is to become of a message, found out before anything of it is written.
type plan struct {
	routing
	// original is the message that it repeats, if that has an ID.
	original store.Message
}

func (a *arrival) route(b *batch) error {
	p, err := a.plan(b)
	if err != nil || a.again != nil || a.refusal != nil {
		return err
	}
	return a.carryOut(b, p)
}

// plan finds a message's way, unless it sets again or refusal.
func (a *arrival) plan(b *batch) (p plan, err error) {
	m := &a.message
	m.ID = a.newID(b)
	holder, err := a.locate(b)
	if err != nil || a.again != nil || a.unwanted {
		return p, err
	}
	if a.version.Microflow && b.microflowCount.Load() >= mostMicroflows {
		a.refusal = errTooManyMicroflows
		return p, nil
	}
	if p.original, err = b.original(m, a.examination.identity, false); err != nil || p.original.ID != 0 {
		return p, err
	}
	m.Request, p.routing = a.version.Operations[m.Operation].Request, a.decide(b, holder)
	full, err := b.full(m, p.routing)
	if full {
		a.refusal = fmt.Errorf("%w for %s", ErrTooManyHeld, m.Operation)
	}
	return p, err
}

func (a *arrival) carryOut(b *batch, p plan) error {
	m, sendersKey := &a.message, a.settings.identity(a.message.Operation)
	m.Request, m.Identities = a.version.Operations[m.Operation].Request, identities(sendersKey)
	b.arriving.id, b.arriving.body = m.ID, a.body
	switch {
	case a.staysInMemory(a.version):
		return a.launchOnceCommitted(b, a.version, false)
	case a.unwanted:
		b.setFate(m, Ignored)
		return b.answer(m, payload{})
	case p.original.ID != 0:
		return b.ignoreRepeat(m, &p.original)
	case p.route != correlation.ToRefusal:
		m.Identities = identities(sendersKey, a.examination.identity)
	case a.keepRefused:
		p.route = correlation.ToDead
	default:
		a.refusal, m.Identities = p.reason, nil
	}
	return b.followToRest(m, p.routing)
}

func (a *arrival) decide(b *batch, holder *active) routing {
	if a.invalid != nil {
		return routing{route: correlation.ToRefusal, reason: a.invalid}
	}
	return b.decide(&a.message, holder, false)
}

func identities(all ...string) []string {
	if all = slices.DeleteFunc(all, func(identity string) bool { return identity == "" }); len(all) == 0 {
		return nil
	}
	return all
}

// original returns the message that was accepted with an identity, in the last 7 days unless that is lasting, or the zero Message.
func (b *batch) original(m *store.Message, identity string, lasting bool) (store.Message, error) {
	if identity == "" {
		return store.Message{}, nil
	}
	original, err := b.tx.Original(m.Process, identity)
	if err != nil || original.Fate == Refused || !lasting && m.Arrived.Sub(original.Arrived) > correlation.RepeatWindow {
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
