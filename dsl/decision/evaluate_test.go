package decision_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/segno/segno/dsl/decision"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

const head = "segno: 1\ndecision: d\n"

var noon = time.Date(2030, 3, 30, 12, 0, 0, 0, time.UTC)

func parse(t testing.TB, text string) *decision.Table {
	t.Helper()
	table, err := decision.Parse("t.yaml", []byte(text), source.Limits{})
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return table
}

func value(t testing.TB, expression string) expr.Value {
	t.Helper()
	p, err := expr.Compile(expression, nil)
	if err != nil {
		t.Fatal(err)
	}
	v, err := p.Eval(expr.Variables{})
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// outcome is the output or the name of the fault, and the rows.
func outcome(table *decision.Table, input expr.Value) string {
	result, err := table.Evaluate(input, noon)
	if err != nil {
		return fmt.Sprint(expr.AsFault(err, "no fault").Name, " ", result.Rows)
	}
	return fmt.Sprint(string(expr.JSON(result.Output)), " ", result.Rows)
}

func TestCells(t *testing.T) {
	for _, c := range []struct{ cell, match, miss, fault string }{
		{`gold`, `["gold"]`, `["Gold", "", null]`, `[7, true, ["gold"]]`},
		{`7`, `[7, 7.00]`, `[8, null]`, `["7"]`},
		{`"7"`, `["7"]`, `["07"]`, `[7]`},
		{`"0"`, `["0"]`, `["0s"]`, `[0]`},
		{`007`, `["007"]`, `["7"]`, `[7]`},
		{`true`, `[true]`, `[false, null]`, `["true", 1]`},
		{`null`, `[null]`, `[0, "", {}]`, `[]`},
		{`not(null)`, `[0, "", {}]`, `[null]`, `[]`},
		{`"-"`, `[null, 1, "a", {}]`, `[]`, `[]`},
		{`[gold, "a b", '"c, d"', null]`, `["gold", "a b", "c, d", null]`, `["c"]`, `[]`},
		{`'""'`, `[""]`, `[" ", null]`, `[]`},
		{`'"-"'`, `["-"]`, `["a"]`, `[]`},
		{`"<= 0.3"`, `[0.1 + 0.2, -1]`, `[0.3000000000000000000000000000000000000001]`, `[null, "0"]`},
		{`">9007199254740992"`, `[9007199254740993, 1e40]`, `[9007199254740992]`, `[]`},
		{`"= 5"`, `[5]`, `[6]`, `[]`},
		{`"!= 5"`, `[6, null]`, `[5]`, `[]`},
		{`"[100..500)"`, `[100, 499.99]`, `[99.99, 500]`, `[null]`},
		{`"( -1.5 .. 1.5 ]"`, `[0, 1.5]`, `[-1.5, 2]`, `[]`},
		{`"]1..5["`, `[2]`, `[1, 5]`, `[]`},
		{`[1..5]`, `[1, 2.5, 5]`, `[0, 6]`, `[]`},
		{`["< 0", "[5..6]", 9, null]`, `[-1, 5, 9, null]`, `[0, 7]`, `[]`},
		{`not(gold, "a, b")`, `["iron", "a", null]`, `["gold", "a, b"]`, `[1]`},
		{`not(< 0, (5..6])`, `[0, 5, 7]`, `[-1, 6]`, `[null]`},
		{`'< "M"'`, `["Adams"]`, `["M", "adams"]`, `[]`},
		{`2030-01-01`, `[time("2029-12-31T23:00:00Z")]`, `[time("2030-01-01T00:00:00Z")]`, `["2030-01-01"]`},
		{`"[2030-01-01..2030-01-01 12:00)"`, `[time("2030-01-01T19:00:00+09:00")]`, `[time("2030-01-01T11:00:00Z")]`, `[1]`},
		{`">= ${start}"`, `[time("2031-01-01")]`, `[time("2029-01-01")]`, `["2031-01-01"]`},
		{`"> 1d"`, `[duration("25h")]`, `[duration("24h")]`, `["2d"]`},
		{`[2d, 3d, flat]`, `["3d", "flat"]`, `["72h"]`, `[duration("3d")]`},
		{`"[${limit}..${max(limit, 10)})"`, `[5, 9]`, `[4, 10]`, `[]`},
		{`not(${metals}, tin)`, `["wood"]`, `["gold", "iron", "tin"]`, `[]`},
	} {
		table := parse(t, head+"timeZone: Europe/Berlin\nconstants: {limit: 5, metals: [gold, iron], start: 2030-01-01}\n"+
			"inputs: {x: input}\ndefault: 0\nrules:\n- then: 1\n  when:\n    x: "+c.cell)
		for want, inputs := range map[string]string{"1 [1]": c.match, "0 []": c.miss, "invalidExpressionValue []": c.fault} {
			for _, input := range value(t, inputs).([]any) {
				if got := outcome(table, input); got != want {
					t.Errorf("%s of %s: got %s, want %s", c.cell, expr.JSON(input), got, want)
				}
			}
		}
	}
}

func TestPolicies(t *testing.T) {
	const rules = `
inputs: {n: input}
rules:
  - {when: {n: "> 0"}, then: 0.1}
  - {when: n > 10, then: "${n / 100}"}
`
	for settings, want := range map[string][3]string{
		"":                                     {"noMatchingRule []", "0.1 [1]", "ambiguousDecision [1 2]"},
		"default: null":                        {"null []", "0.1 [1]", "ambiguousDecision [1 2]"},
		"hitPolicy: first":                     {"noMatchingRule []", "0.1 [1]", "0.1 [1]"},
		"hitPolicy: collect":                   {"[] []", "[0.1] [1]", "[0.1,0.2] [1 2]"},
		"hitPolicy: collect\ndefault: [9]":     {"[9] []", "[0.1] [1]", "[0.1,0.2] [1 2]"},
		"hitPolicy: collect\naggregate: sum":   {"0 []", "0.1 [1]", "0.3 [1 2]"},
		"hitPolicy: collect\naggregate: count": {"0 []", "1 [1]", "2 [1 2]"},
		"hitPolicy: collect\naggregate: min":   {"noMatchingRule []", "0.1 [1]", "0.1 [1 2]"},
		"hitPolicy: collect\naggregate: max":   {"noMatchingRule []", "0.1 [1]", "0.2 [1 2]"},
	} {
		table := parse(t, head+settings+rules)
		if got := [3]string{outcome(table, 0), outcome(table, 5), outcome(table, 20)}; got != want {
			t.Errorf("%q: got %q, want %q", settings, got, want)
		}
	}
}

func TestTables(t *testing.T) {
	approval := read(t, "testdata/approval.yaml")
	for _, c := range []struct{ table, input, want string }{
		{approval, `{amount: 5, kind: "taxi", date: "2029-12-31T22:59:59Z"}`, `{"by":"finance"} [1]`},
		{approval, `{amount: 5, kind: "taxi", date: "2029-12-31T23:00:00Z"}`, `{"by":"nobody"} [2]`},
		{approval, `{amount: 100.10, kind: "café", date: "2030-02-01", budget: 200}`, `{"by":"lead","left":99.9} [3]`},
		{approval, `{amount: 100.10, kind: "café", date: "2030-02-01"}`, `{"by":"manager"} []`},
		{approval, `{amount: 5001, kind: "travel", date: "2030-02-01"}`, `{"by":"director"} [4]`},
		{approval, `{amount: 5, date: "2029-01-01"}`, `selectionFailure []`},
		{head + "inputs: {year: now().Year(), age: year - input}\nrules: [{when: {age: 30}, then: '${year}'}]", `2000`, `2030 [1]`},
		{head + "inputs: {n: input}\nrules: [{when: {n: 'not(< 5)'}, then: a}, {when: {n: null}, then: b}]", `null`, `"b" [2]`},
		{head + "hitPolicy: first\nrules: [{when: input == 0, then: a}, {when: 1 / input > 0, then: b}]", `0`, `"a" [1]`},
		{head + "hitPolicy: collect\naggregate: max\nrules: [then: '${input}']", `"9"`, `invalidExpressionValue [1]`},
		{head + `language: xpath
namespaces: {s: "urn:shop"}
constants: {cart: {$xml: '<cart xmlns="urn:shop"><item/><item/></cart>'}}
inputs: {item-count: count($cart/s:item)}
rules: [{when: {item-count: "> 1"}, and: $input = 3, then: "${$item-count * 2}"}]`, `3`, `4 [1]`},
	} {
		if got := outcome(parse(t, c.table), value(t, c.input)); got != c.want {
			t.Errorf("%s: got %s, want %s", c.input, got, c.want)
		}
	}
}

func TestFaultsSayWhereAndWhy(t *testing.T) {
	table := parse(t, head+"inputs: {n: input}\nrules: [{name: one, when: {n: [1, 2]}, then: '${1 / (n - 1)}'}, {when: n == 2, then: b}]")
	for input, want := range map[expr.Value]string{
		0:   `decision d: no rule matches n = 0 {"decision":"d","inputs":{"n":0},"rows":[]}`,
		1:   `decision d, row 1 (one): `,
		2:   `decision d: only one rule may match, but rows 1 and 2 match n = 2 {"decision":"d","inputs":{"n":2},"rows":[1,2]}`,
		"2": `decision d, the input n: n is text, "2", but is compared with a number (convert it under inputs, with number())`,
	} {
		_, err := table.Evaluate(input, noon)
		if f := expr.AsFault(err, ""); !strings.HasPrefix(f.Message+" "+string(expr.JSON(f.Data)), want) {
			t.Errorf("%v: got %s %s", input, f.Message, expr.JSON(f.Data))
		}
	}
}

func TestATableSaysWhatDecided(t *testing.T) {
	text := read(t, "testdata/approval.yaml")
	table := parse(t, text)
	if table.Name != "approval" || table.File != "t.yaml" || string(table.Source) != text || table.Pos.Line != 2 {
		t.Errorf("got %+v", table)
	}
	if table.Version != parse(t, text).Version || table.Version == parse(t, strings.Replace(text, "5000", "5001", 1)).Version {
		t.Error("the version does not follow the content")
	}
	result, err := table.Evaluate(value(t, `{amount: 9999, kind: "car", date: "2030-02-01"}`), noon)
	if err != nil || fmt.Sprint(result.Names) != "[large]" {
		t.Errorf("got %v, %v", result, err)
	}
}
