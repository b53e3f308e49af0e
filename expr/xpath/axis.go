package xpath

import (
	"slices"
	"strings"

	"github.com/segno/segno/expr/xmltree"
)

type axis uint8

const (
	ancestorAxis axis = iota
	ancestorOrSelfAxis
	attributeAxis
	childAxis
	descendantAxis
	descendantOrSelfAxis
	followingAxis
	followingSiblingAxis
	namespaceAxis
	parentAxis
	precedingAxis
	precedingSiblingAxis
	selfAxis
)

var axisNames = []string{
	"ancestor", "ancestor-or-self", "attribute", "child", "descendant", "descendant-or-self", "following",
	"following-sibling", "namespace", "parent", "preceding", "preceding-sibling", "self",
}

func (a axis) reverse() bool {
	return a == ancestorAxis || a == ancestorOrSelfAxis || a == precedingAxis || a == precedingSiblingAxis
}

// A nodeTest is section 2.3's. The zero value is node().
type nodeTest struct {
	kind                   xmltree.Kind
	name                   xmltree.Name
	byKind, byURI, byLocal bool
}

func (t *nodeTest) matches(n Node) bool {
	if t.byKind && n.Kind() != t.kind {
		return false
	}
	if !t.byURI {
		return true
	}
	name := n.name()
	return (!t.byLocal || name.Local == t.name.Local) && name.URI == t.name.URI
}

// walk visits the nodes on the step's axis that pass its test, nearest first, until visit returns false.
func (s *step) walk(e *evaluation, from Node, visit func(Node) bool) {
	try := func(n Node) bool { return e.spend(1) && (!s.test.matches(n) || visit(n)) }
	if s.axis == selfAxis || s.axis == ancestorOrSelfAxis || s.axis == descendantOrSelfAxis {
		if !try(from) {
			return
		}
	}
	doc := from.doc
	at, end := from.inside()
	switch s.axis {
	case parentAxis, ancestorAxis, ancestorOrSelfAxis:
		n, ok := from.parent()
		for ok && try(n) && s.axis != parentAxis {
			n, ok = n.parent()
		}
	case attributeAxis:
		for at < end && doc.tree.Kind(at) == xmltree.Attribute && try(doc.node(at)) {
			at++
		}
	case childAxis:
		for at < end && (doc.tree.Kind(at) == xmltree.Attribute && e.spend(1) || try(doc.node(at))) {
			at = doc.tree.End(at)
		}
	case descendantAxis, descendantOrSelfAxis:
		for at < end && (doc.tree.Kind(at) == xmltree.Attribute && e.spend(1) || try(doc.node(at))) {
			at++
		}
	case namespaceAxis:
		for i := range namespaceCount(e, from) {
			if !try(Node{doc, from.at, int32(i + 1)}) {
				return
			}
		}
	case followingAxis, followingSiblingAxis, precedingAxis, precedingSiblingAxis:
		s.walkSideways(e, from, visit)
	}
}

// walkSideways goes by an index, because these axes overlap from one node to the next: to search for each
// node's following-sibling::x[1] would take quadratic time when x is rare.
func (s *step) walkSideways(e *evaluation, from Node, visit func(Node) bool) {
	doc := from.doc
	within, descend := doc.node(rootPosition), true
	if s.axis == followingSiblingAxis || s.axis == precedingSiblingAxis {
		if !from.isChild() {
			return
		}
		within, _ = from.parent()
		descend = false
	}
	if doc.tree == nil {
		return
	}
	index := s.index(e, within, descend)
	if !s.axis.reverse() {
		_, end := from.inside()
		i, _ := slices.BinarySearch(index, int32(end))
		for i < len(index) && e.spend(1) && visit(doc.node(int(index[i]))) {
			i++
		}
		return
	}
	i, _ := slices.BinarySearch(index, from.at)
	for _, at := range slices.Backward(index[:i]) {
		if ancestor := doc.tree.End(int(at)) > int(from.at); !e.spend(1) || !ancestor && !visit(doc.node(int(at))) {
			return
		}
	}
}

type indexKey struct {
	step   *step
	within Node
}

// index returns the positions of the children, or the descendants, that pass the step's test.
func (s *step) index(e *evaluation, within Node, descend bool) []int32 {
	key := indexKey{s, within}
	index, ok := e.indexes[key]
	if ok {
		return index
	}
	tree := within.doc.tree
	from, to := within.inside()
	for at := from; at < to && e.spend(1); at++ {
		if tree.Kind(at) != xmltree.Attribute && s.test.matches(within.doc.node(at)) {
			index = append(index, int32(at))
		}
		if !descend {
			at = tree.End(at) - 1
		}
	}
	// A small element is quicker to search again than to remember.
	if to-from > 16 {
		remember(&e.indexes, key, index)
	}
	return index
}

// namespaceCount returns how many namespace nodes a node has, and makes their names and values known.
func namespaceCount(e *evaluation, n Node) int {
	if n.Kind() != xmltree.Element || e.err != nil {
		return 0
	}
	all, ok := n.doc.namespaces[n.at]
	if !ok {
		all = append(n.doc.tree.Namespaces(int(n.at)), xmltree.Namespace{Prefix: "xml", URI: xmltree.XMLNamespace})
		slices.SortFunc(all, func(a, b xmltree.Namespace) int { return strings.Compare(a.Prefix, b.Prefix) })
		remember(&n.doc.namespaces, n.at, all)
		e.spend(32 * len(all)) // the bytes that each one keeps
	}
	return len(all)
}

// covering returns those of the nodes whose axes together hold what the axes of all of them do.
func (a axis) covering(nodes NodeSet) NodeSet {
	var kept NodeSet
	switch a {
	case descendantAxis, descendantOrSelfAxis:
		var outer Node
		end := 0
		for _, n := range nodes {
			if n.doc != outer.doc || int(n.at) >= end {
				outer = n
				_, end = n.inside()
			} else if n.isChild() {
				continue
			}
			kept = append(kept, n)
		}
	case followingAxis, precedingAxis:
		for _, n := range nodes {
			if len(kept) == 0 || kept[len(kept)-1].doc != n.doc {
				kept = append(kept, n)
			} else if best := &kept[len(kept)-1]; a == precedingAxis || endsBefore(n, *best) {
				*best = n
			}
		}
	case followingSiblingAxis, precedingSiblingAxis:
		families := map[Node]int{}
		for _, n := range nodes {
			if !n.isChild() {
				continue
			}
			parent, _ := n.parent()
			if i, ok := families[parent]; !ok {
				families[parent] = len(kept)
				kept = append(kept, n)
			} else if a == precedingSiblingAxis {
				kept[i] = n
			}
		}
	default:
		return nodes
	}
	return kept
}

func endsBefore(a, b Node) bool {
	_, endA := a.inside()
	_, endB := b.inside()
	return endA < endB
}
