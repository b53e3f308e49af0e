package runs

import "slices"

// horizon is how many edits the search looks ahead. Within it the alignment is a shortest one; past it, time stays linear.
const horizon = 512

// align returns the steps, each Same, OnlyLeft or OnlyRight, that lead through a and b.
func align(a, b []int) (steps []string) {
	for len(a)+len(b) > 0 {
		for _, step := range advance(a, b) {
			if steps = append(steps, step); step != OnlyRight {
				a = a[1:]
			}
			if step != OnlyLeft {
				b = b[1:]
			}
		}
	}
	return steps
}

// reach is how far a number of edits gets on one diagonal, and the last of those edits. x is negative if they do not get there.
type reach struct {
	x, y int
	edit string
}

// advance is Myers's search. It returns the way to the end or, if that is past the horizon, to the furthest point.
func advance(a, b []int) (steps []string) {
	slide := func(r reach) reach {
		for r.x < len(a) && r.y < len(b) && a[r.x] == b[r.y] {
			r.x, r.y = r.x+1, r.y+1
		}
		return r
	}
	// fronts[d][i] is the reach of d edits, of which i are OnlyLeft.
	fronts, best := [][]reach{{slide(reach{})}}, 0
	for last := fronts[0]; len(fronts) <= horizon && last[best].x+last[best].y < len(a)+len(b); last = fronts[len(fronts)-1] {
		front := make([]reach, len(last)+1)
		best = 0
		for i := range front {
			r := reach{x: -1}
			if i < len(last) && last[i].x >= 0 && last[i].y < len(b) {
				r = reach{last[i].x, last[i].y + 1, OnlyRight}
			}
			if i > 0 && last[i-1].x >= max(r.x, 0) && last[i-1].x < len(a) {
				r = reach{last[i-1].x + 1, last[i-1].y, OnlyLeft}
			}
			if r.x >= 0 {
				r = slide(r)
			}
			if front[i] = r; r.x+r.y > front[best].x+front[best].y {
				best = i
			}
		}
		fronts = append(fronts, front)
	}
	for d := len(fronts) - 1; d > 0; d-- {
		r := fronts[d][best]
		if r.edit == OnlyLeft {
			best--
		}
		from := fronts[d-1][best]
		steps = append(append(steps, slices.Repeat([]string{Same}, min(r.x-from.x, r.y-from.y))...), r.edit)
	}
	steps = append(steps, slices.Repeat([]string{Same}, fronts[0][0].x)...)
	slices.Reverse(steps)
	return steps
}
