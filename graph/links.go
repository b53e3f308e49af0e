package graph

import (
	"slices"
	"strconv"

	"github.com/segno/segno/dsl"
)

const (
	// jumpWidth is that of the tags that stand for a link which finds no way.
	jumpWidth = 40
	// shortestStub leaves room for such a tag.
	shortestStub = jumpWidth + cell
)

// linkEnds has the two stubs of a link, for which the layout makes room: one below its source and one above its target.
type linkEnds struct {
	link *dsl.Link
	// out and in are the sides, -1 or 1, on which it leaves and enters.
	out, in int
	// from runs from the source to a free point, and to from another to the target.
	from, to []point
}

func (e *linkEnds) start() point { return e.from[len(e.from)-1] }
func (e *linkEnds) goal() point  { return e.to[0] }
func (e *linkEnds) climbs() bool { return e.goal().y < e.start().y }

func (l *layout) addLink(link *dsl.Link) {
	e := &linkEnds{link: link, out: -1, in: -1}
	// Of two activities the one with the higher ID is never the other's ancestor.
	a, b := link.Source, link.Target
	for a != b {
		if a.ID < b.ID {
			a, b = b, a
		}
		a = a.Parent
	}
	if _, sideBySide := a.Kind.(*dsl.Flow); sideBySide && link.Source.ID < link.Target.ID {
		e.out = 1
	} else if sideBySide {
		e.in = 1
	}
	l.links, l.ends[link] = append(l.links, e), e
}

// linked adds a row above b for each link that enters it, and one below for each that leaves.
func (l *layout) linked(a *dsl.Activity, b block, round bool) block {
	// The stubs of a side share a trunk, which meets a circle a little inside its square.
	trunk, inset := 3*cell, 0
	if round {
		trunk, inset = cell, 2
	}
	reach := func(side, length int) {
		if side < 0 {
			b.left = max(b.left, trunk+length)
		} else {
			b.right = max(b.right, trunk+length)
		}
	}
	for _, link := range a.Targets {
		reach(l.ends[link].in, shortestStub)
	}
	labels := make([]text, len(a.Sources))
	stub := func(i int) int { return max(shortestStub, snap(labels[i].w+12)) }
	for i, link := range a.Sources {
		labels[i] = linkFont.set(linkWords(link), labelWidth, 3)
		labels[i].fromRight = l.ends[link].out < 0
		reach(l.ends[link].out, stub(i))
	}
	place := b.place
	b.place = func(c cursor) cursor {
		if c.wire == nil && len(a.Targets) > 0 {
			c.y += cell // a frame's title may be just above
		}
		for _, link := range a.Targets {
			e := l.ends[link]
			if e.from != nil {
				c.y = max(c.y, e.start().y)
			}
			x := c.x + e.in*trunk
			e.to = []point{{x + e.in*shortestStub, c.y}, {x, c.y}}
			c.y += 2 * cell
		}
		if len(a.Targets) > 0 {
			c.y += cell
		}
		c = place(c)
		box := l.outlines[a.ID]
		for _, link := range a.Targets {
			e := l.ends[link]
			e.to = append(e.to, point{e.to[1].x, box.y + inset})
		}
		for i, link := range a.Sources {
			e, label := l.ends[link], labels[i]
			x := c.x + e.out*trunk
			c.y += snap(label.h + 14)
			l.write(label, min(x+e.out*6, x+e.out*(6+label.w)), c.y-6-label.h, nil)
			e.from = []point{{x, box.bottom() - inset}, {x, c.y}, {x + e.out*stub(i), c.y}}
		}
		return c
	}
	if a.JoinCondition == nil || len(a.Targets) == 0 {
		return b
	}
	guarded := l.labelled(nil, "if "+a.JoinCondition.String(), b)
	return block{guarded.left, guarded.right, b.ends, func(c cursor) cursor {
		// The condition moves down with the first link.
		if e := l.ends[a.Targets[0]]; e.from != nil {
			c.y = max(c.y, e.start().y-stepGap)
		}
		return guarded.place(c)
	}}
}

// routeLinks joins the stubs, the nearest first. A link that finds no way in time is drawn as two numbered tags,
// like BPMN's link events.
func (l *layout) routeLinks(effort int) {
	if len(l.links) == 0 {
		return
	}
	r := newRouter(&l.drawing, effort)
	for _, e := range l.links {
		r.occupy(e.from, nil)
		r.occupy(e.to, nil)
		// No other link may cross where a tag would be.
		r.fill(rect{min(e.start().x, e.start().x-e.out*jumpWidth), e.start().y, jumpWidth, 0})
		r.fill(rect{min(e.goal().x, e.goal().x-e.in*jumpWidth), e.goal().y, jumpWidth, 0})
	}
	slices.SortStableFunc(l.links, func(a, b *linkEnds) int { return distance(a.start(), a.goal()) - distance(b.start(), b.goal()) })
	jumps := 0
	for _, e := range l.links {
		if way := r.route(e); way != nil {
			l.edges = append(l.edges, edge{straightened(slices.Concat(e.from, way, e.to)), linkStroke, e.link})
			continue
		}
		jumps++
		e.from[2], e.to[0] = l.jump(e.start(), e.out, jumps), l.jump(e.goal(), e.in, jumps)
		l.edges = append(l.edges, edge{e.from, linkStroke, e.link}, edge{e.to, linkStroke, e.link})
	}
}

// jump puts a tag on the free end of a stub, and returns where the stub now ends.
func (l *layout) jump(end point, side, number int) point {
	inner := point{end.x - side*jumpWidth, end.y}
	box := rect{min(end.x, inner.x), end.y - 6, jumpWidth, 12}
	l.shapes = append(l.shapes, shape{rect: box, form: jumpForm})
	label := jumpFont.set(strconv.Itoa(number), jumpWidth, 1)
	label.centred = true
	l.write(label, box.x+(jumpWidth-label.w)/2, box.y, nil)
	return inner
}
