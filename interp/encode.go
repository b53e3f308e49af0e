package interp

import (
	"maps"
	"slices"

	"github.com/segno/segno/expr/codec"
	"github.com/segno/segno/scopes"
)

// Encode returns the whole state, or codec.ErrTooLarge as soon as that is past limit bytes. Equal states have equal bytes.
func (in *Instance) Encode(limit int) ([]byte, error) {
	c := codec.Writer(limit)
	in.writeHeader(c, 0)
	if in.root != nil {
		in.root.walk(func(f *frame) bool {
			var cells []cellKey
			if f.cells.values != nil {
				cells = slices.SortedFunc(maps.Keys(f.cells.values), cellKey.compare)
			}
			writeFrame(c, f, cells)
			return true
		})
	}
	in.scopes.Write(c, scopeRecord, true)
	in.saved()
	return c.Bytes()
}

// EncodeChanges returns what to append to the bytes that the instance was last encoded as, or decoded from,
// to make them its present state. Its size is that of what changed, however large the instance is.
func (in *Instance) EncodeChanges(limit int) ([]byte, error) {
	c := codec.Writer(limit)
	in.writeHeader(c, in.changes.keptStack)
	for _, f := range in.changes.frames {
		if !f.gone {
			writeFrame(c, f, f.cells.changed)
		} else if f.stored {
			c.Kind(goneRecord)
			codeGone(c, &f.id)
		}
	}
	in.scopes.Write(c, scopeRecord, false)
	in.saved()
	return c.Bytes()
}

func (in *Instance) writeHeader(c *codec.Coder, keptStack int) {
	h := storedHeader{header: &in.header, failed: frameID(in.failed), keptStack: keptStack}
	if in.pause != nil {
		h.pausedAt = frameID(in.pause.frame)
	}
	for _, f := range in.stack[keptStack:] {
		h.pushed = append(h.pushed, frameID(f))
	}
	c.Kind(headerRecord)
	h.code(c)
}

func writeFrame(c *codec.Coder, f *frame, cells []cellKey) {
	stored := storedFrame{
		frame: f, activity: f.activity.ID, parent: frameID(f.parent),
		scope: scopeID(f.scope), own: scopeID(f.own), undone: scopeID(f.undone), awaitedFlow: frameID(f.awaited.flow),
	}
	for _, key := range cells {
		stored.cells = append(stored.cells, storedCell{key, f.cells.values[key]})
	}
	c.Kind(frameRecord)
	stored.code(c)
}

func frameID(f *frame) int {
	if f == nil || f.gone {
		return 0
	}
	return f.id
}

func scopeID(s *scopes.Scope) int {
	if s == nil {
		return 0
	}
	return s.ID
}
