package interp

import (
	"crypto/sha256"
	"encoding/binary"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
)

// A call that ends in doubt may have taken effect. When a scope's retry or an operator runs that same call
// again, it must carry the same idempotency key; so the key is left with each frame that could be run again.

// doubt is the key of such a call, and the instance's serial when the call was given up.
type doubt struct{ key, since int }

func (d doubt) value() expr.Value { return []any{d.key, d.since} }

func (f *frame) doubtAbout(call cellKey) (doubt, bool) {
	value, ok := f.cells.values[call].([]any)
	if !ok {
		return doubt{}, false
	}
	return doubt{value[0].(int), value[1].(int)}, true
}

// rememberKey keeps the key of a call that is given up, if it is in doubt.
func (s *Step) rememberKey(f *frame) {
	if _, isInvoke := f.activity.Kind.(*dsl.Invoke); !isInvoke || f.call.fault != nil && !inDoubt(f.call.fault) {
		return
	}
	for keeper := range f.keyKeepers {
		s.in.putCell(keeper, f.callIdentity(keeper), doubt{f.call.key, s.in.serial}.value())
	}
}

// keyFor returns the key of a call that is about to be made. A doubt of the attempt that is still running
// is not taken up: that was another round of a loop, and so another call.
func (s *Step) keyFor(f *frame) int {
	key := 0
	for keeper := range f.keyKeepers {
		if len(keeper.cells.values) == 0 {
			continue
		}
		call := f.callIdentity(keeper)
		d, ok := keeper.doubtAbout(call)
		if ok && (d.key == key || key == 0 && (keeper == f || keeper.own.ID > d.since)) {
			key = d.key
			s.in.putCell(keeper, call, nil)
		}
	}
	if key == 0 {
		return s.in.nextSerial()
	}
	return key
}

// keyKeepers yields, from an invoke outwards, the frames that could be run again and repeat its call: scopes
// with a retry, and whatever an operator could retry. What an undo calls is its own.
func (f *frame) keyKeepers(yield func(*frame) bool) {
	handler := f.handlerAround()
	for around := f; around != nil; around = around.parent {
		def := around.scopeDef()
		keeps := def != nil && def.Retry != nil || handler != nil && (def != nil || around == f) || around == f && f.activity.SuspendOnFault
		if keeps && !yield(around) || around == handler {
			return
		}
	}
}

// callIdentity says which call this is, in a way that holds from one attempt of a scope to the next. The
// rounds of a loop need not line up between attempts, so there a call is known by what it sends, and where.
func (f *frame) callIdentity(keeper *frame) cellKey {
	var identity []byte
	repeats := false
	for around := f; around != keeper; around = around.parent {
		switch kind := around.activity.Kind.(type) {
		case *dsl.While, *dsl.RepeatUntil:
			repeats = true
		case *dsl.Scope:
			repeats = repeats || kind.Role == dsl.EventScope
			if kind.Role == dsl.IterationScope {
				identity = binary.AppendUvarint(identity, uint64(around.index))
				identity = append(identity, expr.JSON(around.parent.item(around.index))...)
			}
		}
	}
	if repeats {
		identity = append(identity, expr.JSON(f.call.request)...)
		identity = append(identity, f.call.at...)
	}
	digest := sha256.Sum256(identity)
	return cellKey{index: f.activity.ID, digest: string(digest[:16])}
}
