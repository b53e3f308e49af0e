package graph

import "github.com/segno/segno/dsl"

const (
	padding = 16
	// titleWidth is how wide a frame grows for the sake of its title.
	titleWidth = 280
)

// frame is an expanded sub-process around body. It reaches at least so far to the right.
func (l *layout) frame(a *dsl.Activity, f face, body block, reach int) block {
	room := max(body.width(), titleWidth)
	title, notes := frameFont.set(f.headline(), room, 2), captionFont.set(dotted(f.notes...), room, 1)
	header := padding
	if title.h > 0 {
		header = snap(cell + title.h + notes.h + 3)
	}
	b := block{left: max(body.left, 2*radius) + padding, right: max(max(body.right, 2*radius)+padding, reach), ends: body.ends && !skippable(a)}
	if lack := max(title.w, notes.w) + 2*padding - b.width(); lack > 0 {
		b.left, b.right = b.left+snap(lack/2), b.right+snap(lack/2+1)
	}
	b.place = func(c cursor) cursor {
		l.arrive(c)
		box := rect{x: c.x - b.left, y: c.y, w: b.width()}
		l.write(title, box.x+padding, c.y+cell, a)
		l.write(notes, box.x+padding, c.y+cell+title.h, a)
		// It goes before the shapes that are drawn on it, though its height is not known yet.
		index := len(l.shapes)
		l.shapes = append(l.shapes, shape{})
		last := l.closed(body.place(cursor{point: point{c.x, c.y + header}}))
		box.h = last.y + padding - c.y
		if f.glyph != noGlyph {
			box.h += 2 * cell
			l.shapes = append(l.shapes, shape{around(point{box.x + box.w/2, box.bottom() - 14}, cell), markerForm, f.glyph, a})
		} else if reach > 0 {
			box.h += cell
		}
		l.shapes[index], l.outlines[a.ID] = shape{box, f.form, noGlyph, a}, box
		return leaving(point{c.x, box.bottom()})
	}
	return b
}

// withEventFrames sets event sub-processes beside body, or below it if that would be too wide.
func (l *layout) withEventFrames(body block, handlers []*dsl.Activity) block {
	if len(handlers) == 0 {
		return body
	}
	frames := make([]block, len(handlers))
	var room block
	for i, h := range handlers {
		f := faceOf(h)
		if f.form == boundaryForm {
			f.form = startForm
		}
		inside := l.sequence(append([]block{l.event(h, f)}, l.activities(steps(h))...)...)
		frames[i] = l.withHandlers(h, inside)
		room.left, room.right = max(room.left, frames[i].left), max(room.right, frames[i].right)
	}
	for i, h := range handlers {
		frames[i].left, frames[i].right = room.left, room.right
		frames[i] = l.frame(h, face{form: eventFrameForm}, frames[i], 0)
	}
	widest := frames[0].width()
	b := body
	beside := body.width()+columnGap+widest <= pageWidth
	if beside {
		b.right += columnGap + widest
	} else {
		b.right = max(b.right, widest-b.left)
	}
	b.place = func(c cursor) cursor {
		last := l.closed(body.place(c))
		first, y := c.x-b.left, last.y+stepGap
		if right := c.x + b.right - widest; beside {
			first, y = right, c.y
		} else if handlers[0].Parent.Parent == nil {
			// Nothing follows the process's body, so its handlers may move up beside a narrow end.
			if free := max(c.y, l.floorFrom(right-columnGap)+stepGap); free < last.y {
				first, y = right, free
			}
		}
		x, bottom := first, y-stepGap
		for _, frame := range frames {
			if x+frame.width() > c.x+b.right {
				x, y = first, bottom+stepGap
			}
			bottom = max(bottom, frame.place(cursor{point: point{x + frame.left, y}}).y)
			x += frame.width() + columnGap
		}
		return cursor{point: point{c.x, max(last.y, bottom)}}
	}
	return b
}

// floorFrom returns the bottom of all that has been placed to the right of x.
func (l *layout) floorFrom(x int) (floor int) {
	see := func(points ...point) {
		for _, p := range points {
			if p.x > x {
				floor = max(floor, snap(p.y))
			}
		}
	}
	for _, s := range l.shapes {
		see(point{s.right(), s.bottom()})
	}
	for _, t := range l.texts {
		see(point{t.right(), t.bottom()})
	}
	for _, e := range l.edges {
		see(e.points...)
	}
	for _, e := range l.links {
		see(e.from...)
		see(e.to...)
	}
	return floor
}
