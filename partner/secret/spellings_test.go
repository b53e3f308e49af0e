package secret_test

import (
	"testing"

	"github.com/segno/segno/partner/secret"
)

func TestASecretIsFoundHoweverItIsEscaped(t *testing.T) {
	env := secret.Lookup(func(string) (string, bool) { return "pa&s+é/😀word", true })
	env.Get("KEY")
	for _, spelling := range []string{
		"pa&s+é/😀word",
		`pa\u0026s+é/😀word`,
		`pa&s\u002B\u00E9\/\ud83d\ude00word`,
		"pa%26s%2b%C3%A9/%F0%9F%98%80word",
		"pa&amp;s&#43;&#xE9;&#x2f;&#128512;word",
	} {
		if got := env.Redact("<" + spelling + ">"); got != "<[redacted]>" {
			t.Errorf("%s became %s", spelling, got)
		}
	}
	if other := "pa&s-é/😀word"; env.Redact(other) != other {
		t.Errorf("%s was redacted", other)
	}
}
