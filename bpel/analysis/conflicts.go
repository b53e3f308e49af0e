package analysis

import (
	"slices"
	"strconv"
	"strings"

	"github.com/segno/segno/dsl/wsdl"
	"github.com/segno/segno/expr/xmltree"
)

// conflicts checks SA00014.
func (c *checker) conflicts() {
	s, k := c.Definitions, &conflictFinder{checker: c, contents: map[container]int{}, numbers: map[string]int{}}
	distinct(k, "message", s.Messages, func(d *wsdl.Message) wsdl.Definition { return d.Definition })
	distinct(k, "port type", s.PortTypes, func(d *wsdl.PortType) wsdl.Definition { return d.Definition })
	distinct(k, "binding", s.Bindings, func(d *wsdl.Binding) wsdl.Definition { return d.Definition })
	distinct(k, "service", s.Services, func(d *wsdl.Service) wsdl.Definition { return d.Definition })
	distinct(k, "partner link type", s.PartnerLinkTypes, func(d *wsdl.PartnerLinkType) wsdl.Definition { return d.Definition })
	distinct(k, "property", s.Properties, func(d *wsdl.Property) wsdl.Definition { return d.Definition })
	distinct(k, "element", s.Elements, func(d *wsdl.Element) wsdl.Definition { return d.Definition })
	distinct(k, "type", s.Types, func(d *wsdl.Type) wsdl.Definition { return d.Definition })
	itself := func(d *wsdl.Definition) wsdl.Definition { return *d }
	distinct(k, "group", s.Groups, itself)
	distinct(k, "attribute group", s.AttributeGroups, itself)
	distinct(k, "attribute", s.Attributes, itself)
}

// A container is the schema or WSDL description that holds a definition.
type container struct {
	document *wsdl.Document
	at       int
}

type conflictFinder struct {
	*checker
	// contents has the same number for containers that say the same.
	contents map[container]int
	numbers  map[string]int
}

func distinct[T any](k *conflictFinder, what string, list []T, definition func(T) wsdl.Definition) {
	first := map[wsdl.QName]wsdl.Definition{}
	for _, item := range list {
		d := definition(item)
		switch other, repeated := first[d.Name]; {
		case !repeated:
			first[d.Name] = d
		case d.Redefines || other.Redefines:
			k.errorIn(14, d.Pos, "the %s %s has two definitions through xsd:redefine, the other at %s", what, d.Name, other.Pos)
		case !k.copied(d.Origin, other.Origin) && !shared(d.Origin, other.Origin):
			k.errorIn(14, d.Pos, "the %s %s is already defined, at %s", what, d.Name, other.Pos)
		}
	}
}

// copied reports whether two definitions are one, in two copies of a whole schema or file. WSDL files often share
// a schema in that way.
func (k *conflictFinder) copied(a, b wsdl.Origin) bool {
	inA, inB := container{a.Document, a.Document.Tree.Parent(a.At)}, container{b.Document, b.Document.Tree.Parent(b.At)}
	return inA != inB && k.content(inA) == k.content(inB)
}

// shared reports whether two services' WSDL files have the same definition in their schemas. Generators give each
// file just the types that it needs, so the schemas differ as wholes.
func shared(a, b wsdl.Origin) bool {
	inA, inB := a.Document, b.Document
	if inA.Kind != wsdl.WSDL || inB.Kind != wsdl.WSDL || inA.TargetNamespace == inB.TargetNamespace || a.Tag().URI != wsdl.SchemaNamespace {
		return false
	}
	qualifies := func(o wsdl.Origin, attribute string) bool {
		form, _ := o.Document.Tree.Attribute(o.Document.Tree.Parent(o.At), "", attribute)
		return form == "qualified"
	}
	return qualifies(a, "elementFormDefault") == qualifies(b, "elementFormDefault") &&
		qualifies(a, "attributeFormDefault") == qualifies(b, "attributeFormDefault") &&
		canonical(inA.Tree.Node, a.At) == canonical(inB.Tree.Node, b.At)
}

func (k *conflictFinder) content(of container) int {
	if k.contents[of] == 0 {
		text := canonical(of.document.Tree.Node, of.at)
		if k.numbers[text] == 0 {
			k.numbers[text] = len(k.numbers) + 1
		}
		k.contents[of] = k.numbers[text]
	}
	return k.contents[of]
}

// canonical writes an element without what copying may change: text, comments, prefixes and the order of attributes.
func canonical(tree *xmltree.Node, at int) string {
	var text strings.Builder
	var write func(at int)
	write = func(at int) {
		var attributes []string
		for i, end := at+1, tree.Content(at); i < end; i++ {
			value := tree.TextAt(i)
			if name, err := tree.Resolve(at, value); err == nil && slices.Contains(referringAttributes, tree.Name(i).Local) {
				value = name.URI + " " + name.Local
			}
			attributes = append(attributes, tree.Name(i).Local+"="+strconv.Quote(value))
		}
		slices.Sort(attributes)
		text.WriteString("<" + tree.Name(at).Local + " " + strings.Join(attributes, " "))
		for i := tree.Content(at); i < tree.End(at); i = tree.End(i) {
			if tree.Kind(i) == xmltree.Element {
				write(i)
			}
		}
		text.WriteString(">")
	}
	write(at)
	return text.String()
}

// referringAttributes are those of a schema whose value is a qualified name.
var referringAttributes = []string{"type", "base", "ref", "itemType", "substitutionGroup"}
