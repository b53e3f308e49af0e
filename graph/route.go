package graph

import (
	"slices"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/internal/heap"
)

// The costs of a way.
const stepCost, bendCost, crossingCost = 4, 28, 12

// The effort of searching, in points of the grid, is bounded so that the time for a drawing is linear.
const effortForLink, effortForDrawing, effortForActivity = 40_000, 400_000, 60

// span is a stretch of a row or a column of the grid that is taken, perhaps by the edge of a frame.
type span struct {
	from, to int
	frame    *dsl.Activity
}

// track has the spans of a row or a column, in order and apart.
type track []span

func (t track) firstReaching(n int) int {
	i, _ := slices.BinarySearchFunc(t, n, func(s span, n int) int { return s.to - n })
	return i
}

func (t track) at(n int) *span {
	if i := t.firstReaching(n); i < len(t) && t[i].from <= n {
		return &t[i]
	}
	return nil
}

func (t *track) add(s span) {
	first := t.firstReaching(s.from)
	last := first
	for ; last < len(*t) && (*t)[last].from <= s.to; last++ {
		s.from, s.to = min(s.from, (*t)[last].from), max(s.to, (*t)[last].to)
	}
	*t = slices.Replace(*t, first, last, s)
}

// router finds ways on the grid. A way touches no shape or text, crosses lines only at right angles,
// and enters no frame but those around its own ends.
type router struct {
	// solid and across are by row, and down is by column.
	solid, across, down []track
	effort              int
}

func newRouter(d *drawing, effort int) *router {
	rows := d.height/cell + 1
	r := &router{make([]track, rows), make([]track, rows), make([]track, d.width/cell+1), effort}
	for _, s := range d.shapes {
		if s.form.isFrame() {
			r.occupy([]point{{s.x, s.y}, {s.right(), s.y}, {s.right(), s.bottom()}, {s.x, s.bottom()}, {s.x, s.y}}, s.owner)
		} else {
			r.fill(s.rect)
		}
	}
	for _, t := range d.texts {
		r.fill(t.rect)
	}
	for _, e := range d.edges {
		r.occupy(e.points, nil)
		r.fill(around(e.points[len(e.points)-1], cell-2)) // its arrow
	}
	return r
}

func (r *router) fill(box rect) {
	const clearance = 3
	for y := snap(box.y - clearance); y <= box.bottom()+clearance; y += cell {
		r.solid[y/cell].add(span{from: box.x - clearance, to: box.right() + clearance})
	}
}

func (r *router) occupy(line []point, frame *dsl.Activity) {
	for i, b := range line[1:] {
		if a := line[i]; a.y == b.y {
			r.across[a.y/cell].add(span{min(a.x, b.x), max(a.x, b.x), frame})
		} else {
			r.down[a.x/cell].add(span{min(a.y, b.y), max(a.y, b.y), frame})
		}
	}
}

// visit is a point of the grid, and whether it is reached along its column.
type visit struct {
	point
	vertically bool
}

type candidate struct {
	visit
	before         *candidate
	cost, estimate int
}

func (c *candidate) Before(other *candidate) bool {
	return c.cost+c.estimate < other.cost+other.estimate
}

func distance(a, b point) int { return (abs(a.x-b.x) + abs(a.y-b.y)) / cell }

// route finds and takes a way between a link's stubs, by A*. It returns nil if there is none, or it is too hard to find.
func (r *router) route(e *linkEnds) []point {
	open := map[*dsl.Activity]bool{nil: true}
	for _, end := range []*dsl.Activity{e.link.Source, e.link.Target} {
		for a := end.Parent; a != nil; a = a.Parent {
			open[a] = true
		}
	}
	goal := e.goal()
	// An estimate above the true cost gives up a little length for much speed, which a long link needs more.
	estimatedStep := stepCost + 1 + distance(e.start(), goal)/64
	queue := heap.Heap[*candidate]{{visit: visit{point: e.start()}}}
	best := map[visit]int{}
	for limit := max(0, r.effort-effortForLink); len(queue) > 0 && r.effort > limit; r.effort-- {
		c := queue.Pop()
		if c.point == goal {
			var way []point
			for ; c != nil; c = c.before {
				way = append(way, c.point)
			}
			slices.Reverse(way)
			way = straightened(way)
			r.occupy(way, nil)
			return way
		}
		for _, step := range [...]point{{cell, 0}, {-cell, 0}, {0, cell}, {0, -cell}} {
			next := visit{point{c.x + step.x, c.y + step.y}, step.x == 0}
			cost, ok := r.costOf(next, open)
			if !ok && next.point != goal {
				continue
			}
			if cost += c.cost; next.vertically != c.vertically {
				cost += bendCost
			}
			if known, seen := best[next]; seen && known <= cost {
				continue
			}
			best[next] = cost
			estimate := estimatedStep * distance(next.point, goal)
			if next.vertically && next.x != goal.x || !next.vertically && next.y != goal.y {
				estimate += bendCost
			}
			queue.Push(&candidate{next, c, cost, estimate})
		}
	}
	return nil
}

// costOf returns the cost of a step, and whether it may be taken.
func (r *router) costOf(v visit, open map[*dsl.Activity]bool) (int, bool) {
	row, column := v.y/cell, v.x/cell
	if row < 1 || row >= len(r.across)-1 || column < 1 || column >= len(r.down)-1 || r.solid[row].at(v.x) != nil {
		return stepCost, false
	}
	along, crossed := r.across[row].at(v.x), r.down[column].at(v.y)
	if v.vertically {
		along, crossed = crossed, along
	}
	switch {
	case along != nil:
		return stepCost, false
	case crossed != nil:
		return stepCost + crossingCost, open[crossed.frame]
	}
	return stepCost, true
}
