package xmltree

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func elements(n *Node) (positions []int) {
	for at := range n.Len() {
		if n.Kind(at) == Element {
			positions = append(positions, at)
		}
	}
	return positions
}

func TestDetachKeepsNamespaces(t *testing.T) {
	n := parse(t, `<a xmlns="u" xmlns:p="v">x<b type="p:T"><c xmlns="" xmlns:p="w"/></b><d/></a>`)
	got := fmt.Sprint(n.Detach(elements(n)[1:]...))
	want := `[<b xmlns="u" xmlns:p="v" type="p:T"><c xmlns="" xmlns:p="w"/></b> <c xmlns:p="w"/> <d xmlns="u" xmlns:p="v"/>]`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestWith(t *testing.T) {
	const text = `<a xmlns="u" k="1">x<b j="2">y<c/></b></a>`
	n, plain := parse(t, text), parse(t, `<e>z</e>`)
	for _, c := range []struct {
		at     int
		pieces []Piece
		want   string
	}{
		{1, []Piece{{Text: "\"\n"}, {Element: plain}}, `<a xmlns="u" k="&quot;&#10;z">x<b j="2">y<c/></b></a>`},
		{2, nil, `<a xmlns="u" k="1"><b j="2">y<c/></b></a>`},
		{2, []Piece{{Text: "<"}, {Text: "e/>"}}, `<a xmlns="u" k="1">&lt;e/&gt;<b j="2">y<c/></b></a>`},
		{3, []Piece{{Element: plain}}, `<a xmlns="u" k="1">x<b j="2"><e xmlns="">z</e></b></a>`},
	} {
		got, err := n.With(map[int][]Piece{c.at: c.pieces})
		if err != nil || got.String() != c.want {
			t.Fatalf("got %v, %v; want %s", got, err, c.want)
		}
		checkRoundTrip(t, got)
	}
	if n.String() != text {
		t.Errorf("the original became %s", n)
	}
}

func TestWithRefuses(t *testing.T) {
	n := parse(t, `<a k="">x</a>`)
	for want, content := range map[string]map[int][]Piece{
		"U+0000":   {1: {{Text: "\x00"}}},
		"U+FFFE":   {2: {{Text: "\uFFFE"}}},
		"UTF-8":    {0: {{Text: "\xFF"}}},
		"256 deep": {0: {{Element: parse(t, nested(MaxDepth))}}},
	} {
		if _, err := n.With(content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestWithElement(t *testing.T) {
	for _, c := range []struct{ document, source, want string }{
		{`<r><a old="">x</a></r>`, `<s k="1">y<b/></s>`, `<r><a k="1">y<b/></a></r>`},
		{`<r xmlns="u"><a/></r>`, `<s><b/></s>`, `<r xmlns="u"><a><b xmlns=""/></a></r>`},
		{`<r><a/></r>`, `<s xmlns="u"><b/></s>`, `<r><a><b xmlns="u"/></a></r>`},
		{`<r xmlns:p="u"><p:a/></r>`, `<s xmlns:p="v" p:k="p:T"/>`, `<r xmlns:p="u"><p1:a xmlns:p1="u" xmlns:p="v" p:k="p:T"/></r>`},
	} {
		got, err := parse(t, c.document).WithElement(1, parse(t, c.source))
		if err != nil || got.String() != c.want {
			t.Errorf("got %v, %v; want %s", got, err, c.want)
		}
	}
}

func TestEqual(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{`<a xmlns="u" j="1" k="2"/>`, `<p:a xmlns:p="u" xmlns:q="v" k="2" j="1"></p:a>`, true},
		{`<a>x<![CDATA[y]]><!--c-->z<?p?></a>`, `<a>xyz</a>`, true},
		{`<p:a xmlns:p="u"/>`, `<p:a xmlns:p="v"/>`, false},
		{`<a xmlns:p="u" p:k=""/>`, `<a k=""/>`, false},
		{`<a k="1"/>`, `<a k="2"/>`, false},
		{`<a k=""/>`, `<a/>`, false},
		{`<a> <b/></a>`, `<a><b/></a>`, false},
		{`<a>x<b/></a>`, `<a><b/>x</a>`, false},
		{`<a><b/><b/></a>`, `<a><b/></a>`, false},
		{`<a><b/><c/></a>`, `<a><b><c/></b></a>`, false},
	} {
		if a, b := parse(t, c.a), parse(t, c.b); Equal(a, b) != c.want || Equal(b, a) != c.want {
			t.Errorf("Equal(%s, %s) is not %v", c.a, c.b, c.want)
		}
	}
}

// tangled returns an element whose few prefixes keep changing their meaning.
func tangled(r *rand.Rand, depth int) string {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	name := pick("a", "p:a", "q:a")
	text := "<" + name + pick("", "", ` xmlns=""`, ` xmlns="u"`, ` xmlns="v"`) + pick("", ` xmlns:p="u"`, ` xmlns:p="v"`) +
		pick("", "", ` xmlns:q="u"`, ` xmlns:p1="w"`) + pick("", ` k="1"`, ` p:k="2"`) + ">"
	for range r.IntN(depth + 1) {
		text += pick("", "x") + tangled(r, depth-1)
	}
	return text + "</" + name + ">"
}

func TestEditsKeepEveryName(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	random := func() (*Node, int) {
		n, err := ParseWith(tangled(r, 3), map[string]string{"p": "v", "q": "w"})
		if err != nil {
			t.Fatal(err)
		}
		positions := elements(n)
		return n, positions[r.IntN(len(positions))]
	}
	for range 1000 {
		n, at := random()
		other, from := random()
		source := other.Detach(from)[0]
		checkRoundTrip(t, source)

		filled, err := n.With(map[int][]Piece{at: {{Element: source}}})
		if err != nil || !Equal(filled.Detach(filled.Content(at))[0], source) {
			t.Fatalf("%s into %d of %s gave %v, %v", source, at, n, filled, err)
		}
		checkRoundTrip(t, filled)

		replaced, err := n.WithElement(at, source)
		if err != nil || replaced.expanded(at) != n.expanded(at) {
			t.Fatalf("%s onto %d of %s gave %v, %v", source, at, n, replaced, err)
		}
		checkRoundTrip(t, replaced)
		if back, err := source.WithElement(0, replaced.Detach(at)[0]); err != nil || !Equal(back, source) {
			t.Fatalf("%s came back out of %s as %v, %v", source, replaced, back, err)
		}
	}
}
