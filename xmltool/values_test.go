package xmltool_test

import (
	"errors"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/segno/segno/dsl/wsdl"
	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/xmltool"
	"github.com/segno/segno/xmltool/xmltooltest"
)

const xs = ` xmlns:xs="http://www.w3.org/2001/XMLSchema"`

var shop = fstest.MapFS{
	"shop.wsdl": {Data: []byte(`<definitions xmlns="http://schemas.xmlsoap.org/wsdl/"` + xs + ` xmlns:a="urn:a" xmlns:b="urn:b"
    xmlns:wsa="http://www.w3.org/2005/08/addressing" targetNamespace="urn:a"><types>
  <xs:schema targetNamespace="urn:a" elementFormDefault="qualified">
    <xs:import namespace="urn:b"/>
    <xs:import namespace="http://www.w3.org/XML/1998/namespace" schemaLocation="http://www.w3.org/2001/xml.xsd"/>
    <xs:element name="order"><xs:complexType>
      <xs:sequence><xs:element name="month" type="b:month" maxOccurs="9"/><xs:element name="code" type="a:code" minOccurs="0"/></xs:sequence>
      <xs:attribute name="id" type="xs:ID"/><xs:attribute ref="xml:lang"/>
    </xs:complexType></xs:element>
    <xs:element name="head" type="xs:int"/>
  </xs:schema>
  <xs:schema targetNamespace="urn:a">
    <xs:include schemaLocation="common%20types/code.xsd"/>
    <xs:element name="head" type="xs:int"/>
    <xs:element name="back" type="wsa:EndpointReferenceType"/>
  </xs:schema>
  <xs:schema targetNamespace="urn:b">
    <xs:import namespace="urn:a"/><xs:import schemaLocation="plain.xsd"/>
    <xs:redefine schemaLocation="month.xsd">
      <xs:simpleType name="month"><xs:restriction base="b:month"><xs:maxInclusive value="12"/></xs:restriction></xs:simpleType>
    </xs:redefine>
    <xs:element name="member" substitutionGroup="a:head"/>
    <xs:complexType name="pair"><xs:sequence><xs:element name="n" type="xs:int"/></xs:sequence><xs:attribute name="k" type="xs:int"/></xs:complexType>
  </xs:schema></types></definitions>`)},
	"common types/code.xsd": {Data: []byte(`<xs:schema` + xs + `><xs:include schemaLocation="letters.xsd"/>
  <xs:simpleType name="code"><xs:restriction base="letters"><xs:length value="2"/></xs:restriction></xs:simpleType></xs:schema>`)},
	"common types/letters.xsd": {Data: []byte(`<xs:schema` + xs + `><xs:include schemaLocation="code.xsd"/>
  <xs:simpleType name="letters"><xs:restriction base="xs:string"><xs:pattern value="[A-Z]*"/></xs:restriction></xs:simpleType></xs:schema>`)},
	"month.xsd": {Data: []byte(`<schema xmlns="http://www.w3.org/2001/XMLSchema" targetNamespace="urn:b">
  <simpleType name="month"><restriction base="int"><minInclusive value="1"/></restriction></simpleType></schema>`)},
	"plain.xsd": {Data: []byte(`<xs:schema` + xs + `><xs:element name="plain" type="xs:boolean"/></xs:schema>`)},
}

func TestValuesAreValidatedAgainstTheSchemasOfAWSDL(t *testing.T) {
	xmltooltest.Need(t)
	set := wsdl.Load(shop.ReadFile, "shop.wsdl")
	if len(set.Problems) > 0 {
		t.Fatal(set.Problems)
	}
	parse := func(text string) *xmltree.Node {
		n, err := xmltree.ParseText(text)
		if err != nil {
			t.Fatal(err)
		}
		return n
	}
	element := func(uri, local, text string) wsdl.Value {
		return wsdl.Value{Name: "$v", Element: wsdl.QName{URI: uri, Local: local}, XML: parse(text)}
	}
	simple := func(uri, local, text string) wsdl.Value {
		return wsdl.Value{Name: "$v", Type: wsdl.QName{URI: uri, Local: local}, Text: text}
	}
	pair := func(text string) wsdl.Value {
		return wsdl.Value{Name: "$v", Type: wsdl.QName{URI: "urn:b", Local: "pair"}, XML: parse(text)}
	}
	order := element("urn:a", "order", `<order xmlns="urn:a" id="x" xml:lang="en"><month>12</month><code>AB</code></order>`)
	valid := []wsdl.Value{
		order, order, element("urn:a", "head", `<member xmlns="urn:b">1</member>`), element("", "plain", `<plain>true</plain>`),
		element("urn:a", "back", `<back xmlns="urn:a"><Address xmlns="http://www.w3.org/2005/08/addressing">urn:x</Address></back>`),
		simple("urn:b", "month", "3"), simple(wsdl.SchemaNamespace, "string", ""), simple(wsdl.SchemaNamespace, "date", "2024-02-29"),
		pair(`<any xmlns="urn:z" k="1"><n xmlns="">1</n></any>`),
	}
	if err := xmltool.ValidateValues(t.Context(), xmltool.Programs{}, set, valid...); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		value wsdl.Value
		want  string
	}{
		{element("urn:a", "order", `<a:order xmlns:a="urn:a"><a:month>1</a:month><a:month>13</a:month></a:order>`), "$v/a:month[2]: [facet 'maxInclusive']"},
		{element("urn:a", "order", `<plain>true</plain>`), "$v: This element is not expected"},
		{simple("urn:b", "month", "0"), "$v: [facet 'minInclusive']"},
		{simple("urn:a", "code", "ab"), "$v: [facet 'pattern']"},
		{simple(wsdl.SchemaNamespace, "int", "<1"), "$v: '<1' is not a valid value"},
		{pair(`<p k="x"><n>1</n></p>`), "$v/@k: 'x' is not a valid value"},
	} {
		err := xmltool.ValidateValues(t.Context(), xmltool.Programs{}, set, valid[5], c.value)
		if _, ok := errors.AsType[xmltool.Violations](err); !ok || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("got %v, want violations that begin %s", err, c.want)
		}
	}
	err := xmltool.ValidateValues(t.Context(), xmltool.Programs{}, set, simple("urn:a", "none", ""))
	if _, ok := errors.AsType[xmltool.Violations](err); ok || err == nil {
		t.Errorf("an unknown type gave %v, want no verdict", err)
	}
}
