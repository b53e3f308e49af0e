package wsdl

import (
	"slices"
	"sync"

	"github.com/segno/segno/expr/xmltree"
)

const (
	addressing2005 = "http://www.w3.org/2005/08/addressing"
	addressing2004 = "http://schemas.xmlsoap.org/ws/2004/08/addressing"
	addressing2003 = "http://schemas.xmlsoap.org/ws/2003/03/addressing"

	anyAttribute = `<x:anyAttribute processContents="skip"/>`
	anyContent   = `<x:sequence><x:any processContents="lax" minOccurs="0" maxOccurs="unbounded"/></x:sequence>` + anyAttribute
	uriContent   = `<x:simpleContent><x:extension base="x:anyURI">` + anyAttribute + `</x:extension></x:simpleContent>`

	addressingOutline = `<x:complexType name="EndpointReferenceType"><x:sequence><x:element name="Address" type="AttributedURIType"/>` +
		`<x:any processContents="skip" minOccurs="0" maxOccurs="unbounded"/></x:sequence>` + anyAttribute + `</x:complexType>` +
		`<x:complexType name="AttributedURIType">` + uriContent + `</x:complexType><x:complexType name="AttributedURI">` + uriContent + `</x:complexType>` +
		`<x:element name="EndpointReference" type="EndpointReferenceType"/><x:element name="ReplyTo" type="EndpointReferenceType"/>` +
		`<x:element name="From" type="EndpointReferenceType"/><x:element name="FaultTo" type="EndpointReferenceType"/>` +
		`<x:element name="MessageID" type="AttributedURIType"/><x:element name="RelatesTo" type="AttributedURIType"/>` +
		`<x:element name="To" type="AttributedURIType"/><x:element name="Action" type="AttributedURIType"/>`
)

// outlines stand in for the schemas that files import from their publishers' sites. They have the names that other
// schemas use, and are less strict.
var outlines = []struct{ namespace, content string }{
	{xmltree.XMLNamespace, `<x:attribute name="lang" type="x:string"/><x:attribute name="space" type="x:NCName"/>` +
		`<x:attribute name="base" type="x:anyURI"/><x:attribute name="id" type="x:ID"/><x:attributeGroup name="specialAttrs">` +
		`<x:attribute ref="xml:lang"/><x:attribute ref="xml:space"/><x:attribute ref="xml:base"/><x:attribute ref="xml:id"/></x:attributeGroup>`},
	{addressing2005, addressingOutline},
	{addressing2004, addressingOutline},
	{addressing2003, addressingOutline},
	{"http://docs.oasis-open.org/wsbpel/2.0/serviceref",
		`<x:element name="service-ref" type="ServiceRefType"/><x:complexType name="ServiceRefType">` + anyContent + `</x:complexType>`},
	{"http://schemas.xmlsoap.org/soap/encoding/", `<x:attribute name="arrayType" type="x:string"/>` +
		`<x:element name="Array" type="Array"/><x:complexType name="Array">` + anyContent + `</x:complexType>` +
		`<x:complexType name="Struct">` + anyContent + `</x:complexType>`},
}

var outlineDocuments = sync.OnceValue(func() []*Document {
	var documents []*Document
	for _, o := range outlines {
		own := ` xmlns="` + o.namespace + `"`
		if o.namespace == xmltree.XMLNamespace {
			own = ""
		}
		tree, err := xmltree.ParseLocated([]byte(`<x:schema xmlns:x="` + SchemaNamespace + `" elementFormDefault="qualified" targetNamespace="` +
			o.namespace + `"` + own + `>` + o.content + `</x:schema>`))
		if err != nil {
			panic(err)
		}
		documents = append(documents, &Document{Path: o.namespace, Kind: XSD, TargetNamespace: o.namespace, Tree: tree})
	}
	return documents
})

// WellKnown reports whether a namespace needs no file. Look-ups find the definitions of such a namespace, though
// they are in none of a Set's lists.
func WellKnown(namespace string) bool {
	return slices.Contains([]string{SchemaNamespace, Namespace, linkNamespace, propertyNamespace}, namespace) ||
		slices.ContainsFunc(outlineDocuments(), func(d *Document) bool { return d.TargetNamespace == namespace })
}

func (l *loader) supplyWellKnown() {
	for _, d := range outlineDocuments() {
		if !slices.ContainsFunc(l.schemas, func(s *schema) bool { return s.namespace == d.TargetNamespace }) {
			l.definitions(d)
		}
	}
}
