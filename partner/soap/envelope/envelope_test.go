package envelope_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/partner/soap/envelope"
)

const (
	soap11 = "http://schemas.xmlsoap.org/soap/envelope/"
	soap12 = "http://www.w3.org/2003/05/soap-envelope"
	xsi    = "http://www.w3.org/2001/XMLSchema-instance"
)

func name(local string) envelope.Name { return envelope.Name{URI: "urn:o", Local: local} }

func element(part, local string) envelope.Part {
	return envelope.Part{Name: part, Elements: []envelope.Name{name(local)}}
}

var (
	document = envelope.Layout{Body: []envelope.Part{element("order", "order")}, Headers: []envelope.Part{element("who", "user")}}
	rpc      = envelope.Layout{Wrapper: name("place"), Body: []envelope.Part{{Name: "count", Simple: true}, {Name: "item"}, element("order", "order")}}
)

func parse(t *testing.T, text string) *xmltree.Node {
	t.Helper()
	n, err := xmltree.ParseText(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return n
}

func read(t *testing.T, text string) *envelope.Envelope {
	t.Helper()
	e, fault := envelope.Read(parse(t, text))
	if fault != nil {
		t.Fatal(fault.Reason)
	}
	return e
}

func wrap(namespace, header, body string) string {
	return fmt.Sprintf(`<s:Envelope xmlns:s=%q xmlns:o="urn:o"><s:Header>%s</s:Header><s:Body>%s</s:Body></s:Envelope>`, namespace, header, body)
}

func TestWhatIsWritten(t *testing.T) {
	order := parse(t, `<order xmlns="urn:o">1</order>`)
	for _, c := range []struct {
		layout  envelope.Layout
		message expr.Value
		want    string
	}{
		{envelope.Layout{}, nil, `<soap:Body></soap:Body>`},
		{document, order, `<soap:Body><order xmlns="urn:o">1</order></soap:Body>`},
		{
			document, map[string]any{"order": order, "who": parse(t, `<user xmlns="urn:o"/>`)},
			`<soap:Header><user xmlns="urn:o"/></soap:Header><soap:Body><order xmlns="urn:o">1</order></soap:Body>`,
		},
		{
			rpc, map[string]any{"order": order, "count": "<2>", "item": parse(t, `<x a="b"><y/></x>`)},
			`<soap:Body><rpc:place xmlns:rpc="urn:o"><count>&lt;2&gt;</count><item a="b"><y/></item><order><order xmlns="urn:o">1</order></order></rpc:place></soap:Body>`,
		},
	} {
		for version, namespace := range []string{soap11, soap12} {
			got, err := envelope.Write(envelope.Version(version), envelope.Addressing{}, c.layout, c.message)
			if want := `<soap:Envelope xmlns:soap="` + namespace + `">` + c.want + `</soap:Envelope>`; err != nil || !strings.HasSuffix(string(got), want) {
				t.Fatalf("got %s, %v\nwant %s", got, err, want)
			}
			message, fault := read(t, string(got)).Message(c.layout)
			if again, _ := envelope.Write(envelope.Version(version), envelope.Addressing{}, c.layout, message); fault != nil || string(again) != string(got) {
				t.Errorf("%s came back as %s, %v", got, again, fault)
			}
		}
	}
}

func TestMessagesThatCannotBeWritten(t *testing.T) {
	one := envelope.Layout{Wrapper: name("op"), Body: []envelope.Part{{Name: "n", Simple: true}}}
	for want, c := range map[string]struct {
		layout  envelope.Layout
		message expr.Value
	}{
		"lacks the part order":              {document, map[string]any{}},
		"must be the element {urn:o}order":  {document, map[string]any{"order": 1}},
		"must be a map":                     {one, 7},
		"must be XML, text, a number":       {one, map[string]any{"n": []any{}}},
		"the part n: ":                      {one, map[string]any{"n": "\x00"}},
		"has a name that no element can ha": {envelope.Layout{Wrapper: name("a b")}, nil},
	} {
		if _, err := envelope.Write(envelope.V11, envelope.Addressing{}, c.layout, c.message); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestWhatIsRead(t *testing.T) {
	group := envelope.Layout{Body: []envelope.Part{{Name: "p", Elements: []envelope.Name{name("head"), name("member")}}}}
	for _, c := range []struct {
		layout             envelope.Layout
		header, body, want string
	}{
		{document, ``, "\n <o:order/> <!-- c -->", `map[order:<o:order xmlns:o="urn:o"/>]`},
		{document, `<o:user s:actor="urn:other"/>`, `<o:order/>`, `map[order:<o:order xmlns:o="urn:o"/>]`},
		{group, ``, `<o:member/>`, `map[p:<o:member xmlns:o="urn:o"/>]`},
		{rpc, ``, `<o:any><o:order/><o:item><a/></o:item><count> 2</count></o:any>`, `map[count: 2 item:<item xmlns:o="urn:o"><a/></item> order:<o:order xmlns:o="urn:o"/>]`},
		{document, ``, ``, `the body lacks the element {urn:o}order, for the part order`},
		{document, ``, `<order/>`, `the body lacks the element {urn:o}order, for the part order; it has order`},
		{document, ``, `<o:order/><o:order/>`, `the body has the element {urn:o}order, for which the message has no part`},
		{rpc, ``, ``, `the body must have the one element {urn:o}place, and has 0`},
		{rpc, ``, `<o:place><o:order/><item/><count><a/></count></o:place>`, `the part count is of a simple type, and cannot hold elements`},
		{rpc, ``, `<o:place><order>1</order><item/><count/></o:place>`, `the part order must hold the one element {urn:o}order`},
	} {
		message, fault := read(t, wrap(soap11, c.header, c.body)).Message(c.layout)
		got := fmt.Sprint(message)
		if fault != nil {
			got = fault.Reason
		}
		if got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.body, got, c.want)
		}
	}
}

func TestOnlyTheDeclarationsInUseLeaveTheEnvelope(t *testing.T) {
	for text, want := range map[string]string{
		`<s:Envelope xmlns:s="` + soap11 + `" xmlns:i="` + xsi + `" xmlns:t="urn:t&amp;&quot;" xmlns:u="urn:u" xmlns:v="urn:v"><s:Body><a xmlns:own="urn:own" i:type="t:T"><b>x v:name</b></a></s:Body></s:Envelope>`: `<a xmlns:i="` + xsi + `" xmlns:t="urn:t&amp;&quot;" xmlns:v="urn:v" xmlns:own="urn:own" i:type="t:T"><b>x v:name</b></a>`,
		`<Envelope xmlns="` + soap11 + `"><Body><o:a xmlns:o="urn:o"/></Body></Envelope>`:                               `<o:a xmlns:o="urn:o"/>`,
		`<s:Envelope xmlns:s="` + soap11 + `" xmlns="urn:d"><s:Body><o:a xmlns:o="urn:o">T</o:a></s:Body></s:Envelope>`: `<o:a xmlns="urn:d" xmlns:o="urn:o">T</o:a>`,
	} {
		if got, _ := read(t, text).Content(); got.String() != want {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}

func TestWhatIsNoEnvelope(t *testing.T) {
	for text, want := range map[string]envelope.Code{
		`<html/>`:                            envelope.Sender,
		`<Envelope><Body/></Envelope>`:       envelope.VersionMismatch,
		`<Envelope xmlns="` + soap11 + `"/>`: envelope.Sender,
		`<Envelope xmlns="` + soap11 + `"><Body/><Header/></Envelope>`:     envelope.Sender,
		`<Envelope xmlns="` + soap12 + `"><Body/><a xmlns=""/></Envelope>`: envelope.Sender,
	} {
		if _, fault := envelope.Read(parse(t, text)); fault == nil || fault.Code != want {
			t.Errorf("%s: got %v, want %s", text, fault, want)
		}
	}
}

func TestMustUnderstand(t *testing.T) {
	for _, c := range []struct {
		namespace, header string
		understood        bool
	}{
		{soap11, `<o:x/>`, true},
		{soap11, `<o:x s:mustUnderstand="0"/>`, true},
		{soap11, `<o:x s:mustUnderstand="1"/>`, false},
		{soap11, `<o:x s:mustUnderstand="1" s:actor="urn:gateway"/>`, true},
		{soap11, `<o:x s:mustUnderstand="1" s:actor="http://schemas.xmlsoap.org/soap/actor/next"/>`, false},
		{soap11, `<o:user s:mustUnderstand="1"/><To xmlns="` + envelope.WSA + `" s:mustUnderstand="1"/>`, true},
		{soap12, `<o:x s:mustUnderstand="true"/>`, false},
		{soap12, `<o:x s:mustUnderstand="true" s:role="` + soap12 + `/role/none"/>`, true},
	} {
		e := read(t, wrap(c.namespace, c.header, ""))
		fault := e.Understand(document)
		if (fault == nil) != c.understood {
			t.Errorf("%s: got %v", c.header, fault)
		}
		if fault != nil && e.Version == envelope.V12 {
			if got := string(envelope.WriteFault(e.Version, envelope.Addressing{}, fault)); !strings.Contains(got, `<soap:NotUnderstood xmlns:header="urn:o" qname="header:x">`) {
				t.Errorf("the fault does not name the header: %s", got)
			}
		}
	}
}

func TestChoose(t *testing.T) {
	two := envelope.Layout{Body: []envelope.Part{element("order", "order"), element("note", "note")}}
	operations := []*envelope.Operation{
		{Name: "ping"}, {Name: "rpc", Input: rpc}, {Name: "both", Input: two},
		{Name: "place", SOAPAction: "urn:place", Input: document}, {Name: "change", Input: document},
	}
	for _, c := range []struct{ body, action, want string }{
		{``, "", "ping"},
		{`<o:place/>`, "urn:place", "rpc"},
		{`<o:order/>`, "urn:place", "place"},
		{`<o:order/>`, "change", "change"},
		{`<o:order/><o:note/>`, "", "both"},
		{`<o:order/>`, "", "the operations both, place, change all take this body, and the request's action does not tell them apart"},
		{`<o:other/>`, "urn:place", "no operation takes the element {urn:o}other"},
	} {
		o, fault := read(t, wrap(soap11, "", c.body)).Choose(operations, "", c.action)
		if fault != nil && fault.Reason != c.want || fault == nil && o.Name != c.want {
			t.Errorf("%s with %q: got %v, %v, want %s", c.body, c.action, o, fault, c.want)
		}
	}
}
