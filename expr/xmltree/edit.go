package xmltree

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Piece is text, or an element if Element is not nil.
type Piece struct {
	Text    string
	Element *Node
}

// With returns a copy of n in which the attributes, text and elements at some positions have new content. An
// element keeps its name and attributes. An attribute takes only the text of an element. Text that XML cannot
// hold and nesting past MaxDepth are errors.
func (n *Node) With(content map[int][]Piece) (*Node, error) {
	b := newBuilder(n.Len() + len(content))
	b.copyRange(n, 0, n.Len(), func(at int) bool {
		pieces, ok := content[at]
		if !ok {
			return false
		}
		switch n.Kind(at) {
		case Attribute:
			b.attributeOf(n.parts[at].name, pieces)
		case Element:
			b.startCopy(n, at)
			b.copyRange(n, at+1, n.Content(at), nil)
			b.contentOf(pieces)
			b.end()
		default:
			b.contentOf(pieces)
		}
		return true
	})
	return b.finish()
}

func (b *builder) attributeOf(name *Name, pieces []Piece) {
	var value strings.Builder
	for _, piece := range pieces {
		if piece.Element != nil {
			piece.Text = piece.Element.Text()
		}
		b.fail(checkCharacters(piece.Text))
		value.WriteString(piece.Text)
	}
	b.leaf(Attribute, name, value.String())
}

func (b *builder) contentOf(pieces []Piece) {
	for _, piece := range pieces {
		if piece.Element != nil {
			b.copyRange(piece.Element, 0, piece.Element.Len(), nil)
			continue
		}
		b.fail(checkCharacters(piece.Text))
		b.leaf(Text, noName, piece.Text)
	}
}

// WithElement returns a copy of n in which the element at a position keeps its name, and has the attributes
// and content of source. The prefixes of source keep their meaning, since its text may use them too.
func (n *Node) WithElement(target int, source *Node) (*Node, error) {
	name, declared := n.Name(target), source.Namespaces(0)
	uris := map[string]string{}
	for _, ns := range declared {
		uris[ns.Prefix] = ns.URI
	}
	if name.Prefix == "" {
		declared = slices.DeleteFunc(declared, func(ns Namespace) bool { return ns.Prefix == "" })
		delete(uris, "")
	}
	for i, prefix := 1, name.Prefix; uris[name.Prefix] != "" && uris[name.Prefix] != name.URI; i++ {
		name.Prefix = prefix + strconv.Itoa(i)
	}
	var kept []Namespace
	for _, ns := range append([]Namespace{{name.Prefix, name.URI}}, n.declarations(target)...) {
		if _, taken := uris[ns.Prefix]; !taken && ns.Prefix != "xml" {
			uris[ns.Prefix] = ns.URI
			kept = append(kept, ns)
		}
	}

	b := newBuilder(n.Len() + source.Len())
	b.copyRange(n, 0, n.Len(), func(at int) bool {
		if at != target {
			return false
		}
		b.start(&name, b.unbound(append(kept, declared...)))
		b.copyRange(source, 1, source.Len(), nil)
		b.end()
		return true
	})
	return b.finish()
}

// Replacing returns a copy of n with source in place of the element at a position.
func (n *Node) Replacing(target int, source *Node) (*Node, error) {
	b := newBuilder(n.Len() + source.Len())
	b.copyRange(n, 0, n.Len(), func(at int) bool {
		if at == target {
			b.copyRange(source, 0, source.Len(), nil)
		}
		return at == target
	})
	return b.finish()
}

// New returns an element that has some content and no attributes.
func New(name Name, content ...Piece) (*Node, error) {
	if !IsNCName(name.Local) || name.Prefix != "" && !IsNCName(name.Prefix) {
		return nil, fmt.Errorf("%.80q is not a valid name", name)
	}
	b, ns := newBuilder(1+len(content)), Namespace{name.Prefix, name.URI}
	b.fail(ns.check())
	b.start(&name, b.unbound([]Namespace{ns}))
	b.contentOf(content)
	b.end()
	return b.finish()
}
