package dsl_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/source"
)

// wantMistakeInEachSource takes sources without their braces and their to.
func wantMistakeInEachSource(t *testing.T, cases map[string]string) {
	t.Helper()
	for keys, want := range cases {
		_, err := dsl.ParseBindings("b.yaml", []byte("sources:\n- {to: p, "+keys+"}"), source.Limits{})
		if es, _ := errors.AsType[source.Errors](err); len(es) != 1 || es[0].Pos.Line != 2 || !strings.Contains(es[0].Message, want) {
			t.Errorf("%s: got %v, want one error with %s", keys, err, want)
		}
	}
}

func TestWebhookMistakes(t *testing.T) {
	cases := map[string]string{`webhook: /h`: "needs verify"}
	for verify, want := range map[string]string{
		``: "one scheme", `stripe`: "one scheme", `{stripe: a, github: b}`: "one scheme", `{strip: a}`: `did you mean "stripe"?`,
		`{stripe: }`: "empty", `{stripe: ""}`: "empty", `{stripe: []}`: "empty", `{stripe: [a, " "]}`: "empty", `{stripe: {a: b}}`: "text",
		`{stripe: env.KEY}`: "${env.KEY}", `{stripe: "${KEY}"}`: "${env.NAME}",
	} {
		cases["webhook: /h, verify: "+verify] = want
	}
	for path, want := range map[string]string{
		"h": "a path", "/": "a path", "/h/": "a path", "/h/../v1": "a path", "/h?a=b": "a path", "/{id}": "a path", "https://h/p": "a path",
		"/v1/instances": "HTTP API", "/healthz": "HTTP API", "/openapi.json": "HTTP API", "/metrics": "HTTP API",
	} {
		cases["webhook: '"+path+"', verify: {github: s}"] = want
	}
	wantMistakeInEachSource(t, cases)
}
