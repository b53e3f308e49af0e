package segno

import (
	"errors"
	"slices"
	"time"

	"github.com/segno/segno/correlation"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/store"
)

// Among nodes, all the calls of an instance are made by its owner, who has in memory each that it can make.
// An instance whose calls nobody has room for is on offer in the store.

// touch is what a batch on a shared store has done with an instance.
type touch struct {
	a     *active
	owner store.Owner
	// effects has the calls that its steps have ordered or given up since it was last assigned, and nudged those that other nodes' steps have given up.
	effects, nudged callChanges
	// review is true if it may wait for calls that its owner does not have in hand.
	review bool
	// found is true if it was taken from the offers, and offered if the other nodes should hear that it is among them.
	found, offered bool
	listed         bool
}

// callChanges is the part of some steps' effects that concerns calls.
type callChanges struct {
	Calls               []interp.Call
	Abandoned, Unwanted []int
}

// cached returns an instance if the cache has it as the store does, or else nil.
func (b *batch) cached(id int64) (*active, error) {
	a := b.cache.byID[id]
	if a == nil || b.shared == nil || b.touched[id] != nil {
		return a, nil
	}
	standing, err := b.shared.Standing(id)
	if err == nil && standing.Revision == a.revision {
		return a, b.touch(a)
	}
	if err == nil || errors.Is(err, ErrNotFound) {
		b.cache.drop(a)
		return nil, nil
	}
	return nil, err
}

// touch notes that an instance has been read from the store.
func (b *batch) touch(a *active) error {
	if b.shared == nil {
		return nil
	}
	if err := b.checkRunnable(a.row); err != nil {
		return err
	}
	first := b.touched[a.row.ID] == nil
	t := b.touchOf(a)
	if !first {
		return nil
	}
	standing, err := b.shared.Standing(a.row.ID)
	t.owner = standing.Owner
	return err
}

// touchOf returns an instance's touch, and has it assigned before the commit.
func (b *batch) touchOf(a *active) *touch {
	t := b.touched[a.row.ID]
	if t == nil {
		t = &touch{}
		b.touched[a.row.ID] = t
	}
	if t.a = a; !t.listed {
		t.listed, b.unassigned = true, append(b.unassigned, t)
	}
	return t
}

// mostKeysAhead bounds the keys that are locked for an instance before its step asks for them.
const mostKeysAhead = 4

// noteEffects keeps a step's calls for assign, and its keys for needOf.
func (b *batch) noteEffects(a *active, effects *interp.Effects) error {
	t := b.touchOf(a)
	t.effects.Calls = append(t.effects.Calls, effects.Calls...)
	t.effects.Abandoned, t.effects.Unwanted = append(t.effects.Abandoned, effects.Abandoned...), append(t.effects.Unwanted, effects.Unwanted...)
	a.keys = slices.DeleteFunc(a.keys, func(key store.Name) bool { return !a.instance.Holds(correlation.Key(key.Name)) })
	for _, key := range effects.Claimed {
		if len(a.keys) < mostKeysAhead && !b.catalog.versions[a.row.Version].SharedKeys {
			a.keys = append(a.keys, store.Name{Process: a.row.Process, Name: string(key)})
		}
	}
	if t.owner != store.Nobody || len(a.row.Calling) == 0 {
		return nil
	}
	// That is the likely outcome, and saves writing an offer meanwhile.
	return b.shared.SetOwner(a.row.ID, store.Self)
}

func (b *batch) assignTouched() error {
	answered := map[int64]int{}
	for _, call := range b.answered {
		answered[call.id.instance]++
	}
	for _, t := range b.unassigned {
		if err := b.assign(t, b.calls.openOf[t.a.row.ID] > answered[t.a.row.ID]); err != nil {
			return err
		}
	}
	b.unassigned = nil
	return nil
}

// assign settles who makes an instance's calls. underWay is true if this node will still have some of them in hand after the commit.
func (b *batch) assign(t *touch, underWay bool) error {
	a, effects, review := t.a, t.effects, t.review
	standing, err := b.shared.Standing(a.row.ID)
	if errors.Is(err, ErrNotFound) {
		// It has been purged.
		return nil
	}
	if err != nil {
		return err
	}
	if t.owner > store.Nobody && (review || len(effects.Calls)+len(effects.Abandoned)+len(effects.Unwanted) > 0) {
		b.shared.Nudge(t.owner, store.Nudge{Instance: a.row.ID, Abandoned: effects.Abandoned, Unwanted: effects.Unwanted})
	}
	var unmade, repeated []interp.Call
	switch {
	case len(a.row.Calling) == 0:
		t.owner, t.offered = store.Nobody, false
	case t.owner > store.Nobody || a.instance == nil:
	// A suspended instance stays, as it may wait for a call whose partner panicked, which is not to be made again yet.
	case t.owner == store.Self && (underWay || Status(a.row.Status) == Suspended):
		if unmade = effects.Calls; review {
			repeated = b.callsOf(a)
		}
	default:
		unmade, repeated = b.takeOrOffer(t)
	}
	b.callOnceCommitted(callerOf(&a.row), unmade, repeated, callChanges{
		Abandoned: append(effects.Abandoned, t.nudged.Abandoned...), Unwanted: append(effects.Unwanted, t.nudged.Unwanted...),
	})
	a.revision = standing.Revision
	*t = touch{a: a, owner: t.owner, offered: t.offered}
	return b.shared.SetOwner(a.row.ID, t.owner)
}

// takeOrOffer decides about an instance none of whose calls any node has in hand. It returns them if this node takes it.
func (b *batch) takeOrOffer(t *touch) (unmade, repeated []interp.Call) {
	calls, ordered := b.callsOf(t.a), t.effects.Calls
	allUnmade := t.owner == store.Nobody || t.owner == store.Unmade ||
		t.owner == store.Self && len(ordered) > 0 && !slices.ContainsFunc(calls, func(c interp.Call) bool { return c.Order < ordered[0].Order })
	// A call that is unwanted need only be failed, so it does not wait for room.
	failing := allUnmade && len(t.effects.Unwanted) > 0
	take := slices.ContainsFunc(calls, func(c interp.Call) bool {
		// Those who are on offer already go first.
		l := b.laneOf(t.a.row.Version, c)
		return l != nil && (failing || l.places() > 0 && (t.found || !l.spilled) && !b.calls.draining)
	})
	switch t.offered = !take && (t.offered || !t.found); {
	case take && allUnmade:
		t.owner, unmade = store.Self, calls
	case take:
		t.owner, repeated = store.Self, calls
	case allUnmade:
		t.owner = store.Unmade
	default:
		t.owner = store.Orphaned
	}
	for i := 0; i < len(calls) && !take && !t.found; i++ {
		if l := b.laneOf(t.a.row.Version, calls[i]); l != nil {
			l.spill(t.a.row.ID)
		}
	}
	return unmade, repeated
}

// laneOf returns nil for a call that this node cannot make, or not before its catalog is committed.
func (b *batch) laneOf(version string, c interp.Call) *lane {
	if t := b.catalog.versions[version].targets[operationOf{c.Partner, c.Operation}]; t.unbound == nil {
		return b.calls.lane(t.lane)
	}
	return nil
}

// callOnceCommitted puts in line those of an instance's calls that this node can make and does not have, and withdraws those given up.
func (b *batch) callOnceCommitted(by caller, unmade, repeated []interp.Call, givenUp callChanges) {
	calls := append(slices.Clip(unmade), repeated...)
	if len(calls)+len(givenUp.Abandoned)+len(givenUp.Unwanted) == 0 {
		return
	}
	for _, c := range calls {
		if l := b.laneOf(by.version, c); l != nil && b.calls.open[callID{by.id, c.Order}] == nil {
			l.promised++
		}
	}
	b.then(func() {
		for i, c := range calls {
			if o := b.calls.outgoing(by, c); o != nil && b.laneOf(by.version, c) != nil {
				o.repeated = i >= len(unmade)
				b.calls.line(o)
			}
		}
		b.calls.withdraw(by, givenUp.Abandoned, givenUp.Unwanted)
		for _, l := range b.calls.lanes {
			b.calls.advance(l)
		}
	})
}

// takeNudges learns what other nodes' steps have done to the instances that this one owns.
func (b *batch) takeNudges() error {
	if !b.cluster.nudged {
		return nil
	}
	b.cluster.nudged = false
	nudges, more, err := b.shared.TakeNudges()
	if err != nil {
		return err
	}
	if e := b.Engine; more {
		time.AfterFunc(lockedPause, func() { e.hear(store.News{Nudged: true}) })
	}
	for _, n := range nudges {
		a, err := b.load(n.Instance)
		if errors.Is(err, ErrNotFound) || errors.Is(err, errTooNew) {
			continue
		}
		if err != nil {
			return err
		}
		t := b.touchOf(a)
		t.review = t.review || t.owner == store.Self
		t.nudged.Abandoned, t.nudged.Unwanted = append(t.nudged.Abandoned, n.Abandoned...), append(t.nudged.Unwanted, n.Unwanted...)
	}
	return nil
}

// takeOffers fills the lanes that have room.
func (b *batch) takeOffers() error {
	if b.cluster.offered {
		b.cluster.offered = false
		var partners []string
		for _, l := range b.calls.lanes {
			partners = append(partners, l.partner)
		}
		offered, err := b.shared.Offered(slices.Compact(partners))
		if err != nil {
			return err
		}
		b.calls.spillTo(offered)
	}
	for _, l := range b.calls.lanes {
		if b.calls.wantsRefill(l) {
			if err := b.takeOffersTo(l); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *batch) takeOffersTo(l *lane) error {
	b.refilled = append(b.refilled, l)
	limit := min(l.places(), shortLine)
	ids, err := b.shared.TakeOffers(store.InstanceQuery{Process: l.process, Calling: l.partner, After: l.searched, Limit: limit})
	if err != nil {
		return err
	}
	for _, id := range ids {
		if l.places() <= 0 {
			// The other nodes may have passed over the rest while it was locked.
			b.shared.Tell(store.News{Offers: []string{l.partner}})
			return nil
		}
		a, err := b.load(id)
		if l.searched = id; errors.Is(err, errTooNew) {
			continue
		}
		if err != nil {
			return err
		}
		b.touchOf(a).found = true
		if err := b.assignTouched(); err != nil {
			return err
		}
	}
	if len(ids) < limit {
		l.searchedAll()
	}
	return nil
}
