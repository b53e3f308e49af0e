package dsl_test

import (
	"testing"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
)

func TestAMessageMayLackThePartsOutsideItsBody(t *testing.T) {
	const description = `<definitions xmlns="http://schemas.xmlsoap.org/wsdl/" xmlns:s="http://schemas.xmlsoap.org/wsdl/soap/"
	    xmlns:x="http://www.w3.org/2001/XMLSchema" xmlns:d="urn:d" targetNamespace="urn:d">
	  <message name="m"><part name="body" type="x:int"/><part name="header" type="x:int"/><part name="unbound" type="x:int"/></message>
	  <portType name="P"><operation name="a"><input message="d:m"/></operation></portType>
	  <binding name="B" type="d:P">
	    <s:binding style="rpc"/>
	    <operation name="a"><input><s:body parts="body"/><s:header message="d:m" part="header"/></input></operation>
	  </binding>
	</definitions>`
	const yaml = "{segno: 1, process: p, namespaces: {d: 'urn:d'}, imports: [d.wsdl], services: {s: 'd:P'}, do: [receive: a]}"
	p, err := dsl.Parse("p.yaml", []byte(yaml), dsl.Options{ReadFile: func(string) ([]byte, error) { return []byte(description), nil }})
	if err != nil {
		t.Fatal(err)
	}
	for part, enough := range map[string]bool{"body": true, "header": false, "unbound": false} {
		if _, _, err := p.Messages[expr.QName{URI: "urn:d", Local: "m"}].Incoming(map[string]any{part: 1}); enough != (err == nil) {
			t.Errorf("with only the part %s, got %v", part, err)
		}
	}
}
