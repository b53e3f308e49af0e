package interp

import (
	"crypto/sha256"
	"encoding/binary"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
)

// A call that ends in doubt may have taken effect. When a scope's retry or an operator runs that same call
// again, it must carry the same idempotency key; so the key is left with a frame that outlives the attempt.

// rememberKey keeps the key of a call that is given up, if it is in doubt and could be run again.
func (s *Step) rememberKey(f *frame) {
	if fault := f.call.fault; fault != nil && fault.Name != expr.Timeout && fault.Name != expr.Unavailable {
		return
	}
	if keeper := f.keyKeeper(); keeper != nil {
		s.in.putCell(keeper, f.callIdentity(keeper), f.call.key)
	}
}

// keyFor returns the key of a call that is about to be made.
func (s *Step) keyFor(f *frame) int {
	keeper := f.keyKeeper()
	if keeper == nil || len(keeper.cells.values) == 0 {
		return s.in.nextSerial()
	}
	identity := f.callIdentity(keeper)
	key, inDoubt := keeper.cells.values[identity].(int)
	for around := f; inDoubt && around != keeper.parent; around = around.parent {
		if around.rerun && (around == f || around.own != nil && around.own.ID > key) {
			s.in.putCell(keeper, identity, nil)
			return key
		}
	}
	return s.in.nextSerial()
}

// keyKeeper returns the compensation handler that the frame is in, else the outermost scope with a retry, else nil.
func (f *frame) keyKeeper() *frame {
	var keeper *frame
	for ; f != nil; f = f.parent {
		switch def := f.scopeDef(); {
		case def == nil:
		case def.Role == dsl.CompensationScope:
			return f
		case def.Retry != nil:
			keeper = f
		}
	}
	return keeper
}

// callIdentity says which call this is, in a way that holds from one attempt of a scope to the next. The
// rounds of a loop need not line up between attempts, so there a call is known by what it sends.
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
	}
	digest := sha256.Sum256(identity)
	return cellKey{index: f.activity.ID, digest: string(digest[:16])}
}
