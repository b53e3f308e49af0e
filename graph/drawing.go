package graph

import "github.com/segno/segno/dsl"

// cell is the pitch of the grid on which lines run.
const cell = 8

type point struct{ x, y int }

type rect struct{ x, y, w, h int }

func (r rect) right() int  { return r.x + r.w }
func (r rect) bottom() int { return r.y + r.h }

func around(p point, radius int) rect {
	return rect{p.x - radius, p.y - radius, 2 * radius, 2 * radius}
}

// snap rounds a length up to the grid.
func snap(n int) int { return (n + cell - 1) / cell * cell }

func abs(n int) int { return max(n, -n) }

// drawing is a process that has been laid out.
type drawing struct {
	width, height int
	shapes        []shape
	texts         []text
	edges         []edge
}

// form is an outline.
type form uint8

const (
	taskForm form = iota
	callForm
	gatewayForm
	startForm
	// passingStartForm starts an event sub-process that interrupts nothing.
	passingStartForm
	intermediateForm
	boundaryForm
	endForm
	// jumpForm is an end of a link that is not drawn in between.
	jumpForm
	// markerForm is a glyph alone.
	markerForm
	frameForm
	atomicForm
	eventFrameForm
)

func (f form) isTask() bool  { return f <= callForm }
func (f form) isFrame() bool { return f >= frameForm }
func (f form) isEvent() bool { return f >= startForm && f <= endForm }

type shape struct {
	rect
	form  form
	glyph glyph
	// owner is nil for what stands for no activity, such as an end event.
	owner *dsl.Activity
}

type text struct {
	rect
	font  *font
	lines []string
	// whole is the text before it was cut, or empty if it was not.
	whole string
	// fromRight aligns it on its right side, and centred on its middle.
	fromRight, centred bool
	owner              *dsl.Activity
}

// stroke is a kind of line, and its class.
type stroke string

const (
	flowStroke        stroke = "flow"
	associationStroke stroke = "association"
	linkStroke        stroke = "link"
)

// edge is a line of horizontal and vertical parts, with an arrow at its end.
type edge struct {
	points []point
	stroke stroke
	link   *dsl.Link
}

// straightened drops the points at which a line does not turn.
func straightened(points []point) []point {
	var kept []point
	for _, p := range points {
		n := len(kept)
		switch {
		case n > 0 && kept[n-1] == p:
		case n > 1 && (kept[n-2].x == p.x && kept[n-1].x == p.x || kept[n-2].y == p.y && kept[n-1].y == p.y):
			kept[n-1] = p
		default:
			kept = append(kept, p)
		}
	}
	return kept
}
