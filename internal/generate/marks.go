package generate

import (
	"strings"

	"github.com/segno/segno/expr"
)

// Site is a place in a process that has runs: a scope, a forEach's iteration, an event, a handler or an invoke.
type Site struct {
	Name   string
	Parent *Site
	// Number rises in written order.
	Number int
	// Event is true of an event handler.
	Event, Isolated bool
	// Compensable is true of an invoke with a compensation handler.
	Compensable bool
	// Unsure is true if a run may fail after it has logged Ended.
	Unsure bool
	// Lingers is true if the losers of a flow may run on after that.
	Lingers bool

	// keeps: its inner scopes may be left as they are. chooses: its handlers compensate in an order of their own.
	keeps, chooses bool
	// transparent: a compensate by name sees through it.
	transparent bool
	// inner has the names that a compensate in its handlers can use.
	inner []string
}

const rootSite = "root"

func (g *generator) newSite(name string, parent *Site) *Site {
	s := &Site{Name: name, Parent: parent, Number: len(g.process.Sites)}
	g.process.Sites[name] = s
	return s
}

// Owed reports whether the site's work must be undone when the whole instance is.
func (s *Site) Owed() bool {
	for s = s.Parent; s != nil; s = s.Parent {
		if s.keeps {
			return false
		}
	}
	return true
}

// InOrder reports whether the site's inner scopes are only ever compensated all together.
func (s *Site) InOrder() bool { return !s.chooses && (!s.transparent || s.Parent.InOrder()) }

// Run names one run of a site. It is a path, with a part for each site from the process inwards.
type Run string

// Parent returns the run that this one is in. That of the process is empty.
func (r Run) Parent() Run { return r[:max(strings.LastIndexByte(string(r), '/'), 0)] }

// Site returns the name of the run's site.
func (r Run) Site() string {
	name, _, _ := strings.Cut(string(r[strings.LastIndexByte(string(r), '/')+1:]), ".")
	return name
}

// MarkKind says what a mark reports.
type MarkKind string

// The kinds of mark.
const (
	// Ended is the last thing that a body does.
	Ended MarkKind = "ended"
	// Caught, Undone and Stopped are the first thing that a fault, compensation or termination handler does.
	Caught  MarkKind = "caught"
	Undone  MarkKind = "undone"
	Stopped MarkKind = "stopped"
	// Passed is logged on the way.
	Passed MarkKind = "passed"
)

// Mark is what a generated process logs. Two attempts of a scope are different runs if they begin at different times.
type Mark struct {
	Kind MarkKind
	Run  Run
	// Answer is the token of the answer that an invoke's compensation handler undoes.
	Answer int
}

// ReadMark reads a logged value.
func ReadMark(logged expr.Value) Mark {
	words := strings.Fields(expr.Text(logged))
	mark := Mark{Kind: MarkKind(words[0]), Run: Run(words[1])}
	if len(words) > 2 {
		token, _ := expr.ParseNumber(words[2])
		mark.Answer, _ = expr.Int(token)
	}
	return mark
}

// mark logs the run that the context is in. No link ends at it, so it is never skipped.
func (c context) mark(kind MarkKind) *object { return fields("log", string(kind)+" ${run}"+c.path) }
