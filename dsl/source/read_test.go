package source

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func read(text string) *File { return Read("p.yaml", []byte(text), Limits{}) }

func errorsOf(f *File) Errors {
	es, _ := errors.AsType[Errors](f.Err())
	return es
}

// show writes a tree on one line, with text in quotes.
func show(n *Node) string {
	if n == nil {
		return "none"
	}
	var parts []string
	switch n.Kind {
	case List:
		for _, item := range n.Items {
			parts = append(parts, show(item))
		}
		return "[" + strings.Join(parts, " ") + "]"
	case Map:
		for _, entry := range n.Entries {
			parts = append(parts, entry.Key.Text+"="+show(entry.Value))
		}
		return "{" + strings.Join(parts, " ") + "}"
	case Text:
		return strconv.Quote(n.Text)
	case Null:
		return "null"
	}
	return n.Text
}

// wantErrors checks all of a file's errors, each given as "line:col word" or "line word".
func wantErrors(t *testing.T, f *File, want ...string) {
	t.Helper()
	got := errorsOf(f)
	ok := len(got) == len(want)
	for i := 0; ok && i < len(want); i++ {
		place, word, _ := strings.Cut(want[i], " ")
		ok = strings.HasPrefix(got[i].String(), "p.yaml:"+place+":") && strings.Contains(got[i].Message, word)
	}
	if !ok {
		t.Errorf("%.300q\ngot errors:\n%v\nwant %q", f.Data, got, want)
	}
}

func TestSoundFiles(t *testing.T) {
	for text, want := range map[string]string{
		"[NO, on, 01234, 0x1F, .inf, 2031-05-06, 1_000, +1, 1., .5, 0o7, 1:30]": `["NO" "on" "01234" "0x1F" ".inf" "2031-05-06" "1_000" "+1" "1." ".5" "0o7" "1:30"]`,
		`[0, -0, 10.50, 1e3, -1.5E-2, True, FALSE, ~, Null, "1", 'true', ""]`:   `[0 -0 10.50 1e3 -1.5E-2 true false null null "1" "true" ""]`,
		"True: 1\nnull: 2\n402:":                                       `{True=1 null=2 402=null}`,
		"a: ${x ?? 1} # note\nb: ${ {x:1} }\nc: a#${x}\nd: $${a\n":     `{a="${x ?? 1}" b="${ {x:1} }" c="a#${x}" d="$${a"}`,
		"a: Hello! it's ${x}'s # ${y}\nb: x != y\nc: see (issue #4)":   `{a="Hello! it's ${x}'s" b="x != y" c="see (issue"}`,
		"a: |\n  !x: ${a ? b : c} #${d}\n  \t\"\n\n  *e\nb: 1":         `{a="!x: ${a ? b : c} #${d}\n\t\"\n\n*e\n" b=1}`,
		"- a: >-2\n      !x\n    !y\n  b: |\n  c: 1":                   `[{a="  !x\n!y" b="" c=1}]`,
		"a: one\n  !two\n  \"three\nb: \"x\n  !y #${z}\"":              `{a="one !two \"three" b="x !y #${z}"}`,
		"a:\n- b\n  !c\n- - d\n    !e":                                 `{a=["b !c" ["d !e"]]}`,
		"{\n\t\"a\":1,\n\t\"b\": [x\n\t]\n}":                           `{a=1 b=["x"]}`,
		"a:\t1\n\t\n\t# note\nb:\n-\tc":                                `{a=1 b=["c"]}`,
		"%YAML 1.2\n---\na: 1\n...\n---\n# nothing more\n":             `{a=1}`,
		"? a\n: b\n? c\n: - d":                                         `{a="b" c=["d"]}`,
		"a: x\u2028y\u0085z # \u2029 b: 1":                             `{a="x\u2028y\u0085z"}`,
		"a: |\n  x":                                                    `{a="x"}`,
		`{"a": "http:\/\/x \ud83d\ude00 \\/"}`:                         `{a="http://x 😀 \\/"}`,
		"a: &x {p: 1, q: 2}\nb: {<<: *x, q: 3}\nc: *x":                 `{a={p=1 q=2} b={p=1 q=3} c={p=1 q=2}}`,
		"- &x {p: 1}\n- &y {p: 2, q: 2}\n- {r: 0, <<: [*x, *y], s: 0}": `[{p=1} {p=2 q=2} {r=0 p=1 q=2 s=0}]`,
		`"<<": 1`:                    `{<<=1}`,
		"[f(x), g(y), http://h:1/p]": `["f(x)" "g(y)" "http://h:1/p"]`,
	} {
		f := read(text)
		wantErrors(t, f)
		if got := show(f.Root); got != want {
			t.Errorf("%q\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestTrapsAreReportedAndRepaired(t *testing.T) {
	for _, c := range []struct{ text, at, tree string }{
		{"a: !done\nb: 1", "1:4", `{a="!done" b=1}`},
		{"a: ! done # note\nb: 1", "1:4", `{a="! done" b=1}`},
		{"a: !\nb: 1", "1:4", `{a="!" b=1}`},
		{"a: !x && !(y || z) ? p : q", "1:4", `{a="!x && !(y || z) ? p : q"}`},
		{"a: !x > 1", "1:4", `{a="!x > 1"}`},
		{"a: !!str 5", "1:4", `{a=5}`},
		{"a: ! [1]", "1:4", `{a=[1]}`},
		{"a: !t\n  b: 1", "1:4", `{a={b=1}}`},
		{"a: !!seq\n- 1", "1:4", `{a=[1]}`},
		{"a: !t |\n  x\n", "1:4", `{a="x\n"}`},
		{"- !t a: 1\n  b: 2", "1:3", `[{a=1 b=2}]`},
		{"- {a: !f(x, y), b: 2}", "1:7", `[{a="!f(x, y)" b=2}]`},
		{"- {a: !x, b: 2}", "1:7", `[{a="!x" b=2}]`},
		{"x: 1\ny:\n  a: ${p ? 1 : 2} # note\n  b: 1", "3:14", `{x=1 y={a="${p ? 1 : 2}" b=1}}`},
		{"- ${p ? 1 : 2}\n- 2", "1:11", `["${p ? 1 : 2}" 2]`},
		{`a: It's ${x + "}: "} now`, "1:17", `{a="It's ${x + \"}: \"} now"}`},
		{"a: ${{x: 1}}", "1:8", `{a="${{x: 1}}"}`},
		{"a: ${ {\n    x: 1\n  }}\nb: 1", "2:6", `{a="${ { x: 1 }}" b=1}`},
		{"a: &n ${p ? 1 : 2}\nb: *n", "1:15", `{a="${p ? 1 : 2}" b="${p ? 1 : 2}"}`},
		{"a: {x: ${p}, y: 1}", "1:8", `{a={x="${p}" y=1}}`},
		{"a: [${f(a, b)}, 2]", "1:5", `{a=["${f(a, b)}" 2]}`},
		{"a: [${a, b}]", "1:5", `{a=["${a, b}"]}`},
		{"a: [log: No ${p} or ${q[0]}!]", "1:13", `{a=[{log="No ${p} or ${q[0]}!"}]}`},
		{"a: [\n  1,\n  ${p}\n]", "3:3", `{a=[1 "${p}"]}`},
		{"a: {x: f(p, q), y: 1}", "1:11", `{a={x="f(p, q)" y=1}}`},
		{`a: [xpath(m, "/a[1]"), b]`, "1:12", `{a=["xpath(m, \"/a[1]\")" "b"]}`},
		{"a: {x[0]: 1, y: 2}", "1:6", `{a={x[0]=1 y=2}}`},
		{"a: {x: p?.q, y: 2}", "1:9", `{a={x="p?.q" y=2}}`},
		{"a: {x: p ? q : r, y: 2}", "1:10", `{a={x="p ? q : r" y=2}}`},
		{"a: p ? q : r\nb: 1", "1:10", `{a="p ? q : r" b=1}`},
		{"a: Failed: ${x}\nb: 1", "1:10", `{a="Failed: ${x}" b=1}`},
		{"a: ${map(xs, #.id)} # note", "1:14", `{a="${map(xs, #.id)}"}`},
		{"a: Order #${id} # note", "1:10", `{a="Order #${id}"}`},
		{"a: {b: Order #${id}, c: 1}", "1:14", `{a={b="Order #${id}" c=1}}`},
		{"a: #${id}\nb: 1", "1:4", `{a=null b=1}`},
		{"#${id}\nb: 1", "1:1", `{b=1}`},
		{`a: "x" in xs`, "1:8", `{a="\"x\" in xs"}`},
		{"a: *.xml\nb: 1", "1:4", `{a="*.xml" b=1}`},
		{"a: *none\nb: 1", "1:4", `{a="*none" b=1}`},
		{"a: @id\nb: 1", "1:4", `{a="@id" b=1}`},
		{"a: > 5\nb: 1", "1:4", `{a="> 5" b=1}`},
		{"a: {{ x }}\nb: 1", "1:5", `{a={} b=1}`},
	} {
		f := read(c.text)
		wantErrors(t, f, c.at+" quote")
		if got := show(f.Root); got != c.tree {
			t.Errorf("%q\n got %s\nwant %s", c.text, got, c.tree)
		}
	}
}

func TestStructuralErrors(t *testing.T) {
	for text, want := range map[string]string{
		"":                                       "1:1 empty",
		"# only a comment\n---\n":                "1:1 empty",
		"a: 1\nb: 2\n'a': 3":                     `3:1 duplicate key "a": it is already set on line 1`,
		"a: &x {p: 1}\nb:\n  <<: *x\n  <<: *x":   "4:3 duplicate",
		"a: 1\n<<: 5":                            "2:1 merges a map",
		"a: &x\n  b: [*x]":                       "2:7 cycle",
		"a: &x\n  <<: *x":                        "2:7 cycle",
		"a: 1\n---\nb: 2":                        "2:1 second YAML document",
		"a:\n  b: 1\n\tc: 2\nd: 1":               "3:1 tab",
		"a:\n\t- b":                              "2:1 tab",
		"a: 1\n  \tb: 2":                         "2 tab",
		"a: 1\nb: caf\xe9 \xe9":                  "2:7 0xE9 is not UTF-8",
		"a:\u00a01\nb: 2":                        "1:3 no-break space",
		"a:\n  b:\u3000c":                        "2:5 U+3000",
		"a: {b:\u00a0c}":                         "1:7 no-break space",
		"a:\n  -\u00a0b\n  - c":                  "2:4 no-break space",
		"a:\n\u00a0 b: 1\n  c: 2":                "2:1 in the indentation",
		"```yaml\na: 1":                          "1:1 Markdown code fence",
		"\x89PNG\r\n\x1a\n\x00\x00":              "1:1 binary",
		"a: 1\nb: \x1b[2J":                       "2:4 U+001B",
		"a\x00:\x00 \x001\x00":                   "1:1 UTF-16",
		"x: 1\na:\n    b: 1\n    c: 1\n  d: 2":   "5:3 indentation",
		"  a: 1\nb: 2":                           "2:1 indentation",
		"x: 1\na:\n  - b: 1\n      c: 2":         "4:7 indentation",
		"x: 1\na:\n  - b\n  - c\n  d: 2":         "5:3 items of a list",
		"x: 1\na:\n  b: 1\n  c: 1\n  - d":        "5:3 list item",
		"a: 1\nb: 2\nc\nd: 3":                    "3:1 needs a key",
		"a: b # note\n  c":                       "2:3 indentation",
		"a: b: 1\n   c: 2":                       "1:5 new line",
		"a: 1\nb: - c":                           "2:4 new line",
		"a: 1\nb: [c, d\ne: 1":                   "2:4 not closed",
		"a: 1\nb: {c: [1],\ne: 1\nf: 2":          "2:4 not closed",
		"a: 1\nb: [c,\n":                         "2:4 not closed",
		"a:\n  - b: [c,\n  - d":                  "2:8 not closed",
		"a: [\n  {b: 1},\n  {c: 1}\n  {d: 1}]":   "4:3 comma",
		"a: 1\nb: [c]]":                          "2:7 closes nothing",
		"a: 1\nb: [c] == d":                      "2:8 quote",
		"a: 1\nb: \"c\nd: 1":                     "2:4 not closed",
		"a: 1\nb: \"c\nd: \"e\"":                 "2:4 not closed",
		"a: 1\nb: \"one\n  C:\\dir\"":            "3:5 backslash",
		"a: 1\nb: {x: ${c, y: 1}\nd: 1":          "2:8 quote",
		"a: 1\nb: [${c]\nd: 1":                   "2:5 quote",
		"a: 1\nb: {w: any(xs, # > 1), c: 1}\nd:": "2 quote",
	} {
		wantErrors(t, read(text), want)
	}
}

func TestAllErrorsAtOnce(t *testing.T) {
	f := read("a: !x\nb: ${p ? 1 : 2}\nc: {d: ${e}, f: [${g}]}\na: 2\nh: x #${y}\ni: caf\xe9\n---\nj: 1")
	wantErrors(t, f, "1 quote", "2 quote", "3:8 quote", "3:18 quote", "4 duplicate", "5 quote", "6 UTF-8", "7 document")

	before := len(errorsOf(f))
	f.Errorf(f.Root.Get("a").Pos, "a consequence of the tag")
	f.Errorf(f.Root.Get("b").Pos, "a mistake of its own")
	f.Errorf(f.Root.Get("b").Pos, "a mistake of its own")
	if got := len(errorsOf(f)) - before; got != 1 {
		t.Errorf("%d errors were added, want 1:\n%v", got, f.Err())
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "é: |\n  one\n  two\n😀: [x, !y]\n"
	render := func(f *File) string {
		var b strings.Builder
		errorsOf(f).Render(&b, false)
		return show(f.Root) + b.String()
	}
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)
	wantErrors(t, read(clean), "4:8 quote")
	for _, text := range []string{"\uFEFF" + clean, crlf, strings.ReplaceAll(clean, "\n", "\r"), little, big} {
		if got, want := render(read(text)), render(read(clean)); got != want {
			t.Errorf("%q\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 40; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	nest := func(n int, inside string) string { return strings.Repeat("[", n) + inside + strings.Repeat("]", n) }
	for _, c := range []struct {
		text   string
		limits Limits
		want   []string
	}{
		{bomb, Limits{}, []string{"7:10 aliases"}},
		{"a: &a " + strings.Repeat("x", 900) + "\nb: [*a, *a, *a, *a]", Limits{FileBytes: 1000}, []string{"2:17 too much text"}},
		{"[1, 2, 3]", Limits{Nodes: 4}, nil},
		{"[1, 2, 3, 4]", Limits{Nodes: 4}, []string{"1:11 too many nodes"}},
		{"a: 1", Limits{FileBytes: 4}, nil},
		{"a: 12", Limits{FileBytes: 4}, []string{"1:1 too large"}},
		{nest(256, ""), Limits{}, nil},
		{nest(257, ""), Limits{}, []string{"1:257 deep"}},
		{nest(20000, ""), Limits{}, []string{"1:257 deep"}},
		{strings.Repeat("- ", 300) + "x", Limits{}, []string{"1:513 deep"}},
		{nest(300, ""), Limits{Depth: 300}, nil},
		{"- &a " + nest(200, "") + "\n- " + nest(55, "*a"), Limits{}, nil},
		{"- &a " + nest(200, "") + "\n- " + nest(56, "*a"), Limits{}, []string{"2:59 deep"}},
	} {
		f := Read("p.yaml", []byte(c.text), c.limits)
		wantErrors(t, f, c.want...)
		if (f.Root == nil) != (c.want != nil) {
			t.Errorf("%.50q: Root is %v", c.text, f.Root)
		}
	}
}

func TestErrorsAreCapped(t *testing.T) {
	es := errorsOf(read(strings.Repeat("- !x\n", 3*maxErrors)))
	if len(es) != maxErrors+1 || !strings.Contains(es[maxErrors].Message, "too many errors") {
		t.Errorf("%d errors, the last %v", len(es), es[len(es)-1])
	}
}

// BenchmarkRead reads 1 MiB and 4 MiB of an ordinary file, and of those that would show a search repeated.
func BenchmarkRead(b *testing.B) {
	for name, c := range map[string]struct{ start, repeated string }{
		"process":     {"do:\n", "  - invoke: stock.reserve # note\n    with: ${order.lines}\n    retry: {attempts: 5, delay: 3s}\n"},
		"one line":    {"[", "abcdefgh, "},
		"parentheses": {"[", "abcdef(, "},
		"holes":       {"", "- ${a: b\n"},
		"open holes":  {"- a\n", " ${a \n"},
		"quotes":      {"a: !x ", `\" 'a `},
		"comments":    {"a: 1\n", "# note\n"},
		"blank":       {"a: b", " \n"},
		"documents":   {"a: b\n", "---\n"},
		"aliases":     {"- &a [b]\n", "- *a\n"},
		"colons":      {"a: ", "b: "},
	} {
		for _, size := range []int{1, 4} {
			data := []byte(c.start + strings.Repeat(c.repeated, (size<<20-10)/len(c.repeated)))
			b.Run(fmt.Sprintf("%s/%dMiB", name, size), func(b *testing.B) {
				for b.Loop() {
					Read("p.yaml", data, Limits{})
				}
			})
		}
	}
}
