package decision_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/segno/segno/expr"
)

// modelCell is a cell and, written apart from the package, what it matches.
type modelCell struct {
	text    string
	matches func(any) bool
}

func randomCells(r *rand.Rand) []modelCell {
	a := 10 * r.IntN(3)
	b := a + 10 + 10*r.IntN(2)
	number := func(holds func(int) bool) func(any) bool {
		return func(v any) bool {
			n, _ := expr.Int(v)
			return holds(n)
		}
	}
	word, other, flag := string(rune('a'+r.IntN(3))), string(rune('a'+r.IntN(3))), r.IntN(2) == 0
	pick := func(cells ...modelCell) modelCell {
		if r.IntN(4) == 0 {
			return modelCell{`"-"`, func(any) bool { return true }}
		}
		return cells[r.IntN(len(cells))]
	}
	return []modelCell{
		pick(
			modelCell{fmt.Sprintf(`"< %d"`, a), number(func(n int) bool { return n < a })},
			modelCell{fmt.Sprintf(`">= %d"`, a), number(func(n int) bool { return n >= a })},
			modelCell{fmt.Sprintf(`"[%d..%d)"`, a, b), number(func(n int) bool { return a <= n && n < b })},
			modelCell{fmt.Sprintf(`"(%d..%d]"`, a, b), number(func(n int) bool { return a < n && n <= b })},
			modelCell{fmt.Sprintf(`["<= %d", %d.0]`, a, b), number(func(n int) bool { return n <= a || n == b })},
			modelCell{fmt.Sprintf(`"not(%d, > %d)"`, a, b), number(func(n int) bool { return n != a && n <= b })},
		),
		pick(
			modelCell{word, func(v any) bool { return v == word }},
			modelCell{fmt.Sprintf("[%s, %s]", word, other), func(v any) bool { return v == word || v == other }},
			modelCell{fmt.Sprintf("[%s, null]", word), func(v any) bool { return v == word || v == nil }},
			modelCell{fmt.Sprintf("not(%s)", word), func(v any) bool { return v != word }},
		),
		pick(
			modelCell{fmt.Sprint(flag), func(v any) bool { return v == flag }},
			modelCell{fmt.Sprintf("not(%v)", flag), func(v any) bool { return v != flag }},
			modelCell{"null", func(v any) bool { return v == nil }},
		),
	}
}

type model [][]modelCell

// matching returns the rows that match an input.
func (m model) matching(input []any) (rows []int) {
	for i, cells := range m {
		if cells[0].matches(input[0]) && cells[1].matches(input[1]) && cells[2].matches(input[2]) {
			rows = append(rows, i+1)
		}
	}
	return rows
}

func (m model) file(policy string) string {
	text := head + "hitPolicy: " + policy + "\ninputs: {x: 'input[0]', y: 'input[1]', z: 'input[2]'}\nrules:\n"
	for _, cells := range m {
		text += fmt.Sprintf("- {when: {x: %s, y: %s, z: %s}, then: 1}\n", cells[0].text, cells[1].text, cells[2].text)
	}
	return text
}

var (
	rowNumber  = regexp.MustCompile(`rows? (\d+)`)
	assignment = regexp.MustCompile(`([xyz]) = ([^, ]+)`)
)

// reported returns the rows that are refused, having seen that each example matches the rows it is given for.
func (m model) reported(t *testing.T, policy string) (rows []int) {
	for _, e := range mistakes(m.file(policy)) {
		example := []any{0, "a", true}
		for _, a := range assignment.FindAllStringSubmatch(e.Message, -1) {
			example[a[1][0]-'x'], _ = expr.ParseJSON([]byte(a[2]))
		}
		var named []int
		for _, number := range rowNumber.FindAllStringSubmatch(e.Message, -1) {
			row, _ := strconv.Atoi(number[1])
			named = append(named, row)
		}
		matching := m.matching(example)
		if len(named) != 2 || !slices.Contains(matching, named[0]) || matching[0] == named[0] || policy == "unique" && !slices.Contains(matching, named[1]) {
			t.Fatalf("%v, but that matches %v in\n%s", e, matching, m.file(policy))
		}
		rows = append(rows, named[0])
	}
	return rows
}

func TestChecksAndEvaluationAgreeWithBruteForce(t *testing.T) {
	var inputs [][]any
	for x := -5; x <= 45; x += 5 {
		for _, y := range []any{"a", "b", "c", "d", nil} {
			inputs = append(inputs, []any{x, y, true}, []any{x, y, false}, []any{x, y, nil})
		}
	}
	var total, overlaps, unreachable int
	for seed := range uint64(400) {
		r := rand.New(rand.NewPCG(seed, 1))
		m := make(model, 1+r.IntN(24))
		for i := range m {
			m[i] = randomCells(r)
		}
		table := parse(t, m.file("collect"))
		shares, decides := map[int]bool{}, map[int]bool{}
		for _, input := range inputs {
			rows := m.matching(input)
			if result, err := table.Evaluate(input, noon); err != nil || !slices.Equal(result.Rows, rows) {
				t.Fatalf("seed %d: %v matches %v, but got %v, %v", seed, input, rows, result.Rows, err)
			}
			for i, row := range rows {
				decides[row], shares[row] = decides[row] || i == 0, shares[row] || i > 0
			}
		}
		want := map[string][]int{"unique": nil, "first": nil}
		for row := 1; row <= len(m); row++ {
			if shares[row] {
				want["unique"] = append(want["unique"], row)
			}
			if !decides[row] {
				want["first"] = append(want["first"], row)
			}
		}
		for policy, rows := range want {
			if got := m.reported(t, policy); !slices.Equal(got, rows) {
				t.Fatalf("seed %d: got %v, want %v in\n%s", seed, got, rows, m.file(policy))
			}
		}
		total, overlaps, unreachable = total+len(m), overlaps+len(want["unique"]), unreachable+len(want["first"])
	}
	if unreachable < total/10 || overlaps > total*9/10 {
		t.Errorf("the tables are lopsided: of %d rows, %d overlap and %d are unreachable", total, overlaps, unreachable)
	}
}

const manyRows = 10_000

// large has tables of manyRows sound rows, each with a last row that its check must refuse.
var large = []struct {
	name, policy string
	cells        func(i int) string
	last         string
}{
	{"grid", "unique", func(i int) string {
		return fmt.Sprintf(`x: "[%d.5..%d.5)", y: k%d, z: %d`, i%100, i%100+1, i/100%10, i/1000)
	}, "x: 50, y: k5, z: 5"},
	{"steps", "first", func(i int) string { return fmt.Sprintf(`x: "< %d"`, i) }, "x: 5000"},
	{"tiles", "first", func(i int) string { return fmt.Sprintf(`x: "[%d..%d)", y: "[%d..%d)"`, i%100, i%100+1, i/100, i/100+1) }, `x: "[0..100)", y: "[0..100)"`},
	{"scattered", "unique", func(i int) string { return fmt.Sprintf("x: [%d, %d, %d]", i, 2*manyRows-i, 3*manyRows+i*7919%manyRows) }, "x: 0"},
}

func largeFile(policy string, cells func(int) string) string {
	var b strings.Builder
	b.WriteString(head + "hitPolicy: " + policy + "\ninputs: {x: input, y: '\"k9\"', z: 9}\nrules:\n")
	for i := range manyRows {
		fmt.Fprintf(&b, "- {when: {%s}, then: %d}\n", cells(i), i)
	}
	return b.String()
}

func TestALargeTableIsCheckedToItsEnd(t *testing.T) {
	for _, l := range large {
		found := mistakes(largeFile(l.policy, l.cells) + "- {when: {" + l.last + "}, then: 0}")
		if len(found) != 1 || !strings.HasPrefix(found[0].Message, "row 10001 ") {
			t.Errorf("%s: got %v", l.name, found)
		}
	}
}

// Eleven pigeons do not fit ten holes, so the last row is unreachable, but no search of cases can show it in time.
func TestAHopelessCheckGivesUp(t *testing.T) {
	inputs, rules := "", ""
	for a := range 11 {
		inputs += fmt.Sprintf("  p%d: input\n", a)
		rules += fmt.Sprintf("- {when: {p%d: 'not(0, 1, 2, 3, 4, 5, 6, 7, 8, 9)'}, then: 1}\n", a)
		for i := range a * 10 {
			rules += fmt.Sprintf("- {when: {p%d: %d, p%d: %[2]d}, then: 1}\n", a, i%10, i/10)
		}
	}
	table := parse(t, head+"hitPolicy: first\ninputs:\n"+inputs+"rules:\n"+rules+"- then: 2")
	if got := outcome(table, 0); got != "1 [3]" {
		t.Errorf("got %s", got)
	}
}

func BenchmarkParse(b *testing.B) {
	for _, l := range large {
		text := largeFile(l.policy, l.cells)
		b.Run(l.name, func(b *testing.B) {
			for b.Loop() {
				parse(b, text)
			}
		})
	}
}

func BenchmarkEvaluate(b *testing.B) {
	table := parse(b, largeFile(large[0].policy, large[0].cells))
	for b.Loop() {
		if _, err := table.Evaluate(50, noon); err != nil {
			b.Fatal(err)
		}
	}
}
