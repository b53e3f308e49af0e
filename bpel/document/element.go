package document

import (
	"iter"
	"slices"
	"strings"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/dsl/wsdl"
	"github.com/segno/segno/expr/xmltree"
)

// Opaque is the value of an attribute that an abstract process leaves open.
const Opaque = "##opaque"

const whitespace = " \t\r\n"

// Element is an element of a process. The methods that only look at it may be called on nil, which has nothing.
type Element struct {
	// Kind is the local name of an element in the process's namespace, and empty for an extension.
	Kind   string
	Name   xmltree.Name
	Parent *Element
	// Children has the child elements. Those of documentation and of a literal count as extensions, and an
	// extension has none, but an extensionActivity takes the sources, targets and documentation of the one in it.
	Children   []*Element
	Attributes []Attribute
	Pos        source.Pos

	process  *Process
	at       int // in the process's tree
	declared map[declaration]*Element
	// variables has those that the element declares, by name.
	variables map[string]*Variable
}

// Attribute is an attribute of an element.
type Attribute struct {
	Name xmltree.Name
	// Value is without the white space around it.
	Value string
	Pos   source.Pos
}

// Is reports whether the element is of one of the kinds.
func (e *Element) Is(kinds ...string) bool { return e != nil && slices.Contains(kinds, e.Kind) }

func (e *Element) attribute(name string) *Attribute {
	if e == nil {
		return nil
	}
	for i := range e.Attributes {
		if a := &e.Attributes[i]; a.Name.Local == name && a.Name.URI == "" {
			return a
		}
	}
	if e.Kind == "extensionActivity" && (name == "name" || name == "suppressJoinFailure") {
		return e.Child("").attribute(name)
	}
	return nil
}

// Has reports whether the element has an attribute, even an opaque one.
func (e *Element) Has(attribute string) bool { return e.attribute(attribute) != nil }

// Attr returns the value of an attribute, or "" if it is missing or opaque.
func (e *Element) Attr(attribute string) string {
	if a := e.attribute(attribute); a != nil && !e.IsOpaque(attribute) {
		return a.Value
	}
	return ""
}

// IsOpaque reports whether an abstract process leaves an attribute open.
func (e *Element) IsOpaque(attribute string) bool {
	a := e.attribute(attribute)
	return a != nil && a.Value == Opaque && e.process.Abstract
}

// Yes reports whether an attribute is "yes".
func (e *Element) Yes(attribute string) bool { return e.Attr(attribute) == "yes" }

// PosOf returns the position of an attribute, or of the element if it has none such.
func (e *Element) PosOf(attribute string) source.Pos {
	if a := e.attribute(attribute); a != nil {
		return a.Pos
	}
	return e.Pos
}

// QName expands an attribute. The result is zero if it is missing or opaque, or is no name with a declared prefix.
func (e *Element) QName(attribute string) wsdl.QName { return e.Expand(e.Attr(attribute)) }

// Expand expands a name by the namespaces in scope, the default one too. The result is zero if it cannot.
func (e *Element) Expand(name string) wsdl.QName {
	expanded, _ := e.process.tree.Resolve(e.at, name)
	return wsdl.QName{URI: expanded.URI, Local: expanded.Local}
}

// Namespace returns the URI that a prefix has at the element.
func (e *Element) Namespace(prefix string) (string, bool) {
	name, err := e.process.tree.Resolve(e.at, prefix+":x")
	return name.URI, err == nil
}

// Namespaces returns the namespaces in scope, outermost first.
func (e *Element) Namespaces() []xmltree.Namespace { return e.process.tree.Namespaces(e.at) }

// Text returns the element's own text as it is written, without that of its children.
func (e *Element) Text() string {
	if e == nil {
		return ""
	}
	var text strings.Builder
	tree := e.process.tree
	for at := tree.Content(e.at); at < tree.End(e.at); at = tree.End(at) {
		if tree.Kind(at) == xmltree.Text {
			text.WriteString(tree.TextAt(at))
		}
	}
	return text.String()
}

// Expression returns the element's own text without the white space around it.
func (e *Element) Expression() string { return strings.Trim(e.Text(), whitespace) }

// Node returns the element as XML, with all that it contains.
func (e *Element) Node() *xmltree.Node { return e.process.tree.Detach(e.at)[0] }

// Child returns the first child of a kind, or nil.
func (e *Element) Child(kind string) *Element {
	if e == nil {
		return nil
	}
	for _, child := range e.Children {
		if child.Kind == kind {
			return child
		}
	}
	return nil
}

// All returns the elements at the end of a path of kinds: All("variables", "variable").
func (e *Element) All(path ...string) []*Element {
	if e == nil {
		return nil
	}
	if len(path) == 0 {
		return []*Element{e}
	}
	var all []*Element
	for _, child := range e.Children {
		if child.Kind == path[0] {
			all = append(all, child.All(path[1:]...)...)
		}
	}
	return all
}

// Enclosing returns the nearest element around this one that is of one of the kinds, or nil.
func (e *Element) Enclosing(kinds ...string) *Element {
	for e != nil {
		if e = e.Parent; e.Is(kinds...) {
			break
		}
	}
	return e
}

// Contains reports whether an element is this one or lies inside it.
func (e *Element) Contains(other *Element) bool {
	return e != nil && other != nil && e.at <= other.at && other.at < e.process.tree.End(e.at)
}

// Walk yields the element and all inside it, in the order of the file.
func (e *Element) Walk() iter.Seq[*Element] {
	return func(yield func(*Element) bool) { e.walk(yield) }
}

func (e *Element) walk(yield func(*Element) bool) bool {
	return e == nil || yield(e) && !slices.ContainsFunc(e.Children, func(child *Element) bool { return !child.walk(yield) })
}
