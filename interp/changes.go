package interp

import (
	"cmp"

	"github.com/segno/segno/expr"
)

// changes is what has changed in the frames, the stack, the outbox and the deeds since the instance was last encoded.
type changes struct {
	frames []*frame
	sends  []*outgoing
	// keptStack is how much of the stack is still as it was, and keptDeeds how many of the deeds.
	keptStack, keptDeeds int
}

func (in *Instance) touchSend(o *outgoing) {
	if !o.changed {
		o.changed = true
		in.changes.sends = append(in.changes.sends, o)
	}
}

func (in *Instance) touch(f *frame) {
	if !f.changed {
		f.changed = true
		in.changes.frames = append(in.changes.frames, f)
	}
}

// cells are a frame's values that can be large or many, and so are stored one by one as they change.
type cells struct {
	values  map[cellKey]expr.Value
	changed []cellKey
}

type cellKey struct {
	index  int
	digest string
}

func (k cellKey) compare(other cellKey) int {
	return cmp.Or(cmp.Compare(k.index, other.index), cmp.Compare(k.digest, other.digest))
}

// isDoubt is true of the cells that keep an idempotency key.
func (k cellKey) isDoubt() bool { return k.index >= 0 && k.digest != "" }

func (c *cells) put(key cellKey, value expr.Value) {
	if c.values == nil {
		c.values = map[cellKey]expr.Value{}
	}
	c.values[key] = value
}

func (in *Instance) putCell(f *frame, key cellKey, value expr.Value) {
	f.cells.put(key, value)
	f.cells.changed = append(f.cells.changed, key)
	in.touch(f)
}

// saved makes the instance as it is now the base for the next changes.
func (in *Instance) saved() {
	for _, f := range in.changes.frames {
		f.changed, f.stored, f.cells.changed = false, true, nil
	}
	for _, o := range in.changes.sends {
		o.changed, o.stored = false, true
	}
	clear(in.changes.frames)
	in.changes = changes{frames: in.changes.frames[:0], keptStack: len(in.stack), keptDeeds: len(in.deeds)}
	in.scopes.Saved()
}
