package dsl_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/source"
)

func TestHTTPBindingMistakes(t *testing.T) {
	const client = `tokenUrl: "http://h", clientId: a, clientSecret: b`
	for keys, want := range map[string]string{
		`encoding: yaml`:                               "json, form or xml",
		`operations: [a]`:                              "must be a map",
		`operations: {a: }`:                            "a method and a path",
		`operations: {a: get /a}`:                      "in capitals",
		`operations: {a: {method: CONNECT}}`:           "HTTP method",
		`operations: {a: {paht: /a}}`:                  `did you mean "path"?`,
		`operations: {a: {path: [a]}}`:                 "path must be text",
		`operations: {a: "GET http://h/a"}`:            "starts with /",
		`operations: {a: GET /a/../b}`:                 ". or ..",
		`operations: {a: "GET /a#b"}`:                  "%23",
		`operations: {a: GET /100%}`:                   "%25",
		`operations: {a: GET /a b}`:                    "%20",
		`operations: {a: "GET /{id"}`:                  "{card.id}",
		`operations: {a: "GET /a?b={}"}`:               "{card.id}",
		`operations: {a: "GET /${message.id}"}`:        "{card.id}",
		`headers: {A: "${env.A} ${mesage.id}"}`:        `did you mean "message"?`,
		`headers: {A: "${upper(env.A)}"}`:              "write it alone",
		`headers: {A: message.id}`:                     "${message.id}",
		`allow: "http://h"`:                            "must be a list",
		`allow: [h/a]`:                                 "http://",
		`allow: ["http://*.h"]`:                        "wildcard",
		`allow: [{credentials: true}]`:                 "needs url",
		`allow: [{url: "http://h", credentials: 1}]`:   "true or false",
		`oauth2: a`:                                    "map",
		`oauth2: {tokenUrl: "http://h", clientId: a}`:  "needs clientSecret",
		`oauth2: {` + client + `, clientAuth: jwt}`:    "basic or body",
		`oauth2: {` + client + `, scopes: [[a]]}`:      "must be text",
		`oauth2: {` + client + `, params: {scope: a}}`: "cannot be in params",
		`oauth2: {` + client + `, params: {a: env.A}}`: "${env.A}",
		`tls: {cert: a}`:                               "both cert and key",
		`tls: {ca: "${message}"}`:                      "${env.NAME}",

		`oauth2: {` + client + `}, operations: {a: {headers: {authorization: b}}}`: "set by oauth2",
	} {
		_, err := dsl.ParseBindings("b.yaml", []byte(`partners: {p: {http: "http://h", `+keys+"}}"), source.Limits{})
		if es, _ := errors.AsType[source.Errors](err); len(es) != 1 || !strings.Contains(es[0].Message, want) {
			t.Errorf("%s: got %v, want one error with %s", keys, err, want)
		}
	}
}
