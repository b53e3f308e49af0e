// Package envelope reads and writes the envelopes of SOAP 1.1 and 1.2, for both ends of a call: requests,
// responses and faults, in document/literal and rpc/literal style, with their WS-Addressing headers.
//
// A message is a map from a part's name to its value. An element part is that element, a part of a complex
// type is an element in no namespace that is named like the part, and a part of a simple type is read as text.
package envelope

import (
	"slices"
	"strings"

	"github.com/segno/segno/expr/xmltree"
)

// Envelope is one that has been read.
type Envelope struct {
	Version Version
	root    *xmltree.Node
	// headers has the positions of the header blocks that are meant for us, and entries those of the body's elements.
	headers, entries []int
}

// Read takes an envelope apart. The fault is the one to answer with, in SOAP 1.1 unless the caller knows better.
func Read(root *xmltree.Node) (*Envelope, *Fault) {
	name := nameAt(root, 0)
	if name.Local != "Envelope" {
		return nil, Faultf(Sender, "it is not a SOAP envelope, but the element %.200s", name)
	}
	e := &Envelope{root: root}
	switch name.URI {
	case V11.namespace():
	case V12.namespace():
		e.Version = V12
	default:
		return nil, Faultf(VersionMismatch, "the envelope's namespace %.200q is neither that of SOAP 1.1 nor that of 1.2", name.URI)
	}
	sections := children(root, 0)
	if len(sections) > 0 && nameAt(root, sections[0]) == e.Version.name("Header") {
		e.headers = slices.DeleteFunc(children(root, sections[0]), e.isForAnother)
		sections = sections[1:]
	}
	if len(sections) == 0 || nameAt(root, sections[0]) != e.Version.name("Body") {
		return nil, Faultf(Sender, "the envelope has no Body, or something other than a Header before it")
	}
	// SOAP 1.1 allows elements of other namespaces after the body.
	for _, at := range sections[1:] {
		if extra := nameAt(root, at); e.Version == V12 || extra.URI == name.URI {
			return nil, Faultf(Sender, "the envelope has %.200s after its Body", extra.Local)
		}
	}
	e.entries = children(root, sections[0])
	return e, nil
}

func (e *Envelope) isForAnother(header int) bool {
	attribute, ours := "actor", []string{"", "http://schemas.xmlsoap.org/soap/actor/next"}
	if e.Version == V12 {
		attribute, ours = "role", []string{"", V12.namespace() + "/role/next", V12.namespace() + "/role/ultimateReceiver"}
	}
	role, _ := e.root.Attribute(header, e.Version.namespace(), attribute)
	return !slices.Contains(ours, strings.TrimSpace(role))
}

// Understand returns a fault if a header must be understood, and is neither of WS-Addressing nor in the layout.
func (e *Envelope) Understand(l Layout) *Fault {
	for _, at := range e.headers {
		must, _ := e.root.Attribute(at, e.Version.namespace(), "mustUnderstand")
		name := nameAt(e.root, at)
		if must = strings.TrimSpace(must); must != "1" && must != "true" || isAddressing(name.URI) || l.hasHeader(name) {
			continue
		}
		fault := Faultf(MustUnderstand, "the header %.200s must be understood, and is not", name)
		fault.notUnderstood = name
		return fault
	}
	return nil
}

// Content returns the body's element, or nil if it is empty. It is for a message that no WSDL describes.
func (e *Envelope) Content() (*xmltree.Node, *Fault) {
	switch len(e.entries) {
	case 0:
		return nil, nil
	case 1:
		return extract(e.root, e.entries[0]), nil
	}
	return nil, Faultf(Sender, "the body has %d elements, and only a WSDL can say what they are", len(e.entries))
}
