package wsdl

import (
	"iter"
	"strings"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr/xmltree"
)

// Origin is the element that something was read from. A built-in type has none.
type Origin struct {
	Document *Document
	// At is the element's position in Document.Tree.
	At  int
	Pos source.Pos
}

func (d *Document) origin(at int) Origin {
	line, column := d.Tree.Position(at)
	return Origin{d, at, source.Pos{File: d.Path, Line: line, Col: column}}
}

// Attribute returns an attribute of no namespace as it is written, and whether it is there.
func (o Origin) Attribute(name string) (string, bool) {
	return o.Document.Tree.Attribute(o.At, "", name)
}

// PosOf returns the position of an attribute, or the element's if it has no such attribute.
func (o Origin) PosOf(attribute string) source.Pos {
	if at := o.attributeAt(attribute); at > 0 {
		return o.Document.origin(at).Pos
	}
	return o.Pos
}

// Tag returns the element's own name.
func (o Origin) Tag() QName {
	name := o.Document.Tree.Name(o.At)
	return QName{name.URI, name.Local}
}

func (o Origin) attributeAt(name string) int {
	for at, end := o.At+1, o.Document.Tree.Content(o.At); at < end; at++ {
		if o.Document.Tree.Name(at) == (xmltree.Name{Local: name}) {
			return at
		}
	}
	return 0
}

func (o Origin) get(attribute string) string {
	value, _ := o.Attribute(attribute)
	return strings.TrimSpace(value)
}

// children yields the child elements in a namespace, each with its local name.
func (o Origin) children(namespace string) iter.Seq2[string, Origin] {
	return func(yield func(string, Origin) bool) {
		tree := o.Document.Tree
		for at := tree.Content(o.At); at < tree.End(o.At); at = tree.End(at) {
			if name := tree.Name(at); tree.Kind(at) == xmltree.Element && name.URI == namespace && !yield(name.Local, o.Document.origin(at)) {
				return
			}
		}
	}
}

func (o Origin) all(namespace, local string) []Origin {
	var found []Origin
	for name, child := range o.children(namespace) {
		if name == local {
			found = append(found, child)
		}
	}
	return found
}

func (o Origin) first(namespace, local string) (Origin, bool) {
	for name, child := range o.children(namespace) {
		if name == local {
			return child, true
		}
	}
	return Origin{}, false
}
