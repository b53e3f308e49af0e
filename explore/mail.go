package explore

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/segno/segno/correlation"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/interp"
)

// message is a message that has been accepted, or a send that was given up.
type message struct {
	id        int64
	process   *dsl.Process
	operation *dsl.Operation
	body      expr.Value
	keys      []correlation.Key
	// address is the instance that it is addressed to, and holder the one that it is held for. Either may be 0.
	address, holder int
	// identity is what a repeat of it is known by, and send the idempotency key of a send.
	identity, send string
	// behind counts what its suspended holder had kept when it came.
	behind   int
	arrived  time.Time
	likeness digest
}

func (m *message) mail() interp.Mail {
	return interp.Mail{Operation: m.operation.Name, Keys: m.keys, Addressed: m.address != 0}
}

func (m *message) opened() *interp.Message {
	return &interp.Message{ID: m.id, Operation: m.operation.Name, Body: m.body, Keys: m.keys, Addressed: m.address != 0, Arrived: m.arrived}
}

// under reports whether the message is held under a key.
func (m *message) under(p *dsl.Process, key correlation.Key) bool {
	if m.address != 0 {
		return key == correlation.Address(strconv.Itoa(m.address))
	}
	return m.process == p && slices.Contains(m.keys, key)
}

func (t *turn) heldAt(id int64) int {
	return slices.IndexFunc(t.held, func(m *message) bool { return m.id == id })
}

// send gives a new message its fate.
func (t *turn) send(p *dsl.Process, operation string, body expr.Value, address int) {
	op := p.Operations[operation]
	subject := correlation.Subject{Process: p, Body: body, Time: t.now}
	wanted, id, refusal := subject.Screen(op)
	t.lastMessage++
	m := &message{id: t.lastMessage, process: p, operation: op, body: body, address: address, likeness: likenessOf(p.Name, operation, address, body)}
	if id != "" && !p.Microflow {
		m.identity = p.Name + " " + id
	}
	at, repeat := slices.BinarySearch(t.accepted, m.identity)
	if wanted {
		m.keys, refusal = subject.Admit(op, address != 0)
	}
	if wanted && refusal == nil && op.Schema != nil && op.Schema.XSD != nil {
		violation, err := t.model.programs.violation(op.Schema, body)
		if t.err = cmp.Or(t.err, err); violation != "" {
			refusal = &expr.Fault{Name: expr.InvalidMessage}
		}
	}
	switch {
	case repeat || !wanted && refusal == nil:
		t.fate = "was ignored"
	case refusal != nil:
		t.fate = "was refused with " + refusal.Name
	default:
		if m.identity != "" {
			t.accepted = slices.Insert(slices.Clone(t.accepted), at, m.identity)
		}
		t.fate = t.route(m, false)
	}
}

// route sends a message that is not among the held on its way, and says where that is unless an instance has it.
func (t *turn) route(m *message, leftover bool) (fate string) {
	m = new(*m)
	holder := t.holderOf(m)
	awaited := holder != nil && holder.machine.Awaits(m.mail())
	route, reason := correlation.Decide(correlation.Situation{Operation: m.operation, Addressed: m.address != 0, Holder: holder != nil, Awaited: awaited, Leftover: leftover})
	m.holder, m.behind, m.arrived = 0, 0, time.Time{}
	switch route {
	case correlation.ToHolder:
		if m.holder = holder.id; holder.status == interp.Suspended {
			m.behind, m.arrived = holder.kept, holder.now.Add(1)
		}
		t.hold(m)
		t.step(holder, m.mail())
	case correlation.ToNewInstance:
		t.create(m.process, m.body, m.opened())
	case correlation.ToAwaitHolder:
		t.hold(m)
		t.pending = append(t.pending, pending{message: m, event: t.events, after: microsBetween(t.now, m.operation.Hold.After(t.now, m.process.Zone))})
		return "was held until an instance has its key"
	default:
		t.turnAway(m, route == correlation.ToRefusal)
		return "was refused with " + reason.Name
	}
	return ""
}

func (t *turn) hold(m *message) { t.held = insertByID(t.held, m) }

func insertByID(messages []*message, m *message) []*message {
	at, _ := slices.BinarySearchFunc(messages, m, func(a, b *message) int { return cmp.Compare(a.id, b.id) })
	return slices.Insert(slices.Clip(messages), at, m)
}

// turnAway refuses a message, which frees its id, or lets it die.
func (t *turn) turnAway(m *message, refused bool) {
	if at, accepted := slices.BinarySearch(t.accepted, m.identity); refused && accepted {
		t.accepted = slices.Delete(slices.Clone(t.accepted), at, at+1)
	}
	if !refused && t.model.resends {
		t.dead = insertByID(t.dead, m)
	}
}

// unhold takes a message from among the held.
func (t *turn) unhold(id int64) *message {
	at := t.heldAt(id)
	m := t.held[at]
	t.held = slices.Delete(t.held, at, at+1)
	t.pending = slices.DeleteFunc(t.pending, func(p pending) bool { return p.message != nil && p.message.id == id })
	return m
}

func (t *turn) expire(id int64) {
	m := t.unhold(id)
	t.turnAway(m, m.operation.Request)
}

// holderOf returns the live instance that a message is addressed to or, of those that hold one of its keys, the oldest.
// If they share keys, one that would take it now comes first.
func (t *turn) holderOf(m *message) *awake {
	var oldest *awake
	for _, in := range t.instances {
		if in.process != m.process || in.status.Ended() || m.address != in.id && (m.address != 0 || !in.holdsAny(m.keys)) {
			continue
		}
		a := t.wake(in.id)
		if !m.process.SharedKeys || m.address != 0 || a.status != interp.Suspended && a.machine.Awaits(m.mail()) {
			return a
		}
		if !correlation.OnlyStarts(m.operation) {
			oldest = cmp.Or(oldest, a)
		}
	}
	return oldest
}

func (in *instance) holdsAny(keys []correlation.Key) bool {
	return slices.ContainsFunc(keys, func(key correlation.Key) bool { return slices.Contains(in.keys, key) })
}

// sortMail follows up what a step did with messages and keys.
func (t *turn) sortMail(a *awake, effects *interp.Effects) {
	for _, id := range effects.Consumed {
		t.unhold(id)
	}
	if len(effects.Claimed)+len(effects.Released) > 0 {
		a.keys = slices.DeleteFunc(slices.Concat(a.keys, effects.Claimed), func(key correlation.Key) bool { return slices.Contains(effects.Released, key) })
	}
	for _, m := range slices.Clone(t.held) {
		under := func(key correlation.Key) bool { return m.under(a.process, key) }
		if slices.ContainsFunc(effects.Released, under) {
			t.leftovers = append(t.leftovers, m.id)
		} else if m.holder == 0 && slices.ContainsFunc(effects.Claimed, under) {
			// Its hold no longer runs out.
			m = new(*t.unhold(m.id))
			m.holder = a.id
			t.hold(m)
		}
	}
	for _, dead := range effects.Dead {
		t.lastMessage++
		t.turnAway(&message{id: t.lastMessage, holder: a.id, send: dead.Key, likeness: likenessOf(dead.Partner, dead.Operation, dead.Message)}, false)
	}
}

// reroute sends the oldest message whose key was released through the rules again.
func (t *turn) reroute() {
	id := slices.Min(t.leftovers)
	t.leftovers = slices.DeleteFunc(t.leftovers, func(other int64) bool { return other == id })
	if at := t.heldAt(id); at >= 0 {
		if holder := t.holderOf(t.held[at]); holder == nil || holder.id != t.held[at].holder {
			t.route(t.unhold(id), true)
		}
	}
}

// taken says, for each key, whether another instance holds it.
func (t *turn) taken(asker *awake, keys []correlation.Key) []bool {
	taken := make([]bool, len(keys))
	for i, key := range keys {
		taken[i] = slices.ContainsFunc(t.instances, func(in *instance) bool {
			return in != asker.instance && in.process == asker.process && slices.Contains(in.keys, key)
		})
	}
	return taken
}

// offers returns, for each selector of a step's question, the oldest message that it accepts.
func (t *turn) offers(asker *awake, s *interp.Step) []*interp.Message {
	offers := make([]*interp.Message, len(s.Question.Selectors))
	for i, selector := range s.Question.Selectors {
		at := slices.IndexFunc(t.held, func(m *message) bool {
			return m.operation.Name == selector.Operation && !s.HasConsumed(m.id) && selector.Accepts(m.keys) &&
				slices.ContainsFunc(selector.Under, func(key correlation.Key) bool { return m.under(asker.process, key) }) && !t.forOlder(m, asker)
		})
		if at >= 0 {
			offers[i] = t.held[at].opened()
		}
	}
	return offers
}

// forOlder is true of a message that has another key, which an older instance holds.
func (t *turn) forOlder(m *message, asker *awake) bool {
	others := slices.DeleteFunc(slices.Clone(m.keys), asker.machine.Holds)
	return m.address == 0 && slices.ContainsFunc(t.instances, func(in *instance) bool {
		return in.id < asker.id && in.process == m.process && in.holdsAny(others)
	})
}
