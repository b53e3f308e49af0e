package expr

import (
	"slices"

	"github.com/segno/segno/expr/xmltree"
)

var (
	serviceRef = xmltree.Name{URI: "http://docs.oasis-open.org/wsbpel/2.0/serviceref", Prefix: "sref", Local: "service-ref"}
	// addressingVersions are the namespaces of WS-Addressing, the newest first.
	addressingVersions = []string{
		"http://www.w3.org/2005/08/addressing",
		"http://schemas.xmlsoap.org/ws/2004/08/addressing",
		"http://schemas.xmlsoap.org/ws/2003/03/addressing",
	}
)

// Reference returns the service-ref for an address.
func Reference(address string) (Value, error) {
	content := xmltree.Piece{Text: address}
	wsa := func(local string) xmltree.Name {
		return xmltree.Name{URI: addressingVersions[0], Prefix: "wsa", Local: local}
	}
	for _, name := range []xmltree.Name{wsa("Address"), wsa("EndpointReference"), serviceRef} {
		element, err := xmltree.New(name, content)
		if err != nil {
			return nil, Faultf(UnsupportedReference, "the address cannot be written as XML: %v", err)
		}
		content = xmltree.Piece{Element: element}
	}
	return content.Element, nil
}

// AddressOf returns the address in a service-ref, or "" if that does not hold just an EndpointReference with one.
func AddressOf(reference *xmltree.Node) string {
	inner := childElements(reference, 0)
	if len(inner) != 1 {
		return ""
	}
	name := reference.Name(inner[0])
	if name.Local != "EndpointReference" || !slices.Contains(addressingVersions, name.URI) {
		return ""
	}
	for _, at := range childElements(reference, inner[0]) {
		if child := reference.Name(at); child.URI == name.URI && child.Local == "Address" {
			return trimXMLSpace(reference.TextAt(at))
		}
	}
	return ""
}

func childElements(tree *xmltree.Node, parent int) (positions []int) {
	for at := tree.Content(parent); at < tree.End(parent); at = tree.End(at) {
		if tree.Kind(at) == xmltree.Element {
			positions = append(positions, at)
		}
	}
	return positions
}

// asReference returns v as the value of an endpoint. As in any copy, the element's own name does not count.
func asReference(v Value) (Value, error) {
	element, ok := v.(*xmltree.Node)
	if ok {
		var err error
		if element, err = wrapped(element); err != nil {
			return nil, asFailure(err)
		}
	}
	if !ok || AddressOf(element) == "" {
		return nil, &failure{UnsupportedReference, "an endpoint must be an EndpointReference of WS-Addressing that has an Address, alone or in a service-ref"}
	}
	return element, nil
}

// wrapped returns an element's content in a service-ref. If that is the content of an EndpointReference, as in a
// ReplyTo, it gets one around it first.
func wrapped(element *xmltree.Node) (*xmltree.Node, error) {
	for _, at := range childElements(element, 0) {
		if name := element.Name(at); name.Local == "Address" && slices.Contains(addressingVersions, name.URI) {
			name.Local = "EndpointReference"
			reference, err := renamed(element, name)
			if err != nil {
				return nil, err
			}
			return xmltree.New(serviceRef, xmltree.Piece{Element: reference})
		}
	}
	return renamed(element, serviceRef)
}

func renamed(element *xmltree.Node, name xmltree.Name) (*xmltree.Node, error) {
	empty, err := xmltree.New(name)
	if err != nil {
		return nil, err
	}
	return empty.WithElement(0, element)
}
