package segno_test

import (
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/segno/segno"
	"github.com/segno/segno/store/memory"
)

const quoteWSDL = `<definitions xmlns="http://schemas.xmlsoap.org/wsdl/" xmlns:s="http://schemas.xmlsoap.org/wsdl/soap/"
    xmlns:x="http://www.w3.org/2001/XMLSchema" xmlns:q="urn:q" targetNamespace="urn:q">
  <message name="m"><part name="n" type="x:string"/></message>
  <portType name="quotes">
    <operation name="ask"><input message="q:m"/><output message="q:m"/><fault name="closed" message="q:m"/></operation>
    <operation name="tell"><input message="q:m"/></operation>
  </portType>
  <binding name="b" type="q:quotes">
    <s:binding style="rpc" transport="http://schemas.xmlsoap.org/soap/http"/>
    <operation name="ask"><s:operation soapAction="urn:first"/><input><s:body use="literal"/></input><output><s:body use="literal"/></output></operation>
  </binding>
</definitions>`

// quoteServer answers with its path, and with the fault closed to the message "late". It hands over each request as text.
func quoteServer(t *testing.T) (url string, requests chan string) {
	requests = make(chan string, 9)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		requests <- fmt.Sprint(r.RequestURI, r.Header, string(body))
		answer := "<askResponse><n>" + r.URL.Path + "</n></askResponse>"
		if strings.Contains(string(body), "<n>late</n>") {
			w.WriteHeader(http.StatusInternalServerError)
			answer = "<s:Fault><faultcode>s:Server</faultcode><detail><n>until Monday</n></detail></s:Fault>"
		}
		fmt.Fprintf(w, `<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body>%s</s:Body></s:Envelope>`, answer)
	}))
	t.Cleanup(server.Close)
	return server.URL, requests
}

func quoting(t *testing.T, wsdl, yaml string) []*segno.Process {
	t.Helper()
	const head = "segno: 1\nprocess: p\nnamespaces: {q: 'urn:q'}\nimports: [q.wsdl]\n"
	process, err := segno.LoadFS(fstest.MapFS{"p.yaml": {Data: []byte(head + yaml)}, "q.wsdl": {Data: []byte(wsdl)}}, "p.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return []*segno.Process{process}
}

func quoteRig(t *testing.T, yaml string, config segno.Config) *rig {
	t.Helper()
	config.Processes, config.Store, config.Logger = quoting(t, quoteWSDL, yaml), memory.New(), slog.New(slog.DiscardHandler)
	r := &rig{t: t, config: config}
	r.restart()
	t.Cleanup(r.close)
	return r
}

// ending waits for an instance, and returns its output or its fault.
func (r *rig) ending(id string) string {
	r.t.Helper()
	_, err := r.Settle(r.t.Context())
	r.must(err)
	in := r.instance(id)
	if in.Fault != nil {
		return fmt.Sprintf("%s: %s %v", in.Fault.Name, in.Fault.Message, in.Fault.Data)
	}
	return fmt.Sprint(in.Status, " ", in.Output)
}

func wantIn(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("got %s\nwant %s in it", got, want)
		}
	}
}

func TestAnInstanceSpeaksByItsOwnWSDL(t *testing.T) {
	url, requests := quoteServer(t)
	file := filepath.Join(t.TempDir(), "bindings.yaml")
	if err := os.WriteFile(file, []byte("partners: {desk: {soap: '"+url+"/bound'}}"), 0o600); err != nil {
		t.Fatal(err)
	}
	bindings, err := segno.LoadBindings(file)
	if err != nil {
		t.Fatal(err)
	}
	const yaml = `
partners: {desk: {portType: "q:quotes"}}
do: [receive: go, {invoke: desk.ask, with: {n: "${input}"}, into: answer}]
output: ${answer.n}`
	r := quoteRig(t, yaml, segno.Config{Bindings: bindings})
	old := r.start("early")
	r.config.Processes = quoting(t, strings.NewReplacer("urn:first", "urn:second", "wsdl/soap/", "wsdl/soap12/").Replace(quoteWSDL), yaml)
	r.restart()

	r.send("go", nil, segno.To(old))
	wantIn(t, r.ending(old), "completed", "/bound")
	wantIn(t, <-requests, `Soapaction:["urn:first"]`, `<rpc:ask xmlns:rpc="urn:q"><n>early</n></rpc:ask>`)

	current := r.start("late")
	r.send("go", nil, segno.To(current))
	wantIn(t, r.ending(current), "q:closed: ", "until Monday")
	wantIn(t, <-requests, `application/soap+xml; charset=utf-8; action="urn:second"`)
}

func TestACallSaysWhereToCallBack(t *testing.T) {
	url, requests := quoteServer(t)
	r := quoteRig(t, `
services: {desk: "q:quotes"}
partners: {desk: {portType: "q:quotes", soap: "`+url+`"}}
do: [{invoke: desk.tell, with: {n: a}}, receive: tell]`, segno.Config{PublicURL: "https://flows.example/x/"})
	id := r.start(nil)
	wantIn(t, <-requests, "<wsa:ReplyTo><wsa:Address>https://flows.example/x/soap/p/desk?instance="+id+"<")

	if _, err := segno.New(segno.Config{Store: memory.New(), PublicURL: "flows.example"}); err == nil {
		t.Error("a PublicURL that is no URL was taken")
	}
}

func TestOnePartnerIsCalledAtAnothersAddress(t *testing.T) {
	url, _ := quoteServer(t)
	t.Setenv("QUOTE_URL", url+"/hidden")
	const secret = `{soap: "${env.QUOTE_URL}"}`
	for _, c := range []struct{ desk, other, address, want string }{
		{`soap: "` + url + `/own"`, `{soap: "` + url + `/open"}`, url + "/open", "/open"},
		{`soap: "` + url + `/own"`, secret, "urn:segno:partner:other", "/hidden"},
		{`soap: , allow: ["` + url + `"]`, secret, "urn:segno:partner:other", "/hidden"},
		{`soap: , allow: ["` + url + `/open"]`, secret, "", "rejected: desk.ask was not called at the address of the partner other"},
		{`soap: "` + url + `"`, `{mock: }`, "", "rejected: "},
		{`soap: "` + url + `"`, `{soap: }`, "", "uninitializedPartnerRole: "},
		{`mock: {ask: {reply: {n: own}}}`, `{mock: {ask: {reply: {n: others}}}}`, "urn:segno:partner:other", "others"},
		{`mock: {ask: {reply: {n: own}}}`, secret, "urn:segno:partner:other", "own"},
	} {
		r := quoteRig(t, `
partners: {desk: {portType: "q:quotes", `+c.desk+`}, other: `+c.other+`}
types: {desk: {endpoint: desk}, other: {endpoint: other}}
do: [assign: {desk: "${other}"}, {invoke: desk.ask, with: {n: a}, into: answer}]
output: "at ${desk}: ${answer.n}"`, segno.Config{})
		if c.address != "" {
			c.want = "at " + c.address + ": " + c.want
		}
		wantIn(t, r.ending(r.start(nil)), c.want)
	}
}

func TestAPartnerIsCalledAtItsOwnSecretAddress(t *testing.T) {
	url, requests := quoteServer(t)
	t.Setenv("QUOTE_KEY", "swordfish")
	r := quoteRig(t, `
partners: {desk: {portType: "q:quotes", soap: "`+url+`/?key=${env.QUOTE_KEY}"}}
types: {desk: {endpoint: desk}}
do: [assign: {desk: "${desk}"}, {invoke: desk.ask, with: {n: a}}]
output: "at ${desk}."`, segno.Config{})
	if wantIn(t, r.ending(r.start(nil)), "at urn:segno:partner:desk."); !t.Failed() {
		wantIn(t, <-requests, "/?key=swordfish")
	}
}
