package interp

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"iter"
	"slices"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
)

// A call that ends in doubt may have taken effect. When a scope's retry or an operator runs that same call
// again, it must carry the same idempotency key; so the key is left with each frame that could be run again.

// doubt is the key of such a call, and the instance's serial when the call was given up. The key is the number of one
// of the instance's own, the text of one that it has inherited, or the Doubts of an instance that it called.
type doubt struct {
	key   expr.Value
	since int
	// outer is the digest under which the next keeper outwards has it. A call that sends something else by then has another.
	outer string
}

func (d doubt) value() expr.Value { return []any{d.key, d.since, d.outer} }

func (f *frame) doubtAbout(call cellKey) (doubt, bool) {
	value, ok := f.cells.values[call].([]any)
	if !ok {
		return doubt{}, false
	}
	d := doubt{key: value[0], since: value[1].(int)}
	if len(value) > 2 {
		d.outer = value[2].(string)
	}
	return d, true
}

// keyInDoubt returns nil unless the frame has made a call that may have taken effect unseen.
func (f *frame) keyInDoubt() expr.Value {
	_, isInvoke := f.activity.Kind.(*dsl.Invoke)
	switch c := f.call; {
	case c == nil || f.job != doing:
		return nil
	case len(c.doubts) > 0:
		return c.doubts
	case !isInvoke || c.fault != nil && !inDoubt(c.fault):
		return nil
	case c.inheritedKey != "":
		return c.inheritedKey
	default:
		return c.key
	}
}

// rememberKey keeps the key of a call that is given up, if it is in doubt.
func (s *Step) rememberKey(f *frame) {
	d := doubt{key: f.keyInDoubt(), since: s.in.serial}
	if d.key == nil {
		return
	}
	for _, keeper := range slices.Backward(slices.Collect(s.in.keyKeepers(f))) {
		call := s.in.callIdentity(f, keeper)
		s.in.putCell(keeper, call, d.value())
		d.outer = call.digest
	}
}

// giveKey gives its key to an invoke that is about to call.
func (s *Step) giveKey(f *frame) {
	switch key := s.takeUpDoubt(f).(type) {
	case int:
		f.call.key = key
	case string:
		f.call.inheritedKey = key
	default:
		f.call.key = s.in.nextSerial()
	}
}

// takeUpDoubt returns the key that is kept for a call, or nil. A doubt of the attempt that is still running
// is not taken up: that was another round of a loop, and so another call.
func (s *Step) takeUpDoubt(f *frame) (key expr.Value) {
	outer := ""
	for keeper := range s.in.keyKeepers(f) {
		if len(keeper.cells.values) == 0 {
			continue
		}
		call := s.in.callIdentity(f, keeper)
		call.digest, outer = cmp.Or(outer, call.digest), ""
		d, ok := keeper.doubtAbout(call)
		if ok && (expr.Equal(d.key, key) || key == nil && (keeper == f || keeper.own.ID > d.since)) {
			key, outer = d.key, d.outer
			s.in.putCell(keeper, call, nil)
		}
	}
	return key
}

// keyKeepers yields, from a call outwards, the frames that could be run again and repeat it: scopes with a retry,
// whatever an operator could retry, and the process if its caller may call again. What an undo calls is its own.
func (in *Instance) keyKeepers(f *frame) iter.Seq[*frame] {
	return func(yield func(*frame) bool) {
		handler := f.handlerAround()
		for around := f; around != nil; around = around.parent {
			def := around.scopeDef()
			keeps := def != nil && def.Retry != nil || handler != nil && (def != nil || around == f) ||
				around == f && f.activity.SuspendOnFault || in.bequeaths(around)
			if keeps && !yield(around) || around == handler {
				return
			}
		}
	}
}

// callIdentity says which call this is, in a way that holds from one attempt of a scope to the next. The
// rounds of a loop need not line up between attempts, so there a call is known by what it sends, and where.
func (in *Instance) callIdentity(f, keeper *frame) cellKey {
	var identity []byte
	index := f.activity.ID
	if in.bequeaths(keeper) {
		identity, index = in.lastingName(f.activity), 0
	}
	for around := f; around != keeper; around = around.parent {
		if around.hasRole(dsl.IterationScope) {
			identity = binary.AppendUvarint(identity, uint64(around.index))
			identity = append(identity, expr.JSON(around.parent.item(around.index))...)
		}
	}
	if in.loops(f, keeper) {
		identity = append(identity, expr.JSON(f.call.request)...)
		identity = append(identity, f.call.at...)
	}
	digest := sha256.Sum256(identity)
	return cellKey{index: index, digest: string(digest[:16])}
}

// loops reports whether one run of a keeper may reach a call again and again, other than by a forEach.
func (in *Instance) loops(f, keeper *frame) bool {
	for ; f != keeper; f = f.parent {
		switch f.activity.Kind.(type) {
		case *dsl.While, *dsl.RepeatUntil:
			return true
		}
		if f.hasRole(dsl.EventScope) {
			return true
		}
	}
	return in.bequeaths(keeper) && in.caller.Loops
}
