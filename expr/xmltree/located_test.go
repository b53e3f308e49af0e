package xmltree_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/segno/segno/expr/xmltree"
)

func TestPositionsAreTheSameHoweverAFileIsSaved(t *testing.T) {
	text := `<?xml version="1.0"?><!-- <x/> -->
<a xmlns="urn:a" é='>' xmlns:p = "urn:p"
   p:b="&lt;&#x1F600;x">😀<![CDATA[<]]>&amp;
y<!--> --><?pi <?><c/><![CDATA[]]><d></d>` + strings.Repeat("é", 300) + `<e f=""/></a>
<!-- end -->`
	utf16, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, saved := range []string{text, "\uFEFF" + text, utf16, strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r")} {
		l, err := xmltree.ParseLocated([]byte(saved))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		add := func(line, column int) { got = append(got, fmt.Sprint(line, ":", column)) }
		for at := range l.Len() {
			add(l.Position(at))
		}
		add(l.PositionIn(2, strings.Index(l.TextAt(2), "x")))
		add(l.PositionIn(3, strings.Index(l.TextAt(3), "<")))
		add(l.PositionIn(3, strings.Index(l.TextAt(3), "y")))
		add(l.PositionIn(l.Len()-1, 0))
		const want = "2:1 2:18 3:4 3:25 4:2 4:11 4:19 4:35 4:42 4:342 4:345 3:22 3:35 4:1 4:348"
		if strings.Join(got, " ") != want {
			t.Errorf("got  %s\nwant %s", strings.Join(got, " "), want)
		}
	}
}

func TestQNamesAreResolvedInTheirScope(t *testing.T) {
	n, err := xmltree.ParseText(`<a xmlns="urn:d" xmlns:p="urn:outer" xmlns:q="urn:q"><b xmlns:p="urn:inner"/></a>`)
	if err != nil {
		t.Fatal(err)
	}
	for qname, want := range map[string]string{
		" p:x\n": "urn:inner", "q:x": "urn:q", "x": "urn:d", "xml:lang": xmltree.XMLNamespace,
		"r:x": `the prefix "r" is not declared`, ":x": `":x" is not a valid name`, "p:1": `"p:1" is not a valid name`, "": `"" is not a valid name`,
	} {
		name, err := n.Resolve(1, qname)
		if err != nil {
			name.URI = err.Error()
		}
		if name.URI != want {
			t.Errorf("%q: got %s, want %s", qname, name.URI, want)
		}
	}
}
