package source

import "testing"

func TestFalseSpacesWithinTextStay(t *testing.T) {
	for text, want := range map[string]string{
		"a: 5\u00a0kg":           "5\u00a0kg",
		"a: Prix:\u00a05":        "Prix:\u00a05",
		"a: \u3000x":             "\u3000x",
		"a: |-\n  b:\u00a0c":     "b:\u00a0c",
		"a: |-\n  ```\n  \u00a0": "```\n\u00a0",
		"a: 'b\n\u00a0c'":        "b \u00a0c",
	} {
		f := Read("f.yaml", []byte(text), Limits{})
		if err := f.Err(); err != nil {
			t.Errorf("%q: %v", text, err)
		} else if got := f.Root.Get("a").Text; got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
