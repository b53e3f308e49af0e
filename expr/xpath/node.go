package xpath

import (
	"cmp"
	"slices"

	"github.com/segno/segno/expr/xmltree"
)

// The kinds of node that XPath has besides xmltree's.
const (
	RootNode = xmltree.Instruction + 1 + iota
	NamespaceNode
)

// A document is a tree under a root node, or else a lone text node, in one evaluation.
type document struct {
	tree       *xmltree.Node
	text       string
	order      int                           // 0 for that of the context node
	namespaces map[int32][]xmltree.Namespace // of the elements whose namespace axis has been walked
}

const rootPosition = -1

// Node is a node of section 5's data model.
type Node struct {
	doc       *document
	at        int32 // the position in the tree; of its element, for a namespace node
	namespace int32 // from 1, for a namespace node
}

// NodeSet is nodes in document order, without repeats. It must not be changed.
type NodeSet []Node

// Kind returns the kind of the node.
func (n Node) Kind() xmltree.Kind {
	switch {
	case n.namespace > 0:
		return NamespaceNode
	case n.at == rootPosition:
		return RootNode
	case n.doc.tree == nil:
		return xmltree.Text
	}
	return n.doc.tree.Kind(int(n.at))
}

// Place returns the tree that an element, attribute or text is in, and its position there. A root node stands
// for its element. The tree is nil for text of the host's.
func (n Node) Place() (*xmltree.Node, int) { return n.doc.tree, max(0, int(n.at)) }

// InContext reports whether the node is in the context node's document, and not in a value of the host's.
func (n Node) InContext() bool { return n.doc.order == 0 }

// Text returns the node's string-value.
func (n Node) Text() string {
	switch {
	case n.namespace > 0:
		return n.doc.namespaces[n.at][n.namespace-1].URI
	case n.doc.tree == nil:
		return n.doc.text
	}
	return n.doc.tree.TextAt(max(0, int(n.at)))
}

func (n Node) name() xmltree.Name {
	switch {
	case n.namespace > 0:
		return xmltree.Name{Local: n.doc.namespaces[n.at][n.namespace-1].Prefix}
	case n.at == rootPosition || n.doc.tree == nil:
		return xmltree.Name{}
	}
	return n.doc.tree.Name(int(n.at))
}

func (d *document) node(at int) Node { return Node{doc: d, at: int32(at)} }

func (n Node) parent() (Node, bool) {
	switch {
	case n.namespace > 0:
		return n.doc.node(int(n.at)), true
	case n.at == rootPosition || n.doc.tree == nil:
		return Node{}, false
	}
	return n.doc.node(n.doc.tree.Parent(int(n.at))), true
}

// inside returns the range of positions of the attributes and descendants of the node. If it has none, the
// range is empty, and stands just after the node.
func (n Node) inside() (from, to int) {
	at := int(n.at)
	switch {
	case n.namespace > 0 || n.doc.tree == nil:
		return at + 1, at + 1
	case at == rootPosition:
		return 0, n.doc.tree.Len()
	}
	return at + 1, n.doc.tree.End(at)
}

// isChild reports whether the node is a child of its parent, as attributes and namespace nodes are not.
func (n Node) isChild() bool {
	kind := n.Kind()
	return n.doc.tree != nil && kind != RootNode && kind != NamespaceNode && kind != xmltree.Attribute
}

func documentOrder(a, b Node) int {
	switch {
	case a.doc != b.doc:
		return cmp.Compare(a.doc.order, b.doc.order)
	case a.at != b.at:
		return cmp.Compare(a.at, b.at)
	}
	return cmp.Compare(a.namespace, b.namespace)
}

// ordered sorts nodes in place and drops repeats.
func (s NodeSet) ordered() NodeSet {
	if !slices.IsSortedFunc(s, documentOrder) {
		slices.SortFunc(s, documentOrder)
	}
	return slices.Compact(s)
}

// A gathering collects node-sets that may overlap, in memory that is linear in their union.
type gathering struct {
	nodes    NodeSet
	distinct int // how many there were when repeats were last dropped
}

func (g *gathering) add(e *evaluation, nodes NodeSet) {
	if !e.spend(len(nodes)) {
		return
	}
	if g.nodes = append(g.nodes, nodes...); len(g.nodes) > 2*g.distinct+1024 {
		g.nodes = g.nodes.ordered()
		g.distinct = len(g.nodes)
	}
}
