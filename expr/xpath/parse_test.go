package xpath

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/segno/segno/expr/xmltree"
)

var mistakes = []struct {
	text   string
	offset int
	want   string
}{
	{" ", 1, "expected an expression, found the end"},
	{"true() AND false()", 7, `is written "and"`},
	{"a b", 2, "expected an operator or the end"},
	{"a == 1", 2, `is written "="`},
	{"!a", 0, "not("},
	{"a[1", 3, `expected "]"`},
	{"a[]", 2, "expected an expression"},
	{"a/", 2, "expected a name"},
	{"//", 2, "expected a name"},
	{"/ /a", 2, "expected an operator"},
	{"a/count(b)", 2, "expected a name"},
	{"a/(b)", 2, "expected a name"},
	{".[1]", 1, "expected an operator"},
	{"1e3", 1, "expected an operator"},
	{"+1", 0, "expected an expression"},
	{"*:a", 1, "unexpected character"},
	{"é = 'x", 5, "no closing quote"},
	{"$ x", 0, "name must follow"},
	{"text(1)", 5, `expected ")"`},
	{"concat(1,)", 9, "expected an expression"},
	{"sibling::a", 0, "unknown axis"},
	{"a/p:b", 2, `unknown prefix "p"`},
	{"p:f()", 0, `unknown prefix "p"`},
	{"1 + ends-with(a, b)", 4, "unknown function ends-with()"},
	{"s:twice(1)", 0, "unknown function s:twice()"},
	{"$nope", 0, "unknown variable $nope"},
	{"$i-1", 0, "put a space"},
	{"t:twice()", 0, "takes 1 argument, not 0"},
	{"concat(1)", 0, "takes 2 or more"},
	{"substring(1)", 0, "takes 2 to 3"},
	{"true(1)", 0, "takes 0 arguments"},
	{"sum(1)", 4, "sum() needs a node-set, not a number"},
	{"a | 'b'", 4, "needs a node-set, not a string"},
	{"true()/a", 0, "needs a node-set"},
	{"1[1]", 0, "needs a node-set"},
	{strings.Repeat("(", 5000), 257, "nested more than 256"},
	{strings.Repeat("a[", 5000), 514, "nested more than 256"},
	{strings.Repeat("not(", 5000), 1028, "nested more than 256"},
}

func TestMistakes(t *testing.T) {
	for _, c := range mistakes {
		_, err := Compile(c.text, options)
		all, _ := errors.AsType[Errors](err)
		if len(all) != 1 || all[0].Offset != c.offset || !strings.Contains(all[0].Message, c.want) {
			t.Errorf("%.40s: got %v; want %q at %d", c.text, err, c.want, c.offset)
		}
	}
}

func TestAllUnknownNamesAtOnce(t *testing.T) {
	_, err := Compile("f($nope, p:a) ]", options)
	all, _ := errors.AsType[Errors](err)
	var got []any
	for _, e := range all {
		got = append(got, e.Offset, e.Unknown, e.Kind)
	}
	if want := []any{0, "f", FunctionName, 2, "nope", VariableName, 9, "p", PrefixName, 14, "", 0}; fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestNoContext(t *testing.T) {
	o := options
	o.NoContext = true
	for text, want := range map[string]string{
		"total > 1":   "is written $total",
		"true":        "is written true()",
		"/a":          "needs a context node",
		"@a":          "needs a context node",
		"string()":    "needs a context node",
		"position()":  "needs a context node",
		"count(nope)": "needs a context node",
	} {
		if _, err := Compile(text, o); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
		if _, err := compile(t, text).Pass(host{}); !strings.Contains(fmt.Sprint(err), "no context node") {
			t.Errorf("%s without a context: got %v", text, err)
		}
	}
	if _, err := Compile("$x/a[/b and position() = string()]", o); err != nil {
		t.Error(err)
	}
}

func TestLengthIsNotNesting(t *testing.T) {
	const n = 20_000
	for text, want := range map[string]string{
		"0" + strings.Repeat("+1", n):     "20000",
		strings.Repeat("-", n+1) + "1":    "-1",
		"a" + strings.Repeat("|a", n):     "a",
		"a" + strings.Repeat("/../a", n):  "a",
		"a" + strings.Repeat("[1]", n):    "a",
		"1" + strings.Repeat(" and 1", n): "true",
	} {
		if v, err := compile(t, text).Evaluate(nil, parse(t, family)); err != nil || show(v) != want {
			t.Errorf("%.20s: got %v, %v", text, v, err)
		}
	}
}

func FuzzCompile(f *testing.F) {
	for _, c := range mistakes {
		f.Add(c.text[:min(len(c.text), 40)])
	}
	for _, axis := range axisNames {
		f.Add("($list | //@* | //namespace::*)/" + axis + "::node()[last()][. != $i]/" + axis + "::*")
	}
	for name := range library {
		f.Add("$list[" + name + "(.)] | //t:*[" + name + "(1 div -2, 'a')]")
	}
	document := parse(f, family)
	env := host{"i": 2.0, "list": []xmltree.Piece{{Text: "3"}, {Element: document}}}
	f.Fuzz(func(t *testing.T, text string) {
		x, err := Compile(text, options)
		if all, ok := errors.AsType[Errors](err); ok {
			for _, e := range all {
				if e.Offset < 0 || e.Offset > len(text) || !strings.Contains(e.Message, "XPath") {
					t.Fatalf("%+v", *e)
				}
			}
			return
		}
		v, _ := x.run(&evaluation{env: env, budget: 100_000}, document)
		nodes, _ := v.(NodeSet)
		for i := 1; i < len(nodes); i++ {
			if documentOrder(nodes[i-1], nodes[i]) >= 0 {
				t.Fatalf("%s is not in document order", show(nodes))
			}
		}
	})
}
