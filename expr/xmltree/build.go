package xmltree

import (
	"fmt"
	"slices"
	"strings"
)

var errTooDeep = fmt.Errorf("XML elements are nested more than %d deep", MaxDepth)

// A builder makes a tree from its parts in document order. After an error it goes on, and finish reports it.
type builder struct {
	parts []part
	open  []openElement
	bound map[string]string // the prefixes in scope
	text  strings.Builder   // not yet a part, because more may follow
	first string            // the same, while it is one piece and need not be copied
	err   error
}

type openElement struct {
	at     int
	hidden []Namespace // what its declarations replaced in bound
}

func newBuilder(capacity int) *builder {
	return &builder{parts: make([]part, 0, capacity), bound: map[string]string{}}
}

func (b *builder) fail(err error) {
	if b.err == nil {
		b.err = err
	}
}

func (b *builder) add(p part) {
	p.size = 1
	if len(b.open) > 0 {
		p.parent = int32(len(b.parts) - b.open[len(b.open)-1].at)
	}
	b.parts = append(b.parts, p)
}

func (b *builder) start(name *Name, declared []Namespace) {
	b.endText()
	if len(b.open) >= MaxDepth {
		b.fail(errTooDeep)
	}
	element := openElement{at: len(b.parts)}
	for _, ns := range declared {
		element.hidden = append(element.hidden, Namespace{ns.Prefix, b.bound[ns.Prefix]})
		b.bound[ns.Prefix] = ns.URI
	}
	var s *scope
	if len(b.open) > 0 {
		s = b.parts[b.open[len(b.open)-1].at].scope
	}
	if s == nil || len(declared) > 0 {
		s = &scope{outer: s, declared: declared, defaultURI: b.bound[""]}
	}
	b.add(part{kind: Element, name: name, scope: s})
	b.open = append(b.open, element)
}

func (b *builder) end() {
	b.endText()
	element := b.open[len(b.open)-1]
	b.open = b.open[:len(b.open)-1]
	b.parts[element.at].size = int32(len(b.parts) - element.at)
	for _, ns := range element.hidden {
		b.bound[ns.Prefix] = ns.URI
	}
}

func (b *builder) leaf(kind Kind, name *Name, data string) {
	switch {
	case kind != Text:
		b.endText()
		b.add(part{kind: kind, name: name, data: data})
	case b.first == "" && b.text.Len() == 0:
		b.first = data
	default:
		b.text.WriteString(b.first)
		b.text.WriteString(data)
		b.first = ""
	}
}

func (b *builder) endText() {
	if b.text.Len() > 0 {
		b.first = b.text.String()
		b.text.Reset()
	}
	if b.first != "" {
		b.add(part{kind: Text, name: noName, data: b.first})
		b.first = ""
	}
}

// unbound returns those of the namespaces that are not in scope already.
func (b *builder) unbound(namespaces []Namespace) []Namespace {
	return slices.DeleteFunc(namespaces, func(ns Namespace) bool { return b.bound[ns.Prefix] == ns.URI })
}

// startCopy opens a copy of an element of n, with the declarations that give its names their old meaning.
func (b *builder) startCopy(n *Node, at int) {
	declared := n.declarations(at)
	if at == 0 {
		declared = b.unbound(declared)
	}
	p := &n.parts[at]
	if uri := p.scope.defaultURI; uri != b.bound[""] && !slices.Contains(declared, Namespace{"", uri}) {
		declared = append(slices.Clip(declared), Namespace{"", uri})
	}
	b.start(p.name, declared)
}

// copyRange copies the siblings that lie between two positions. If edit is not nil and returns true for a
// position, it has written what takes that part's place.
func (b *builder) copyRange(n *Node, from, to int, edit func(at int) bool) {
	for at := from; at < to && b.err == nil; at = n.End(at) {
		switch p := &n.parts[at]; {
		case edit != nil && edit(at):
		case p.kind == Element:
			b.startCopy(n, at)
			b.copyRange(n, at+1, n.End(at), edit)
			b.end()
		default:
			b.leaf(p.kind, p.name, p.data)
		}
	}
}

func (b *builder) finish() (*Node, error) {
	if b.err != nil {
		return nil, b.err
	}
	return &Node{parts: b.parts}, nil
}
