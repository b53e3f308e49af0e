// Package layout writes YAML as a person would: in block style, with comments, and with quotes only where
// Segno's reader needs them.
package layout

import (
	"slices"
	"strings"
)

type kind uint8

const (
	scalar kind = iota
	list
	mapping
)

// Node is a scalar, a list or a map.
type Node struct {
	// Comments stand above the node if it is an item, and above its key if it is a value in a map.
	Comments []string
	// Origin, if it is set, is reported for each line of the node.
	Origin any

	kind kind
	// text is a scalar's, and bare is true if it is written as it is.
	text   string
	bare   bool
	inline bool
	// keys go with items, in a map.
	keys  []string
	items []*Node
}

// Text is a scalar that reads back as that text.
func Text(text string) *Node { return &Node{text: text} }

// Bare is a number, a boolean, or nothing if it is empty.
func Bare(text string) *Node { return &Node{text: text, bare: true} }

// Quoted is text that is in quotes even if YAML does not need them.
func Quoted(text string) *Node { return Bare(quote(text)) }

// List is a list in block style.
func List(items ...*Node) *Node { return &Node{kind: list, items: items} }

// Names is a list of texts on one line.
func Names(names ...string) *Node {
	n := List().Inline()
	for _, name := range names {
		n.items = append(n.items, Text(name))
	}
	return n
}

// Map is an empty map in block style.
func Map() *Node { return &Node{kind: mapping} }

// Inline puts a list or a map on one line.
func (n *Node) Inline() *Node {
	n.inline = true
	return n
}

// Note adds comments to a node, if there is one.
func (n *Node) Note(comments ...string) *Node {
	if n != nil {
		n.Comments = append(n.Comments, comments...)
	}
	return n
}

// Set adds an entry to a map, unless the value is nil.
func (n *Node) Set(key string, value *Node) *Node { return n.Insert(len(n.keys), key, value) }

// Insert is Set at a position.
func (n *Node) Insert(at int, key string, value *Node) *Node {
	if value != nil {
		n.keys, n.items = slices.Insert(n.keys, at, key), slices.Insert(n.items, at, value)
	}
	return n
}

// Prepend puts items at the start of a list.
func (n *Node) Prepend(items ...*Node) *Node {
	n.items = slices.Insert(n.items, 0, items...)
	return n
}

// Merge adds the entries of another map.
func (n *Node) Merge(other *Node) *Node {
	n.keys, n.items = append(n.keys, other.keys...), append(n.items, other.items...)
	return n
}

// Get returns the value of a key, or nil.
func (n *Node) Get(key string) *Node {
	if i := slices.Index(n.keys, key); i >= 0 {
		return n.items[i]
	}
	return nil
}

// Keys returns the keys of a map, in order.
func (n *Node) Keys() []string { return n.keys }

// IfAny returns nil in place of an empty list or map.
func (n *Node) IfAny() *Node {
	if len(n.items) == 0 {
		return nil
	}
	return n
}

// String returns the node on one line, without comments.
func (n *Node) String() string { return n.flow(false) }

// IsBlock reports whether a list or a map takes lines of its own.
func (n *Node) IsBlock() bool { return n.kind != scalar && !n.inline && len(n.items) > 0 }

type writer struct {
	text    strings.Builder
	origins []any
}

// Write returns the document whose root is a map, and the Origin of each of its lines.
func Write(root *Node) (text []byte, origins []any) {
	var w writer
	w.comments("", root)
	for i, key := range root.keys {
		if i > 0 && (root.items[i].IsBlock() || root.items[i-1].IsBlock()) {
			w.line("", root.Origin)
		}
		w.entry("", "", key, root.items[i], root.Origin)
	}
	return []byte(w.text.String()), w.origins
}

func (w *writer) line(text string, origin any) {
	w.text.WriteString(text + "\n")
	w.origins = append(w.origins, origin)
}

func (w *writer) comments(indent string, n *Node) {
	for _, comment := range n.Comments {
		for line := range strings.Lines(comment) {
			w.line(strings.TrimRight(indent+"# "+strings.Map(blankUnprintable, line), " "), n.Origin)
		}
	}
}

// longestKey is below YAML's limit of 1024 characters for a key without a question mark.
const longestKey = 1000

// entry writes a key and its value. lead is the indent, or the dash that stands in its place.
func (w *writer) entry(lead, indent, key string, value *Node, origin any) {
	if lead == indent {
		w.comments(indent, value)
	}
	if key = oneLine(key, false); len(key) > longestKey {
		w.line(lead+"? "+key, origin)
		lead, key = indent, ""
	}
	if value.Origin != nil {
		origin = value.Origin
	}
	if value.IsBlock() {
		w.line(lead+key+":", origin)
		w.block(indent+"  ", indent+"  ", value, origin)
		return
	}
	w.leaf(lead+key+":", indent+"  ", value, origin)
}

func (w *writer) block(lead, indent string, n *Node, origin any) {
	for i, item := range n.items {
		if n.kind == mapping {
			w.entry(lead, indent, n.keys[i], item, origin)
			lead = indent
		} else {
			w.item(indent, item, origin)
		}
	}
}

func (w *writer) item(indent string, n *Node, origin any) {
	if n.Origin != nil {
		origin = n.Origin
	}
	w.comments(indent, n)
	if n.kind != mapping || !n.IsBlock() {
		w.leaf(indent+"-", indent+"  ", n, origin)
		return
	}
	w.comments(indent, n.items[0])
	w.block(indent+"- ", indent+"  ", n, origin)
}

func (w *writer) leaf(lead, indent string, n *Node, origin any) {
	if n.kind != scalar || n.bare || !fitsBlock(n.text) {
		w.line(strings.TrimRight(lead+" "+n.flow(false), " "), origin)
		return
	}
	w.line(lead+" |-", origin)
	for line := range strings.SplitSeq(n.text, "\n") {
		if line != "" {
			line = indent + line
		}
		w.line(line, origin)
	}
}

// flow returns a node on one line. inside is true between brackets.
func (n *Node) flow(inside bool) string {
	parts := make([]string, len(n.items))
	for i, item := range n.items {
		if parts[i] = item.flow(true); n.kind == mapping {
			parts[i] = oneLine(n.keys[i], true) + ": " + parts[i]
		}
	}
	switch {
	case n.kind == list:
		return "[" + strings.Join(parts, ", ") + "]"
	case n.kind == mapping:
		return "{" + strings.Join(parts, ", ") + "}"
	case n.bare:
		return n.text
	}
	return oneLine(n.text, inside)
}
