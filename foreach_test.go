package segno_test

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/segno/segno"
	"github.com/segno/segno/store"
	"github.com/segno/segno/store/memory"
)

// loops are ways to run an invoke for each item of a list.
var loops = []struct {
	name, yaml   string
	callsPerItem int
}{
	{"sequence", `do: [{forEach: item, in: "${input}", do: [{invoke: s.work, with: "${item}"}]}]`, 1},
	{"parallel", `do: [{forEach: item, in: "${input}", parallel: true, do: [{invoke: s.work, with: "${item}"}]}]`, 1},
	{"collect", `do: [{forEach: item, in: "${input}", collect: "${done}", into: all, do: [{invoke: s.work, with: "${item}", into: done}]}]`, 1},
	{"total", `
variables: {order: {lines: "${input}", total: 0}}
do: [{forEach: item, in: "${order.lines}", do: [invoke: s.work, assign: {order.total: "${order.total + item.qty}"}]}]`, 1},
	{"compensated", `
faultHandlers: [{catch: stop, do: [compensate]}]
do:
  - {forEach: item, in: "${input}", do: [{invoke: s.work, with: "${item}", compensationHandler: [{invoke: s.undo, with: "${request}"}]}]}
  - throw: stop`, 2},
}

func runLoop(t testing.TB, yaml string, items, wantCalls int, s store.Store) {
	var calls atomic.Int64
	r := newRig(t, "partners: {s: }\n"+yaml, segno.Config{Store: s, Partners: segno.Partners{
		"s": segno.Func(func(_ context.Context, item any) (any, error) { calls.Add(1); return item, nil }),
	}})
	input := make([]any, items)
	for i := range input {
		input[i] = map[string]any{"sku": fmt.Sprint("A-", i), "qty": i}
	}
	r.wantOutput(r.start(input), "null")
	r.must(r.Close())
	if got := int(calls.Load()); got != wantCalls {
		t.Fatalf("there were %d calls, want %d", got, wantCalls)
	}
	// The rig lives until the benchmark ends, but its store need not.
	r.Engine, r.config = nil, segno.Config{}
}

func TestALoopWritesInProportionToItsList(t *testing.T) {
	// This one copies its list in each round, so only what it writes is linear.
	appending := loops[0]
	appending.name, appending.yaml = "concat", `
variables: {all: []}
do: [{forEach: item, in: "${input}", do: [invoke: s.work, assign: {all: "${concat(all, [item])}"}]}]`
	for _, loop := range append(loops, appending) {
		written := func(items int) int {
			metered := &meteredStore{Store: memory.New()}
			runLoop(t, loop.yaml, items, items*loop.callsPerItem, metered)
			return metered.bytes
		}
		// A state is rewritten whole each time it doubles, so the ratio wavers around 10. Rewriting it at every step would give 100.
		if few, many := written(300), written(3000); many > 20*few {
			t.Errorf("%s: 300 items wrote %d bytes, and 3000 wrote %d", loop.name, few, many)
		}
	}
}

// BenchmarkForEach runs the whole engine, with a Go function as the partner and every step stored in memory.
func BenchmarkForEach(b *testing.B) {
	for _, loop := range loops {
		for _, items := range []int{5_000, 50_000} {
			b.Run(fmt.Sprint(loop.name, "/", items), func(b *testing.B) {
				for b.Loop() {
					runLoop(b, loop.yaml, items, items*loop.callsPerItem, memory.New())
				}
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*items), "µs/item")
			})
		}
	}
}
