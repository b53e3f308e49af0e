package secret_test

import (
	"testing"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/partner/secret"
)

func TestRedaction(t *testing.T) {
	for _, c := range []struct{ variable, credential, text, inFault, inAnswer string }{
		{variable: "abc", text: "abc", inFault: "abc", inAnswer: "abc"},
		{variable: "2024-06", text: "in 2024-06", inFault: "in [redacted]", inAnswer: "in 2024-06"},
		{variable: "key_1234", text: "key_1234", inFault: "[redacted]", inAnswer: "[redacted]"},
		{credential: "hunt2", text: "hunt2", inFault: "[redacted]", inAnswer: "hunt2"},
		{credential: "hunter", text: "hunter", inFault: "[redacted]", inAnswer: "[redacted]"},
		{variable: "https://api/T1/0123456789abcde", text: "/T1/0123456789abcde", inFault: "/[redacted]", inAnswer: "/T1/0123456789abcde"},
		{
			variable: "https://api/T1/0123456789abcdef", text: "/T1/0123456789abcdef/1 0123456789abcdef",
			inFault: "/[redacted]/1 [redacted]", inAnswer: "/[redacted]/1 [redacted]",
		},
		{variable: "api_0123456789\n", text: "<api_0123456789>", inFault: "<[redacted]>", inAnswer: "<[redacted]>"},
		{variable: "Bearer a/b+c/d+e/f+g=", text: "a%2Fb%2Bc%2Fd%2Be%2Ff%2Bg%3D", inFault: "[redacted]", inAnswer: "[redacted]"},
		{credential: "hunter22", text: "hunter22", inFault: "[redacted]", inAnswer: "[redacted]"},
		{variable: "payments.example", text: "payments.example/1", inFault: "[redacted]/1", inAnswer: "payments.example/1"},
		{variable: "https://other.example/v1", text: "https://other.example/v1/a", inFault: "[redacted]/a", inAnswer: "https://other.example/v1/a"},
		{
			variable: "https://ann:password-of-ann@api/?key=0123456789ab", text: "password-of-ann 0123456789ab",
			inFault: "[redacted] [redacted]", inAnswer: "[redacted] [redacted]",
		},
	} {
		env := secret.Lookup(func(string) (string, bool) { return c.variable, true })
		if got := env.Redact(c.text); got != c.text {
			t.Errorf("before it was read, %q became %q", c.text, got)
		}
		env.Get("X")
		if c.credential == "" && env.Redact(c.text) != c.inFault {
			t.Errorf("%q: got %q, want %q", c.variable, env.Redact(c.text), c.inFault)
		}
		env = env.With(c.credential).At("eu.payments.example:8443", "api")
		nest := func(text string) expr.Value { return map[string]any{text: []any{1, text}} }
		if got := env.RedactValue(nest(c.text)); !expr.Equal(got, nest(c.inFault)) {
			t.Errorf("%q in a fault: got %s, want %q", c.text, expr.JSON(got), c.inFault)
		}
		if got := env.RedactAnswer(nest(c.text)); !expr.Equal(got, nest(c.inAnswer)) {
			t.Errorf("%q in an answer: got %s, want %q", c.text, expr.JSON(got), c.inAnswer)
		}
	}
}
