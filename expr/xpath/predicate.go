package xpath

type predicates []operand

func positional(x operand) bool {
	return x.gives == numberType || x.gives == anyType || x.uses&(usesPosition|usesSize) != 0
}

// A tally follows one predicate along one list of nodes.
type tally struct {
	position int
	fixed    Value // the predicate's value, if it is the same for every node
}

// judge reports whether the next node passes a predicate, and whether it is the last one that can.
func (t *tally) judge(e *evaluation, x operand, n Node, size int) (passes, last bool) {
	t.position++
	at := focus{n, t.position, size}
	v := t.fixed
	switch {
	case v != nil:
	case x.uses&^usesSize == 0:
		t.fixed = x.evaluate(e, at)
		v = t.fixed
	case x.gives == nodeSetType:
		return e.boolean(x, at), false
	default:
		v = x.evaluate(e, at)
	}
	if wanted, ok := v.(float64); ok {
		return wanted == float64(t.position), t.fixed != nil && wanted <= float64(t.position)
	}
	passes = Boolean(v)
	return passes, t.fixed != nil && !passes
}

// keep returns the nodes that pass every predicate, in the memory of nodes.
func (list predicates) keep(e *evaluation, nodes NodeSet) NodeSet {
	for _, x := range list {
		var t tally
		kept := nodes[:0]
		for _, n := range nodes {
			if !e.spend(1) {
				return nil
			}
			if passes, _ := t.judge(e, x, n, len(nodes)); passes {
				kept = append(kept, n)
			}
		}
		if nodes = kept; len(nodes) == 0 {
			break
		}
	}
	return nodes
}

// A sieve applies predicates to nodes as they are found, so that x[1] need not find every x.
type sieve struct {
	now     predicates
	later   predicates // from the first that uses last(), and so must wait for all the nodes
	tallies []tally
	spent   bool // no later node can pass
}

func (list predicates) sieve(tallies []tally) sieve {
	for len(tallies) < len(list) && list[len(tallies)].uses&usesSize == 0 {
		tallies = append(tallies, tally{})
	}
	return sieve{now: list[:len(tallies)], later: list[len(tallies):], tallies: tallies}
}

func (s *sieve) passes(e *evaluation, n Node) bool {
	for i, x := range s.now {
		passes, last := s.tallies[i].judge(e, x, n, 0)
		s.spent = s.spent || last
		if !passes || !e.spend(1) {
			return false
		}
	}
	return true
}
