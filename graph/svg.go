package graph

import (
	"bytes"
	"fmt"
	"html"

	"github.com/segno/segno/dsl"
)

type svgWriter struct{ bytes.Buffer }

func (w *svgWriter) printf(format string, args ...any) { fmt.Fprintf(w, format, args...) }

// group is what is drawn for one activity.
type group struct {
	shapes []shape
	texts  []text
}

func (d *drawing) svg(p *dsl.Process) []byte {
	// The last group has what belongs to no activity.
	groups := make([]group, len(p.Activities)+1)
	of := func(a *dsl.Activity) *group {
		if a == nil {
			return &groups[len(p.Activities)]
		}
		return &groups[a.ID]
	}
	for _, s := range d.shapes {
		of(s.owner).shapes = append(of(s.owner).shapes, s)
	}
	for _, t := range d.texts {
		of(t.owner).texts = append(of(t.owner).texts, t)
	}

	var w svgWriter
	w.printf(`<svg xmlns="http://www.w3.org/2000/svg" class="segno-graph" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="group" aria-label="%s"`+
		` font-family="Helvetica, Arial, 'Liberation Sans', sans-serif" stroke-width="1.25" stroke-linejoin="round">`+"\n",
		d.width, d.height, html.EscapeString(plain("Diagram of the process "+p.Name)))
	w.printf(`<rect class="paper" x=".5" y=".5" width="%d" height="%d" rx="10" fill="%s" stroke="%s" stroke-width="1"/>`+"\n", d.width-1, d.height-1, paper, paperEdge)
	// An activity has a lower ID than all that is drawn on it.
	for _, a := range p.Activities {
		if g := of(a); len(g.shapes)+len(g.texts) > 0 {
			w.activity(a, g, groups)
		}
	}
	w.printf(`<g class="tone-plain">`)
	w.contents(of(nil), plainTone)
	w.printf("</g>\n")
	for _, e := range d.edges {
		w.edge(e)
	}
	w.printf("</svg>\n")
	return w.Bytes()
}

func (w *svgWriter) activity(a *dsl.Activity, g *group, groups []group) {
	f, name, at := faceOf(a), html.EscapeString(spoken(a)), g.corner()
	if hasRole(a, dsl.InvokeScope) {
		f.kind = "scope"
	}
	w.printf(`<g class="activity kind-%s tone-%s" data-activity="%d"`, html.EscapeString(f.kind), f.tone.name, a.ID)
	if loop, ok := a.Kind.(*dsl.ForEach); ok {
		w.printf(` data-scope="%d"`, loop.Iteration.ID)
	} else if s := a.Parent; s != nil && hasRole(s, dsl.InvokeScope) && a.ID == s.ID+1 && len(groups[s.ID].shapes) == 0 {
		w.printf(` data-scope="%d"`, s.ID)
	}
	w.printf(` data-x="%d" data-y="%d" role="img" aria-label="%s"><title>%[3]s</title>`, at.x, at.y, name)
	w.contents(g, f.tone)
	w.printf("</g>\n")
}

// corner is where a count hides nothing: the top right of a box, and the top left of what has its text on the right.
func (g *group) corner() point {
	if len(g.shapes) == 0 {
		return point{g.texts[0].x - 20, g.texts[0].y + cell}
	}
	s := g.shapes[0]
	if s.form.isEvent() || s.form == gatewayForm {
		return point{s.x, s.y}
	}
	return point{s.right(), s.y}
}

func (w *svgWriter) contents(g *group, t *tone) {
	for _, s := range g.shapes {
		w.shape(s, t)
		w.glyph(s, t)
	}
	for _, t := range g.texts {
		w.text(t)
	}
}

func (w *svgWriter) shape(s shape, t *tone) {
	x, y, r := s.x+s.w/2, s.y+s.h/2, s.w/2
	box := func(class string, b rect, rounding int, paint string) {
		w.printf(`<rect class="%s" x="%d" y="%d" width="%d" height="%d" rx="%d" %s/>`, class, b.x, b.y, b.w, b.h, rounding, paint)
	}
	circle := func(class string, r int, paint string) {
		w.printf(`<circle class="%s" cx="%d" cy="%d" r="%d" %s/>`, class, x, y, r, paint)
	}
	paint := fmt.Sprintf(`fill="%s" stroke="%s"`, t.fill, t.stroke)
	framePaint := `fill="` + frameFill + `" fill-opacity=".045" stroke="` + frameEdge + `"`
	switch s.form {
	case taskForm:
		box("shape", s.rect, 7, paint)
	case callForm:
		box("shape", s.rect, 7, paint+` stroke-width="3"`)
	case gatewayForm:
		w.printf(`<path class="shape" d="M%d %dl%d %[3]d -%[3]d %[3]d -%[3]d -%[3]dz" %s/>`, x, s.y, r, paint)
	case startForm:
		circle("shape", r, paint)
	case passingStartForm:
		circle("shape", r, paint+` stroke-dasharray="5 3"`)
	case intermediateForm, boundaryForm:
		circle("shape", r, paint+` stroke-width="1"`)
		circle("ring", r-r/5, `fill="none" stroke="`+t.stroke+`" stroke-width="1"`)
	case endForm:
		circle("shape", r-1, paint+` stroke-width="3"`)
	case jumpForm:
		box("jump", s.rect, 6, `fill="`+paper+`" stroke="`+linkColour+`" stroke-width="1"`)
	case frameForm:
		box("frame", s.rect, 10, framePaint)
	case atomicForm:
		box("frame", s.rect, 10, framePaint)
		box("frame inner", rect{s.x + 3, s.y + 3, s.w - 6, s.h - 6}, 7, `fill="none" stroke="`+frameEdge+`"`)
	case eventFrameForm:
		box("frame", s.rect, 10, framePaint+` stroke-dasharray="2 3"`)
	}
}

func (w *svgWriter) glyph(s shape, t *tone) {
	if s.glyph == noGlyph {
		return
	}
	x, class, fill, more := s.x+s.w/2, "glyph", "none", ""
	if s.form.isTask() {
		x = s.x + textIndent/2 + 1
	}
	if s.form == boundaryForm {
		more = " scale(.85)"
	}
	if s.glyph.solid {
		class, fill = "glyph solid", t.stroke
	}
	w.printf(`<path class="%s" transform="translate(%d %d)%s" d="%s" fill="%s" stroke="%s"`, class, x, s.y+s.h/2, more, s.glyph.path, fill, t.stroke)
	if s.glyph.heavy {
		w.printf(` stroke-width="2" stroke-linecap="round"`)
	}
	w.printf("/>")
}

func (w *svgWriter) text(t text) {
	x, more := t.x, ""
	switch {
	case t.fromRight:
		x, more = t.right(), ` text-anchor="end"`
	case t.centred:
		x, more = t.x+t.w/2, ` text-anchor="middle"`
	case t.font.bold:
		more = ` font-weight="bold"`
	}
	w.printf(`<text class="%s" font-size="%d" fill="%s"%s>`, t.font.class, t.font.size, t.font.colour, more)
	if t.whole != "" {
		w.printf("<title>%s</title>", html.EscapeString(t.whole))
	}
	for i, line := range t.lines {
		w.printf(`<tspan x="%d" y="%d">%s</tspan>`, x, t.y+i*t.font.leading+t.font.size, html.EscapeString(line))
	}
	w.printf("</text>")
}

func (w *svgWriter) edge(e edge) {
	colour, dashes := lineColour, ""
	switch e.stroke {
	case associationStroke:
		dashes = ` stroke-dasharray="1 3.5" stroke-linecap="round"`
	case linkStroke:
		colour, dashes = linkColour, ` stroke-dasharray="5 3"`
	}
	w.printf(`<g class="edge %s">`, e.stroke)
	if e.link != nil {
		w.printf("<title>%s</title>", html.EscapeString(plain(linkWords(e.link))))
	}
	w.printf(`<path class="line" d="M%d %d`, e.points[0].x, e.points[0].y)
	last := len(e.points) - 1
	for i := 1; i < last; i++ {
		before, p, after := e.points[i-1], e.points[i], e.points[i+1]
		r := min(6, cell*min(distance(before, p), distance(p, after))/2)
		from, to := towards(p, before, r), towards(p, after, r)
		w.printf("L%d %dQ%d %d %d %d", from.x, from.y, p.x, p.y, to.x, to.y)
	}
	tip := e.points[last]
	base := towards(tip, e.points[last-1], 7)
	side := point{(base.y - tip.y) / 2, (base.x - tip.x) / 2}
	w.printf(`L%d %d" fill="none" stroke="%s"%s/>`, base.x, base.y, colour, dashes)
	w.printf(`<path class="arrow" d="M%d %dL%d %dL%d %dz" fill="%s"/></g>`+"\n", tip.x, tip.y, base.x+side.x, base.y+side.y, base.x-side.x, base.y-side.y, colour)
}

// towards is the point that lies so far from p, on the way to q.
func towards(p, q point, by int) point {
	return point{p.x + min(max(q.x-p.x, -by), by), p.y + min(max(q.y-p.y, -by), by)}
}
