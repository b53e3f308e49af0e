package dsl_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
)

// repeat writes a line n times, with its number and the next.
func repeat(n int, format string) string {
	var b strings.Builder
	for i := range n {
		b.WriteString(strings.NewReplacer("#", fmt.Sprint(i), "^", fmt.Sprint(i+1)).Replace(format))
	}
	return b.String()
}

var largeProcesses = []struct {
	name  string
	valid bool
	body  func(n int) string
}{
	{"variables", true, func(n int) string {
		return "variables:\n  v0: 0\n" + repeat(n, "  v^: ${v# + 1}\n") + "do:\n" + repeat(n, "  - {invoke: p.x#, into: r#}\n")
	}},
	{"links", true, func(n int) string {
		return "do:\n  - links: [" + repeat(n, "l#, ") + fmt.Sprintf("l%d]\n    flow:\n    - {empty: , sources: l0}\n    - {empty: , targets: l%[1]d}\n", n) +
			repeat(n, "    - {empty: , targets: l#, sources: l^}\n")
	}},
	{"after", true, func(n int) string {
		return "do:\n  - flow:\n    - {empty: , name: a0}\n" + repeat(n, "    - {empty: , name: a^, after: a#}\n")
	}},
	{"compensate", true, func(n int) string {
		return "faultHandlers:\n" + repeat(n, "  - {catch: f#, do: [compensate: s#]}\n") + "do:\n" + repeat(n, "  - {scope: s#, do: []}\n")
	}},
	{"sets", true, func(n int) string {
		return "correlationSets:\n" + repeat(n, "  s#: {a#: message, spare#: message}\n") + "do:\n" + repeat(n, "  - {receive: a#, correlate: s#}\n")
	}},
	{"misspelt", false, func(n int) string {
		return "variables:\n" + repeat(n, "  total#: 0\n") + "do:\n" + repeat(n, "  - {log: '${totl#}', name: a#, after: b#, nme: 1}\n")
	}},
}

func TestLargeProcesses(t *testing.T) {
	for _, c := range largeProcesses {
		if _, err := dsl.Parse("p.yaml", []byte(header+c.body(2000)), dsl.Options{}); (err == nil) != c.valid {
			t.Errorf("%s: %.200v", c.name, err)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	for _, c := range largeProcesses {
		for _, n := range []int{4_000, 40_000} {
			b.Run(fmt.Sprintf("%s/%d", c.name, n), func(b *testing.B) {
				data := []byte(header + c.body(n))
				b.SetBytes(int64(len(data)))
				for b.Loop() {
					if _, err := dsl.Parse("p.yaml", data, dsl.Options{}); (err == nil) != c.valid {
						b.Fatalf("%.200v", err)
					}
				}
			})
		}
	}
}

func TestConstantsCannotGrowWithoutBound(t *testing.T) {
	for _, double := range []string{"  c^: ${c# + c#}\n", "  c^: ['${c#}', '${c#}']\n"} {
		_, err := dsl.Parse("p.yaml", []byte(header+"do: []\nconstants:\n  c0: sixteen-letters.\n"+repeat(60, double)), dsl.Options{})
		if err == nil || strings.Count(err.Error(), "\n") > 0 || !strings.Contains(err.Error(), "too large") {
			t.Errorf("%s: got %v, want one error about the size", double, err)
		}
	}
}

func TestReservedWordsAreNoVariables(t *testing.T) {
	context := &expr.Context{Declared: func(string) bool { return true }}
	for _, word := range dsl.ReservedWords {
		if p, err := expr.Compile(word, context); err == nil && len(p.Variables()) > 0 {
			t.Errorf("%s is refused, but expressions can read it", word)
		}
	}
}

func TestEmptyFile(t *testing.T) {
	for _, text := range []string{"", "# nothing\n", "---\n"} {
		if _, err := dsl.Parse("p.yaml", []byte(text), dsl.Options{}); err == nil || !strings.Contains(err.Error(), "empty") {
			t.Errorf("%q: got %v, want an error that says it is empty", text, err)
		}
	}
}
