package dsl_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/source"
)

func TestNATSSettings(t *testing.T) {
	file, err := dsl.ParseBindings("b.yaml", []byte(`partners:
  events:
    nats: nats://a:4222, tls://u:${env.P}@b
    subject: ${env.STAGE}.to-${ {a:message.x}["a"] + "}" }.$${x}.${message.id}
    token: ${env.T}
    credentials: me.creds
    tls: {ca: ca.pem, cert: c.pem, key: k.pem}
sources:
  - {nats: "${env.URL}", subject: "orders.*.>", stream: ORDERS, durable: mine, to: order}
`), source.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	events := file.Partners["events"].Settings.(*dsl.NATSBinding)
	subject := ""
	for _, piece := range events.Subject {
		if subject += piece.Text + piece.Variable; piece.Hole != nil {
			subject += "<" + piece.Hole.String() + ">"
		}
	}
	got := []any{events.NATSServer, subject, file.Sources[0].Settings}
	want := []any{
		dsl.NATSServer{URLs: []string{"nats://a:4222", "tls://u:${env.P}@b"}, Token: "${env.T}", Credentials: "me.creds", CA: "ca.pem", Cert: "c.pem", Key: "k.pem"},
		`STAGE.to-<{a:message.x}["a"] + "}">.${x}.<message.id>`,
		&dsl.NATSSource{NATSServer: dsl.NATSServer{URLs: []string{"${env.URL}"}}, Subject: "orders.*.>", Stream: "ORDERS", Durable: "mine"},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestNATSMistakes(t *testing.T) {
	const (
		partner = `partners: {p: {nats: "nats://h", `
		queue   = `sources: [{to: a, nats: "nats://h", `
	)
	for text, want := range map[string]string{
		`partners: {p: {nats: "localhost:4222"}}`:     "nats://",
		`partners: {p: {nats: "http://u:hunter2@h"}}`: "nats://",
		`partners: {p: {nats: "nats://h,"}}`:          "nats://",
		`partners: {p: {nats: }}`:                     "must be text",
		`partners: {p: {nats: "${message.url}"}}`:     "${env.NAME}",

		partner + `subject: "a.*"}}`:             "no white space or wildcard",
		partner + `subject: "a b"}}`:             "no white space or wildcard",
		partner + `subject: "${message}..a"}}`:   "a dot between",
		partner + `subject: ""}}`:                "a dot between",
		partner + `subject: [a]}}`:               "must be text",
		partner + `subject: "a.${mesage.id}"}}`:  `did you mean "message"?`,
		partner + `subject: "${env.A + 'b'}"}}`:  "to itself",
		partner + `durable: a}}`:                 `unknown key "durable"`,
		partner + `token: env.T}}`:               "${env.T}",
		partner + `tls: {cert: a}}}`:             "cert and key",
		partner + `tls: {}}}`:                    "tls needs",
		partner + `tls: true}}`:                  "map",
		queue + `stream: a}]`:                    "needs a subject",
		queue + `subject: "a.>.b"}]`:             "the last one >",
		queue + `subject: "a*"}]`:                "a word may be *",
		queue + `subject: "a.${message.id}"}]`:   "${env.NAME}",
		queue + `subject: a, stream: "a.b"}]`:    "one word",
		queue + `subject: a, durable: "../up"}]`: "one word",
	} {
		_, err := dsl.ParseBindings("b.yaml", []byte(text), source.Limits{})
		if es, _ := errors.AsType[source.Errors](err); len(es) != 1 || !strings.Contains(es[0].Message, want) || strings.Contains(es[0].Message, "hunter2") {
			t.Errorf("%s: got %v, want one error with %s", text, err, want)
		}
	}
}
