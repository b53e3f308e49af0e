//go:build unix

package bindings_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/segno/segno/bindings"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/partner"
)

const programsSecret = "sk_live_0123456789"

// callFrom calls a binding that is written in a folder, and returns the answer, or the fault with its data.
func callFrom(t *testing.T, dir, binding string, message expr.Value) string {
	t.Helper()
	file, err := dsl.ParseBindings(filepath.Join(dir, "bindings.yaml"), []byte("partners:\n  p: "+binding), source.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	p, err := bindings.Build(file.Partners["p"], bindings.Site{Getenv: func(name string) (string, bool) { return programsSecret, name == "KEY" }})
	if err != nil {
		return err.Error()
	}
	answer, err := p.Call(t.Context(), partner.Call{Partner: "p", Operation: "op", Key: "k", Message: message})
	if err != nil {
		return fmt.Sprint(err, " ", expr.AsFault(err, "").Data)
	}
	return expr.Text(answer)
}

func TestAValueStaysOneArgument(t *testing.T) {
	for _, value := range []string{"../x", "a?b=c", "$(cmd)", "`cmd`; a b", "a\nb", "*", "", "${env.KEY}", `'"\`} {
		got := callFrom(t, ".", `{exec: [sh, -c, 'printf "(%s)" "$@" "$V"', sh, "${message}", "-v=${message}", 1.10, "$${a}"], env: {V: "${message}"}}`, value)
		if want := fmt.Sprintf("(%s)(-v=%[1]s)(1.10)(${a})(%[1]s)", value); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestNoValueBecomesAnOption(t *testing.T) {
	for _, c := range []struct {
		arguments string
		message   expr.Value
		want      string
	}{
		{`"${message}"`, "-rf", "invalidMessage: ${message} cannot go in argument 2 of p.op: it would begin"},
		{`"${message[0]}${message[1]}"`, []any{"", "-rf"}, "invalidMessage"},
		{`"${message}-rf"`, "", "invalidMessage"},
		{`"${message}"`, "--", "invalidMessage"},
		{`"${message}", --`, "-rf", "invalidMessage"},
		{`--, "${message}"`, "-rf", "(--)(-rf)"},
		{`"--name=${message}"`, "-rf", "(--name=-rf)"},
		{`"${message}"`, -5, "(-5)"},
		{`"${message}"`, "-5.20", "(-5.20)"},
		{`"${message}"`, map[string]any{"a": 1}, `({"a":1})`},
		{`"${message}"`, nil, "invalidMessage"},
		{`"${message}"`, "a\x00b", "invalidMessage"},
		{`"${message}"`, strings.Repeat("x", 2<<20), "invalidMessage"},
		{strings.Repeat(`"${message}", `, 10), strings.Repeat("x", 1_000_000), "invalidMessage"},
	} {
		if got := callFrom(t, ".", `{exec: [printf, "(%s)", `+c.arguments+`]}`, c.message); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s with %.20q: got %.200s", c.arguments, c.message, got)
		}
	}
}

func TestAProgramCannotGiveASecretBack(t *testing.T) {
	for commands, want := range map[string]string{
		`test "$0 $K" = "` + programsSecret + " " + programsSecret + `" && echo seen`: "seen",

		`echo "key $0"`:         "key [redacted]",
		`echo "$K" >&2; exit 1`: "stderr:[redacted]",
		`echo "<$K></a>"`:       "invalidMessage",
		`yes "$K" | head -c 300000 | head -n 15000 >&2; exit 1`: "rejected",
	} {
		got := callFrom(t, ".", `{exec: [sh, -c, '`+commands+`', "${env.KEY}"], env: {K: "${env.KEY}"}}`, nil)
		if !strings.Contains(got, want) || strings.Contains(got, "6789") {
			t.Errorf("%s: got %.300s", commands, got)
		}
	}
	if got := callFrom(t, ".", `{exec: [a, "${env.MISSING}"]}`, nil); !strings.Contains(got, "MISSING is not set") {
		t.Errorf("got %s", got)
	}
}

func TestPathsAreFromTheBindingsFile(t *testing.T) {
	dir := t.TempDir()
	if err := os.Symlink("/bin/cat", filepath.Join(dir, "cat")); err != nil {
		t.Fatal(err)
	}
	for _, step := range [][2]string{
		{`{file: out, name: "${message}.txt"}`, "a.txt"},
		{`{exec: [./cat, out/a.txt]}`, "a"},
		{`{exec: [./cat, a.txt], dir: out}`, "a"},
	} {
		if got := callFrom(t, dir, step[0], "a"); got != step[1] {
			t.Errorf("%s: got %s", step[0], got)
		}
	}
}

func TestAProgramInheritsNoSecretOfAnother(t *testing.T) {
	for _, name := range []string{"KEY", "ELSEWHERE", "NEVER_SET_UP", "ESCAPED", "HOME"} {
		t.Setenv(name, "set")
	}
	callFrom(t, ".", `{exec: ["true", "${env.ELSEWHERE}", "${env.KEY}"]}`, nil)
	got := callFrom(t, ".", `{exec: [sh, -c, 'echo "own=$KEY $ELSEWHERE$NEVER_SET_UP$ESCAPED $HOME"', "${env.KEY}"]}
sources: [{webhook: /h, verify: {github: ["${env.NEVER_SET_UP}", "${env.HOME}$${env.ESCAPED}"]}, to: p}]`, nil)
	if want := "own=set set set"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestHolesSelectFromAnXMLMessage(t *testing.T) {
	message, err := xmltree.ParseText(`<order xmlns="urn:o" id="7"><sum unit="eur"> 10 </sum><ship-to>x</ship-to><line/><line/></order>`)
	if err != nil {
		t.Fatal(err)
	}
	const namespaces = "\nnamespaces: {o: 'urn:o'}"
	for hole, want := range map[string]string{
		`message.id`:                                              "(7)",
		`message.sum + upper(message.sum.unit)`:                   "(10EUR)",
		`message['ship-to'] + 'message.id'`:                       "(xmessage.id)",
		`message?.none ?? 'else'`:                                 "(else)",
		`message.id + string(xpath(message, 'o:ship-to/text()'))`: "(7x)",
		`message`:      "( 10 x)",
		`message.none`: "selectionFailure: message has no attribute or child element none",
		`message.line`: "invalidMessage",
	} {
		if got := callFrom(t, ".", `{exec: [printf, "(%s)", "${`+hole+`}"]}`+namespaces, message); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %s, want %s", hole, got, want)
		}
	}
	if got := callFrom(t, t.TempDir(), `{file: out, name: "${message.id}.xml"}`, message); got != "7.xml" {
		t.Errorf("the file is %s", got)
	}
}
