package layout_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/segno/segno/bpel/layout"
	"github.com/segno/segno/dsl/source"
)

func TestAnyTextReadsBackFromEveryPlace(t *testing.T) {
	pieces := []string{
		"a", "1", "-", ".", ":", " ", "#", "\n", "\t", "\r", "'", `"`, `\`, "${", "}", "[", "]", ",", "?", "!", "&", "*", "|", ">", "%", "@", "`",
		"true", "null", "~", "<<", "---", "...", "e3", "é", "\u00a0", "\u0085", "\u2028", "\ufeff", "😀", "$", "(", ")", "=",
	}
	random := rand.New(rand.NewPCG(1, 2))
	texts := []string{strings.Repeat("long", 300)}
	for range 10_000 {
		var text strings.Builder
		for range random.IntN(5) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		texts = append(texts, text.String())
	}
	for _, text := range texts {
		yaml, origins := layout.Write(layout.Map().
			Set("value", layout.Text(text).Note(text)).
			Set("items", layout.List(layout.Text(text), layout.Map().Set(text, layout.Text(text).Note(text)))).
			Set("names", layout.Names(text, text)))
		f := source.Read("x.yaml", yaml, source.Limits{})
		if err := f.Err(); err != nil {
			t.Fatalf("%q: %v\n%s", text, err, yaml)
		}
		items, names := f.Root.Get("items").Items, f.Root.Get("names").Items
		for _, n := range []*source.Node{f.Root.Get("value"), items[0], items[1].Entries[0].Key, items[1].Entries[0].Value, names[0], names[1]} {
			if n.Kind != source.Text || n.Text != text {
				t.Fatalf("%q reads back as the %s %q\n%s", text, n.Kind, n.Text, yaml)
			}
		}
		if lines := strings.Count(string(yaml), "\n"); lines != len(origins) {
			t.Fatalf("%q: %d lines have %d origins", text, lines, len(origins))
		}
	}
}
