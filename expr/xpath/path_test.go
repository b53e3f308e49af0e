package xpath

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// A step from many nodes skips those that others cover. It must give what the step from each of them does.
func TestStepFromManyNodes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	root := (&document{tree: parse(t, "<all>"+family+family+"</all>")}).node(rootPosition)
	e := &evaluation{budget: maxWork}
	every := compile(t, "/ | //node() | //@* | //namespace::*").root.evaluate(e, focus{node: root}).(NodeSet)
	for range 300 {
		odds := 2 + r.IntN(30)
		some := slices.DeleteFunc(slices.Clone(every), func(Node) bool { return r.IntN(odds) > 0 })
		for a, name := range axisNames {
			s := &step{axis: axis(a)}
			var want NodeSet
			for _, n := range some {
				want = append(want, s.fromOne(e, n, nil, false)...)
			}
			if got, want := s.fromMany(e, some), want.ordered(); !slices.Equal(got, want) {
				t.Fatalf("%s of %s: got %s, want %s", name, show(some), show(got), show(want))
			}
		}
	}
}

func order(lines int) string {
	var text strings.Builder
	text.WriteString("<order><head/>")
	for i := range lines {
		fmt.Fprintf(&text, "<line n=\"%d\" qty=\"2\"><sku>A-%d</sku><price>10.50</price></line>\n", i, i)
	}
	return text.String() + "<foot/></order>"
}

var commonPaths = []string{
	"line[1]/sku",
	"line[last()]",
	"//sku",
	"//sku[1]",
	"line/price[1]",
	"sum(line/@qty)",
	"line[@n = 77]/sku",
	"line/following-sibling::line[1]",
	"line/following-sibling::foot[1]",
	"line/preceding-sibling::head[position() = 1]",
	"line/following-sibling::line",
	"line[not(preceding-sibling::line)]",
	"//sku/following::price[1]",
	"//sku/preceding::price",
	"//price/ancestor::*",
	"//*//sku | //price",
	"line[price > sum(//price) div count(//price)]",
	"//sku = //price",
}

func TestCommonPathsAreLinear(t *testing.T) {
	const lines, stepsForEachPart = 3000, 12
	document := parse(t, order(lines))
	for _, text := range commonPaths {
		if _, err := compile(t, text).run(&evaluation{budget: stepsForEachPart * document.Len()}, document); err != nil {
			t.Errorf("%s takes more than %d steps for each node", text, stepsForEachPart)
		}
	}
	if _, err := compile(t, "line[2]/sku[1]").run(&evaluation{budget: 50}, document); err != nil {
		t.Error("a constant position does not end the search")
	}
}

func TestWorkIsBounded(t *testing.T) {
	x := compile(t, strings.Repeat("*[count(../", 30)+"*"+strings.Repeat(") > 0]", 30))
	if _, err := x.run(&evaluation{budget: 100_000}, parse(t, order(10))); !errors.Is(err, errTooMuchWork) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkMegabyte(b *testing.B) {
	document := parse(b, order(14_600))
	for _, text := range commonPaths {
		x := compile(b, text)
		b.Run(text, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := x.Evaluate(nil, document); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
