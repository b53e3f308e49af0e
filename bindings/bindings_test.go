package bindings_test

import (
	"encoding/hex"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/segno/segno/bindings"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/partner"
)

func build(t *testing.T, binding string, env map[string]string) (partner.Partner, error) {
	t.Helper()
	all, err := dsl.ParseBindings("bindings.yaml", []byte("partners:\n  p: "+binding), source.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	return bindings.Build(all.Partners["p"], bindings.Site{Getenv: func(name string) (string, bool) {
		value, ok := env[name]
		return value, ok
	}})
}

func TestEnvironmentFillsURLAndHeaders(t *testing.T) {
	received := make(chan string, 1) // an echo of it would be redacted
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Fail") != "" {
			w.WriteHeader(http.StatusPaymentRequired)
		}
		_, password, _ := r.BasicAuth()
		request := r.RequestURI + "|" + hex.EncodeToString([]byte(password)) + "|" + r.Header.Get("X-Token")
		fmt.Fprint(w, request)
		received <- request
	}))
	defer server.Close()
	env := map[string]string{"URL": server.URL + "/v1", "HOST": server.Listener.Addr().String(), "ODD": "a/b?c@d &#", "TOKEN": "${env.ODD}\n"}
	for binding, want := range map[string]string{
		`{http: "${env.URL}", headers: {X-Token: "$${a} ${ env.TOKEN }"}}`: "/v1/op||${a} ${env.ODD}",
		`{http: "http://ann:${env.ODD}@${env.HOST}"}`:                      "/op|" + hex.EncodeToString([]byte(env["ODD"])) + "|",
		`{http: "${env.URL}/${env.ODD}?k=${env.ODD}"}`:                     "/v1/a%2Fb%3Fc@d%20&%23/op?k=a%2Fb%3Fc%40d%20%26%23||",

		`{http: "http://${env.HOST}?k=${env.ODD}", headers: {X-Fail: 1, X-Token: "${env.TOKEN}"}, faults: {402: declined}}`: "declined /op?k=[redacted]||[redacted]",
	} {
		p, err := build(t, binding, env)
		if err != nil {
			t.Fatal(err)
		}
		_, err = p.Call(t.Context(), partner.Call{Operation: "op"})
		if len(received) == 0 {
			t.Fatalf("%s: no request arrived: %v", binding, err)
		}
		got := <-received
		if err != nil {
			fault := expr.AsFault(err, "")
			got = fmt.Sprint(fault.Name, " ", fault.Data.(map[string]any)["body"])
		}
		if got != want {
			t.Errorf("%s\n got %v\nwant %s", binding, got, want)
		}
	}
}

func TestErrorsNameTheVariableAndNotItsValue(t *testing.T) {
	env := map[string]string{"BAD": "hunter2\nB: c", "DOTS": "..", "EMPTY": ""}
	for binding, want := range map[string]string{
		`{http: "${env.A}"}`: "bindings.yaml:2:6: the environment variable A is not set",
		`{http: "${env.B}", headers: {X: "${env.A}${env.B}"}}`:   "variables A, B are not set",
		`{http: "${env.BAD}"}`:                                   "reads BAD",
		`{http: "${env.EMPTY}"}`:                                 "reads EMPTY",
		`{http: "http://localhost", headers: {X: "${env.BAD}"}}`: "BAD holds a line break",
		`{http: "http://localhost/a/${env.DOTS}"}`:               "DOTS is only dots",
	} {
		p, err := build(t, binding, env)
		if p != nil || err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %s", binding, err, want)
		}
	}
}

func TestMockIsScripted(t *testing.T) {
	p, err := build(t, `{mock: {quote: [{fault: busy, takes: 2s}, reply: "${message * 2}"]}}`, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"<nil> 2s busy", "42 0s <nil>"} {
		value, takes, err := p.(partner.Scripted).Script(partner.Call{Operation: "quote", Message: 21, Time: time.Unix(0, 0)})
		if got := fmt.Sprintf("%v %v %v", value, takes, err); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
