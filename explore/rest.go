package explore

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/segno/segno/expr/codec"
	"github.com/segno/segno/interp"
)

// finish lets all happen that can without another move, and puts the instances to rest.
func (t *turn) finish() error {
	for busy := true; busy && t.err == nil; {
		busy = t.work()
	}
	for _, a := range t.awake {
		if t.err == nil {
			t.rest(a)
		}
	}
	t.prune()
	for i, p := range t.pending {
		if p.message != nil {
			t.pending[i].place = t.heldAt(p.message.id)
		}
	}
	slices.SortFunc(t.pending, func(a, b pending) int {
		return cmp.Or(a.instance-b.instance, a.place-b.place, a.order-b.order)
	})
	t.awake, t.queue = nil, nil
	return t.err
}

func (t *turn) work() bool {
	if len(t.leftovers) > 0 {
		t.reroute()
		return true
	}
	if len(t.queue) > 0 {
		next := t.queue[0]
		if t.queue = t.queue[1:]; t.instance(next.to) != nil {
			t.step(t.wake(next.to), next.event)
		}
		return true
	}
	for _, a := range t.awake {
		if wake, wakes := a.machine.Wake(); wakes && !wake.Time.After(a.now) {
			t.step(a, interp.Tick{})
			return true
		}
	}
	return false
}

func (t *turn) encode(a *awake) {
	state, err := a.machine.Encode(t.model.limits.StateBytes)
	if errors.Is(err, codec.ErrTooLarge) {
		err = cutShort(fmt.Sprintf("an instance's state grows past the limit of %d bytes", t.model.limits.StateBytes))
	}
	a.state, t.err = state, cmp.Or(t.err, err)
}

// rest brings what is pending for an instance up to date, and stores it.
func (t *turn) rest(a *awake) {
	outstanding := a.machine.Outstanding()
	places := make(map[int]int, len(outstanding))
	for place, o := range outstanding {
		places[o.Order] = place
	}
	kept := t.pending[:0]
	for _, p := range t.pending {
		switch place, stands := places[p.order]; {
		case p.instance != a.id:
		case stands:
			if p.place = place; p.call != nil && p.order > t.before.order {
				p.activity = outstanding[place].Activity
				p.call.faults = t.model.faultsFor(a.process, p.activity)
			}
		case p.order == a.answers:
			p.place = len(outstanding)
		case p.call == nil:
			continue
		}
		kept = append(kept, p)
	}
	t.pending = kept
	if a.status != interp.Suspended {
		a.kept = 0
	}
	a.owing, a.undoable = len(outstanding) > 0, a.machine.Undoable()
	t.encode(a)
	a.likeness = digestOf(a.machine.Likeness())
}

// prune drops the instances that have ended and will do no more. Callers are older than those that they call.
func (t *turn) prune() {
	kept := t.instances[:0]
	for _, in := range t.instances {
		compensable := in.undoable && slices.ContainsFunc(kept, func(caller *instance) bool {
			return caller.id == in.caller && (!caller.status.Ended() || caller.undoable)
		})
		resendable := slices.ContainsFunc(t.dead, func(m *message) bool { return m.send != "" && m.holder == in.id })
		if !in.status.Ended() || in.owing || compensable || resendable {
			kept = append(kept, in)
		}
	}
	t.instances = kept
}
