package graph

import (
	"regexp"
	"strings"
	"testing"

	"github.com/segno/segno/dsl"
)

func TestMermaidFollowsTheProcess(t *testing.T) {
	got, _, _ := strings.Cut(string(Mermaid(parse(t, `
segno: 1
process: p
partners: {card: }
do:
  - invoke: card.charge
    faultHandlers:
      - catch: declined
        do: [exit]
  - while: "true"
    do:
      - switch:
          - when: 1 < 2
            do: [throw: late]
`))), "  classDef")
	const want = `flowchart TD
  begin(("start"))
  a2("invoke card.charge")
  a4(["catch declined"])
  a6(["exit"])
  subgraph a7 ["while true"]
    a9{"switch"}
    a11(["throw late"])
    stop4((("end")))
  end
  finish((("end")))
  begin --> a2
  a2 -.- a4
  a4 --> a6
  a9 -->|"1 #60; 2"| a11
  a9 -->|"otherwise"| stop4
  a2 --> a7
  a7 --> finish
`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestMermaidDeclaresEachNodeOnce(t *testing.T) {
	declaration := regexp.MustCompile(`(?m)^ *(?:subgraph )?(\w+) ?[(\[{]+"[^"<>]+"[)\]}]+$`)
	edge := regexp.MustCompile(`(?m)^ *(\w+) -[-.>]+(?:\|"[^"<>]+"\|)? (\w+)$`)
	eachProcess(t, 50, func(t *testing.T, p *dsl.Process) {
		chart, declared := string(Mermaid(p)), map[string]int{}
		for _, m := range declaration.FindAllStringSubmatch(chart, -1) {
			declared[m[1]]++
		}
		for _, m := range edge.FindAllStringSubmatch(chart, -1) {
			if declared[m[1]] != 1 || declared[m[2]] != 1 {
				t.Errorf("the ends of %s are declared %d and %d times", m[0], declared[m[1]], declared[m[2]])
			}
		}
		for _, a := range p.Activities {
			if s, ok := a.Kind.(*dsl.Switch); ok && len(regexp.MustCompile(`(?m)^ *`+id(a)+`(_split)? -->\|`).FindAllString(chart, -1)) < max(2, len(s.Cases)) &&
				s.Cases[0].When != nil {
				t.Errorf("the switch on line %d lacks a branch", a.Pos.Line)
			}
			if faceOf(a).form.isTask() && declared[id(a)]+declared[id(a.Parent)] == 0 {
				t.Errorf("%s on line %d is missing", a.Label, a.Pos.Line)
			}
		}
	})
}

func TestMermaidTextStaysText(t *testing.T) {
	for text, want := range map[string]string{
		"stock.reserve, 予約": `"stock.reserve, 予約"`,
		"\"]\nclick a":      `"#34;#93; click a"`,
		"<b>#1;":            `"#60;b#62;#35;1#59;"`,
		"`a` $$ %% fa:fa-x": `"#96;a#96; #36;#36; #37;#37; fa#58;fa-x"`,
		"1. direction LR":   `"1#46; direction#32;LR"`,
	} {
		if got := quoted(text); got != want {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}
