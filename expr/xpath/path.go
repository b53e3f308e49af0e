package xpath

import "slices"

type contextNode struct{}

func (contextNode) evaluate(_ *evaluation, at focus) Value { return NodeSet{at.node} }

type rootNode struct{}

func (rootNode) evaluate(_ *evaluation, at focus) Value {
	if at.node.doc.tree == nil {
		return NodeSet(nil)
	}
	return NodeSet{at.node.doc.node(rootPosition)}
}

type path struct {
	start operand
	steps []*step
}

// add appends a step. It turns //x into descendant::x where that means the same.
func (p *path) add(s *step) {
	if len(p.steps) > 0 && s.axis == childAxis && !s.positional {
		last := p.steps[len(p.steps)-1]
		if last.axis == descendantOrSelfAxis && !last.test.byKind && len(last.predicates) == 0 {
			*last = *s
			last.axis = descendantAxis
			return
		}
	}
	p.steps = append(p.steps, s)
}

func (p *path) evaluate(e *evaluation, at focus) Value { return p.follow(e, at, false) }

// follow returns the nodes at the end of the path; or, if one is enough, at least one of them.
func (p *path) follow(e *evaluation, at focus, oneIsEnough bool) NodeSet {
	nodes := NodeSet{at.node}
	if _, relative := p.start.expression.(contextNode); !relative {
		nodes = e.nodes(p.start, at, stepUse)
	}
	var found NodeSet
	for i, s := range p.steps {
		if len(nodes) == 1 {
			found = s.fromOne(e, nodes[0], nil, oneIsEnough && i == len(p.steps)-1)
		} else {
			found = s.fromMany(e, nodes)
		}
		if nodes = found; len(nodes) == 0 {
			break
		}
	}
	return found
}

type step struct {
	axis       axis
	test       nodeTest
	predicates predicates
	positional bool // whether a predicate may depend on where a node stands on the axis
}

// fromOne takes the step from one node. It may use the memory of buffer.
func (s *step) fromOne(e *evaluation, from Node, buffer NodeSet, oneIsEnough bool) NodeSet {
	var tallies [4]tally
	sieve := s.predicates.sieve(tallies[:0])
	found := buffer[:0]
	oneIsEnough = oneIsEnough && len(sieve.later) == 0
	s.walk(e, from, func(n Node) bool {
		if sieve.passes(e, n) {
			found = append(found, n)
			if oneIsEnough {
				return false
			}
		}
		return !sieve.spent
	})
	found = sieve.later.keep(e, found)
	if s.axis.reverse() {
		slices.Reverse(found)
	}
	return found
}

func (s *step) fromMany(e *evaluation, nodes NodeSet) NodeSet {
	var all gathering
	var found NodeSet
	if s.positional {
		for _, n := range nodes {
			found = s.fromOne(e, n, found, false)
			all.add(e, found)
		}
		return all.nodes.ordered()
	}
	// Otherwise it is all one by which way a node is reached, and each need be found and judged only once.
	e.spend(len(nodes))
	for _, n := range s.axis.covering(nodes) {
		found = found[:0]
		s.walk(e, n, func(n Node) bool {
			found = append(found, n)
			return true
		})
		if s.axis.reverse() {
			slices.Reverse(found)
		}
		all.add(e, found)
	}
	return s.predicates.keep(e, all.nodes.ordered())
}

// A filter is section 3.3's: predicates on a node-set, in document order.
type filter struct {
	nodes      operand
	predicates predicates
}

func (f *filter) evaluate(e *evaluation, at focus) Value {
	nodes := e.nodes(f.nodes, at, predicateUse)
	sieve := f.predicates.sieve(nil)
	var found NodeSet
	for i := 0; i < len(nodes) && !sieve.spent && e.spend(1); i++ {
		if sieve.passes(e, nodes[i]) {
			found = append(found, nodes[i])
		}
	}
	return sieve.later.keep(e, found)
}
