package wsdl_test

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/segno/segno/dsl/wsdl"
)

type files map[string]string

func (f files) read(path string) ([]byte, error) {
	if text, ok := f[path]; ok {
		return []byte(text), nil
	}
	return nil, fs.ErrNotExist
}

func (f files) load(t *testing.T, paths ...string) *wsdl.Set {
	t.Helper()
	s := wsdl.Load(f.read, paths...)
	if len(s.Problems) > 0 {
		t.Fatal(s.Problems)
	}
	return s
}

const prefixes = ` xmlns:x="http://www.w3.org/2001/XMLSchema" xmlns:a="urn:a" xmlns:b="urn:b"`

func definitions(namespace, content string) string {
	return `<definitions xmlns="http://schemas.xmlsoap.org/wsdl/" xmlns:s="http://schemas.xmlsoap.org/wsdl/soap/" ` +
		`xmlns:s12="http://schemas.xmlsoap.org/wsdl/soap12/"` + prefixes + ` targetNamespace="` + namespace + "\">\n" + content + `</definitions>`
}

func schema(namespace, content string) string {
	if namespace != "" {
		namespace = ` targetNamespace="` + namespace + `"`
	}
	return `<x:schema` + prefixes + namespace + ">\n" + content + `</x:schema>`
}

func a(local string) wsdl.QName { return wsdl.QName{URI: "urn:a", Local: local} }
func b(local string) wsdl.QName { return wsdl.QName{URI: "urn:b", Local: local} }

func same(t *testing.T, got any, want string) {
	t.Helper()
	if text := fmt.Sprint(got); text != want {
		t.Errorf("got  %s\nwant %s", text, want)
	}
}

func TestImportsAreFollowedOnce(t *testing.T) {
	s := files{
		"p/a.wsdl": definitions("urn:a", `<import namespace="urn:b" location="..\b.wsdl"/><types>`+
			schema("urn:a", `<x:include schemaLocation="../any%20one.xsd"/>`)+`</types>`),
		"b.wsdl":      definitions("urn:b", `<import namespace="urn:a" location="p/a.wsdl"/><import namespace="urn:b" location="b.xsd"/>`),
		"b.xsd":       schema("urn:b", `<x:include schemaLocation="any one.xsd"/><x:include schemaLocation="b.xsd"/>`),
		"any one.xsd": schema("", `<x:element name="e" type="t"/><x:simpleType name="t"><x:restriction base="x:short"/></x:simpleType>`),
	}.load(t, "p/a.wsdl", "./b.wsdl")
	var seen []string
	for _, d := range s.Documents {
		seen = append(seen, fmt.Sprint(d.Path, " ", d.Kind, d.SchemaNamespaces, len(d.Imports)))
	}
	same(t, strings.Join(seen, ", "), "p/a.wsdl 1 [urn:a] 2, b.wsdl 1 [] 2, b.xsd 2 [urn:b] 2, any one.xsd 2 [] 0")
	same(t, []any{len(s.Elements), s.Element(a("e")).Type.Name, s.Element(b("e")).Type.Name, s.Element(b("e")).Pos}, "[2 {urn:a}t {urn:b}t any one.xsd:2:1]")
}

func TestTypesLeadToTheirBuiltIn(t *testing.T) {
	s := files{
		"a.xsd": schema("urn:a", `<x:redefine schemaLocation="old.xsd"><x:simpleType name="n"><x:restriction base="a:n"/></x:simpleType></x:redefine>
			<x:complexType name="amount"><x:simpleContent><x:extension base="a:n"/></x:simpleContent></x:complexType>
			<x:simpleType name="list"><x:list itemType="x:int"/></x:simpleType>
			<x:simpleType name="inner"><x:restriction><x:simpleType><x:restriction base="x:token"/></x:simpleType></x:restriction></x:simpleType>
			<x:simpleType name="broken"><x:restriction base="a:none"/></x:simpleType><x:complexType name="plain"/>
			<x:element name="last" substitutionGroup="a:member"/><x:element name="member" substitutionGroup="a:head"/>
			<x:element name="head" type="a:amount"/><x:element name="free"/>`),
		"old.xsd": schema("urn:a", `<x:simpleType name="n"><x:restriction base="x:unsignedByte"/></x:simpleType>`),
	}.load(t, "a.xsd")
	for name, want := range map[string]string{
		"n": "true unsignedByte", "amount": "false unsignedByte", "list": "true anySimpleType", "inner": "true token", "broken": "true ", "plain": "false anyType",
	} {
		same(t, fmt.Sprint(s.Type(a(name)).Simple, " ", s.Type(a(name)).BuiltIn()), want)
	}
	n := s.Type(a("n"))
	same(t, []any{n.Redefines, n.Base.Document.Path, n.DerivesFrom(wsdl.QName{URI: wsdl.SchemaNamespace, Local: "decimal"}), n.DerivesFrom(a("list"))}, "[true old.xsd true false]")
	same(t, []any{s.Element(a("last")).Type.Name, s.Element(a("free")).Type.BuiltIn()}, "[{urn:a}amount anyType]")
	same(t, []any{s.Substitutes(a("head")), s.Heads(a("member"))}, "[[{urn:a}head {urn:a}member {urn:a}last] [{urn:a}member {urn:a}head]]")
}

func TestAllThatAnalysisMustReportIsKept(t *testing.T) {
	s := files{"a.wsdl": definitions("urn:a", `<message name="m"/><message name="m"><part name="p" type="x:int"/></message>
		<portType name="p"><operation name="o"><input message="a:m"/></operation><operation name="o"><output message="a:m"/><input message="a:m"/></operation></portType>
		<l:partnerLinkType xmlns:l="http://docs.oasis-open.org/wsbpel/2.0/plnktype" name="l"><l:role name="r" portType="a:p"/></l:partnerLinkType>
		<v:property xmlns:v="http://docs.oasis-open.org/wsbpel/2.0/varprop" name="id" type="x:int" element="a:e"/>
		<propertyAlias xmlns="http://docs.oasis-open.org/wsbpel/2.0/varprop" propertyName="a:id" messageType="a:m" part=""><query xmlns:q="urn:q">q:id</query></propertyAlias>`),
	}.load(t, "a.wsdl")
	operations, alias := s.PortType(s.PartnerLinkType(a("l")).Role("r").PortType).Operations, s.Aliases[0]
	_, hasPart := alias.Attribute("part")
	same(t, []any{len(s.Messages), len(s.Message(a("m")).Parts), operations[0].OutputFirst, operations[1].OutputFirst}, "[2 0 false true]")
	same(t, []any{s.Property(alias.Property).Element, hasPart, alias.Query.Text, alias.Query.Namespaces[len(alias.Query.Namespaces)-1]}, "[{urn:a}e true q:id {q urn:q}]")
}

func TestProblemsHaveTheirPlace(t *testing.T) {
	s := wsdl.Load(files{
		"a.wsdl": definitions("urn:a", `<import location="none.wsdl"/><import location="bad.xsd"/><import location="other.xml"/>
<import namespace="urn:far" location="https://example.com/far.wsdl"/><import namespace="urn:b" location="https://example.com/b.xsd"/>
<message><part name="p" type="no:t"/></message><types>`+schema("urn:a", `<x:include schemaLocation="b.xsd"/>
<x:import namespace="http://www.w3.org/2005/08/addressing" schemaLocation="https://example.com/wsa.xsd"/>
<x:simpleType name="ring"><x:restriction base="a:ring"/></x:simpleType>`)+`</types>`),
		"bad.xsd": "<a>\n</b>", "other.xml": "<a/>", "b.xsd": schema("urn:b", ""),
	}.read, "a.wsdl", "gone.xsd")
	var got []string
	for _, p := range s.Problems {
		got = append(got, p.Error())
	}
	same(t, strings.Join(got, "\n"), `a.wsdl:2:9: cannot read none.wsdl: file does not exist
bad.xsd:2:1: invalid XML: <a> is closed by </b>
other.xml:1:1: this is neither WSDL 1.1 nor an XML Schema: its root is a
a.wsdl:4:25: type: the prefix "no" is not declared
a.wsdl:4:1: this message has no name
a.wsdl:5:1: b.xsd has the target namespace "urn:b", so it must be imported, not included
gone.xsd: cannot read gone.xsd: file does not exist
a.wsdl:3:1: "https://example.com/far.wsdl" is not a relative path, and nothing is ever fetched: save the file locally, and give its relative path here
a.wsdl:7:1: this type is derived from itself`)
	if s.Element(wsdl.QName{URI: "http://www.w3.org/2005/08/addressing", Local: "EndpointReference"}) == nil || len(s.Elements) > 0 {
		t.Error("a well-known element must be found, and not listed")
	}
}
