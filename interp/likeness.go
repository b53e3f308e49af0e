package interp

import (
	"encoding/binary"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/segno/segno/scopes"
)

// Likeness returns bytes that are equal for instances that go on alike from the same events, however they got here.
// It leaves out the time, idempotency keys, the ids of messages, and the orders of all that is Outstanding.
// It is the stored form less what is known not to matter, so whatever is added to that keeps instances apart.
//
// It spoils the instance, which must not be used again.
func (in *Instance) Likeness() []byte {
	var ranks []byte
	if !in.transacting() {
		var frames []*frame
		if in.root != nil {
			in.root.walk(func(f *frame) bool {
				frames = append(frames, f)
				return true
			})
		}
		ranks = seniorities(frames)
		in.renumberScopes(frames)
		for i, f := range frames {
			f.anonymize(i + 1)
		}
		in.anonymize()
	}
	// Whoever has an instance at rest has encoded it, so it is not too deep.
	state, _ := in.Encode(math.MaxInt)
	return append(state, ranks...)
}

// seniorities counts, for each frame, the others that would go first because they came first: to the same
// link, the same message, an isolated scope's turn, or the agenda of a suspended instance.
func seniorities(frames []*frame) (ranks []byte) {
	rank := func(member func(*frame) bool, before func(a, b *frame) bool) {
		var members []*frame
		for _, f := range frames {
			if member(f) {
				members = append(members, f)
			}
		}
		for _, f := range members {
			n := uint64(0)
			for _, other := range members {
				if before(other, f) {
					n++
				}
			}
			ranks = binary.AppendUvarint(ranks, n)
		}
	}
	rank(func(f *frame) bool { return f.awaited.flow != nil }, func(a, b *frame) bool {
		// A link has one target. Only what waits on behalf of others can come to wait for the same one.
		return a.id < b.id && (a.phase != pending || b.phase != pending)
	})
	rank(func(f *frame) bool { return f.job == listening }, func(a, b *frame) bool {
		return a.id < b.id && (a.inbound().Operation == b.inbound().Operation || a.phase != running || b.phase != running)
	})
	rank(func(f *frame) bool { return f.ticket != 0 }, func(a, b *frame) bool { return a.ticket < b.ticket })
	rank(func(f *frame) bool { return f.planned() && !f.due.Time.Equal(shelf) }, (*frame).Before)
	return ranks
}

func (in *Instance) renumberScopes(frames []*frame) {
	met := make([]*scopes.Scope, 0, 3*len(frames))
	var reached []int
	for _, f := range frames {
		if met = append(met, f.scope, f.own, f.undone); f.job == undoing && f.round != 0 {
			reached = append(reached, f.round)
		}
	}
	completions := in.scopes.Renumber(met, reached)
	for _, f := range frames {
		if f.job == undoing && f.round != 0 {
			f.round = slices.Index(completions, f.round) + 1
		}
	}
}

func (f *frame) anonymize(id int) {
	f.id, f.ticket = id, min(f.ticket, 1)
	if f.due.Order = min(f.due.Order, 1); !f.due.Time.Equal(shelf) {
		f.due.Time = time.Time{}
	}
	if f.call != nil {
		f.call.key, f.call.inheritedKey, f.call.doubts, f.call.order = 0, "", nil, 0
		if f.phase == pausing {
			// Once the pause has been chosen, the last attempt's outcome decides only the key.
			f.call.answer, f.call.fault, f.call.retryAfter = nil, nil, 0
		}
	}
	if f.task != nil {
		f.task.created = time.Time{}
	}
	maps.DeleteFunc(f.cells.values, func(key cellKey, _ any) bool { return key.isDoubt() })
}

func (in *Instance) anonymize() {
	in.serial, in.order, in.now, in.doubts = 0, 0, time.Time{}, nil
	if in.starter != nil {
		in.starter = &Message{Operation: in.starter.Operation, Body: in.starter.Body, Keys: in.starter.Keys}
	}
	if in.keptReply != nil {
		in.keptReply.Message = 0
	}
	slices.SortFunc(in.lines, byPartner)
	for i := range in.lines {
		l := &in.lines[i]
		l.order, l.due.Order = min(l.order, 1), 0
		// Past the longest pause, one attempt is like another.
		for l.attempts = min(l.attempts, 32); l.attempts > 1 && firstSendPause<<(l.attempts-2) >= longestSendPause; {
			l.attempts--
		}
		for _, o := range l.queue {
			o.key, o.place = 0, 1
		}
	}
	for _, o := range in.dead {
		o.key = 0
	}
}
