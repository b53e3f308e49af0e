package expr

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// checkMistakes expects one error for each want, which is "text at its offset→words of its message".
func checkMistakes(t *testing.T, source string, err error, want []string) {
	t.Helper()
	errs, _ := errors.AsType[CompileErrors](err)
	if len(errs) != len(want) {
		t.Errorf("%.80s: got errors %v, want %q", source, err, want)
		return
	}
	for i, got := range errs {
		at, words, _ := strings.Cut(want[i], "→")
		rest := source[got.Offset:]
		if !strings.HasPrefix(rest, at) || at == "" && rest != "" || !strings.Contains(got.Message, words) {
			t.Errorf("%.80s: got %q at %.20q, want %q", source, got.Message, rest, want[i])
		}
	}
}

func TestCompileErrors(t *testing.T) {
	c, _ := fixture(t)
	for source, want := range map[string][]string{
		`"é" + ordr + size(x) + len()`: {`ordr→unknown variable "ordr"`, `size→unknown function`, `x)→unknown variable`, `len(→takes 1 argument, not 0`},
		` ${ totl }`:                   {`totl→unknown variable`},
		`1 < b < 3`:                    {`b→unknown variable`},
		`(let a = 1; a) + a * 2`:       {`a * 2→unknown variable`},
		``:                             {`→empty`},
		`1 +`:                          {`→unexpected end`},
		`1 25.5`:                       {`25.5→unexpected "25.5"`},
		`i = 1`:                        {`=→compare with ==`},
		`"abc`:                         {`→never closed`},
		`# > 1`:                        {`#→only inside`},
		`${i} > 1`:                     {`${→write the name alone`},
		`map(xs, #acc)`:                {`#acc→reduce`},
		`1e99999999 + 0x`:              {`1e9→out of range`, `0x→not a number`},
		`name matches "("`:             {`"("→missing closing`},
		`name.upper()`:                 {`upper→write upper(x)`},
		`now().Yr()`:                   {`Yr→unknown method`},
		`round(1, 2, 3) + merge({})`:   {`round→takes 1 to 2 arguments`, `merge→at least 2`},
		`{a: 1, "a": 2}`:               {`"a"→duplicate key`},
		`b"x"`:                         {`b→bytes`},
		`keys($env)`:                   {`$env→written out`},
		`xpath(doc, "l[$nope]")`:       {`$nope→nope`},
		`xpath(doc, "p:a")`:            {`p:a→prefix`},
		`xpath(dok)`:                   {`xpath→takes 2`, `dok→unknown`},

		strings.Repeat("(", 20_000):                                     {`(→too long`},
		strings.Repeat("1 < (", 40) + "i" + strings.Repeat(") < 2", 40): {`1→too long`},
	} {
		_, err := Compile(source, c)
		checkMistakes(t, source, err, want)
	}
}

func TestUnknownNamesCarryChoices(t *testing.T) {
	_, err := Compile(`fliter(a)`, nil)
	errs, _ := errors.AsType[CompileErrors](err)
	if len(errs) != 2 || errs[0].Unknown != "fliter" || errs[0].UnknownKind != UnknownFunction ||
		!slices.Contains(errs[0].Choices, "filter") || errs[1].Unknown != "a" || errs[1].UnknownKind != UnknownVariable {
		t.Errorf("got %+v", errs)
	}
}

func TestVariablesAndConditions(t *testing.T) {
	c, env := fixture(t)
	p, err := Compile(`${let k = 1; xs[i] + xs[k] + xpath(doc, "$count + $k")}`, c)
	if err != nil {
		t.Fatal(err)
	}
	if got := p.Variables(); !slices.Equal(got, []string{"count", "doc", "i", "xs"}) || !strings.HasPrefix(p.String(), "let") {
		t.Errorf("%s reads %v", p, got)
	}
	_, err = p.Test(env)
	checkOutcome(t, p.String(), nil, err, "!invalidExpressionValue but is the number 13")

	c.Language = LanguageXPath
	if p, err = Compile(`${$doc/l}`, c); err != nil {
		t.Fatal(err)
	}
	if holds, err := p.Test(env); !holds || err != nil {
		t.Errorf("a node-set as a condition: %v, %v", holds, err)
	}
}

type failingEnv struct{ err error }

func (e failingEnv) Variable(string) (Value, error) { return nil, e.err }
func (failingEnv) Now() time.Time                   { return time.Time{} }

func TestTheEnvironmentsErrorPassesThrough(t *testing.T) {
	c, _ := fixture(t)
	p, _ := Compile(`map([1], order.x ?? 1)`, c)
	want := Faultf("mine", "as it is")
	if _, err := p.Eval(failingEnv{want}); !errors.Is(err, want) || err.Error() != "mine: as it is" {
		t.Errorf("got %v", err)
	}
}

func TestExtraFunctions(t *testing.T) {
	c := &Context{Functions: map[string]func(Env, []Value) (Value, error){
		"twice":  func(_ Env, args []Value) (Value, error) { return 2 * args[0].(int), nil },
		"broken": func(Env, []Value) (Value, error) { return nil, errors.New("no luck") },
	}}
	for source, want := range map[string]string{`twice(2)`: `4`, `broken()`: "! no luck, in `broken()`", `twice()`: `! panic`} {
		p, err := Compile(source, c)
		if err != nil {
			t.Fatal(err)
		}
		v, err := p.Eval(Variables{})
		checkOutcome(t, source, v, err, want)
	}
}

func TestConcurrentEvaluation(t *testing.T) {
	c, env := fixture(t)
	p, _ := Compile(`let s = string(i); sum(1..50, s matches s ? xpath(doc, "n * " + s) : 0)`, c)
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			v, err := p.Eval(Variables{Values: map[string]Value{"i": i, "doc": env.Values["doc"]}})
			if v != 200*i || err != nil {
				t.Errorf("%d: got %v, %v", i, v, err)
			}
		})
	}
	group.Wait()
}

func TestTextTemplates(t *testing.T) {
	c, env := fixture(t)
	for source, want := range map[string]string{
		``: `""`, `a $ {b} $5`: `"a $ {b} $5"`, `${xs}`: `[3,1,2]`, ` ${i}`: `" 1"`, `${i}${i}`: `"11"`,
		`$${i} and ${i}`:                         `"${i} and 1"`,
		`${"$"}{i}`:                              `"${i}"`,
		`${ {a: {b: "}"}}.a.b }!`:                `"}!"`,
		"${'\\'}' + \"\\\"}\" + `\\`}.":          `"'}\"}\\."`,
		`${nothing} ${xs} ${order.price} ${doc}`: `"null [3,1,2] 10.50 4xy"`,
		`a${order.x}`:                            "!selectionFailure in `order.x`",

		"a${let x = [1]; " + strings.Repeat("let x = [x, x]; ", 80) + "x}": `! larger than`,
	} {
		template, err := CompileText(source, c)
		if err != nil {
			t.Errorf("%s: %v", source, err)
			continue
		}
		v, err := template.Eval(env)
		checkOutcome(t, source, v, err, want)
	}
	for source, want := range map[string][]string{
		`é $${ ${a} ${1 +} ${}`: {`a}→unknown variable`, `}→unexpected end`, `}→empty`},
		`a ${i`:                 {`${→never closed`},
		`${"a} b`:               {`${→quote`},
	} {
		_, err := CompileText(source, c)
		checkMistakes(t, source, err, want)
	}

	c.Language = LanguageXPath
	template, err := CompileText(`${concat($i, '\')}${$doc//n}`, c)
	if err != nil {
		t.Fatal(err)
	}
	v, err := template.Eval(env)
	checkOutcome(t, "XPath has no escapes", v, err, `"1\\4"`)
}

func TestListsAndMapsOfTemplates(t *testing.T) {
	c, env := fixture(t)
	hole := func(source string) *Template {
		template, _ := CompileText(source, c)
		return template
	}
	v, ok := MapOf(map[string]*Template{"a": ListOf([]*Template{Constant(1), nil, hole("$${")}), "b": ListOf(nil)}).Literal()
	if !ok || Text(v) != `{"a":[1,null,"${"],"b":[]}` {
		t.Errorf("folded to %v, %v", v, ok)
	}
	open := MapOf(map[string]*Template{"a": ListOf([]*Template{hole("${i}")})})
	if _, ok := open.Literal(); ok {
		t.Error("a template with a hole is literal")
	}
	v, err := open.Eval(env)
	checkOutcome(t, "a hole", v, err, `{"a":[1]}`)
	v, err = MapOf(map[string]*Template{"c": hole("${unset}"), "a": hole("${1/0}"), "b": hole("${xs[9]}")}).Eval(env)
	checkOutcome(t, "the first key's fault", v, err, `! division by zero`)
}

func TestTargets(t *testing.T) {
	c, env := fixture(t)
	env.Values["m"] = map[string]any{"l": []any{map[string]any{"q": 1}, map[string]any{"q": 2}}, "x": env.Values["doc"]}
	before := Text(env.Values)
	for _, language := range []Language{LanguageExpr, LanguageXPath} {
		c.Language = language
		cases := map[string][2]string{
			`unset`: {"unset", `9`}, ` count `: {"count", `9`}, `xs[-1]`: {"xs", `[3,1,9]`},
			`m.l[i].q`:        {"m", `{"l":[{"q":1},{"q":9}],"x":` + string(JSON(env.Values["doc"])) + `}`},
			`m.l[0]["n" + 1]`: {"m", `! cannot add`},
			`m.l[0].new`:      {"m", `{"l":[{"new":9,"q":1},{"q":2}],"x":` + string(JSON(env.Values["doc"])) + `}`},
			`xpath(m.x, "n")`: {"m", `{"l":[{"q":1},{"q":2}],"x":"<o id=\"7\"><n>9</n><l k=\"a\">x</l><l k=\"b\">y</l></o>"}`},
			`m.a.b`:           {"m", `!selectionFailure m has no key "a"`},
			`xs[3]`:           {"xs", `!selectionFailure no index 3`},
			`name.a`:          {"name", `!selectionFailure name is text`},
			`xpath(m.y, "n")`: {"m", `!selectionFailure no key "y"`},
			`unset.a`:         {"unset", `!uninitializedVariable unset`},
		}
		if language == LanguageXPath {
			cases[`$unset`], cases[`xs[$i]`] = [2]string{"unset", `9`}, [2]string{"xs", `[3,9,2]`}
			cases[`$doc/@id`] = [2]string{"doc", `"<o id=\"9\"><n>4</n><l k=\"a\">x</l><l k=\"b\">y</l></o>"`}
		}
		for source, want := range cases {
			target, err := CompileTarget(source, c)
			if err != nil || target.Variable() != want[0] {
				t.Errorf("%s: %+v, %v", source, target, err)
				continue
			}
			v, _, err := target.Copy(env, Constant(9), CopyOptions{})
			checkOutcome(t, source, v, err, want[1])
		}
	}
	if Text(env.Values) != before {
		t.Error("an assignment changed the old value")
	}
	for source, want := range map[string][]string{
		`ordr.a[j]`: {`ordr→unknown variable`, `j→unknown variable`}, `i + 1`: {`+→cannot assign`}, `order?.a`: {`a→cannot assign`},
		`${i}`: {`${→without ${}`}, `xs[1:]`: {`[→cannot assign`}, `xpath(doc)`: {`xpath→takes 2`},
	} {
		_, err := CompileTarget(source, c)
		checkMistakes(t, source, err, want)
	}
}
