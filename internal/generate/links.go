package generate

import (
	"slices"
	"strings"
)

// activity is an activity, or another part of the process that links have rules for.
type activity struct {
	// object is nil for a part at which no link can end.
	*object
	parent   *activity
	children []*activity
	// sealed: no link crosses it. handler: a link may only leave it, and its scope too.
	// exitOnly: no link enters it.
	flow, sealed, handler, exitOnly bool
	// start and end place it in one order in which the process could run. Links follow that order, so none makes a cycle.
	start, end int
	sources    []*activity
}

func (a *activity) contains(b *activity) bool { return a.start <= b.start && b.end <= a.end }

// link gives links to the flows of a finished process.
func (g *generator) link(root *activity) {
	var flows []*activity
	clock := 0
	var visit func(*activity)
	visit = func(a *activity) {
		clock++
		if a.start = clock; a.flow {
			flows = append(flows, a)
			g.Shuffle(len(a.children), func(i, j int) { a.children[i], a.children[j] = a.children[j], a.children[i] })
		}
		for _, child := range a.children {
			visit(child)
		}
		clock++
		a.end = clock
	}
	visit(root)
	for _, flow := range flows {
		ends := flow.appendEnds(nil)
		if len(ends) == 0 {
			continue
		}
		for range oneOf(g.dice, 0, 2, len(ends), 2*len(ends)) {
			at := g.IntN(len(ends))
			source, target := ends[at], oneOf(g.dice, ends...)
			if g.Chance(50) {
				// Neighbours share a handler or a retried scope, though the link's flow is outside it.
				target = ends[min(at+1+g.IntN(3), len(ends)-1)]
			}
			if source.start > target.start {
				source, target = target, source
			}
			if mayLink(source, target) {
				g.addLink(flow, source, target)
			}
		}
	}
}

func (a *activity) appendEnds(ends []*activity) []*activity {
	for _, child := range a.children {
		if child.object != nil {
			ends = append(ends, child)
		}
		if !child.sealed {
			ends = child.appendEnds(ends)
		}
	}
	return ends
}

func mayLink(source, target *activity) bool {
	if source.end > target.start || slices.Contains(target.sources, source) {
		return false
	}
	for a := target; !a.contains(source); a = a.parent {
		if a.handler || a.exitOnly {
			return false
		}
	}
	for a := source; !a.contains(target); a = a.parent {
		if a.handler && a.parent.contains(target) {
			return false
		}
	}
	return true
}

func (g *generator) addLink(flow, source, target *activity) {
	target.sources = append(target.sources, source)
	if g.Chance(25) {
		if source.get("name") == nil {
			source.set("name", g.newName("a"))
		}
		target.push("after", source.get("name"))
		return
	}
	name := g.newName("l")
	flow.push("links", name)
	var condition any
	if g.Chance(40) {
		condition = g.condition()
	}
	source.child("sources").set(name, condition)
	if targets := target.push("targets", name); g.Chance(30) {
		var names []string
		for _, link := range targets {
			names = append(names, oneOf(g.dice, "", "", "not ")+link.(string))
		}
		target.set("joinCondition", strings.Join(names, oneOf(g.dice, " and ", " or ")))
	}
	if g.Chance(10) {
		target.set("suppressJoinFailure", g.Chance(50))
	}
}
