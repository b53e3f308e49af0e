package interp_test

import (
	"maps"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/internal/generate"
	"github.com/segno/segno/interp"
)

// links checks that no source of a link completes after its target has started or been skipped. The history
// does not say which run of a flow an entry belongs to, so only the first is checked.
type links struct {
	*generate.Case
	starts map[*dsl.Activity]int
	// joined has the activities that are past their join, in the present attempt of the scopes around them.
	joined map[*dsl.Activity]bool
}

func newLinks(c *generate.Case) links {
	return links{Case: c, starts: map[*dsl.Activity]int{}, joined: map[*dsl.Activity]bool{}}
}

func (l *links) observe(history []interp.Entry) {
	for _, e := range history {
		a := l.Compiled.Activities[e.Activity]
		if a.Parent != nil && isScope(a.Parent) && a.Parent.Kind.(*dsl.Scope).Role == dsl.InvokeScope && !isScope(a) {
			a = a.Parent
		}
		switch {
		case e.Kind == interp.EntryStarted || e.Kind == interp.EntrySkipped:
			l.starts[a]++
			l.joined[a] = true
		case e.Kind == interp.EntryRetrying:
			maps.DeleteFunc(l.joined, func(inner *dsl.Activity, _ bool) bool { return isInside(inner, a) })
		case e.Kind == interp.EntryCommanded && e.Text == string(interp.Retry):
			clear(l.joined)
		case e.Kind == interp.EntryCompleted:
			l.completed(a)
		}
	}
}

func (l *links) completed(source *dsl.Activity) {
	for _, link := range source.Sources {
		if l.Reach("a link followed"); l.starts[link.Flow] == 1 && l.joined[link.Target] {
			l.Failf("the target of %s went on before its source, on line %d, completed", link.Name, source.Pos.Line)
		}
	}
}

func isInside(inner, outer *dsl.Activity) bool {
	return inner.Parent != nil && (inner.Parent == outer || isInside(inner.Parent, outer))
}
