package expr

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/segno/segno/expr/xmltree"
)

const xpathOrder = `<o xmlns:t="urn:t" id="7"><!--c--><n k="1">2</n><n>3.5</n><t:box><in>x</in></t:box></o>`

// xpathWorld returns the variables of the XPath and $xml tests, and a context that declares them.
func xpathWorld(t *testing.T, language Language) (Variables, *Context) {
	t.Helper()
	element := func(text string) Value {
		n, err := xmltree.ParseText(text)
		if err != nil {
			t.Fatal(err)
		}
		return n
	}
	doc := element(xpathOrder)
	long, _ := ParseNumber("12345678901234567890.10")
	env := Variables{Time: time.Date(2030, 1, 2, 0, 0, 0, 0, time.UTC), Values: map[string]Value{
		"doc": doc, "same": doc, "i": 2, "long": long, "none": nil, "markup": `<b a="1">&'`, "control": "\x01",
		"plain":   element(`<p a="1">y<q/></p>`),
		"nilled":  element(`<p xmlns:i="` + schemaInstance + `" i:nil="true"/>`),
		"deep":    element(strings.Repeat("<d>", 256) + strings.Repeat("</d>", 256)),
		"amounts": []any{1, "2"}, "empty": []any{}, "maps": []any{map[string]any{}},
		"order": map[string]any{"total": 5, "part": element(`<a><b>1</b></a>`)}, "order.id": "own",
	}}
	return env, &Context{
		Language:   language,
		Namespaces: map[string]string{"x": "urn:t"},
		Declared: func(name string) bool {
			_, ok := env.Values[name]
			return ok || name == "unset"
		},
		Functions: map[string]func(Env, []Value) (Value, error){
			"{urn:t}list": func(_ Env, args []Value) (Value, error) { return args, nil },
			"refuse":      func(Env, []Value) (Value, error) { return nil, Faultf("refused", "no") },
		},
	}
}

// xpathOutcome shows XML as markup, another value as JSON, and a fault by its name.
func xpathOutcome(v Value, err error) string {
	if err != nil {
		return AsFault(err, "not a fault: "+err.Error()).Name
	}
	if element, ok := v.(*xmltree.Node); ok {
		return element.String()
	}
	return string(JSON(v))
}

func checkXPath(t *testing.T, language Language, cases map[string]string) {
	t.Helper()
	env, c := xpathWorld(t, language)
	for text, want := range cases {
		p, err := Compile(text, c)
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := xpathOutcome(p.Eval(env)); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestXPathCases(t *testing.T) {
	var cases struct {
		Document   string
		Namespaces map[string]string
		Values     map[string]string `json:"string_values"`
	}
	data, err := os.ReadFile("../testdata/cases/xpath.json")
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(data, &cases); err != nil || len(cases.Values) == 0 {
		t.Fatal("no cases:", err)
	}
	document, err := xmltree.ParseText(cases.Document)
	if err != nil {
		t.Fatal(err)
	}
	c := &Context{Namespaces: cases.Namespaces, Declared: func(name string) bool { return name == "x" }}
	for text, want := range cases.Values {
		p, err := Compile(fmt.Sprintf("xpath(x, %q)", "string("+text+")"), c)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		if got, err := p.Eval(Variables{Values: map[string]Value{"x": document}}); got != want {
			t.Errorf("%s: got %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestXPathFunctions(t *testing.T) {
	checkXPath(t, LanguageExpr, map[string]string{
		`xpath(doc, "@id")`:                 `"7"`,
		`xpath(doc, "n[$i]")`:               `"3.5"`,
		`xpath(doc, "sum(n)")`:              `5.5`,
		`xpath(doc, "-0")`:                  `0`,
		`xpath(doc, "n > $order.total")`:    `false`,
		`xpath(doc, "$plain/@a")`:           `"1"`,
		`xpath(doc, "count($doc | $same)")`: `2`,
		`xpath(doc, "n")`:                   SelectionFailure,
		`xpath(doc, "box")`:                 SelectionFailure,
		`xpath(doc, "x:box")`:               SelectionFailure,
		`xpath(doc, "/")`:                   SelectionFailure,
		`xpath(doc, "number(absent)")`:      SubLanguageExecutionFault,
		`xpath(doc, "1 div 0")`:             SubLanguageExecutionFault,
		`xpath(doc, "$i/a")`:                SubLanguageExecutionFault,
		`xpath(markup, ".")`:                SubLanguageExecutionFault,
		`xpath(doc, "n[$unset]")`:           UninitializedVariable,

		`xpathNode(doc, "x:box")`:                       `<t:box xmlns:t="urn:t"><in>x</in></t:box>`,
		`xpathNode(doc, "/")`:                           xpathOrder,
		`xpath(xpathNode(doc, "x:box"), "name(/*)")`:    `"t:box"`,
		`xpath(xpathNode(doc, "x:box"), "count(../*)")`: `1`,
		`xpathNode(doc, "@id")`:                         SelectionFailure,
		`xpathNode(doc, "n")`:                           SelectionFailure,
		`xpathNode(doc, "1")`:                           SelectionFailure,

		`xpathAll(doc, "absent")`:                                                         `[]`,
		`xpathAll(doc, "n/text() | //@* | comment()")`:                                    `["7","c","1","2","3.5"]`,
		`xpathAll(plain, "/ | //* | //@a") == [plain, plain, "1", xpathNode(plain, "q")]`: `true`,
		`map(xpathAll(doc, "x:box | $same/n | $plain"), xpath(#, "name()"))`:              `["t:box","n","n","p"]`,
		`xpathAll(doc, "1")`: SubLanguageExecutionFault,
	})
}

func TestXPathLanguage(t *testing.T) {
	checkXPath(t, LanguageXPath, map[string]string{
		`$doc/n[1]`:               `<n xmlns:t="urn:t" k="1">2</n>`,
		`$doc/n/@k`:               `"1"`,
		`$doc/n`:                  SelectionFailure,
		`$doc/absent`:             SelectionFailure,
		`$long`:                   `12345678901234567890.10`,
		`$maps`:                   `[{}]`,
		`$none`:                   `null`,
		`concat("[", $none, "]")`: `"[]"`,
		`sum($amounts)`:           `3`,
		`$amounts[2]`:             `"2"`,
		`count($maps)`:            SubLanguageExecutionFault,
		`string($order)`:          SubLanguageExecutionFault,
		`$order.total + $i`:       `7`,
		`$order.part/b = 1`:       `true`,
		`$order.id`:               `"own"`,
		`$order.absent`:           SelectionFailure,
		`$doc.n`:                  SelectionFailure,
		`$unset`:                  UninitializedVariable,
		`substring(now(), 1, 10)`: `"2030-01-02"`,
		`1 + refuse()`:            "refused",
		`count(x:list(1, 2))`:     `2`,

		`x:list($long, $doc/@id, $doc/n/text(), $doc/absent, 1 = 1)`: `[12345678901234567890.10,"7",["2","3.5"],[],true]`,
	})
}

func TestXPathConditionsAndVariables(t *testing.T) {
	env, c := xpathWorld(t, LanguageXPath)
	for text, want := range map[string]bool{`$doc/n`: true, `$doc/absent`: false, `$none`: false, `$i - 2`: false, `"false"`: true} {
		x, err := compileXPathExpression(text, c)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := x.test(env); got != want || err != nil {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
	for want, c := range map[string]*Context{"i order order.id": c, "i order": {}} {
		x, err := compileXPath(`$order.total + $i + $order.id + $i`, c)
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(x.variables(), " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

type xpathFailingEnv struct{ Variables }

func (xpathFailingEnv) Variable(string) (Value, error) { return nil, os.ErrClosed }

func TestXPathPassesOnTheErrorOfItsEnv(t *testing.T) {
	x, err := compileXPathExpression(`$a + $b`, &Context{})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := x.eval(xpathFailingEnv{}); !errors.Is(err, os.ErrClosed) {
		t.Errorf("got %v", err)
	}
}

func TestXPathUnknownNames(t *testing.T) {
	_, c := xpathWorld(t, LanguageXPath)
	_, err := compileXPath(`$ordr.total + y:a + refuze()`, c)
	all, _ := errors.AsType[CompileErrors](err)
	if len(all) != 3 {
		t.Fatalf("got %v", err)
	}
	for i, want := range []CompileError{
		{Offset: 0, Unknown: "ordr", UnknownKind: UnknownVariable},
		{Offset: 14, Unknown: "y", UnknownKind: UnknownPrefix, Choices: []string{"x"}},
		{Offset: 20, Unknown: "refuze", UnknownKind: UnknownFunction, Choices: []string{"refuse", "now", "sum"}},
	} {
		got := all[i]
		missing := slices.ContainsFunc(want.Choices, func(name string) bool { return !slices.Contains(got.Choices, name) })
		if got.Offset != want.Offset || got.Unknown != want.Unknown || got.UnknownKind != want.UnknownKind || missing {
			t.Errorf("got %+v, want %+v", *got, want)
		}
	}
}

func TestXPathTargets(t *testing.T) {
	env, c := xpathWorld(t, LanguageXPath)
	for _, k := range []struct{ target, value, want string }{
		{`xpath(plain, ".")`, "i", `<p a="1">2</p>`},
		{`xpath(plain, "q")`, "markup", `<p a="1">y<q>&lt;b a="1"&gt;&amp;'</q></p>`},
		{`xpath(plain, "q")`, "plain", `<p a="1">y<q a="1">y<q/></q></p>`},
		{`xpath(plain, "/")`, "empty", `<p a="1"/>`},
		{`xpath(plain, "@a")`, "doc", `<p a="23.5x">y<q/></p>`},
		{`xpath(plain, "text()")`, "plain", `<p a="1">y<q/></p>`},
		{`xpath(plain, "@a")`, "nilled", SelectionFailure},
		{`xpath(plain, "@new")`, "i", SelectionFailure},
		{`xpath(plain, "node()")`, "i", SelectionFailure},
		{`xpath(plain, "name()")`, "i", SelectionFailure},
		{`xpath(doc, "comment()")`, "i", SelectionFailure},
		{`xpath(doc, "$same/@id")`, "i", SelectionFailure},
		{`xpath(plain, "q")`, "control", SubLanguageExecutionFault},
		{`xpath(plain, "q")`, "deep", SubLanguageExecutionFault},
		{`$unset`, "i", `2`},
		{`$plain/node()[$i]`, "i", `<p a="1">y<q>2</q></p>`},
		{`($plain/*)[1]`, "i", `<p a="1">y<q>2</q></p>`},
		{`$order.new`, "i", `{"new":2,"part":"<a><b>1</b></a>","total":5}`},
		{`$order.part/b`, "i", `{"part":"<a><b>2</b></a>","total":5}`},
		{`$order.new/b`, "i", SelectionFailure},
		{`$order.total.cents`, "i", SelectionFailure},
		{`$amounts[1]`, "i", SelectionFailure},
		{`$unset/a`, "i", UninitializedVariable},
	} {
		context := *c
		if !strings.HasPrefix(k.target, "xpath") {
			context.Language = LanguageXPath
		}
		target, err := CompileTarget(k.target, &context)
		if err != nil {
			t.Fatalf("%s: %v", k.target, err)
		}
		v, _, err := target.Copy(env, Constant(env.Values[k.value]), CopyOptions{})
		if got := xpathOutcome(v, err); got != k.want {
			t.Errorf("%s = %s: got %s, want %s", k.target, k.value, got, k.want)
		}
	}
	for _, text := range []string{`$i + 1`, `$doc/a | $plain/a`, `$nobody/a`} {
		if _, err := CompileTarget(text, c); !strings.Contains(fmt.Sprint(err), "XPath") {
			t.Errorf("%s: got %v", text, err)
		}
	}
}
