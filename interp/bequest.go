package interp

import (
	"encoding/hex"
	"fmt"

	"github.com/segno/segno/dsl"
)

// A process that is called again is a new instance, but repeats the calls that the one before left in doubt.
// So those keys go to the caller with the Report, and from there to the next instance with its Start.

// Doubts has, by which call it was, the idempotency key of an invoke or the Doubts of an instance that was called.
type Doubts = map[string]any

// bequeaths reports whether a frame keeps keys for the next instance.
func (in *Instance) bequeaths(f *frame) bool { return in.caller.Repeats && f == in.root }

// mayRepeat reports whether a call of a process could be made again, and whether that could be in another round of a loop.
func (in *Instance) mayRepeat(f *frame, def *dsl.Call) (repeats, loops bool) {
	for keeper := range in.keyKeepers(f) {
		repeats, loops = true, in.loops(f, keeper)
	}
	return repeats || def.Retry != nil, loops
}

func (in *Instance) inherit(doubts Doubts) {
	for call, key := range doubts {
		// It is what bequeath has made.
		digest, _ := hex.DecodeString(call)
		in.root.cells.put(cellKey{digest: string(digest)}, doubt{key: key}.value())
	}
}

// bequeath gathers the doubts of an instance that ends. The calls that it drops are among them.
func (s *Step) bequeath() {
	in := s.in
	if !in.caller.Repeats {
		return
	}
	in.root.walk(func(f *frame) bool {
		s.rememberKey(f)
		return true
	})
	in.doubts = Doubts{}
	for call := range in.root.cells.values {
		if !call.isDoubt() {
			continue
		}
		if d, ok := in.root.doubtAbout(call); ok {
			if own, isOwn := d.key.(int); isOwn {
				d.key = in.name(own)
			}
			in.doubts[hex.EncodeToString([]byte(call.digest))] = d.key
		}
	}
}

// lastingName tells an invoke or a call from the others of its process in a way that most changes to that
// leave alone, as the next instance may be of a version that has been mended.
func (in *Instance) lastingName(a *dsl.Activity) []byte {
	callee, earlier := calleeOf(a), 0
	for _, other := range in.process.Activities[:a.ID] {
		if calleeOf(other) == callee {
			earlier++
		}
	}
	return fmt.Appendf(nil, "%q %d ", callee, earlier)
}

func calleeOf(a *dsl.Activity) (callee [2]string) {
	switch kind := a.Kind.(type) {
	case *dsl.Invoke:
		return [2]string{kind.Partner, kind.Operation}
	case *dsl.Call:
		return [2]string{"", kind.Process}
	}
	return callee
}

// learn takes what an instance that was called has left in doubt. If that is not known, what it inherited still is.
func (c *call) learn(doubts Doubts) {
	if doubts != nil {
		c.doubts = doubts
	}
}
