package graph

import (
	"slices"

	"github.com/segno/segno/dsl"
)

const (
	margin = 32
	// pageWidth is what a README can show without shrinking.
	pageWidth = 880
	// stepGap is the room between one step and the next, and columnGap that between branches.
	stepGap, columnGap = 24, 24
	// radius is that of events and gateways.
	radius = 16
	// textIndent is where a task's text starts, after its marker, and textEnd the room after it.
	textIndent, textEnd       = 32, 6
	narrowestTask, widestTask = 112, 192
	lowestTask                = 40
	labelWidth                = 168
	// passes bounds how often the blocks are placed so that each link's target comes below its source.
	passes = 8
)

// cursor is where the next block goes.
type cursor struct {
	point
	// wire is the line of flow that has yet to arrive somewhere, or nil if none comes here.
	wire []point
	// labelled is true if the wire has a text, and so must be drawn.
	labelled bool
}

func (c cursor) down(by int) cursor { c.y += by; return c }

// leaving is the cursor below a shape whose bottom is at p.
func leaving(p point) cursor { return cursor{point: p, wire: []point{p}} }

// block is a part of the drawing that has been measured across. Its height is known once it is placed.
type block struct {
	// left and right are how far it reaches from the line of flow.
	left, right int
	// ends is true if no flow leaves it.
	ends bool
	// place draws it below the cursor, and returns the cursor at its bottom.
	place func(cursor) cursor
}

func (b block) width() int { return b.left + b.right }

// widestForLog keeps a sentence from widening every task.
const widestForLog = 160

type layout struct {
	drawing
	starter *dsl.Activity
	// taskWidths has one width for the tasks that undo, and one for the rest.
	taskWidths map[bool]int
	// branching counts the splits around what is being measured. Inside one, width is dearer than height.
	branching int
	// outlines has, by ID, the shape to which an activity's links and boundary events are fixed.
	outlines []rect
	links    []*linkEnds
	ends     map[*dsl.Link]*linkEnds
}

func layOut(p *dsl.Process) *drawing {
	l := arrange(p)
	l.routeLinks(effortForDrawing + len(p.Activities)*effortForActivity)
	return &l.drawing
}

// arrange places everything but the lines of links.
func arrange(p *dsl.Process) *layout {
	l := &layout{starter: starter(p), taskWidths: map[bool]int{}, outlines: make([]rect, len(p.Activities)), ends: map[*dsl.Link]*linkEnds{}}
	for _, a := range p.Activities {
		if f := faceOf(a); f.form.isTask() {
			undo, width := f.tone == undoTone, widthOfTask(f)
			if f.kind == "log" {
				width = min(width, widestForLog)
			}
			l.taskWidths[undo] = max(l.taskWidths[undo], width)
		}
		for _, link := range a.Sources {
			l.addLink(link)
		}
	}
	root := l.process(p.Root)
	heading := headingFont.set(p.Name, max(root.width(), 2*labelWidth), 1)
	inner := max(root.width(), snap(heading.w))
	for range passes {
		l.drawing = drawing{width: inner + 2*margin}
		l.write(heading, margin, margin-12, p.Root)
		l.height = root.place(cursor{point: point{margin + snap((inner-root.width())/2) + root.left, 2 * margin}}).y + margin
		if !slices.ContainsFunc(l.links, (*linkEnds).climbs) {
			break
		}
	}
	return l
}

func (l *layout) process(root *dsl.Activity) block {
	var parts []block
	if l.starter == nil {
		parts = append(parts, l.event(nil, face{form: startForm}))
	}
	body := l.sequence(append(parts, l.activities(steps(root))...)...)
	return l.withHandlers(root, l.finished(body))
}

// finished gives b an end event, if it needs one.
func (l *layout) finished(b block) block {
	if b.ends {
		return b
	}
	return l.sequence(b, l.event(nil, face{form: endForm}))
}

func (l *layout) activities(all []*dsl.Activity) []block {
	blocks := make([]block, len(all))
	for i, a := range all {
		blocks[i] = l.activity(a)
	}
	return blocks
}

func (l *layout) activity(a *dsl.Activity) block {
	var b block
	f := faceOf(a)
	switch k := a.Kind.(type) {
	case *dsl.Sequence:
		b = l.sequence(l.activities(k.Steps)...)
		if a.Name != "" && !hasLinks(a) {
			b = l.labelled(a, a.Name, b)
		}
		b = l.linkable(a, f, b)
	case *dsl.Switch, *dsl.Pick, *dsl.Flow:
		b = l.linkable(a, face{kind: f.kind, form: frameForm}, l.split(a, f))
	case *dsl.While:
		b = l.frame(a, f, l.activity(k.Do), 0)
		b.ends = false
	case *dsl.RepeatUntil:
		b = l.frame(a, f, l.activity(k.Do), 0)
	case *dsl.ForEach:
		b = l.frame(a, f, l.iteration(k.Iteration), 0)
		b.ends = false
	case *dsl.Scope:
		b = l.scope(a, f, k)
	default:
		switch {
		case a == l.starter:
			f.form = startForm
			b = l.event(a, f)
		case f.form.isEvent():
			b = l.event(a, f)
		default:
			b = l.task(a, f, 0)
		}
	}
	if hasLinks(a) {
		return l.linked(a, b, f.form.isEvent())
	}
	return b
}

// linkable puts a frame around an activity that has links, but no outline of its own for them.
func (l *layout) linkable(a *dsl.Activity, f face, b block) block {
	if hasLinks(a) {
		return l.frame(a, f, b, 0)
	}
	return b
}

func (l *layout) sequence(steps ...block) block {
	var b block
	for _, step := range steps {
		b.left, b.right, b.ends = max(b.left, step.left), max(b.right, step.right), b.ends || step.ends
	}
	b.place = func(c cursor) cursor {
		for i, step := range steps {
			if i > 0 {
				c.y += stepGap
			}
			c = step.place(c)
		}
		if b.ends {
			return l.closed(c)
		}
		return c
	}
	return b
}

// closed drops the cursor's wire, or leads it to an end event if it must be drawn.
func (l *layout) closed(c cursor) cursor {
	if c.labelled {
		c = l.event(nil, face{form: endForm}).place(c)
	}
	return cursor{point: c.point}
}

// widthOfTask is the width at which a task's text is not wrapped, as far as a task can be so wide.
func widthOfTask(f face) int {
	name, caption := f.words()
	width := textIndent + max(nameFont.width(name), captionFont.width(caption)) + textEnd
	return min(max(2*snap((width+1)/2), narrowestTask), widestTask)
}

// task is a box that reaches at least so far to each side.
func (l *layout) task(a *dsl.Activity, f face, reach int) block {
	width := max(l.taskWidths[f.tone == undoTone], 2*reach)
	words, small := f.words()
	name, caption := nameFont.set(words, width-textIndent-textEnd, 2), captionFont.set(small, width-textIndent-textEnd, 1)
	height := max(lowestTask, snap(name.h+caption.h+cell))
	if reach > 0 {
		height += cell
	}
	return block{left: width / 2, right: width / 2, place: func(c cursor) cursor {
		box := rect{c.x - width/2, c.y, width, height}
		l.arrive(c)
		l.outline(shape{box, f.form, f.glyph, a})
		top := c.y + (height-name.h-caption.h)/2
		if reach > 0 {
			top = min(top, box.bottom()-boundaryRadius-1-name.h-caption.h)
		}
		l.write(caption, box.x+textIndent, top, a)
		l.write(name, box.x+textIndent, top+caption.h, a)
		return leaving(point{c.x, box.bottom()})
	}}
}

// event is a circle with its text on the right. Its activity may be nil.
func (l *layout) event(a *dsl.Activity, f face) block {
	words, small := f.words()
	name, caption := nameFont.set(words, labelWidth, 2), captionFont.set(small, labelWidth, 1)
	b := block{left: radius, right: radius, ends: f.form == endForm && (a == nil || !skippable(a))}
	if name.w > 0 {
		b.right = snap(radius + cell + max(name.w, caption.w))
	}
	b.place = func(c cursor) cursor {
		l.arrive(c)
		l.outline(shape{around(point{c.x, c.y + radius}, radius), f.form, f.glyph, a})
		top := c.y + max(0, radius-(name.h+caption.h)/2)
		l.write(caption, c.x+radius+cell, top, a)
		l.write(name, c.x+radius+cell, top+caption.h, a)
		next := leaving(point{c.x, c.y + 2*radius})
		next.y = max(next.y, snap(top+name.h+caption.h))
		if b.ends {
			next.wire = nil
		}
		return next
	}
	return b
}

// labelled writes some words beside the line that leads to b.
func (l *layout) labelled(owner *dsl.Activity, words string, b block) block {
	label := guardFont.set(words, max(labelWidth, b.right-cell), 3)
	place := b.place
	b.right = max(b.right, snap(cell+label.w))
	b.place = func(c cursor) cursor {
		l.write(label, c.x+cell, c.y, owner)
		c.labelled = c.wire != nil
		return place(c.down(snap(label.h + cell)))
	}
	return b
}

// arrive draws the cursor's wire down to where the cursor is.
func (l *layout) arrive(c cursor) {
	if c.wire != nil {
		l.line(flowStroke, append(slices.Clip(c.wire), c.point)...)
	}
}

func (l *layout) line(s stroke, points ...point) {
	l.edges = append(l.edges, edge{points: straightened(points), stroke: s})
}

func (l *layout) outline(s shape) {
	l.shapes = append(l.shapes, s)
	if s.owner != nil {
		l.outlines[s.owner.ID] = s.rect
	}
}

func (l *layout) write(t text, x, y int, owner *dsl.Activity) {
	if len(t.lines) > 0 {
		t.x, t.y, t.owner = x, y, owner
		l.texts = append(l.texts, t)
	}
}
