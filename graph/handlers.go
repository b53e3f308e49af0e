package graph

import (
	"slices"

	"github.com/segno/segno/dsl"
)

const (
	boundaryRadius = 12
	// firstBoundary is how far right of the line of flow boundary events begin, which leaves room for a link.
	firstBoundary, boundaryPitch = 48, 32
	// lastBoundary is how far from a shape's corner they end.
	lastBoundary = 24
)

// reachFor is how far to the right a shape must reach to carry the boundary events of s.
func reachFor(s *dsl.Scope) int {
	if n := len(boundaryHandlers(s)); n > 0 {
		return firstBoundary + (n-1)*boundaryPitch + lastBoundary
	}
	return 0
}

func (l *layout) scope(a *dsl.Activity, f face, s *dsl.Scope) block {
	undo, reach := loneTask(s.Compensation), reachFor(s)
	beside := undo != nil && len(boundaryHandlers(s)) == 1 && l.branching == 0
	if beside {
		reach = 0
	}
	var host block
	if events := eventHandlers(s); s.Role != dsl.InvokeScope || events != nil {
		if s.Role == dsl.InvokeScope {
			f = face{form: frameForm}
		}
		body := l.withEventFrames(l.activity(s.Body), events)
		if beside = beside && body.width() < pageWidth/3; !beside {
			reach = reachFor(s)
		}
		host = l.frame(a, f, body, reach)
	} else {
		task := l.task(s.Body, faceOf(s.Body), reach)
		host = task
		host.place = func(c cursor) cursor {
			c = task.place(c)
			l.outlines[a.ID] = l.outlines[s.Body.ID]
			return c
		}
	}
	if beside {
		return l.withUndoBeside(a, host, undo)
	}
	return l.withBoundary(a, host)
}

// loneTask returns the task that is all of a handler, or nil.
func loneTask(handler *dsl.Activity) *dsl.Activity {
	if handler != nil {
		if all := steps(handler); len(all) == 1 && faceOf(all[0]).form.isTask() && !hasLinks(all[0]) {
			return all[0]
		}
	}
	return nil
}

// iteration is the inside of a forEach.
func (l *layout) iteration(a *dsl.Activity) block {
	return l.withHandlers(a, l.sequence(l.activities(steps(a))...))
}

// withHandlers adds the handlers of a scope that has no edge for boundary events, as event sub-processes.
func (l *layout) withHandlers(a *dsl.Activity, body block) block {
	s := a.Kind.(*dsl.Scope)
	return l.withEventFrames(body, slices.Concat(eventHandlers(s), boundaryHandlers(s)))
}

// withUndoBeside sets the task that undoes another on its right.
func (l *layout) withUndoBeside(a *dsl.Activity, host block, undo *dsl.Activity) block {
	const gap = 48
	handler, task := a.Kind.(*dsl.Scope).Compensation, l.activity(undo)
	b := host
	b.right += gap + task.width()
	b.place = func(c cursor) cursor {
		next := host.place(c)
		box := l.outlines[a.ID]
		// The event stands a little outside, clear of a task's text.
		at := point{box.right() + boundaryRadius - textEnd, c.y + (box.h-lowestTask)/(2*cell)*cell + lowestTask/2}
		next.y = max(next.y, task.place(cursor{point: point{box.right() + gap + task.left, at.y - lowestTask/2}}).y)
		l.outline(shape{around(at, boundaryRadius), boundaryForm, undoGlyph, handler})
		l.line(associationStroke, point{at.x + boundaryRadius, at.y}, point{box.right() + gap, at.y})
		return next
	}
	return b
}

// withBoundary hangs a scope's handlers from events on its bottom edge. A fault handler that completes leads back to the line of flow.
func (l *layout) withBoundary(a *dsl.Activity, host block) block {
	handlers := boundaryHandlers(a.Kind.(*dsl.Scope))
	if len(handlers) == 0 {
		return host
	}
	b := host
	var columns []block
	l.branching++
	for _, h := range handlers {
		column := l.handler(h)
		column.left = max(column.left, radius)
		columns, b.ends = append(columns, column), b.ends && column.ends
	}
	l.branching--
	offsets, width := sideBySide(columns, columnGap)
	const indent = firstBoundary - radius
	b.right = max(b.right, indent+width)
	b.place = func(c cursor) cursor {
		exits := []cursor{host.place(c)}
		if host.ends {
			exits[0].wire = nil
		}
		box := l.outlines[a.ID]
		// An event that cannot stand over its handler has a bend, and the further handler has the higher one.
		events, bends := make([]int, len(handlers)), 0
		for i, h := range handlers {
			x := c.x + indent + offsets[i]
			events[i] = min(x, box.right()-lastBoundary-(len(handlers)-1-i)*boundaryPitch)
			if events[i] != x && !columns[i].isUnder(h, x-events[i]) {
				bends = max(bends, len(handlers)-i)
			}
		}
		top := box.bottom() + stepGap + bends*cell
		for i, h := range handlers {
			f, x, bend := faceOf(h), c.x+indent+offsets[i], box.bottom()+stepGap+(len(handlers)-1-i)*cell
			l.shapes = append(l.shapes, shape{around(point{events[i], box.bottom()}, boundaryRadius), boundaryForm, f.glyph, h})
			wire := []point{{events[i], box.bottom() + boundaryRadius}}
			if events[i] != x && !columns[i].isUnder(h, x-events[i]) {
				wire = append(wire, point{events[i], bend}, point{x, bend})
			}
			exits = append(exits, columns[i].place(cursor{point: point{x, top}, wire: wire}))
		}
		return l.meet(c.x, exits, shape{glyph: exclusiveGlyph})
	}
	return b
}

// isUnder reports whether a handler is one box, which a line can drop on from so far left of its middle.
func (b block) isUnder(handler *dsl.Activity, left int) bool {
	return !hasRole(handler, dsl.FaultScope) && left <= b.left-2*cell
}

// handler is what a boundary event leads to.
func (l *layout) handler(h *dsl.Activity) block {
	body := l.sequence(l.activities(steps(h))...)
	if hasRole(h, dsl.FaultScope) {
		return l.labelled(h, faceOf(h).headline(), body)
	}
	if loneTask(h) == nil {
		body = l.frame(h, face{kind: faceOf(h).kind, form: frameForm}, body, 0)
	}
	return block{left: body.left, right: body.right, ends: true, place: func(c cursor) cursor {
		top := point{c.x, c.y + cell}
		l.line(associationStroke, append(slices.Clip(c.wire), point{c.wire[len(c.wire)-1].x, top.y})...)
		return cursor{point: body.place(cursor{point: top}).point}
	}}
}
