// Package wsdl reads WSDL 1.1 and XML Schema files, with WS-BPEL's partner link types and properties, into one
// set of definitions. It is tolerant: it keeps all that it finds, duplicates too, and lists what is wrong. A
// reference is kept as a name, and its look-up gives nil if nothing has that name.
package wsdl

import (
	"slices"
	"sync"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr/xmltree"
)

// The namespaces of the files' own words.
const (
	Namespace       = "http://schemas.xmlsoap.org/wsdl/"
	SchemaNamespace = "http://www.w3.org/2001/XMLSchema"

	soap11Namespace   = "http://schemas.xmlsoap.org/wsdl/soap/"
	soap12Namespace   = "http://schemas.xmlsoap.org/wsdl/soap12/"
	linkNamespace     = "http://docs.oasis-open.org/wsbpel/2.0/plnktype"
	propertyNamespace = "http://docs.oasis-open.org/wsbpel/2.0/varprop"
)

// QName is a qualified name. The zero value is a name that was not given, or could not be read.
type QName struct{ URI, Local string }

// String returns {uri}local, or the local name alone if it is in no namespace.
func (n QName) String() string {
	if n.URI == "" {
		return n.Local
	}
	return "{" + n.URI + "}" + n.Local
}

// IsZero reports whether there is no name.
func (n QName) IsZero() bool { return n.Local == "" }

// Set is some files and all that they import. Once loaded, it never changes. Lists are in the order of reading,
// and a look-up gives the first of a name, or its redefinition.
type Set struct {
	Documents []*Document
	Problems  []Problem

	Messages         []*Message
	PortTypes        []*PortType
	Bindings         []*Binding
	Services         []*Service
	PartnerLinkTypes []*PartnerLinkType
	Properties       []*Property
	Aliases          []*Alias

	Elements                            []*Element
	Types                               []*Type
	Groups, AttributeGroups, Attributes []*Definition

	schemas     []*schema
	byPath      map[string]*Document
	byName      map[key]any
	substitutes map[QName][]QName

	once  sync.Once
	files *schemaFiles
}

type key struct {
	kind string
	name QName
}

// Problem is something that could not be read. Pos has no line if it is about all of a file that Load was given.
type Problem struct {
	Pos     source.Pos
	Message string
}

func (p Problem) Error() string {
	if p.Pos.Line == 0 {
		return p.Pos.File + ": " + p.Message
	}
	return p.Pos.String() + ": " + p.Message
}

// Kind says what a document is.
type Kind uint8

// The kinds of document. One that could not be read is Unknown too, and has no Tree.
const (
	Unknown Kind = iota
	WSDL
	XSD
)

// Document is a file.
type Document struct {
	Path            string
	Kind            Kind
	TargetNamespace string
	Tree            *xmltree.Located
	// Imports has what it names itself, in its embedded schemas too.
	Imports []*Import
	// SchemaNamespaces has the target namespace of each of its schemas.
	SchemaNamespaces []string
}

// Import is a wsdl:import, or an import, include or redefine of a schema.
type Import struct {
	Origin
	Namespace, Location string
	// Target is nil if there is no location, or it is not a relative path.
	Target *Document
}

// Definition is what every global definition has.
type Definition struct {
	Origin
	Name QName
	// Redefines is true inside an xsd:redefine.
	Redefines bool
}

func find[T any](s *Set, kind string, name QName) *T {
	if s == nil {
		return nil
	}
	found, _ := s.byName[key{kind, name}].(*T)
	return found
}

// Document returns the file with a path, or nil.
func (s *Set) Document(path string) *Document { return s.byPath[path] }

// Message returns the message with a name, or nil.
func (s *Set) Message(name QName) *Message { return find[Message](s, "message", name) }

// PortType returns the port type with a name, or nil.
func (s *Set) PortType(name QName) *PortType { return find[PortType](s, "portType", name) }

// Binding returns the SOAP binding with a name, or nil.
func (s *Set) Binding(name QName) *Binding { return find[Binding](s, "binding", name) }

// PartnerLinkType returns the partner link type with a name, or nil.
func (s *Set) PartnerLinkType(name QName) *PartnerLinkType {
	return find[PartnerLinkType](s, "partnerLinkType", name)
}

// Property returns the property with a name, or nil.
func (s *Set) Property(name QName) *Property { return find[Property](s, "property", name) }

// Element returns the global element with a name, or nil.
func (s *Set) Element(name QName) *Element { return find[Element](s, "element", name) }

// Type returns the global or built-in type with a name, or nil.
func (s *Set) Type(name QName) *Type {
	if name.URI == SchemaNamespace {
		return builtInTypes[name.Local]
	}
	return find[Type](s, "type", name)
}

// Substitutes returns an element's name, and then those of the elements that may stand for it.
func (s *Set) Substitutes(head QName) []QName {
	all, seen := []QName{head}, map[QName]bool{head: true}
	for i := 0; i < len(all); i++ {
		for _, member := range s.substitutes[all[i]] {
			if !seen[member] {
				all, seen[member] = append(all, member), true
			}
		}
	}
	return all
}

// Heads returns an element's name, and then those of the elements that it may stand for, the nearest first.
func (s *Set) Heads(member QName) []QName {
	all := []QName{member}
	for e := s.Element(member); e != nil && !e.SubstitutionGroup.IsZero() && !slices.Contains(all, e.SubstitutionGroup); e = s.Element(e.SubstitutionGroup) {
		all = append(all, e.SubstitutionGroup)
	}
	return all
}
