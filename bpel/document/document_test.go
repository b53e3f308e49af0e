package document_test

import (
	"encoding/binary"
	"io/fs"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/segno/segno/bpel/document"
)

const description = `<definitions targetNamespace="urn:s" xmlns="http://schemas.xmlsoap.org/wsdl/" xmlns:s="urn:s"
    xmlns:l="http://docs.oasis-open.org/wsbpel/2.0/plnktype" xmlns:p="http://docs.oasis-open.org/wsbpel/2.0/varprop">
  <message name="m"><part name="body" element="s:order"/></message>
  <portType name="t"><operation name="tell"><input message="s:m"/></operation></portType>
  <l:partnerLinkType name="link"><l:role name="r" portType="s:t"/></l:partnerLinkType>
  <p:propertyAlias propertyName="s:id" element="s:order"/>
</definitions>`

const process = `<b:process xmlns:b="` + document.Executable + `" xmlns:s="urn:s">
<b:import location="my%20files/s.wsdl"/>
<b:variables><b:variable name="v" type="s:outer"/></b:variables>
<b:faultHandlers><b:catch faultVariable="v" faultMessageType="s:m"><b:empty name="catch"/></b:catch></b:faultHandlers>
<b:eventHandlers><b:onEvent partnerLink="own" operation="tell">
  <b:fromParts><b:fromPart part="body" toVariable="v"/></b:fromParts>
  <b:scope><b:partnerLinks><b:partnerLink name="own" partnerLinkType="s:link" myRole="r"/></b:partnerLinks><b:empty name="event"/></b:scope>
</b:onEvent></b:eventHandlers>
<b:forEach counterName="v"><b:startCounterValue name="bound"/>
  <b:scope><b:sources><b:source name="source"/></b:sources><b:empty name="counter"/></b:scope>
</b:forEach>
</b:process>`

func readFile(path string) ([]byte, error) {
	if path != "my files/s.wsdl" {
		return nil, fs.ErrNotExist
	}
	return []byte(description), nil
}

func TestVariablesResolveLexicallyInAnyEncoding(t *testing.T) {
	wide, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\uFEFF"+strings.ReplaceAll(process, "\n", "\r\n"))))
	for _, data := range [][]byte{[]byte(process), wide} {
		p, err := document.Read("p.bpel", data, readFile)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for e := range p.Root.Walk() {
			if e.Is("empty", "startCounterValue", "source") {
				v := e.Variable("v")
				got = append(got, e.Attr("name")+" "+v.Declaration.Pos.String()+" "+v.Message.Local+v.Element.Local+v.Type.Type.Local)
			}
		}
		const want = "catch p.bpel:4:18 m, event p.bpel:6:16 order, bound p.bpel:3:14 outer, source p.bpel:3:14 outer, counter p.bpel:9:1 unsignedInt"
		if text := strings.Join(got, ", "); text != want {
			t.Errorf("got %s", text)
		}
	}
}

func TestAMessageOfOneElementUsesItsAlias(t *testing.T) {
	p, err := document.Read("p.bpel", []byte(process), readFile)
	if err != nil {
		t.Fatal(err)
	}
	if alias := p.Alias(p.Root.Expand("s:id"), document.Type{Message: p.Root.Expand("s:m")}); alias == nil || alias.Part != "body" {
		t.Errorf("got %+v", alias)
	}
}

func TestOtherFilesAreNamedForWhatTheyAre(t *testing.T) {
	for text, want := range map[string]string{
		`<process xmlns="http://schemas.xmlsoap.org/ws/2003/03/business-process/"/>`: "p.bpel:1:1: this is a BPEL4WS 1.x process",
		`<process xmlns="http://schemas.xmlsoap.org/ws/2004/03/business-process/"/>`: "a draft of WS-BPEL 2.0",
		description:    "this is a WSDL file",
		`<process/>`:   "its root is process, not {" + document.Executable + "}process",
		"<a>\n<b></a>": "p.bpel:2:4: invalid XML",
		"":             "invalid XML",
	} {
		if _, err := document.Read("p.bpel", []byte(text), readFile); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %s", text, err, want)
		}
	}
}
