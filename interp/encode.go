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
	in.writeHeader(c, changes{})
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
	if in.Owes() {
		in.writeOutbox(c)
	}
	in.saved()
	return c.Bytes()
}

// EncodeChanges returns what to append to the bytes that the instance was last encoded as, or decoded from,
// to make them its present state. Its size is that of what changed, however large the instance is.
func (in *Instance) EncodeChanges(limit int) ([]byte, error) {
	c := codec.Writer(limit)
	in.writeHeader(c, in.changes)
	for _, f := range in.changes.frames {
		if !f.gone {
			writeFrame(c, f, f.cells.changed)
		} else if f.stored {
			c.Kind(goneRecord)
			codeGone(c, &f.id)
		}
	}
	in.scopes.Write(c, scopeRecord, false)
	for _, o := range in.changes.sends {
		if o.stored || !o.delivered {
			writeSend(c, o)
		}
	}
	in.saved()
	return c.Bytes()
}

// writeHeader writes the header, and as much of the stack and the deeds as has changed.
func (in *Instance) writeHeader(c *codec.Coder, since changes) {
	h := storedHeader{header: &in.header, failed: frameID(in.failed), keptStack: since.keptStack, keptDeeds: since.keptDeeds}
	if in.pause != nil {
		h.pausedAt = frameID(in.pause.frame)
	}
	for _, f := range in.stack[h.keptStack:] {
		h.pushed = append(h.pushed, frameID(f))
	}
	c.Kind(headerRecord)
	h.code(c)
	for _, d := range in.deeds[h.keptDeeds:] {
		stored := storedDeed{deed: d, scope: scopeID(d.scope)}
		if d.activity != nil {
			stored.activity = d.activity.ID
		}
		c.Kind(deedRecord)
		stored.code(c)
	}
}

func (in *Instance) writeOutbox(c *codec.Coder) {
	for _, l := range in.lines {
		for _, o := range l.queue {
			writeSend(c, o)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(in.dead)) {
		writeSend(c, in.dead[key])
	}
}

func writeSend(c *codec.Coder, o *outgoing) {
	stored := storedSend{key: o.key}
	if !o.delivered {
		stored.activity, stored.place, stored.call = o.activity.ID, o.place, &o.call
	}
	c.Kind(sendRecord)
	stored.code(c)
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
