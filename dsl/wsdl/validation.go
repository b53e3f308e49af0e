package wsdl

import (
	"fmt"
	"maps"
	"strings"

	"github.com/segno/segno/dsl/xmlfile"
	"github.com/segno/segno/expr/xmltree"
)

// Value is something to validate, against a global Element or else a Type.
type Value struct {
	// Name stands for the value in the paths of its mistakes.
	Name          string
	Element, Type QName
	// XML is the element. Against a Type, only its attributes and content count. If it is nil, the value is Text.
	XML  *xmltree.Node
	Text string
}

// Validation returns a schema, and a document that fits it if all the values are valid. Each value is a child
// of the document's root.
func (s *Set) Validation(values ...Value) (*xmlfile.Set, *xmltree.Node, error) {
	s.once.Do(func() { s.files = writeSchemas(s.schemas) })
	var main strings.Builder
	main.WriteString(schemaStart + ` targetNamespace="urn:segno:values">` + s.files.imports + `<x:element name="values"><x:complexType><x:sequence>`)
	var pieces []xmltree.Piece
	for i, v := range values {
		declaration, element, err := s.declare(v, fmt.Sprint("value.", i))
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", v.Name, err)
		}
		main.WriteString(declaration)
		pieces = append(pieces, xmltree.Piece{Element: element})
	}
	main.WriteString(`</x:sequence></x:complexType></x:element></x:schema>`)
	schema := &xmlfile.Set{Main: "values.xsd", Texts: maps.Clone(s.files.texts)}
	schema.Texts[schema.Main] = main.String()
	root, _ := xmltree.ParseText(`<segno.values:values xmlns:segno.values="urn:segno:values"/>`)
	document, err := root.With(map[int][]xmltree.Piece{0: pieces})
	return schema, document, err
}

// declare returns a value's declaration in the root's content, and the element that is to fit that.
func (s *Set) declare(v Value, local string) (string, *xmltree.Node, error) {
	if !v.Element.IsZero() {
		switch {
		case s.Element(v.Element) == nil:
			return "", nil, fmt.Errorf("the element %.200s is not defined", v.Element)
		case v.XML == nil:
			return "", nil, fmt.Errorf("text is not the element %.200s", v.Element)
		}
		return `<x:element` + attribute("xmlns", v.Element.URI) + attribute("ref", v.Element.Local) + `/>`, v.XML, nil
	}
	if s.Type(v.Type) == nil {
		return "", nil, fmt.Errorf("the type %.200s is not defined", v.Type)
	}
	declaration := `<x:element` + attribute("xmlns", v.Type.URI) + attribute("name", local) + attribute("type", v.Type.Local) + `/>`
	element, err := xmltree.ParseText("<" + local + "/>")
	switch {
	case err != nil:
	case v.XML != nil:
		element, err = element.WithElement(0, v.XML)
	default:
		element, err = element.With(map[int][]xmltree.Piece{0: {{Text: v.Text}}})
	}
	return declaration, element, err
}
