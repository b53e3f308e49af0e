package graph

import (
	"slices"

	"github.com/segno/segno/dsl"
)

// split is a switch, a pick or a flow: a gateway, the branches side by side, and the gateway at which they meet.
func (l *layout) split(a *dsl.Activity, f face) block {
	l.branching++
	branches := l.branches(a)
	l.branching--
	gap, meeting, meetingWords := columnGap, shape{glyph: exclusiveGlyph, owner: a}, ""
	if flow, ok := a.Kind.(*dsl.Flow); ok {
		gap += cell * min(len(flow.Links), 2)
		meeting.glyph = parallelGlyph
		if meetingWords = joinWords[flow.Join]; meetingWords != "" {
			meeting.glyph = complexGlyph
		}
	}
	name, joinName := guardFont.set(f.name, labelWidth, 1), guardFont.set(meetingWords, labelWidth, 1)

	offsets, width := sideBySide(branches, gap)
	var open []int
	for i, branch := range branches {
		if !branch.ends {
			open = append(open, offsets[i])
		}
	}
	axis := axisOf(offsets, open)
	if s, ok := a.Kind.(*dsl.Switch); ok && len(s.Cases) == 1 {
		axis = offsets[0]
	}
	b := block{left: max(axis, radius), right: max(width-axis, snap(radius+4+max(name.w, joinName.w))), ends: len(open) == 0}
	b.place = func(c cursor) cursor {
		l.arrive(c)
		centre := point{c.x, c.y + radius}
		l.shapes = append(l.shapes, shape{around(centre, radius), gatewayForm, f.glyph, a})
		l.write(name, c.x+radius+4, c.y-2, a)
		var exits []cursor
		for i, branch := range branches {
			x := c.x - axis + offsets[i]
			start := cursor{point: point{x, centre.y + radius + cell}, wire: []point{corner(centre, x, radius), {x, centre.y + radius}}}
			if x != c.x {
				start.wire[1].y = centre.y
			}
			if _, guarded := a.Kind.(*dsl.Switch); !guarded {
				start.y += 2 * cell
			}
			exits = append(exits, branch.place(start))
		}
		next := l.meet(c.x, exits, meeting)
		if len(open) > 1 {
			l.write(joinName, c.x+radius+4, next.y-radius+5, a)
			next.y += snap(joinName.h) / 2
		}
		return next
	}
	return b
}

func (l *layout) branches(a *dsl.Activity) (branches []block) {
	switch k := a.Kind.(type) {
	case *dsl.Switch:
		cases := k.Cases
		for _, c := range cases {
			branches = append(branches, l.labelled(c.Do, guard(c), l.sequence(l.activities(c.Do.Children())...)))
		}
		if cases[len(cases)-1].When != nil {
			// With one case, the way past it is the main line.
			at := len(branches)
			if at == 1 {
				at = 0
			}
			branches = slices.Insert(branches, at, l.labelled(a, guard(dsl.Case{}), l.sequence()))
		}
	case *dsl.Pick:
		for _, arm := range a.Children() {
			branches = append(branches, l.sequence(append([]block{l.event(arm, faceOf(arm))}, l.activities(arm.Children())...)...))
		}
	case *dsl.Flow:
		branches = l.activities(k.Branches)
	}
	return branches
}

// sideBySide returns where the line of each block runs when they stand in a row, and the row's width.
func sideBySide(blocks []block, gap int) (offsets []int, width int) {
	for _, b := range blocks {
		width += max(b.left, cell)
		offsets = append(offsets, width)
		width += max(b.right, cell) + gap
	}
	return offsets, width - gap
}

// axisOf places the gateways: over the only branch that goes on, or else in the middle, or over a branch near there.
func axisOf(offsets, open []int) int {
	if len(open) == 1 {
		return open[0]
	}
	middle := snap((offsets[0] + offsets[len(offsets)-1]) / 2)
	nearest := slices.MinFunc(offsets, func(a, b int) int { return abs(a-middle) - abs(b-middle) })
	if len(offsets)%2 == 1 && nearest == offsets[len(offsets)/2] || abs(nearest-middle) < 3*radius {
		return nearest
	}
	return middle
}

// corner is the corner of a gateway that faces x. If x is the gateway's own, it lies dy from the centre.
func corner(centre point, x, dy int) point {
	switch {
	case x < centre.x:
		return point{centre.x - radius, centre.y}
	case x > centre.x:
		return point{centre.x + radius, centre.y}
	}
	return point{x, centre.y + dy}
}

// meet leads the wires of some branches back to x, through a gateway if there are several.
func (l *layout) meet(x int, exits []cursor, gateway shape) cursor {
	bottom := slices.MaxFunc(exits, func(a, b cursor) int { return a.y - b.y }).y
	exits = slices.DeleteFunc(exits, func(c cursor) bool { return c.wire == nil })
	switch {
	case len(exits) == 0:
		return cursor{point: point{x, bottom}}
	case len(exits) == 1:
		only := exits[0]
		if only.x != x {
			bottom += 2 * cell
			only.wire = append(slices.Clip(only.wire), point{only.x, bottom}, point{x, bottom})
		}
		only.point = point{x, bottom}
		return only
	}
	centre := point{x, bottom + stepGap}
	if slices.ContainsFunc(exits, func(c cursor) bool { return c.x == x && c.y+2*cell > bottom }) {
		centre.y += radius
	}
	for _, c := range exits {
		end := corner(centre, c.x, -radius)
		l.line(flowStroke, append(slices.Clip(c.wire), point{c.x, end.y}, end)...)
	}
	gateway.rect, gateway.form = around(centre, radius), gatewayForm
	l.shapes = append(l.shapes, gateway)
	return leaving(point{x, centre.y + radius})
}
