package analysis

import "github.com/segno/segno/bpel/document"

// An order says what must happen before what. Its graph has a node for the beginning of each element, and the
// next for its end.
type order struct {
	graph
	begin map[*document.Element]int
	links []*link
}

func (o *order) end(e *document.Element) int { return o.begin[e] + 1 }

// edge returns the nodes that a link joins. It must have a source and a target.
func (o *order) edge(l *link) (from, to int) {
	return o.end(activityOf(l.sources[0])), o.begin[activityOf(l.targets[0])]
}

func (c *checker) newOrder(links []*link) *order {
	o := &order{graph: make(graph, 2*len(c.elements)), begin: make(map[*document.Element]int, len(c.elements))}
	for i, e := range c.elements {
		o.begin[e] = 2 * i
	}
	for _, e := range c.elements {
		o.add(o.begin[e], o.end(e))
		if e.Parent != nil {
			o.add(o.begin[e.Parent], o.begin[e])
			o.add(o.end(e), o.end(e.Parent))
		}
	}
	for _, sequence := range c.all("sequence") {
		steps := sequence.Activities()
		for i := 1; i < len(steps); i++ {
			o.add(o.end(steps[i-1]), o.begin[steps[i]])
		}
	}
	for _, handlers := range c.all("faultHandlers", "terminationHandler") {
		if body := handlers.Parent.Activity(); body != nil {
			o.add(o.end(body), o.begin[handlers])
		}
	}
	for _, l := range links {
		if len(l.sources) > 0 && len(l.targets) > 0 {
			o.links = append(o.links, l)
			o.add(o.edge(l))
		}
	}
	return o
}

// cycles checks SA00072.
func (c *checker) cycles(o *order) {
	component := o.components()
	for _, l := range o.links {
		if from, to := o.edge(l); component[from] == component[to] {
			c.error(72, l.declaration, "the link %q is part of a cycle: its source, at line %d, cannot end before its target, at line %d, has begun",
				l.name(), activityOf(l.sources[0]).Pos.Line, activityOf(l.targets[0]).Pos.Line)
		}
	}
}

// peerScopes checks SA00082. For each depth of nesting, it shrinks the scopes at that depth to a node each, and
// looks for peers on one cycle.
func (c *checker) peerScopes(o *order) {
	var levels [][]*document.Element
	depth := map[*document.Element]int{}
	for _, e := range c.elements {
		if depth[e] = depth[e.Parent]; isScope(e) {
			if depth[e] == len(levels) {
				levels = append(levels, nil)
			}
			levels[depth[e]] = append(levels[depth[e]], e)
			depth[e]++
		}
	}
	for _, scopes := range levels {
		if len(scopes) > 1 && len(o.links) > 0 {
			c.peersAtDepth(o, scopes)
		}
	}
}

func (c *checker) peersAtDepth(o *order, scopes []*document.Element) {
	node := make([]int, len(o.graph))
	for i := range node {
		node[i] = i
	}
	for _, scope := range scopes {
		begin := o.begin[scope]
		for i := begin; i < len(node) && scope.Contains(c.elements[i/2]); i++ {
			node[i] = begin
		}
	}
	shrunk := make(graph, len(node))
	for from, successors := range o.graph {
		for _, to := range successors {
			if node[from] != node[to] {
				shrunk.add(node[from], node[to])
			}
		}
	}
	type peers struct {
		parent    *document.Element
		component int
	}
	component, first := shrunk.components(), map[peers]*document.Element{}
	for _, scope := range scopes {
		key := peers{scope.Enclosing("scope"), component[o.begin[scope]]}
		if other := first[key]; other != nil {
			c.error(82, scope, "this scope and the one at line %d each wait for an activity in the other, so there is no order in which to compensate them", other.Pos.Line)
		} else {
			first[key] = scope
		}
	}
}
