package dsl_test

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

func TestParseBindings(t *testing.T) {
	file, err := dsl.ParseBindings("b.yaml", []byte(`partners:
  bank:
    http: https://${env.HOST}/v1
    headers: {Authorization: "Bearer ${env.TOKEN}", X-Version: 1.10}
    faults: {402: declined}
    concurrency: 8
  demo: {mock: {quote: {reply: 12.5}, book: [{fault: full, takes: 2s}, reply: ]}}
  quiet: {mock: }
`), source.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	all := file.Partners
	bank := all["bank"].Settings.(*dsl.HTTPBinding)
	got := []any{all["bank"].Pos, all["bank"].Concurrency, bank.URL, bank.Faults, bank.Headers["Authorization"][1], bank.Headers["X-Version"][0]}
	want := []any{
		source.Pos{File: "b.yaml", Line: 3, Col: 5}, 8, "https://${env.HOST}/v1", map[int]string{402: "declined"},
		dsl.HeaderPart{Variable: "TOKEN"}, dsl.HeaderPart{Template: expr.Constant("1.10")},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	demo := all["demo"].Settings.(dsl.MockBinding)
	quote, book := demo["quote"], demo["book"]
	if len(quote) != 1 || len(book) != 2 || book[0].Fault != "full" || book[0].Takes.Clock != 2*time.Second || len(all["quiet"].Settings.(dsl.MockBinding)) != 0 {
		t.Errorf("got %+v and %+v", all["demo"], all["quiet"])
	}
}

func TestBindingMistakes(t *testing.T) {
	for binding, want := range map[string]string{
		``:                           "needs a binding",
		`http://h`:                   "{http: URL}",
		`{}`:                         "needs one of http, mock",
		`{publish: payment}`:         "publish must be true",
		`{htp: "http://h"}`:          `did you mean "http"?`,
		`{http: "http://h", mock: }`: "not both",
		`{soap: "ftp://h"}`:          "soap must be a valid URL",
		`{soap: , version: 2}`:       "version must be 1.1 or 1.2",
		`{soap: , addressing: 1}`:    "addressing must be true or false",
		`{soap: , operations: {a: {action: [x]}}}`: "action must be one line of text",
		`{soap: , portType: "a:b"}`:                "portType belongs to the partner in the process",
		`{process: [a]}`:                           "name of a process",
		`{http: "localhost:9001"}`:                 "http://",
		`{http: "ftp://${env.H}"}`:                 "http://",
		`{http: 9001}`:                             "URL",
		`{http: "http://h/${message.id}"}`:         "${env.NAME}",
		`{http: "http://h", concurrency: 0}`:       "concurrency",
		`{http: "http://h", concurrency: 1.5}`:     "concurrency",
		`{http: "http://h", faults: {200: a}}`:     "300 to 599",
		`{http: "http://h", faults: {402: }}`:      "name of a fault",
		`{http: "http://h", headers: [a]}`:         "must be a map",

		`{http: "http://h", headers: {a b: c}}`:             "valid name",
		`{http: "http://h", headers: {a: b, A: c}}`:         "duplicate",
		`{http: "http://h", headers: {a: "b\nc"}}`:          "line break",
		`{http: "http://h", headers: {a: env.TOKEN}}`:       "${env.TOKEN}",
		`{http: "http://h", headers: {a: ${env.TOKEN}}}`:    "quote",
		`{http: "http://h", headers: {Idempotency-Key: a}}`: "each call",

		`{mock: , faults: {}}`:               `unknown key "faults"`,
		`{mock: {a: 12.5}}`:                  "{reply: VALUE}",
		`{mock: {a: []}}`:                    "at least one",
		`{mock: {a: {reply: 1, fault: b}}}`:  "not both",
		`{mock: {a: {with: 1}}}`:             "with a fault",
		`{mock: {a: {falt: b, with: 1}}}`:    `did you mean "fault"?`,
		`{mock: {a: {takes: 5}}}`:            "duration",
		`{mock: {a: {takes: -5s}}}`:          "negative",
		`{mock: {a: {reply: message.id}}}`:   "${message.id}",
		`{mock: {a: {reply: "${mesage}"}}}`:  `did you mean "message"?`,
		`{mock: {a: {reply: "${env.KEY}"}}}`: "not in a mock",
	} {
		_, err := dsl.ParseBindings("b.yaml", []byte("partners:\n  p: "+binding), source.Limits{})
		if es, _ := errors.AsType[source.Errors](err); len(es) != 1 || es[0].Pos.Line != 2 || !strings.Contains(es[0].Message, want) {
			t.Errorf("%s: got %v, want one error with %s", binding, err, want)
		}
	}
	_, err := dsl.ParseBindings("b.yaml", []byte("people: []\npartner: {}"), source.Limits{})
	want := `b.yaml:1:9: people must be a map from a person's name to their token and groups, not a list
b.yaml:2:1: unknown key "partner" in a bindings file; did you mean "partners"?`
	if err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}

func TestBindingSchemaAgreesWithTheParser(t *testing.T) {
	decode := func(text string) any {
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
	text, _ := json.Marshal(dsl.BindingSchema())
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("urn:binding", decode(string(text))); err != nil {
		t.Fatal(err)
	}
	schema := compiler.MustCompile("urn:binding")
	for binding, valid := range map[string]bool{
		`{"http": "http://h", "headers": {"A": 1}, "faults": {"402": "a"}, "concurrency": 2}`:                                  true,
		`{"mock": {"a": {"reply": 1}, "b": [{"fault": "c", "with": 1, "message": "d", "takes": "1s"}, {}]}, "concurrency": 2}`: true,
		`{"mock": null}`: true,

		`{}`:                     false,
		`{"publish": "payment"}`: false,
		`{"publish": true}`:      true,
		`{"soap": "http://h"}`:   true,
		`{"soap": null, "version": 1.2, "addressing": true, "operations": {"a": {"action": "urn:a"}}}`: true,
		`{"soap": "http://h", "version": 2}`:           false,
		`{"soap": "http://h", "encoding": "xml"}`:      false,
		`{"http": "http://h", "mock": {}}`:             false,
		`{"http": "http://h", "faults": {"200": "a"}}`: false,
		`{"mock": {"a": []}}`:                          false,
		`{"mock": {"a": {"with": 1}}}`:                 false,
		`{"mock": {"a": {"reply": 1, "fault": "b"}}}`:  false,
	} {
		_, parsed := dsl.ParseBindings("b.yaml", []byte("partners:\n  p: "+binding), source.Limits{})
		if checked := schema.Validate(decode(binding)); (parsed == nil) != valid || (checked == nil) != valid {
			t.Errorf("%s: the parser says %v, and the schema %v", binding, parsed, checked)
		}
	}
}
