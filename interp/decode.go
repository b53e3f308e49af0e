package interp

import (
	"cmp"
	"maps"
	"slices"

	"github.com/segno/segno/correlation"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr/codec"
	"github.com/segno/segno/scopes"
)

// decoder gathers the records of a state.
type decoder struct {
	in               *Instance
	failed, pausedAt int
	stack            []int
	frames           map[int]*storedFrame
	scopes           *scopes.Loader
	sends            map[int]storedSend
	deeds            []storedDeed
}

// Decode returns the instance whose state is data: the result of Encode, then those of any EncodeChanges after it.
func Decode(process *dsl.Process, data []byte) (in *Instance, err error) {
	defer func() {
		// Records that are each well formed may still not fit the process or one another.
		if recover() != nil {
			in, err = nil, codec.ErrDamaged
		}
	}()
	d := decoder{in: &Instance{process: process}, frames: map[int]*storedFrame{}, scopes: scopes.NewLoader(process)}
	c := codec.Reader(data)
	for c.More() {
		d.read(c)
	}
	if c.Err() != nil {
		return nil, c.Err()
	}
	if err := d.link(); err != nil {
		return nil, err
	}
	d.in.index()
	return d.in, nil
}

func (d *decoder) read(c *codec.Coder) {
	switch c.Kind(0) {
	case headerRecord:
		d.in.header = header{}
		h := storedHeader{header: &d.in.header}
		h.code(c)
		d.failed, d.pausedAt, d.stack = h.failed, h.pausedAt, append(d.stack[:h.keptStack], h.pushed...)
		d.deeds = slices.Delete(d.deeds, h.keptDeeds, len(d.deeds))
	case frameRecord:
		f := &storedFrame{frame: &frame{stored: true}}
		f.code(c)
		if earlier := d.frames[f.id]; earlier != nil {
			f.frame.cells = earlier.frame.cells
		}
		for _, cell := range f.cells {
			f.frame.cells.put(cell.cellKey, cell.value)
		}
		d.frames[f.id] = f
	case goneRecord:
		var id int
		codeGone(c, &id)
		delete(d.frames, id)
	case scopeRecord:
		d.scopes.Read(c)
	case sendRecord:
		var o storedSend
		if o.code(c); o.call == nil {
			delete(d.sends, o.key)
		} else if d.sends == nil {
			d.sends = map[int]storedSend{o.key: o}
		} else {
			d.sends[o.key] = o
		}
	case deedRecord:
		var deed storedDeed
		deed.code(c)
		d.deeds = append(d.deeds, deed)
	default:
		c.Fail(codec.ErrDamaged)
	}
}

// link turns ids back into pointers.
func (d *decoder) link() error {
	in := d.in
	byID, err := d.scopes.Finish(&in.scopes)
	if err != nil {
		return err
	}
	keep := func(id int) *scopes.Scope {
		if id != 0 {
			byID[id].Keep()
		}
		return byID[id]
	}
	for _, id := range slices.Sorted(maps.Keys(d.frames)) {
		stored := d.frames[id]
		f := stored.frame
		f.activity, f.scope, f.own, f.undone = in.process.Activities[stored.activity], byID[stored.scope], keep(stored.own), keep(stored.undone)
		if stored.awaitedFlow != 0 {
			f.awaited.flow = d.frames[stored.awaitedFlow].frame
		}
		switch {
		case !f.sound():
			return codec.ErrDamaged
		case in.root == nil:
			in.root = f
		case stored.parent >= id:
			return codec.ErrDamaged
		default:
			d.frames[stored.parent].adopt(f)
		}
	}
	for _, id := range d.stack {
		f := &frame{gone: true}
		if stored := d.frames[id]; stored != nil {
			f = stored.frame
		}
		f.scheduled = true
		in.stack = append(in.stack, f)
	}
	in.changes.keptStack = len(in.stack)
	if d.failed != 0 {
		in.failed = d.frames[d.failed].frame
	}
	if p := in.pause; p != nil {
		if p.frame = d.frames[d.pausedAt].frame; !p.sound() {
			return codec.ErrDamaged
		}
	}
	if in.scopes.Root() == nil || (in.root == nil) != (in.ending != "") || in.failed != nil && in.failed.escaped == nil {
		return codec.ErrDamaged
	}
	if !d.linkOutbox() || !d.linkDeeds(byID) {
		return codec.ErrDamaged
	}
	return nil
}

func (d *decoder) linkOutbox() (sound bool) {
	in := d.in
	for _, stored := range slices.SortedFunc(maps.Values(d.sends), func(a, b storedSend) int { return cmp.Compare(a.place, b.place) }) {
		o := &outgoing{call: *stored.call, activity: in.process.Activities[stored.activity], place: stored.place, stored: true}
		if l := in.lineTo(o.send().Partner); o.place == 0 {
			in.bury(o)
		} else {
			l.queue = append(l.queue, o)
		}
	}
	return !slices.ContainsFunc(in.lines, func(l line) bool { return len(l.queue) == 0 })
}

func (d *decoder) linkDeeds(byID map[int]*scopes.Scope) (sound bool) {
	in := d.in
	for _, stored := range d.deeds {
		deed := stored.deed
		if deed.scope = byID[stored.scope]; deed.kind == performed {
			deed.activity = in.process.Activities[stored.activity]
		} else if deed.scope == nil || deed.slot < 0 || deed.kind == overwrote && deed.scope.Parent == nil && deed.slot >= len(deed.scope.Def.Variables) {
			return false
		}
		in.addDeed(deed)
	}
	if in.changes.keptDeeds = len(in.deeds); in.transacting() {
		in.scopes.Watch(in.noteOverwrite)
	}
	return in.transacting() || len(in.deeds) == 0
}

// sound reports whether a frame has what it takes to say what it waits for, which is asked outside any step.
func (f *frame) sound() bool {
	switch {
	case f.phase == calling:
		_, isInvoke := f.activity.Kind.(*dsl.Invoke)
		return (isInvoke || isCall(f.activity)) && f.job == doing && f.call != nil
	case f.phase == attending:
		return isCall(f.activity) && f.job != listening && f.call != nil
	case f.phase == offered:
		_, isTask := f.activity.Kind.(*dsl.Task)
		return isTask && f.job == doing && f.task != nil
	case f.job == listening:
		return !slices.ContainsFunc(f.inbound().Correlations, func(use dsl.Correlation) bool { return f.scope.Declaring(use.Set) == nil })
	}
	return true
}

// index builds the indexes over the frames and scopes.
func (in *Instance) index() {
	for scope := range in.scopes.All {
		for _, set := range scope.Def.Sets {
			if state := scope.Key(set); state.Held {
				in.hold(correlation.Key(state.Key))
			}
		}
	}
	if in.root != nil {
		in.root.walk(func(f *frame) bool {
			in.indexFrame(f)
			return true
		})
	}
	slices.SortFunc(in.turn.line, func(a, b *frame) int { return cmp.Compare(a.ticket, b.ticket) })
}

func (in *Instance) indexFrame(f *frame) {
	if f.planned() {
		in.agenda.Push(f)
	}
	in.turn.taken = in.turn.taken || f.locked
	switch {
	case f.phase == calling:
		in.awaitAnswer(f)
	case f.phase == attending:
		in.attend(f)
	case f.phase == offered:
		in.offer(f)
	case f.job == listening && f.phase != begun:
		in.file(f)
		if f.listed = f.phase == unchecked; f.listed {
			in.mailbox.unchecked = append(in.mailbox.unchecked, f)
		}
	case f.ticket != 0:
		in.turn.line = append(in.turn.line, f)
	case f.awaited.flow != nil:
		in.awaitLink(f, f.awaited)
	}
}
