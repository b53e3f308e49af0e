package soap_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	nethttp "net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/partner"
	"github.com/segno/segno/partner/http"
	"github.com/segno/segno/partner/soap"
	"github.com/segno/segno/partner/soap/envelope"
)

func layout(element string) envelope.Layout {
	return envelope.Layout{Action: "urn:" + element, Body: []envelope.Part{{Name: "p", Elements: []envelope.Name{{Local: element}}}}}
}

var portType = []*envelope.Operation{
	{Name: "tell", Input: layout("q")},
	{
		Name: "ask", SOAPAction: "urn:q", Input: layout("q"), Output: new(layout("a")),
		Faults: []envelope.DeclaredFault{{Name: envelope.Name{URI: "urn:o", Local: "declined"}, Layout: layout("no")}},
	},
}

func wrap(body string) string {
	return `<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body>` + body + `</s:Body></s:Envelope>`
}

func fault(detail string) string {
	return wrap(`<s:Fault><faultcode>s:Server</faultcode><faultstring>sorry</faultstring><detail>` + detail + `</detail></s:Fault>`)
}

func xml(t *testing.T, text string) *xmltree.Node {
	t.Helper()
	n, err := xmltree.ParseText(text)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func serve(t *testing.T, handler nethttp.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

// record starts a server that answers <a/>, and hands over each request as text.
func record(t *testing.T) (url string, requests chan string) {
	requests = make(chan string, 9)
	return serve(t, func(w nethttp.ResponseWriter, r *nethttp.Request) {
		body, _ := io.ReadAll(r.Body)
		requests <- fmt.Sprintf("%s %s\n%v\n%s", r.Method, r.RequestURI, r.Header, body)
		fmt.Fprint(w, wrap("<a/>"))
	}).URL, requests
}

func newPartner(t *testing.T, transport http.Config, c soap.Config) *soap.Partner {
	t.Helper()
	carrier, err := http.New(transport)
	if err != nil {
		t.Fatal(err)
	}
	p := soap.New(carrier, c)
	t.Cleanup(func() { p.Close() })
	return p
}

func outcome(value expr.Value, err error) string {
	if f, ok := errors.AsType[*expr.Fault](err); ok {
		return fmt.Sprintf("%s: %s: %v", f.Name, f.Message, f.Data)
	}
	return fmt.Sprint(value, err)
}

func wantAll(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if unwanted, negated := strings.CutPrefix(want, "!"); strings.Contains(got, unwanted) == negated {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}

func TestAnswers(t *testing.T) {
	const textXML, page = "text/xml", "<html><body>Bad<br>Gateway</body></html>"
	for _, c := range []struct {
		operation         string
		status            int
		contentType, body string
		want              string
	}{
		{"ask", 200, textXML, wrap("<a>1</a>"), "map[p:<a>1</a>] <nil>"},
		{"ask", 200, "text/html", wrap("<a>1</a>"), "map[p:<a>1</a>] <nil>"},
		{"ask", 200, "text/xml; charset=ISO-8859-1", wrap("<a>\xe9</a>"), "map[p:<a>é</a>]"},
		{"ask", 200, textXML, `<?xml version="1.0" encoding="ISO-8859-1"?>` + wrap("<a>\xe9</a>"), "map[p:<a>é</a>]"},
		{"ask", 200, "text/xml; charset=utf-8", "\xff\xfe" + strings.Join(strings.Split(wrap("<a/>"), ""), "\x00") + "\x00", "map[p:<a/>]"},
		{"ask", 200, "text/xml; charset=utf-8", wrap("<a>\xe9</a>"), "invalidMessage: the answer of erp.ask: it is not valid UTF-8"},
		{"ask", 200, textXML, wrap("<b/>"), "invalidMessage: the answer of erp.ask: the body lacks the element a"},
		{"ask", 200, textXML, "<a/>", "invalidMessage: the answer of erp.ask: it is not a SOAP envelope"},
		{"ask", 200, textXML, "nonsense", "invalidMessage: the answer of erp.ask: it is not valid XML"},
		{"ask", 200, textXML, "<!DOCTYPE a []>" + wrap("<a/>"), "invalidMessage: the answer of erp.ask: it is not valid XML"},
		{"ask", 200, "text/html", page, "invalidMessage: the answer of erp.ask: it is an HTML page"},
		{"ask", 200, "multipart/related; boundary=b", "--b", "invalidMessage: the answer of erp.ask: it has attachments"},
		{"ask", 200, textXML, wrap("<a>" + strings.Repeat("x", 999) + "</a>"), "invalidMessage: the answer of erp.ask: it cannot be read: it is larger"},
		{"ask", 202, textXML, "", "invalidMessage: the answer of erp.ask: it is empty"},
		{
			"ask", 200, textXML, strings.Replace(wrap("<a/>"), "<s:Body>", `<s:Header><h s:mustUnderstand="1"/></s:Header><s:Body>`, 1),
			"invalidMessage: the answer of erp.ask: the header h must be understood",
		},
		{"ask", 500, textXML, fault("<no>1</no>"), "{urn:o}declined: sorry: map[p:<no>1</no>]"},
		{"ask", 200, textXML, fault("<odd/>"), "odd: sorry: <odd/>"},
		{"ask", 503, textXML, fault(""), "{http://schemas.xmlsoap.org/soap/envelope/}Server: sorry: <nil>"},
		{"ask", 502, "text/html", page, "unavailable: erp.ask answered 502 Bad Gateway: map[body:" + page},
		{"ask", 500, textXML, wrap("<a/>"), "unavailable: "},
		{"ask", 500, "application/json", `{"fault": "x"}`, "unavailable: "},
		{"ask", 408, textXML, "", "unavailable: "},
		{"ask", 429, textXML, "", "unavailable: "},
		{"ask", 404, "text/html", page, "rejected: erp.ask answered 404"},
		{"tell", 202, textXML, "", "<nil> <nil>"},
		{"tell", 200, "text/html", page, "<nil> <nil>"},
		{"tell", 500, textXML, fault("<no/>"), "no: sorry: <no/>"},
		{"other", 200, textXML, "", "rejected: erp.other was not called"},
		{"untyped", 200, textXML, wrap("<a>1</a>"), "<a>1</a> <nil>"},
		{"untyped", 200, textXML, wrap(""), "<nil> <nil>"},
		{"untyped", 204, textXML, "", "<nil> <nil>"},
		{"untyped", 202, "text/plain", "accepted", "<nil> <nil>"},
		{"untyped", 200, textXML, wrap("<a/><b/>"), "invalidMessage: the answer of erp.untyped: the body has 2 elements"},
		{"untyped", 500, textXML, fault("<no/>"), "no: sorry: <no/>"},
	} {
		server := serve(t, func(w nethttp.ResponseWriter, _ *nethttp.Request) {
			w.Header().Set("Content-Type", c.contentType)
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		})
		p := newPartner(t, http.Config{URL: server.URL}, soap.Config{})
		if c.operation != "untyped" {
			p = p.Speaking(envelope.V11, portType)
		}
		got := outcome(p.Call(t.Context(), partner.Call{Partner: "erp", Operation: c.operation, Message: xml(t, "<q/>"), AnswerLimit: 999}))
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%d %.60q:\n got %.300s\nwant %s", c.status, c.body, got, c.want)
		}
	}
}

func TestRequests(t *testing.T) {
	url, requests := record(t)
	reference := func(inside string) *xmltree.Node {
		return xml(t, `<EndpointReference xmlns="`+envelope.WSA+`"><Address>`+url+`/x</Address>`+inside+`</EndpointReference>`)
	}
	withParameter := reference(`<ReferenceParameters><id xmlns="">7</id></ReferenceParameters>`)
	for _, c := range []struct {
		config soap.Config
		call   partner.Call
		want   []string
	}{
		{soap.Config{}, partner.Call{}, []string{"POST /erp?key=hush\n", `Soapaction:[""]`, "[text/xml; charset=utf-8]", "Idempotency-Key:[k]", "<soap:Body><q/></soap:Body>", "!Header"}},
		{soap.Config{PortType: portType}, partner.Call{}, []string{`Soapaction:["urn:q"]`}},
		{soap.Config{PortType: portType, Actions: map[string]string{"ask": "urn:own"}}, partner.Call{}, []string{`Soapaction:["urn:own"]`}},
		{soap.Config{PortType: portType, Version: envelope.V12}, partner.Call{}, []string{`[application/soap+xml; charset=utf-8; action="urn:q"]`, "2003/05/soap-envelope", "!Soapaction"}},
		{soap.Config{Addressing: new(true)}, partner.Call{}, []string{"<wsa:To>" + url + "/erp</wsa:To><wsa:Action>urn:ask</wsa:Action>", "!ReplyTo"}},
		{soap.Config{Addressing: new(false)}, partner.Call{ReplyTo: "http://me"}, []string{"!wsa"}},
		{soap.Config{PortType: portType}, partner.Call{Operation: "tell", ReplyTo: "http://me"}, []string{"<wsa:ReplyTo><wsa:Address>http://me<"}},
		{soap.Config{PortType: portType}, partner.Call{ReplyTo: "http://me"}, []string{"<wsa:From><wsa:Address>http://me<", "<wsa:ReplyTo><wsa:Address>" + envelope.WSA + "/anonymous<"}},
		{soap.Config{}, partner.Call{At: url + "/x", Endpoint: reference("")}, []string{"POST /x?", "!wsa"}},
		{soap.Config{}, partner.Call{At: url + "/x", Endpoint: withParameter}, []string{"<wsa:To>" + url + "/x<", `<id wsa:IsReferenceParameter="true">7</id>`}},
	} {
		if c.call.Key, c.call.Message = "k", xml(t, "<q/>"); c.call.Operation == "" {
			c.call.Operation = "ask"
		}
		if _, err := newPartner(t, http.Config{URL: url + "/erp?key=hush"}, c.config).Call(t.Context(), c.call); err != nil {
			t.Fatal(err)
		}
		wantAll(t, <-requests, c.want...)
	}
}

func TestEveryAttemptIsTheSameMessage(t *testing.T) {
	url, requests := record(t)
	p := newPartner(t, http.Config{URL: url}, soap.Config{Addressing: new(true)})
	id := func(key string, attempt int) string {
		if _, err := p.Call(t.Context(), partner.Call{Key: key, Attempt: attempt}); err != nil {
			t.Fatal(err)
		}
		return regexp.MustCompile(`<wsa:MessageID>urn:uuid:[-0-9a-f]{36}<`).FindString(<-requests)
	}
	if first, again, other := id("a", 1), id("a", 2), id("b", 1); first != again || first == other {
		t.Errorf("got %q, then %q, and %q for another call", first, again, other)
	}
}

func TestCallsThatAreNotMade(t *testing.T) {
	url, requests := record(t)
	p := newPartner(t, http.Config{NoURL: true, Allow: []http.Prefix{{URL: url + "/open"}}}, soap.Config{})
	for want, call := range map[string]partner.Call{
		"uninitializedPartnerRole: ":                       {},
		"unsupportedReference: ":                           {At: url + "/open", Endpoint: xml(t, "<other/>")},
		"invalidMessage: erp. cannot take the message: ":   {At: url + "/open", Message: map[string]any{}},
		`give the binding of erp allow: ["` + url + `"]: `: {At: url + "/shut"},
	} {
		call.Partner = "erp"
		wantAll(t, outcome(p.Call(t.Context(), call)), want)
	}
	if _, err := p.Call(t.Context(), partner.Call{At: url + "/open/1"}); err != nil || len(requests) != 1 {
		t.Errorf("got %v, and %d requests in all, want only the allowed one", err, len(requests))
	}
}

func TestServersThatGiveNoAnswer(t *testing.T) {
	down := serve(t, nil)
	p := newPartner(t, http.Config{URL: down.URL}, soap.Config{})
	down.Close()
	wantAll(t, outcome(p.Call(t.Context(), partner.Call{})), "unavailable: no answer")

	broken := serve(t, func(w nethttp.ResponseWriter, _ *nethttp.Request) {
		w.Header().Set("Content-Length", "999")
		fmt.Fprint(w, wrap("<a/>"))
	})
	wantAll(t, outcome(newPartner(t, http.Config{URL: broken.URL}, soap.Config{}).Call(t.Context(), partner.Call{})), "unavailable: no answer")

	slow := serve(t, func(w nethttp.ResponseWriter, r *nethttp.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		w.(nethttp.Flusher).Flush()
		<-r.Context().Done()
	})
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	wantAll(t, outcome(newPartner(t, http.Config{URL: slow.URL}, soap.Config{}).Call(ctx, partner.Call{})), "timeout: ")
}

func TestAFaultKeepsSecretsAndTheWait(t *testing.T) {
	server := serve(t, func(w nethttp.ResponseWriter, r *nethttp.Request) {
		if r.URL.Path != "/moved" {
			nethttp.Redirect(w, r, "/moved", nethttp.StatusTemporaryRedirect)
			return
		}
		_, password, _ := r.BasicAuth()
		w.Header().Set("Retry-After", "7")
		w.WriteHeader(nethttp.StatusInternalServerError)
		fmt.Fprint(w, strings.ReplaceAll(fault("<no>sorry</no>"), "sorry", password))
	})
	p := newPartner(t, http.Config{URL: strings.Replace(server.URL, "//", "//ann:swordfish@", 1)}, soap.Config{})
	value, err := p.Call(t.Context(), partner.Call{})
	wantAll(t, outcome(value, err), "no: [redacted]: <no>[redacted]</no>")
	if later, ok := errors.AsType[*partner.RetryAfter](err); !ok || later.Wait != 7*time.Second {
		t.Errorf("got %v, want a wait of 7s", err)
	}
}
