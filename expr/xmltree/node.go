// Package xmltree holds XML elements as immutable values: it reads, builds, compares and writes them.
//
// An element is one array of parts in document order: the element itself at position 0, then its attributes,
// then its content. The parts inside any other element are therefore a range of positions, document order is
// the order of integers, and no part points outside its own element.
package xmltree

import (
	"slices"
	"strings"
)

// MaxDepth is how deeply elements may nest.
const MaxDepth = 256

// Kind tells the parts of an element apart.
type Kind uint8

// The kinds of part. Text is never empty and never stands beside other text.
const (
	Element Kind = iota
	Attribute
	Text
	Comment
	Instruction
)

// Name is the name of an element or attribute, or the target of a processing instruction.
type Name struct {
	URI, Prefix, Local string
}

// String returns the name as it is written.
func (n Name) String() string {
	if n.Prefix == "" {
		return n.Local
	}
	return n.Prefix + ":" + n.Local
}

// Node is an element with all that it contains, and the root of its own tree. It never changes, so it is safe
// to share between goroutines.
type Node struct {
	parts []part
}

// Distances are relative so that the parts of an inner element are a tree as they stand.
type part struct {
	name   *Name
	scope  *scope // of an element
	data   string
	size   int32 // this part and those inside it
	parent int32 // the distance back to the parent
	kind   Kind
}

var noName = &Name{}

// Len returns the number of parts. Positions run from 0, the element itself, to Len()-1.
func (n *Node) Len() int { return len(n.parts) }

// Kind returns the kind of the part at a position.
func (n *Node) Kind(at int) Kind { return n.parts[at].kind }

// Name returns the name of the part at a position. Text and comments have the zero Name.
func (n *Node) Name(at int) Name { return *n.parts[at].name }

// End returns the first position after a part and all that it contains.
func (n *Node) End(at int) int { return at + int(n.parts[at].size) }

// Content returns the position of a part's first child, or End(at) if it has none. Its attributes lie between.
func (n *Node) Content(at int) int {
	i, end := at+1, n.End(at)
	for i < end && n.parts[i].kind == Attribute {
		i++
	}
	return i
}

// Parent returns the position of the element that holds a part, or -1 for position 0.
func (n *Node) Parent(at int) int {
	if at == 0 {
		return -1
	}
	return at - int(n.parts[at].parent)
}

// HasElements reports whether the part at a position has child elements.
func (n *Node) HasElements(at int) bool {
	return slices.ContainsFunc(n.parts[at+1:n.End(at)], func(p part) bool { return p.kind == Element })
}

// Attribute returns the value of an attribute of the element at a position.
func (n *Node) Attribute(at int, uri, local string) (string, bool) {
	for i, end := at+1, n.End(at); i < end && n.parts[i].kind == Attribute; i++ {
		if p := &n.parts[i]; p.name.Local == local && p.name.URI == uri {
			return p.data, true
		}
	}
	return "", false
}

// Text returns all the text inside the element: its string-value in XPath.
func (n *Node) Text() string { return n.TextAt(0) }

// TextAt returns the string-value of the part at a position.
func (n *Node) TextAt(at int) string {
	if n.parts[at].kind != Element {
		return n.parts[at].data
	}
	inside := n.parts[at+1 : n.End(at)]
	last, length := "", 0
	for i := range inside {
		if inside[i].kind == Text {
			last = inside[i].data
			length += len(last)
		}
	}
	if length == len(last) {
		return last
	}
	var text strings.Builder
	text.Grow(length)
	for i := range inside {
		if inside[i].kind == Text {
			text.WriteString(inside[i].data)
		}
	}
	return text.String()
}

// Detach returns the elements at ascending positions, each as the root of its own tree, with the namespaces
// that were in scope. They are copies, so that a small element does not keep a large document in memory; those
// inside one another share a copy, so that all together are no larger than n.
func (n *Node) Detach(positions ...int) []*Node {
	elements := make([]*Node, len(positions))
	var outermost []part
	start := 0
	for i, at := range positions {
		if at >= start+len(outermost) {
			start, outermost = at, n.parts
			if at > 0 {
				outermost = slices.Clone(n.parts[at:n.End(at)])
			}
		}
		elements[i] = &Node{parts: outermost[at-start : n.End(at)-start]}
	}
	return elements
}
