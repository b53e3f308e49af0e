package xpath

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/segno/segno/expr/xmltree"
)

// host has variables that are XPath's values already, and the function t:twice.
type host map[string]any

var errUnset = errors.New("unset")

func (h host) Variable(name string) (any, error) {
	if h[name] == nil {
		return nil, errUnset
	}
	return h[name], nil
}

func (host) Call(_ xmltree.Name, args []Value) (any, error) {
	if foreign, ok := args[0].(Foreign); ok {
		f, _ := foreign.Value.(float64)
		return 2 * f, nil
	}
	return 2 * (&evaluation{budget: maxWork}).number(args[0]), nil
}

func (host) Convert(_ string, v any) (any, error) { return v, nil }

var options = Options{
	Namespaces: map[string]string{"t": "urn:t", "s": "urn:s"},
	Variable:   func(name string) bool { return !strings.HasPrefix(name, "no") && !strings.Contains(name, "-") },
	Function: func(name xmltree.Name) (Arity, bool) {
		return Arity{1, 1}, name.URI == "urn:t" && name.Local == "twice"
	},
}

func parse(t testing.TB, text string) *xmltree.Node {
	t.Helper()
	n, err := xmltree.ParseText(text)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func compile(t testing.TB, text string) *Expr {
	t.Helper()
	x, err := Compile(text, options)
	if err != nil {
		t.Fatalf("%.200s: %v", text, err)
	}
	return x
}

// show gives a node-set as the names of its nodes, or their text where they have none.
func show(v Value) string {
	nodes, ok := v.(NodeSet)
	if !ok {
		return (&evaluation{}).string(v)
	}
	names := make([]string, len(nodes))
	for i, n := range nodes {
		switch name := n.name().String(); {
		case n.Kind() == RootNode:
			names[i] = "/"
		case name == "":
			names[i] = "'" + n.Text() + "'"
		default:
			names[i] = name
		}
	}
	return strings.Join(names, " ")
}

func check(t *testing.T, env host, context *xmltree.Node, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		if v, err := compile(t, text).Evaluate(env, context); err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := show(v); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestCases(t *testing.T) {
	var cases struct {
		Document   string
		Namespaces map[string]string
		Values     map[string]string `json:"string_values"`
	}
	data, err := os.ReadFile("../../testdata/cases/xpath.json")
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(data, &cases); err != nil || len(cases.Values) == 0 {
		t.Fatal("no cases:", err)
	}
	document := parse(t, cases.Document)
	for text, want := range cases.Values {
		x, err := Compile("string("+text+")", Options{Namespaces: cases.Namespaces})
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		if got, err := x.Evaluate(nil, document); got != want {
			t.Errorf("%s: got %q, %v; want %q", text, got, err, want)
		}
	}
}

const family = `<r xmlns:t="urn:t" xml:lang="en-GB"><a i="1" xml:id="x"><b>2</b><t:c t:k="3"/></a><?p 4?>` +
	`<d j="5" xml:lang=""><e xml:id="y">6</e><!--7--><f xmlns="urn:s"><g xmlns=""/></f></d>8</r>`

func TestAxes(t *testing.T) {
	check(t, nil, parse(t, family), map[string]string{
		"node()":                            "a p d '8'",
		"..":                                "/",
		"/.. | /following::* | /@*":         "",
		"/node()":                           "r",
		"d/descendant::node()":              "e '6' '7' f g",
		"d/@*":                              "j xml:lang",
		"//g/ancestor::node()":              "/ r d f",
		"//g/ancestor-or-self::*[3]":        "d",
		"//e/following::node()":             "'7' f g '8'",
		"//e/preceding::node()":             "a b '2' t:c p",
		"//e/preceding::*[2]":               "b",
		"d/preceding-sibling::node()[1]":    "p",
		"a/following-sibling::node()[2]":    "d",
		"//f | //s:*":                       "f",
		"//@t:*":                            "t:k",
		"//processing-instruction('p')":     "p",
		"//processing-instruction('')":      "",
		"//*[1]":                            "r a b e g",
		"/descendant::*[1]":                 "r",
		"//*[last()][not(*)]":               "t:c g",
		"*[position() > 1][last()]":         "d",
		"*[last()][position() > 1]":         "",
		"*[1.5] | *[0] | *[0 div 0]":        "",
		"(//*)[position() = last() - 1]":    "f",
		"name(.//processing-instruction())": "p",

		// What follows an attribute begins with its element's content.
		"a/@i/following::*":                         "b t:c d e f g",
		"d/@j/preceding::*":                         "a b t:c",
		"a/@i/following-sibling::node()":            "",
		"a/@xml:id/preceding-sibling::node()":       "",
		"a/@i/self::*":                              "",
		"a/@i/ancestor-or-self::node()":             "/ r a i",
		"(a | a/@i)/descendant-or-self::node()":     "a i b '2' t:c",
		"//s:f/namespace::*":                        "'urn:s' t xml",
		"//g/namespace::*":                          "t xml",
		"string(a/namespace::t)":                    "urn:t",
		"a/@i | a/namespace::t | a":                 "a t i",
		"a/namespace::t/..":                         "a",
		"a/namespace::t/following::*[1]":            "b",
		"d/namespace::t/preceding::*[1]":            "t:c",
		"a/namespace::*/node() | a/@i/namespace::*": "",
		"count(namespace::t | a/namespace::t)":      "2",
	})
}

func TestFunctionsAndOperators(t *testing.T) {
	check(t, nil, parse(t, family), map[string]string{
		"id('y x  z')":                  "a e",
		"id(//@xml:id)/b":               "b",
		"//*[lang('EN')]":               "r a b t:c",
		"//*[lang('e')]":                "",
		"a/@i[lang('en-gb')]":           "i",
		"local-name(//@t:k)":            "k",
		"concat(name(/), name(absent))": "",
		"concat(position(), last())":    "11",
		"string()":                      "268",
		"string(/)":                     "268",

		"substring('12345', 1.5, 2.6)":          "234",
		"substring('12345', 0 div 0)":           "",
		"substring('12345', 3, -1)":             "",
		"substring('12345', -42, 1 div 0)":      "12345",
		"substring('12345', -1 div 0, 1 div 0)": "",
		"substring('12345', -1 div 0)":          "12345",
		"substring('a😀b', 2, 1)":                "😀",
		"string-length('a😀b')":                  "3",
		"substring-before('abc', '')":           "",
		"substring-before('abc', 'x')":          "",
		"translate('é-a😀', 'é😀-', 'E!')":        "Ea!",
		"normalize-space(' a\u00A0 \t\r\nb ')":  "a\u00A0 b",
		"round(0.49999999999999994)":            "0",
		"round(4503599627370497)":               "4503599627370497",
		"1 div round(-0.5)":                     "-Infinity",
		"1 div ceiling(-0.5)":                   "-Infinity",
		"round(-1 div 0)":                       "-Infinity",
		"1 div -0":                              "-Infinity",
		"--'1'":                                 "1",
		"5 mod -2":                              "1",
		"1 mod 0":                               "NaN",
		"0.1 + 0.2":                             "0.30000000000000004",
		"1 div 10000000":                        "0.0000001",
		"100000000000 * 10000000000":            "1000000000000000000000",
		"number(' -.5\n')":                      "-0.5",
		"concat(number('1e3'), number('0x1'))":  "NaNNaN",
		"concat(number('.'), number('-'))":      "NaNNaN",
		"concat(number('1_0'), number('1.2.'))": "NaNNaN",
		"1" + strings.Repeat("0", 400):          "Infinity",
		"absent = absent or absent != absent":   "false",
		"//b != //b":                            "false",
		"//text() != //text()":                  "true",
		"//text() = //@*":                       "false",
		"//@* < //text() and //@* > //text()":   "true",
		"//@* >= 6":                             "false",
		"absent < true() and not(a > true())":   "true",
		"true() < 2 and '0' = true()":           "true",
		"//@xml:id != 1":                        "true",
		"1 or 0 and 0":                          "true",
		"1 = 2 = 0":                             "true",
		"-a/@i | a/b":                           "-1",
	})
}

func TestNamesAndOperatorsAreToldApart(t *testing.T) {
	check(t, nil, parse(t, `<r><div>6</div><or>2</or><text>3</text><a-b>4</a-b><a>9</a><child>5</child><é.1/></r>`), map[string]string{
		"div div or":             "3",
		"or or or":               "true",
		"* * *":                  "36",
		"*[2]*or":                "4",
		"6div(3)":                "2",
		"text + count(text ( ))": "3",
		"a-b":                    "a-b",
		"a -div":                 "3",
		"child :: child":         "child",
		"count( / ) + count(/*)": "2",
		". / div | .//é.1":       "div é.1",
		"1. + .5":                "1.5",
		`concat('"', "'", '==')`: `"'==`,
	})
}

func TestVariables(t *testing.T) {
	element := parse(t, `<o><n>1</n><n>2</n></o>`)
	env := host{
		"i": 2.0, "s": "2", "yes": true,
		"o": []xmltree.Piece{{Element: element}}, "same": []xmltree.Piece{{Element: element}},
		"list": []xmltree.Piece{{Text: "3"}, {Element: element}, {Text: "4"}},
	}
	check(t, env, parse(t, family), map[string]string{
		"*[$i]":                         "d",
		"//*[$i]":                       "t:c d f",
		"*[$s]":                         "a d",
		"*[not($yes)]":                  "",
		"string($o/n[. = $i])":          "2",
		"$o/n[/o] | $o/n[/r]":           "n n",
		"$o/..":                         "/",
		"count($o | $o)":                "1",
		"count($o | $same)":             "2",
		"$o | a":                        "a o",
		"($o | .)[count(//*) = 3]":      "o",
		"sum($list)":                    "19",
		"$list[last()]":                 "'4'",
		"$list//. | $list/following::*": "'3' o n '1' n '2' '4'",
		"$list[(/) or .. or id('x')]":   "o",
		"t:twice($i) + t:twice(a/b)":    "8",
		"*[t:twice(1)]":                 "d",
		"$yes or $unset":                "true",
		"absent[$unset]":                "",
	})
	for text, want := range map[string]string{
		"*[$unset]":  "unset",
		"$s/a":       `XPath: "/" needs a node-set, not a string`,
		"count($i)":  "XPath: count() needs a node-set, not a number",
		"$yes[1]":    "XPath: a predicate needs a node-set, not a boolean",
		"$unset | a": "unset",
	} {
		if _, err := compile(t, text).Evaluate(env, element); fmt.Sprint(err) != want {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestConcurrentUse(t *testing.T) {
	x, document := compile(t, "count(//*[count(namespace::*) = $n][following::*[1] or //b])"), parse(t, family)
	var group sync.WaitGroup
	for n, want := range []float64{0, 0, 7, 1} {
		group.Go(func() {
			for range 100 {
				if got, err := x.Evaluate(host{"n": float64(n)}, document); got != want {
					t.Errorf("$n = %d: got %v, %v; want %v", n, got, err, want)
				}
			}
		})
	}
	group.Wait()
}
