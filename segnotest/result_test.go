package segnotest

import (
	"encoding/xml"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/segno/segno/dsl/source"
)

func TestReport(t *testing.T) {
	f := load(t, `process:
  segno: 1
  process: quote
  partners: {prices: }
  do:
    - {receive: ask, createInstance: true, into: sku}
    - {invoke: prices.get, with: "${sku}", into: price}
    - {reply: ask, with: {price: "${price}"}}
tests:
  - partners: {prices.get: {reply: 12, takes: 90s}}
    steps:
      - {send: ask, with: "A\e[2J"}
      - advance: 1h
      - {send: ask, instance: 1}
    expect:
      replies: [{to: ask, with: {price: 13}}]
`)
	const want = `a.test.yaml:16:17: reply 1: with differs at with.price: expected 13, but it is 12
  expected: [{to: ask, with: {"price":13}}]
  actual:   [{to: ask, with: {"price":12}}, ask]
trace, from 2030-01-01T00:00:00Z:
  +0s     a.test.yaml:12  send ask "A\u001b[2J"
  +0s     a.test.yaml:6   receive ask ← "A\u001b[2J"
  +0s     a.test.yaml:7   invoke prices.get → "A\u001b[2J"
  +0s     a.test.yaml:13  advance 1h
  +1m30s  a.test.yaml:7   invoke prices.get ← 12
  +1m30s  a.test.yaml:8   reply ask → {"price":12}
  +1m30s  a.test.yaml:3   completed
  +1h     a.test.yaml:14  send ask to instance 1 null: refused with noInstance: no live instance has the id that ask is addressed to
  +1h     a.test.yaml:16  expect
`
	if got := f.Play(t.Context(), f.Tests[0]).Report(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestLongRunKeepsBothEnds(t *testing.T) {
	f := load(t, `
process: {segno: 1, process: p, partners: {p: }, do: [{forEach: i, from: 1, to: 1000, do: [{invoke: p.a, with: "${i}"}]}]}
tests: [expect: {calls: [`+strings.Repeat("p.a, ", 500)+`]}]`)
	result := f.Play(t.Context(), f.Tests[0])
	report := result.Report()
	rest := report
	for _, part := range []string{"call 501 was not expected: {to: p.a, with: 501}", "actual:   [… 494 more, p.a", "p.a, … 494 more]", "→ 1\n", "more events", "→ 999\n", "→ 1000\n", "expect\n"} {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is not in its place in\n%s", part, report)
		}
	}
}

func TestCoverJoinsFiles(t *testing.T) {
	inFolder(t, map[string]string{
		"p.yaml": `segno: 1
process: p
partners: {p: }
do:
  - switch:
      - {when: input == 1, do: [{invoke: p.a, compensationHandler: [invoke: p.undo]}]}
      - {when: input == 2, do: [empty]}
      - otherwise: [exit]
`,
		"a.test.yaml":   "process: p.yaml\ntests: [{input: 1, expect: {status: completed}}]",
		"b/b.test.yaml": "process: ../p.yaml\ntests: [{input: 2, expect: {status: completed}}]",
		"c.test.yaml":   "process: {segno: 1, process: p, do: [empty]}\ntests: [expect: {status: completed}]",
	})
	var results []*Result
	for _, name := range []string{"a.test.yaml", "c.test.yaml", "b/b.test.yaml"} {
		f, err := Load(name)
		if err != nil {
			t.Fatal(err)
		}
		results = append(results, f.Play(t.Context(), f.Tests[0]))
	}
	all := Cover(results)
	if len(all) != 2 || all[0].Reached != 3 || all[0].Total != 5 || all[1].Reached != 1 || all[1].Total != 1 {
		t.Fatalf("got %+v", all)
	}
	if missed := []string{all[0].Missed[0].Label, all[0].Missed[1].Label}; !slices.Equal(missed, []string{"invoke p.undo", "exit"}) {
		t.Errorf("missed %q", missed)
	}
}

func TestWriteJUnit(t *testing.T) {
	file := &File{Name: "a.test.yaml"}
	pos := source.Pos{File: file.Name, Line: 3, Col: 5}
	var out strings.Builder
	err := WriteJUnit(&out, []*Result{
		{File: file, Test: &Test{Name: "passes", Pos: pos}, Took: 1500e6},
		{File: file, Test: &Test{Name: "<fails>\x00", Pos: pos}, Failures: []Failure{{Pos: pos, Message: "a & b"}}},
	}, map[string]error{"b.test.yaml": errors.New("no tests")})
	const want = xml.Header + `<testsuites tests="3" failures="1" errors="1" time="1.500">
  <testsuite name="a.test.yaml" tests="2" failures="1" errors="0" time="1.500">
    <testcase name="passes" classname="a.test.yaml" file="a.test.yaml" line="3" time="1.500"></testcase>
    <testcase name="&lt;fails&gt;` + "\ufffd" + `" classname="a.test.yaml" file="a.test.yaml" line="3" time="0.000">
      <failure message="a &amp; b">a.test.yaml:3:5: a &amp; b&#xA;</failure>
    </testcase>
  </testsuite>
  <testsuite name="b.test.yaml" tests="1" failures="0" errors="1" time="0.000">
    <testcase name="load" classname="b.test.yaml" file="b.test.yaml" time="0.000">
      <error message="the file did not load">no tests</error>
    </testcase>
  </testsuite>
</testsuites>
`
	if err != nil || out.String() != want {
		t.Errorf("got %v\n%s", err, &out)
	}
}
