package source

import (
	"strings"
	"testing"
)

func rendered(f *File, colour bool) string {
	var b strings.Builder
	errorsOf(f).Render(&b, colour)
	return b.String()
}

func TestRender(t *testing.T) {
	f := read("注文:\t!done\n")
	want := `p.yaml:1:5: YAML takes a leading "!" for a tag, and drops it: put the value in quotes
  1 | 注文:    !done
    |          ^
    = write "!done"
`
	if got := rendered(f, false); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	if got := rendered(f, true); !strings.Contains(got, "\x1b[1;31m^\x1b[0m") {
		t.Errorf("no coloured caret in %q", got)
	}
}

func TestRenderSpellsOutControlCharacters(t *testing.T) {
	f := read("a: \x1b[2J\nb: \"\\e]0;x\\a \u202e\u0085\"")
	b := f.Root.Get("b")
	f.Errorf(b.Pos, "%s", b.Text).Suggestion = b.Text
	got := rendered(f, false) + f.Err().Error()
	if strings.ContainsAny(got, "\x1b\a\u202e\u0085") || !strings.Contains(got, `\x1b[2J`) || !strings.Contains(got, `\u202e`) {
		t.Errorf("got %q", got)
	}
}

func TestRenderShowsPartOfALongLine(t *testing.T) {
	for _, before := range []int{0, 30, 5000} {
		for _, after := range []int{0, 5000} {
			lines := strings.Split(rendered(read("["+strings.Repeat("é, ", before)+"!x"+strings.Repeat(", b", after)+"]"), false), "\n")
			source, caret := []rune(lines[1]), strings.Index(lines[2], "^")
			if len(source) > maxLine+10 || source[caret] != '!' {
				t.Errorf("%d before and %d after:\n%s\n%s", before, after, lines[1], lines[2])
			}
		}
	}
}

func TestPosIn(t *testing.T) {
	for text, want := range map[string]string{
		"a: é  X":                       "1:7",
		"a: &n\n  é X":                  "2:5",
		"a: one\n\n   two X":            "3:8",
		"a: 'it''s X'":                  "1:11",
		`a: "\"\n\u00e9\x20\\ X"`:       "1:22",
		`a: "\ud83d\ude00\/X"`:          "1:19",
		"a: \"one \\\n   two X\"":       "2:8",
		"a: | # note\n  one\n    two X": "3:9",
		"a: >-\n  one\n\n  X two":       "4:3",
		"a: {b: ${c ? 1 : X}}":          "1:18",
	} {
		f := read(text)
		n := f.Root.Get("a")
		if n.Kind == Map {
			n = n.Get("b")
		}
		f.PosIn(n, 1)
		if got := f.PosIn(n, strings.Index(n.Text, "X")).String(); got != "p.yaml:"+want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestFields(t *testing.T) {
	f := read("nome: 1\nwait: 2\ncolour: 3\nwait:1s:\n")
	if !f.Fields(f.Root, "a wait", "wait", "name") || f.Fields(f.Root.Get("wait"), "a retry", "attempts") {
		t.Error("Fields must say whether the node is a map")
	}
	wantErrors(t, f, `1:1 did you mean "name"?`, "2:7 a retry must be a map, not a number", "3:1 its keys are wait, name", "4:1 put a space")
}

func TestNearest(t *testing.T) {
	choices := []string{"total", "name", "do", "to", "createInstance", "x"}
	for word, want := range map[string]string{
		"totl": "total", "toatl": "total", "nome": "name", "NAME": "name", "create_instance": "createInstance", "go": "do", "y": "", "colour": "", "": "",
	} {
		if got, ok := Nearest(word, choices); got != want || ok != (want != "") {
			t.Errorf("Nearest(%q) = %q, want %q", word, got, want)
		}
	}
}
