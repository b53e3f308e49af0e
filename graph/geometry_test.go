package graph

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/internal/generate"
)

// meets reports whether the insides of two rectangles meet. One of them may be a line.
func meets(a, b rect) bool {
	return a.x < b.right() && b.x < a.right() && a.y < b.bottom() && b.y < a.bottom()
}

func holds(outer, inner rect) bool {
	return outer.x <= inner.x && inner.right() <= outer.right() && outer.y <= inner.y && inner.bottom() <= outer.bottom()
}

func grown(r rect, by int) rect { return rect{r.x - by, r.y - by, r.w + 2*by, r.h + 2*by} }

func segments(e edge) (all []rect) {
	for i, b := range e.points[1:] {
		a := e.points[i]
		all = append(all, rect{min(a.x, b.x), min(a.y, b.y), abs(a.x - b.x), abs(a.y - b.y)})
	}
	return all
}

func isInside(a, outer *dsl.Activity) bool {
	for a != nil && a != outer {
		a = a.Parent
	}
	return a != nil
}

// flaws returns all that is wrong with the geometry of a drawing.
func flaws(d *drawing) (all []string) {
	flaw := func(format string, args ...any) { all = append(all, fmt.Sprintf(format, args...)) }
	page := rect{0, 0, d.width, d.height}
	for i, s := range d.shapes {
		if !holds(page, s.rect) {
			flaw("the shape %v is off the page", s.rect)
		}
		for _, other := range d.shapes[:i] {
			nested := other.form.isFrame() && holds(other.rect, s.rect) && (s.owner == nil || isInside(s.owner, other.owner))
			attached := s.form == boundaryForm && (other.owner == s.owner.Parent || other.owner != nil && other.owner.Parent == s.owner.Parent)
			if meets(s.rect, other.rect) && !nested && (!attached || other.form == boundaryForm) {
				flaw("the shapes %v and %v overlap", s.rect, other.rect)
			}
		}
	}
	for i, t := range d.texts {
		if !holds(page, t.rect) {
			flaw("the text %q is off the page", t.lines)
		}
		for _, other := range d.texts[:i] {
			if meets(t.rect, other.rect) {
				flaw("the texts %q and %q overlap", t.lines, other.lines)
			}
		}
		for _, s := range d.shapes {
			own := s.owner == t.owner && (s.form.isTask() || s.form == jumpForm)
			if meets(t.rect, s.rect) && (!holds(s.rect, t.rect) || !own && !s.form.isFrame()) {
				flaw("the text %q overlaps the shape %v", t.lines, s.rect)
			}
		}
	}
	for i, e := range d.edges {
		for _, line := range segments(e) {
			if (line.w == 0) == (line.h == 0) || !holds(page, line) {
				flaw("the line %v is askew or off the page", e.points)
			}
			for _, t := range d.texts {
				if meets(line, grown(t.rect, 1)) {
					flaw("the line %v passes through the text %q", e.points, t.lines)
				}
			}
			for _, s := range d.shapes {
				if passesThrough(e, line, s) {
					flaw("the line %v passes through the shape %v", e.points, s.rect)
				}
			}
			for _, other := range d.edges[:i] {
				if mustStayApart(e, other) && slices.ContainsFunc(segments(other), func(o rect) bool { return runsAlong(line, o) }) {
					flaw("the lines %v and %v run together", e.points, other.points)
				}
			}
		}
		if !slices.ContainsFunc(d.shapes, func(s shape) bool { return isOnEdge(e.points[0], s) }) ||
			!slices.ContainsFunc(d.shapes, func(s shape) bool { return isOnEdge(e.points[len(e.points)-1], s) }) {
			flaw("the line %v has a loose end", e.points)
		}
	}
	return all
}

func isOnEdge(p point, s shape) bool {
	return holds(s.rect, rect{p.x, p.y, 0, 0}) && !holds(grown(s.rect, -3), rect{p.x, p.y, 0, 0})
}

func passesThrough(e edge, line rect, s shape) bool {
	switch {
	case e.link != nil && s.form.isFrame():
		return meets(line, s.rect) && !isInside(e.link.Source.Parent, s.owner) && !isInside(e.link.Target.Parent, s.owner)
	case e.link != nil && s.form.isEvent() && (s.owner == e.link.Source || s.owner == e.link.Target):
		return meets(line, grown(s.rect, -2))
	case s.form.isFrame():
		return meets(line, s.rect) && !holds(s.rect, line)
	}
	return meets(line, s.rect)
}

// mustStayApart is false for lines that may share a stretch, as they have an end in common.
func mustStayApart(a, b edge) bool {
	return a.points[0] != b.points[0] && a.points[len(a.points)-1] != b.points[len(b.points)-1]
}

func runsAlong(a, b rect) bool {
	return a.w == 0 && b.w == 0 && a.x == b.x && a.y < b.bottom() && b.y < a.bottom() ||
		a.h == 0 && b.h == 0 && a.y == b.y && a.x < b.right() && b.x < a.right()
}

func jumps(d *drawing) int {
	return len(slices.DeleteFunc(slices.Clone(d.shapes), func(s shape) bool { return s.form != jumpForm })) / 2
}

func checkGeometry(t *testing.T, p *dsl.Process) *drawing {
	d := layOut(p)
	if all := flaws(d); all != nil {
		t.Error(strings.Join(all[:min(len(all), 5)], "\n"))
	}
	drawn := map[*dsl.Activity]bool{}
	for _, s := range d.shapes {
		drawn[s.owner] = true
	}
	for _, a := range p.Activities {
		if _, sequence := a.Kind.(*dsl.Sequence); !drawn[a] && !a.Implicit && !sequence {
			t.Errorf("%s on line %d has no shape", a.Label, a.Pos.Line)
		}
		for _, link := range a.Sources {
			if !slices.ContainsFunc(d.edges, func(e edge) bool { return e.link == link }) {
				t.Errorf("the link %s has no line", link.Name)
			}
		}
	}
	return d
}

func TestNothingOverlaps(t *testing.T) {
	links, tags := 0, 0
	eachProcess(t, 120, func(t *testing.T, p *dsl.Process) {
		n := jumps(checkGeometry(t, p))
		if n > 0 && p.Name != generate.Name {
			t.Errorf("%d links found no way", n)
		}
		tags += n
		for _, a := range p.Activities {
			links += len(a.Sources)
		}
	})
	if t.Logf("%d of %d links found no way", tags, links); tags > links/50 {
		t.Error("that is over 2%")
	}
}

func TestLinksThatFindNoWayBecomeTags(t *testing.T) {
	if n := jumps(checkGeometry(t, parse(t, tangle(40, 5)))); n == 0 || n == 40*4 {
		t.Errorf("%d links are tags; want some, but not all", n)
	}
}

func TestThereIsRoomForEveryTag(t *testing.T) {
	eachProcess(t, 60, func(t *testing.T, p *dsl.Process) {
		l := arrange(p)
		l.routeLinks(0)
		if all := flaws(&l.drawing); all != nil || jumps(&l.drawing) != len(l.links) {
			t.Errorf("%d of %d links are tags, with the flaws %q", jumps(&l.drawing), len(l.links), all)
		}
	})
}

func TestTheCheckOfGeometrySeesFlaws(t *testing.T) {
	for want, spoil := range map[string]func(*drawing){
		"the shapes":               func(d *drawing) { d.shapes[1].rect = d.shapes[0].rect },
		"the texts":                func(d *drawing) { d.texts[1].rect = d.texts[0].rect },
		"overlaps the shape":       func(d *drawing) { d.texts[1].x -= 200; d.texts[1].w += 200 },
		"passes through the text":  func(d *drawing) { d.texts[0].rect = around(d.edges[0].points[0], 4) },
		"passes through the shape": func(d *drawing) { d.edges[0].points[1].y += 20 },
		"loose end":                func(d *drawing) { d.edges[0].points[1].y -= 8 },
		"off the page":             func(d *drawing) { d.height /= 2 },
	} {
		d := layOut(parse(t, "{segno: 1, process: p, do: [log: a, log: b]}"))
		if spoil(d); !strings.Contains(strings.Join(flaws(d), "\n"), want) {
			t.Errorf("no flaw says %q: %q", want, flaws(d))
		}
	}
}

func BenchmarkSVG(b *testing.B) {
	for name, yaml := range map[string]string{
		"5000 steps":        "segno: 1\nprocess: p\ndo:\n" + strings.Repeat("  - log: step\n", 5000),
		"5000 branches":     tangle(5000, 1),
		"5000 linked steps": tangle(4, 1250),
		"5000 in a tangle":  tangle(500, 10),
	} {
		b.Run(name, func(b *testing.B) {
			p := parse(b, yaml)
			for b.Loop() {
				SVG(p)
			}
			b.ReportMetric(float64(jumps(layOut(p))), "tags")
		})
	}
}
