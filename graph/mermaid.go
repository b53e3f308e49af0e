package graph

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/segno/segno/dsl"
)

// Mermaid returns p as a flowchart, which Mermaid lays out. The node or subgraph of an activity is "a" and its ID.
func Mermaid(p *dsl.Process) []byte {
	m := &mermaid{starter: starter(p), toned: map[*tone][]string{}}
	m.printf("flowchart TD")
	m.depth++
	var open []outlet
	if m.starter == nil {
		open = []outlet{{from: m.node("begin", startForm, "start", plainTone)}}
	}
	if open = m.sequence(steps(p.Root), open); open != nil {
		m.connect(open, m.node("finish", endForm, "end", plainTone))
	}
	m.eventFrames(p.Root, true)
	for _, a := range p.Activities {
		for _, link := range a.Sources {
			m.edge(outlet{id(a), linkWords(link)}, "-.->", id(link.Target))
		}
	}
	// An edge that is written in a subgraph would draw both of its ends into it.
	for _, e := range m.edges {
		m.printf("%s", e)
	}
	for _, t := range []*tone{plainTone, serviceTone, messageTone, personTone, timerTone, undoTone, faultTone} {
		if ids := m.toned[t]; ids != nil {
			m.printf("classDef %s fill:%s,stroke:%s,color:%s", t.name, t.fill, t.stroke, ink)
			m.printf("class %s %s", strings.Join(ids, ","), t.name)
		}
	}
	if m.frames != nil {
		m.printf("classDef frame fill:%s10,stroke:%s", frameFill, frameEdge)
		m.printf("class %s frame", strings.Join(m.frames, ","))
	}
	return m.Bytes()
}

type mermaid struct {
	bytes.Buffer
	depth         int
	starter       *dsl.Activity
	edges, frames []string
	toned         map[*tone][]string
}

// outlet is the start of an edge that has yet to arrive somewhere.
type outlet struct{ from, words string }

func id(a *dsl.Activity) string { return fmt.Sprint("a", a.ID) }

func (m *mermaid) printf(format string, args ...any) {
	fmt.Fprintf(m, strings.Repeat("  ", m.depth)+format+"\n", args...)
}

func (m *mermaid) node(id string, f form, words string, t *tone) string {
	before, after := "([", "])"
	switch {
	case f == taskForm:
		before, after = "(", ")"
	case f == callForm:
		before, after = "[[", "]]"
	case f == gatewayForm:
		before, after = "{", "}"
	case t == plainTone && f == startForm:
		before, after = "((", "))"
	case t == plainTone && f == endForm:
		before, after = "(((", ")))"
	}
	m.printf("%s%s%s%s", id, before, quoted(words), after)
	m.toned[t] = append(m.toned[t], id)
	return id
}

func (m *mermaid) subgraph(id, words string, inside func()) {
	m.printf("subgraph %s [%s]", id, quoted(words))
	m.depth++
	inside()
	m.depth--
	m.printf("end")
	m.frames = append(m.frames, id)
}

func (m *mermaid) edge(o outlet, arrow, to string) {
	if o.words != "" {
		arrow += "|" + quoted(o.words) + "|"
	}
	m.edges = append(m.edges, o.from+" "+arrow+" "+to)
}

func (m *mermaid) connect(open []outlet, to string) {
	for _, o := range open {
		m.edge(o, "-->", to)
	}
}

// sequence draws some steps after the open edges, and returns those that are open then.
func (m *mermaid) sequence(steps []*dsl.Activity, open []outlet) []outlet {
	ends := false
	for _, a := range steps {
		open = m.activity(a, open)
		ends = ends || open == nil
	}
	if ends {
		m.finish(open)
		return nil
	}
	return open
}

// inside draws the body of a subgraph, and reports whether it can complete.
func (m *mermaid) inside(steps []*dsl.Activity) bool {
	return m.finish(m.sequence(steps, []outlet{}))
}

// finish ends the edges that are open, if one has words that would be lost. It reports whether any flow gets there.
func (m *mermaid) finish(open []outlet) bool {
	if slices.ContainsFunc(open, func(o outlet) bool { return o.words != "" }) {
		m.connect(open, m.node(fmt.Sprint("stop", len(m.edges)), endForm, "end", plainTone))
	}
	return open != nil
}

func (m *mermaid) activity(a *dsl.Activity, open []outlet) []outlet {
	f, self := faceOf(a), id(a)
	words, completes := dotted(f.headline(), dotted(f.notes...)), true
	if a.JoinCondition != nil {
		words = dotted(words, "if "+a.JoinCondition.String())
	}
	switch k := a.Kind.(type) {
	case *dsl.Sequence:
		if a.Name == "" && !hasLinks(a) {
			return m.sequence(k.Steps, open)
		}
		m.subgraph(self, words, func() { completes = m.inside(k.Steps) })
	case *dsl.Switch, *dsl.Pick, *dsl.Flow:
		if !hasLinks(a) {
			m.connect(open, self)
			return m.split(a, self, words)
		}
		m.subgraph(self, words, func() { completes = m.finish(m.split(a, self+"_split", f.kind)) })
	case *dsl.While:
		m.subgraph(self, words, func() { m.inside(k.Do.Children()) })
	case *dsl.RepeatUntil:
		m.subgraph(self, words, func() { completes = m.inside(k.Do.Children()) })
	case *dsl.ForEach:
		if f.glyph == inParallelGlyph {
			words = dotted(words, "parallel")
		}
		m.subgraph(self, words, func() {
			m.inside(steps(k.Iteration))
			m.eventFrames(k.Iteration, true)
		})
	case *dsl.Scope:
		switch inner := faceOf(k.Body); {
		case k.Role == dsl.InvokeScope && eventHandlers(k) == nil:
			m.node(self, inner.form, dotted(inner.headline(), dotted(inner.notes...)), inner.tone)
		default:
			m.subgraph(self, words, func() {
				completes = m.inside([]*dsl.Activity{k.Body})
				m.eventFrames(a, false)
			})
		}
	default:
		m.node(self, f.form, words, f.tone)
		completes = f.form != endForm
	}
	m.connect(open, self)
	var next []outlet
	if completes || skippable(a) {
		next = []outlet{{from: self}}
	}
	return append(next, m.boundary(a)...)
}

// split draws a gateway and its branches. Branches that ran side by side meet at another.
func (m *mermaid) split(a *dsl.Activity, gateway, words string) (open []outlet) {
	m.node(gateway, gatewayForm, words, plainTone)
	switch k := a.Kind.(type) {
	case *dsl.Switch:
		for _, c := range k.Cases {
			open = append(open, m.sequence(c.Do.Children(), []outlet{{gateway, guard(c)}})...)
		}
		if k.Cases[len(k.Cases)-1].When != nil {
			open = append(open, outlet{gateway, guard(dsl.Case{})})
		}
	case *dsl.Pick:
		for _, arm := range a.Children() {
			m.edge(outlet{from: gateway}, "-->", id(arm))
			open = append(open, m.sequence(arm.Children(), m.event(arm))...)
		}
	case *dsl.Flow:
		for _, branch := range k.Branches {
			open = append(open, m.activity(branch, []outlet{{from: gateway}})...)
		}
		if open != nil {
			m.connect(open, m.node(gateway+"_join", gatewayForm, "join "+joinWords[k.Join], plainTone))
			open = []outlet{{from: gateway + "_join"}}
		}
	}
	return open
}

func (m *mermaid) event(a *dsl.Activity) []outlet {
	f := faceOf(a)
	return []outlet{{from: m.node(id(a), intermediateForm, f.headline(), f.tone)}}
}

// boundary draws the handlers of a, if it is a scope, and returns the ways on from its fault handlers.
func (m *mermaid) boundary(a *dsl.Activity) (open []outlet) {
	s, ok := a.Kind.(*dsl.Scope)
	if !ok {
		return nil
	}
	for _, h := range boundaryHandlers(s) {
		m.edge(outlet{from: id(a)}, "-.-", id(h))
		if after := m.sequence(steps(h), m.event(h)); hasRole(h, dsl.FaultScope) {
			open = append(open, after...)
		} else {
			m.finish(after)
		}
	}
	return open
}

// eventFrames draws the event handlers of a scope, and all its others too if it has no edge to hang them from.
func (m *mermaid) eventFrames(a *dsl.Activity, all bool) {
	s := a.Kind.(*dsl.Scope)
	handlers := eventHandlers(s)
	if all {
		handlers = append(handlers, boundaryHandlers(s)...)
	}
	for _, h := range handlers {
		m.subgraph(id(h)+"_frame", "handler", func() {
			m.finish(m.sequence(steps(h), m.event(h)))
			m.eventFrames(h, true)
		})
	}
}

// quoted makes a label of any text. Mermaid looks for Markdown, HTML, formulas, icons and even some of its own
// statements between quotes, so all but words and the punctuation inside them is written by number.
func quoted(s string) string {
	const longest = 120
	runes := []rune(plain(s))
	if len(runes) > longest {
		runes = append(runes[:longest-1], '…')
	}
	var b strings.Builder
	for i, r := range runes {
		safe := unicode.IsLetter(r) && r != 'ﬂ' || unicode.IsDigit(r) || r == '·' // Mermaid's own escapes start with ﬂ
		switch r {
		case ' ':
			safe = !strings.HasSuffix(b.String(), "direction")
		case '.', ',', '-':
			safe = i > 0 && unicode.IsLetter(runes[i-1]) && !strings.HasSuffix(b.String(), "www")
		}
		if safe {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, "#%d;", r)
		}
	}
	return `"` + b.String() + `"`
}
