package wsdl_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/segno/segno/dsl/wsdl"
)

const abstract = `<message name="doc"><part name="head" element="b:h"/><part name="body" element="b:e"/></message>
<message name="rpc"><part name="n" type="x:int"/></message><message name="extra"><part name="p" element="b:extra"/></message>
<portType name="p">
  <operation name="tell"><input message="a:doc"/></operation>
  <operation name="ask"><input message="a:rpc"/><output message="a:rpc"/><fault name="no" message="a:extra"/></operation>
</portType>`

const concrete = `<binding name="twelve" type="a:p"><s12:binding/>
  <operation name="tell"><s12:operation soapAction="told"/>
    <input><s12:body/><s12:header message="a:doc" part="head"/><s12:header message="a:extra" part="p"/></input></operation>
  <operation name="ask"><s12:operation style="rpc"/><input><s12:body namespace="urn:w"/></input><output><s12:body parts=""/></output></operation>
</binding>`

const encoded = `<binding name="old" type="a:p"><s:binding/><operation name="ask"><input><s:body use="encoded"/></input></operation></binding>`

func describe(s *wsdl.Set, version wsdl.Version) string {
	port, err := s.Port(s.PortType(a("p")), version)
	if err != nil {
		return err.Error()
	}
	var lines []string
	add := func(name any, l *wsdl.Layout) {
		if l != nil {
			lines = append(lines, fmt.Sprint(name, " <", l.Wrapper, "> ", l.Body, l.Headers, l.OtherHeaders, " ", l.Action))
		}
	}
	for _, o := range port.Operations {
		add(o.Name+"="+o.SOAPAction, &o.Input)
		add("output", o.Output)
		for _, f := range o.Faults {
			add(f.Name, &f.Layout)
		}
	}
	return strings.Join(lines, "\n")
}

func TestAPortFollowsItsBinding(t *testing.T) {
	const bound = `tell=told <> [{body [{urn:b}e] false}] [{head [{urn:b}h] false}] [{urn:b}extra] told
ask= <{urn:w}ask> [{n [] true}] [] [] urn:a:p:askRequest
output <{urn:a}askResponse> [] [] [] urn:a:p:askResponse
{urn:a}no <> [{p [{urn:b}extra] false}] [] [] urn:a:p:ask:Fault:no`
	for content, want := range map[string]string{
		abstract + concrete:           bound,
		abstract + encoded + concrete: bound,
		abstract: `tell=urn:a:p:tell <> [{head [{urn:b}h] false} {body [{urn:b}e] false}] [] [] urn:a:p:tell
ask=urn:a:p:askRequest <{urn:a}ask> [{n [] true}] [] [] urn:a:p:askRequest
output <{urn:a}askResponse> [{n [] true}] [] [] urn:a:p:askResponse
{urn:a}no <> [{p [{urn:b}extra] false}] [] [] urn:a:p:ask:Fault:no`,
		encoded + abstract: `a.wsdl:2:1: the binding old has use="encoded", and only literal messages are supported`,
		`<portType name="p"><operation name="o"><input message="a:none"/></operation></portType>`: "a.wsdl:2:47: the message {urn:a}none is not defined",
	} {
		s := files{"a.wsdl": definitions("urn:a", content)}.load(t, "a.wsdl")
		same(t, describe(s, wsdl.SOAP11), want)
		same(t, describe(s, wsdl.SOAP12), want)
	}
}

// A client that loads what is published must find the same port, at our address alone.
func TestWhatIsPublishedDescribesTheSamePort(t *testing.T) {
	const address = "https://here.example.com/?a&b"
	const theirs = `<!-- secret --><portType name="q"/><binding name="q" type="a:q"><s:binding/></binding>
		<service name="theirs"><port name="q" binding="a:q"><s:address location="http://secret"/></port></service>`
	const ours = `<service name="ours"><documentation>a &lt; b</documentation><port name="q" binding="a:q"><s:address location="http://secret"/></port>
		<port name="kept" binding="a:twelve"><s12:address location="http://secret"/>
		<EndpointReference xmlns="http://www.w3.org/2005/08/addressing"><Address>http://secret</Address></EndpointReference></port></service>`
	for want, c := range map[string]struct{ a, second string }{
		"[shop shopSoap shopSoap12]": {a: abstract + theirs},
		"[shop shopSoap12]":          {a: abstract + concrete},
		"[ours kept]":                {abstract + theirs, `<import namespace="urn:a" location="http://secret/a"/>` + concrete + ours},
	} {
		s := files{
			"a.wsdl":      definitions("urn:a", c.a),
			"second.wsdl": definitions("urn:a", c.second),
			"unused.xsd":  schema("urn:secret", ""),
			"b.xsd": schema("urn:b", `<x:include schemaLocation="sub/e.xsd"/>
				<x:import namespace="http://www.w3.org/XML/1998/namespace" schemaLocation="http://secret/xml.xsd"/>`),
			"sub/e.xsd": schema("urn:b", `<x:element name="e"/>`),
		}.load(t, "a.wsdl", "second.wsdl", "unused.xsd", "b.xsd")
		p, err := s.Publish(s.PortType(a("p")), "shop", address, "file")
		if err != nil {
			t.Fatal(err)
		}
		published := files{}
		for i := 0; p.File(i) != nil; i++ {
			published[fmt.Sprint("file", i)] = string(p.File(i))
		}
		if text := fmt.Sprint(published); strings.Contains(text, "secret") || p.File(-1) != nil {
			t.Errorf("too much is published: %s", text)
		}
		client := published.load(t, "file0")
		same(t, describe(client, wsdl.SOAP11), describe(s, wsdl.SOAP11))
		same(t, describe(client, wsdl.SOAP12), describe(s, wsdl.SOAP12))
		var names []string
		for _, service := range client.Services {
			names = append(names, service.Name.Local)
			for _, port := range service.Ports {
				names = append(names, port.Name)
				same(t, []any{port.Address, client.Binding(port.Binding).PortType}, "["+address+" {urn:a}p]")
			}
		}
		same(t, names, want)
		if client.Element(b("e")) == nil || len(client.Documents) != len(published) {
			t.Errorf("the client has read %d files of %v", len(client.Documents), published)
		}
	}
}
