package xmltree

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

func parse(t testing.TB, text string) *Node {
	t.Helper()
	n, err := ParseText(text)
	if err != nil {
		t.Fatalf("%.200q: %v", text, err)
	}
	return n
}

// checkRoundTrip compares all that can be asked of n with the same of n written and read again.
func checkRoundTrip(t testing.TB, n *Node) {
	t.Helper()
	text := n.String()
	again := parse(t, text)
	if again.String() != text || !Equal(n, again) || again.Len() != n.Len() {
		t.Fatalf("%q came back as %q", text, again)
	}
	if !strings.Contains(text, "&") && n.Size() != len(text) {
		t.Errorf("%q: Size is %d, want %d", text, n.Size(), len(text))
	}
	describe := func(n *Node, at int) []any {
		return []any{n.Kind(at), n.Name(at), n.TextAt(at), n.End(at), n.Parent(at), n.Namespaces(at)}
	}
	for at := range n.Len() {
		if a, b := describe(n, at), describe(again, at); !reflect.DeepEqual(a, b) {
			t.Fatalf("%q: part %d is %q, and came back as %q", text, at, a, b)
		}
	}
}

var wellFormed = []struct{ text, want string }{
	{`<a></a>`, `<a/>`},
	{"\uFEFF\n<?xml version='1.0' encoding='EBCDIC'?><!--c--><?p?>\n<a/><!--d-->\n", `<a/>`},
	{`<a>x<![CDATA[<&]]>y<![CDATA[]]>&#122;</a>`, `<a>x&lt;&amp;yz</a>`},
	{`<a>]]<![CDATA[>&#xD800;]]></a>`, `<a>]]&gt;&amp;#xD800;</a>`},
	{"<a>1\r\n2\r3&#13;\t</a>", "<a>1\n2\n3&#13;\t</a>"},
	{"<a\tb='1\r\n2\t3\n' c=\"&#9;&#10;&#13;'&quot;>\"/>", `<a b="1 2 3 " c="&#9;&#10;&#13;'&quot;&gt;"/>`},
	{"<a><!--1\r\n2--><?p  q\r?><?r?></a>", "<a><!--1\n2--><?p q\n?><?r?></a>"},
	{`<a xml:lang="en" xmlns:xml="` + XMLNamespace + `"/>`, `<a xml:lang="en"/>`},
	{`<a xmlns=""><b xmlns="u"><c xmlns=""/></b></a>`, `<a><b xmlns="u"><c xmlns=""/></b></a>`},
	{`<p:a k="1" p:k="2" xmlns:p="u&amp;"><p:b xmlns:p="v"/><p:c/></p:a>`,
		`<p:a xmlns:p="u&amp;" k="1" p:k="2"><p:b xmlns:p="v"/><p:c/></p:a>`},
	{"<é>\uFFFD&#xFFFD;&#55295;&#57344;&#x1F600;</é>", "<é>\uFFFD\uFFFD\uD7FF\uE000😀</é>"},
}

func TestParse(t *testing.T) {
	for _, c := range wellFormed {
		n := parse(t, c.text)
		if n.String() != c.want {
			t.Errorf("%q: got %q, want %q", c.text, n, c.want)
		}
		checkRoundTrip(t, n)
	}
}

var illFormed = []struct{ text, at, want string }{
	{"", "1:1", "no element"},
	{"<a>\n<b>", "2:4", "before <b> is closed"},
	{"<a", "1:3", "unexpected end"},
	{"<a>\r\n é<b></a>", "2:6", "<b> is closed by </a>"},
	{"<p:a xmlns:p='u' xmlns:q='u'></q:a>", "1:30", "closed by </q:a>"},
	{"<a/></a>", "1:5", "closes nothing"},
	{"<a/>\r<b/>", "2:1", "more than one root"},
	{"\uFEFF x<a/>", "1:2", "text outside"},
	{"<a/>&#32;", "1:5", "text outside"},
	{"<a/><![CDATA[]]>", "1:5", "text outside"},
	{"<!DOCTYPE a [<!ENTITY e 'x'>]><a>&e;</a>", "1:1", "DTD"},
	{"<a><!ENTITY e 'x'></a>", "1:4", "DTD"},
	{"<a>R&D</a>", "1:7", "&amp;"},
	{"<p:a/>", "1:1", `prefix "p" is not declared`},
	{"<a><b xmlns:p='u'/><c p:k=''/></a>", "1:20", `prefix "p" is not declared`},
	{"<a k='1' k='2'/>", "1:1", "k is given twice"},
	{"<a xmlns:p='u' xmlns:q='u' p:k='' q:k=''/>", "1:1", "q:k is given twice"},
	{"<a xmlns='u' xmlns='v'/>", "1:1", "xmlns is given twice"},
	{"<a j='1'k='2'/>", "1:9", "space"},
	{"<a xmlns:p=''/>", "1:1", "empty namespace"},
	{"<a xmlns:xml='u'/>", "1:1", "prefix xml"},
	{"<a xmlns='" + XMLNamespace + "'/>", "1:1", "prefix xml"},
	{"<a xmlns:xmlns='u'/>", "1:1", "prefix xmlns"},
	{"<a:/>", "1:1", "not a valid name"},
	{"<a :k=''/>", "1:1", "not a valid name"},
	{"<a xmlns:1='u'/>", "1:1", "not a valid name"},
	{"<a><?xml version='1.0'?></a>", "1:4", "must come first"},
	{"<?xml version='1.1'?><a/>", "1:22", "version"},
	{"<a><?p:q?></a>", "1:4", "colon"},
	{"<a><?p=1?></a>", "1:4", "space"},
	{"<a><!--\x01--></a>", "1:8", "U+0001"},
	{"<a>&#1;</a>", "1:8", "U+0001"},
	{"<a>&#xD83D;&#xDE00;</a>", "1:4", "surrogate"},
	{"<a k='&#57343;'/>", "1:7", "surrogate"},
	{"<a>caf\xE9</a>", "1:7", "0xE9 is not valid UTF-8"},
	{"<?xml version='1.0' encoding='klingon'?><a/>", "1:31", `"klingon" is not supported`},
	{"<?xml version='1.0' encoding='Shift_JIS'?>\n<a>\x81</a>", "2:4", "not valid Shift_JIS"},
	{"\xFF\xFE<\x00a\x00>\x00\x00\xD8<\x00/\x00a\x00>\x00", "1:4", "not valid UTF-16"},
}

func TestParseRefuses(t *testing.T) {
	for _, c := range illFormed {
		_, err := Parse([]byte(c.text))
		e, ok := errors.AsType[*Error](err)
		if !ok || fmt.Sprintf("%d:%d", e.Line, e.Column) != c.at || !strings.Contains(e.Message, c.want) {
			t.Errorf("%q: got %v, want %q at %s", c.text, err, c.want, c.at)
		}
	}
}

func nested(depth int) string { return strings.Repeat("<a>", depth) + strings.Repeat("</a>", depth) }

func TestDepth(t *testing.T) {
	checkRoundTrip(t, parse(t, nested(MaxDepth)))
	_, err := ParseText(nested(1_000_000))
	if e, ok := errors.AsType[*Error](err); !ok || e.Offset != 3*MaxDepth || !strings.Contains(e.Message, "256") {
		t.Errorf("got %v", err)
	}
}

func TestEncodings(t *testing.T) {
	for _, c := range []struct {
		declared, text string
		encoding       encoding.Encoding
	}{
		{"", "é😀", unicode.UTF8BOM},
		{"ISO-8859-1", "é", unicode.UTF8BOM},
		{"utf-16", "é😀", unicode.UTF8},
		{"", "é😀\uFFFD", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)},
		{"UTF-8", "é😀", unicode.UTF16(unicode.BigEndian, unicode.UseBOM)},
		{"UTF-16LE", "é😀", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
		{"UTF-16BE", "é😀", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
		{"", "é😀", utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)},
		{"iso-8859-1", "é", charmap.ISO8859_1},
		{"windows-1252", "€", charmap.Windows1252},
		{"Shift_JIS", "東京", japanese.ShiftJIS},
	} {
		want := "<a>" + c.text + "</a>"
		text := want
		if c.declared != "" {
			text = `<?xml version="1.0" encoding = "` + c.declared + `"?>` + "\r\n" + text
		}
		data, err := c.encoding.NewEncoder().Bytes([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		if n, err := Parse(data); err != nil || n.String() != want {
			t.Errorf("%q in %v: got %v, %v", text, c.encoding, n, err)
		}
	}
}

func TestParseWithDeclaresWhatIsUsed(t *testing.T) {
	n, err := ParseWith(`<a><p:b xmlns:p="own"/><p:c q:k=""/></a>`, map[string]string{"p": "u", "q": "v", "r": "w"})
	if want := `<a xmlns:p="u" xmlns:q="v"><p:b xmlns:p="own"/><p:c q:k=""/></a>`; err != nil || n.String() != want {
		t.Fatalf("got %v, %v", n, err)
	}
	checkRoundTrip(t, n)
}

func FuzzParse(f *testing.F) {
	for _, c := range wellFormed {
		f.Add([]byte(c.text))
	}
	for _, c := range illFormed {
		f.Add([]byte(c.text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		n, err := Parse(data)
		if err != nil {
			if e, ok := errors.AsType[*Error](err); !ok || e.Line < 1 || e.Column < 1 {
				t.Fatalf("an error with no position: %v", err)
			}
			return
		}
		for _, element := range n.Detach(elements(n)...) {
			checkRoundTrip(t, element)
		}
	})
}

// BenchmarkParse shows the same speed at both sizes, whatever a document is mostly made of.
func BenchmarkParse(b *testing.B) {
	for _, shape := range []struct{ name, before, item, after string }{
		{"lines", "<r>", "<line n=\"%d\"><sku>A-1</sku><price>10.50</price></line>\n", "</r>"},
		{"attributes", "<r", " a%d='\t'", "/>"},
		{"namespaces", "<r", " xmlns:p%[1]d='u%[1]d' p%[1]d:a=''", "/>"},
		{"cdata", "<r>", "<![CDATA[%d]]>&#x1F600;", "</r>"},
	} {
		for _, mebibytes := range []int{1, 16} {
			b.Run(fmt.Sprintf("%s/%dMiB", shape.name, mebibytes), func(b *testing.B) {
				data := []byte(shape.before)
				for i := 0; len(data) < mebibytes<<20; i++ {
					data = fmt.Appendf(data, shape.item, i)
				}
				data = append(data, shape.after...)
				b.SetBytes(int64(len(data)))
				for b.Loop() {
					if _, err := Parse(data); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
