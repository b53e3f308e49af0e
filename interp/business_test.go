package interp_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/internal/generate"
	"github.com/segno/segno/interp"
)

func TestNoPauseOrYieldShowsAnAtomicScope(t *testing.T) {
	for _, yields := range []bool{false, true} {
		p := newPausing(t, `
variables: {n: 0, seen: }
output: "${[n, seen]}"
do:
  - flow:
      - sequence: [invoke: p.look, assign: {seen: "${n}"}]
      - scope:
        atomic: true
        do: [assign: {n: 1}, assign: {n: "${T<n + 1>T}"}, empty, empty, empty, empty, assign: {n: "${n + 1}"}]`, yields, 3)
		for !slices.ContainsFunc(p.history, func(line string) bool { return strings.HasPrefix(line, "completed") }) {
			p.handle(interp.Tick{})
		}
		p.handle(interp.Answer{Call: p.Calls()[0].Order})
		if v := p.Variables(); v["n"] != 0 || v["seen"] != nil {
			t.Errorf("with yields %v, the variables in the middle are %v", yields, v)
		}
		p.finish(interp.Completed, "[3,3]")
	}
}

func TestACancelDoesNotShowAnAtomicScopeThatIsToFinish(t *testing.T) {
	p := newPausing(t, `
variables: {n: 0, seen: }
do:
  - flow:
      - {scope: , terminationHandler: [assign: {seen: "${n}"}], do: [wait: 1h]}
      - scope:
        do: [throw: stop]
        faultHandlers:
          - catchAll: [{scope: , atomic: true, do: [assign: {n: 1}, assign: {n: "${T<n + 1>T}"}]}]`, false, interp.StepBudget)
	p.handle(interp.Tick{})
	p.handle(interp.Cancel)
	p.finish(interp.Cancelled, "null")
	if v := p.Variables(); v["n"] != 2 || v["seen"] != 0 && v["seen"] != 2 {
		t.Errorf("the variables are %v", v)
	}
}

func TestEndlessAtomicWorkCanBeStopped(t *testing.T) {
	p := newPausing(t, `do: [{scope: , atomic: true, do: [{while: true, do: [send: p.never]}]}]`, false, 5)
	p.handle(interp.Tick{})
	p.handle(interp.Cancel)
	if p.finish(interp.Cancelled, "null"); p.Owes() {
		t.Error("it owes a send")
	}

	// Whatever the budget, some yield must fall between two rounds, for the timeout to be seen.
	for budget := 1; budget < 12; budget++ {
		p := newPausing(t, `do: [{scope: , timeout: 1s, do: [{while: true, do: [{scope: , atomic: true, do: [empty, empty]}]}]}]`, false, budget)
		for range 20 {
			p.handle(interp.Tick{})
			p.now = p.now.Add(1e9)
		}
		if p.Status() != interp.Faulted {
			t.Errorf("with a budget of %d it is %s", budget, p.Status())
		}
	}
}

func TestARetryKeepsTheKeyOnlyOfACallInDoubt(t *testing.T) {
	calls := drive(t, "onFault: suspend\ndo: [invoke: p.pay]", expr.Timeout, expr.Rejected).Calls
	if len(calls) != 3 || calls[0].Key != calls[1].Key || calls[1].Key == calls[2].Key {
		t.Errorf("the calls are %+v", calls)
	}
}

// Each of these stores all its changes, step by step.
var longRuns = map[string]string{
	"sends":           "do: [{forEach: i, from: 1, to: %d, do: [{send: p.x, with: '${i}'}]}]",
	"an atomic batch": "do: [{scope: , atomic: true, do: [{forEach: i, from: 1, to: %d, do: [{send: p.x, with: '${i}'}]}]}]",
	"children undone": "do: [{forEach: i, from: 1, to: %d, parallel: true, do: [call: p]}, throw: stop]",
	"losers":          "variables: {i: 0}\ndo: [{while: i < %d, do: [assign: {i: '${i + 1}'}, {join: any, flow: [wait: 1s, wait: 30d]}]}]",
}

// runLong returns the number of bytes stored.
func runLong(t testing.TB, yaml string, n int) (stored int) {
	process, err := dsl.Parse("p.yaml", fmt.Appendf(nil, "segno: 1\nprocess: p\npartners: {p: }\n"+yaml, n), dsl.Options{})
	if err != nil {
		t.Fatal(err)
	}
	now, ids := generate.Start, 1
	in := interp.New(process, instanceID, now, nil, nil)
	for events := []interp.Event(nil); !in.Status().Ended() || in.Owes(); events = events[1:] {
		if wake, _ := in.Wake(); len(events) == 0 {
			now, events = wake.Time, append(events, interp.Tick{})
		}
		s := in.Handle(interp.Moment{Time: now}, events[0])
		for ; s.Question != nil; ids++ {
			s.Allot(interp.Callee{ID: fmt.Sprint("c", ids)})
		}
		for _, call := range s.Calls {
			events = append(events, interp.Answer{Call: call.Order})
		}
		for _, start := range s.Starts {
			events = append(events, interp.Report{From: start.ID, Status: interp.Completed, Undoable: true})
		}
		for _, signal := range s.Signals {
			events = append(events, interp.Report{From: signal.To, Status: interp.Cancelled})
		}
		changes, _ := in.EncodeChanges(math.MaxInt)
		stored += len(changes)
	}
	return stored
}

func TestLongRunsStoreInProportion(t *testing.T) {
	for name, yaml := range longRuns {
		if short, long := runLong(t, yaml, 1000), runLong(t, yaml, 4000); long < 3*short || long > 5*short {
			t.Errorf("%s: four times as many store %d bytes in place of %d", name, long, short)
		}
	}
}

func BenchmarkLongRuns(b *testing.B) {
	for name, yaml := range longRuns {
		for _, n := range []int{5000, 50_000} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				for b.Loop() {
					runLong(b, yaml, n)
				}
			})
		}
	}
}
