package explore

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"slices"
	"time"

	"github.com/segno/segno/correlation"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/interp"
)

// world is a state of the search: all that the engine and the stand-ins would have, once at rest.
// It never changes, and shares what it can with the world before it.
type world struct {
	// instances has those that can still do something, by id.
	instances []*instance
	lastID    int
	// held is in the order of arrival, and accepted has the ids by which repeats are known, sorted.
	held     []*message
	accepted []string
	// dead is kept, oldest first, only if the test resends.
	dead    []*message
	pending []pending
	zone    zone
	// scripts says how far each operation's answers have been used.
	scripts []script
	// played counts, for each kind of the test's acts, how many have happened.
	played []int
	faults int
	// punctual is true throughout a search in which no call is held up.
	punctual bool

	// These only number things, and do not tell two worlds apart.
	order, events int
	lastMessage   int64
}

// instance is an instance at rest.
type instance struct {
	id      int
	process *dsl.Process
	state   []byte
	// likeness is equal for states that cannot be told apart.
	likeness digest
	status   interp.Status
	keys     []correlation.Key
	// caller is 0 unless it was called. answers is the order of the call that a microflow is the answer to.
	caller, answers int
	// head is the uncalled instance for which its successes count, or 0 if it is a peer or was called by one.
	head int
	// awaited is true if its caller gets its fault, and overdue once that call has timed out.
	awaited, overdue bool
	// successes has the counts that always reads.
	successes map[string]int
	// kept counts the timers and answers that have come while it is suspended.
	kept int
	// owing is true while it has a send to deliver, and undoable while its caller could compensate it.
	owing, undoable bool
}

// pending is something that is to come: a timer, the answer to a call, or the end of a message's hold.
type pending struct {
	// instance is 0 for a hold.
	instance int
	// order is the engine's, which decides among things of one instant. place does not depend on the way here.
	order, place int
	call         *call
	message      *message
	// activity is that of a timer or a call. again is true of an alarm that has fired before.
	activity *dsl.Activity
	again    bool

	// The time that it is due, or for a call its timeout, is so long after that of an event, or after the origin.
	event int
	after micros
	// slot is its time's place in the zone, or 0 until it has one.
	slot int
}

// instant is true of a timer that was due as soon as it was set.
func (p pending) instant() bool { return p.call == nil && p.after == 0 }

func (p pending) inLine() bool { return p.call != nil && p.call.inLine }

func (w *world) clone() *world {
	next := *w
	next.instances, next.held, next.pending = slices.Clone(w.instances), slices.Clone(w.held), slices.Clone(w.pending)
	return &next
}

func (w *world) instance(id int) *instance {
	if i, found := w.indexOf(id); found {
		return w.instances[i]
	}
	return nil
}

func (w *world) indexOf(id int) (int, bool) {
	return slices.BinarySearchFunc(w.instances, id, func(in *instance, id int) int { return cmp.Compare(in.id, id) })
}

func (w *world) find(order int) int {
	return slices.IndexFunc(w.pending, func(p pending) bool { return p.order == order && p.message == nil })
}

// digest is long enough that no two states of a search will share one.
type digest [16]byte

func digestOf(data []byte) digest {
	sum := sha256.Sum256(data)
	return digest(sum[:len(digest{})])
}

// key is the bytes of a digest in the making.
type key []byte

func (k *key) numbers(numbers ...int) {
	for _, n := range numbers {
		*k = binary.AppendVarint(*k, int64(n))
	}
}

func (k *key) text(text string) {
	k.numbers(len(text))
	*k = append(*k, text...)
}

func (k *key) digest(d digest) { *k = append(*k, d[:]...) }

func (k *key) flags(flags ...bool) {
	bits := 0
	for i, set := range flags {
		if set {
			bits |= 1 << i
		}
	}
	k.numbers(bits)
}

// likeness is equal for worlds that differ at most in their zones, and in how many calls have been made to fail.
func (w *world) likeness() digest {
	k := make(key, 0, 256)
	k.numbers(w.lastID, len(w.instances), len(w.held), len(w.dead), len(w.accepted), len(w.pending))
	k.numbers(w.played...)
	for _, s := range w.scripts {
		k.numbers(s.next, len(s.unused))
		k.numbers(s.unused...)
	}
	for _, in := range w.instances {
		k.digest(in.likeness)
		k.text(in.process.Name)
		k.flags(in.awaited, in.overdue, in.answers != 0)
		k.numbers(in.id, in.head, in.kept, len(in.successes))
		for _, name := range slices.Sorted(maps.Keys(in.successes)) {
			k.text(name)
			k.numbers(in.successes[name])
		}
	}
	for _, m := range slices.Concat(w.held, w.dead) {
		k.digest(m.likeness)
		k.numbers(m.holder, m.behind)
	}
	for _, id := range w.accepted {
		k.text(id)
	}
	for _, p := range w.pending {
		k.numbers(p.instance, p.place, w.rank(p))
		k.flags(p.instant(), p.call != nil, p.inLine(), p.call != nil && p.call.late, p.call != nil && p.call.lapped, w.roundsOut(p) > 0)
		if p.call != nil {
			k.digest(p.call.likeness)
		}
	}
	return digestOf(k)
}

// rank is what matters of an order: it counts the earlier things that the engine would let go first.
func (w *world) rank(p pending) (rank int) {
	for _, other := range w.pending {
		rivals := other.call == nil && (p.call == nil || other.instant() || w.endsBy(p, other)) || other.inLine() && p.inLine()
		if rivals && other.order < p.order {
			rank++
		}
	}
	return rank
}

// endsBy reports whether the latest that a call can time out is just when a timer is due.
func (w *world) endsBy(call, timer pending) bool {
	return call.slot != 0 && timer.slot != 0 && w.zone.at(call.slot, timer.slot) == atMost(0)
}

func microsBetween(from, to time.Time) micros { return micros(to.UnixMicro() - from.UnixMicro()) }

func (m micros) after(t time.Time) time.Time {
	const perSecond = 1_000_000
	return time.Unix(t.Unix()+int64(m/perSecond), int64(t.Nanosecond())+int64(m%perSecond)*1000).UTC()
}
