package interp_test

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/internal/generate"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/xmltool/xmltooltest"
)

// pausing runs an instance that is stored and read back after every step. Its stylesheet gives its parameter v, or fails if that is "fail".
type pausing struct {
	*interp.Instance
	t         *testing.T
	process   *dsl.Process
	now       time.Time
	budget    int
	state     []byte
	history   []string
	abandoned []int
}

// newPausing reads T<x>T as an xslt() that gives x, or if plain as just x.
func newPausing(t *testing.T, yaml string, plain bool, budget int) *pausing {
	t.Helper()
	replacer := strings.NewReplacer("T<", "fromJSON(xslt(doc, 's.xsl', {v: toJSON(", ">T", ")}))")
	if plain {
		replacer = strings.NewReplacer("T<", "(", ">T", ")")
	}
	process, err := dsl.Parse("p.yaml", []byte("segno: 1\nprocess: p\npartners: {p: }\nconstants: {doc: {$xml: <a/>}}\n"+replacer.Replace(yaml)),
		dsl.Options{ReadFile: func(string) ([]byte, error) { return []byte(xmltooltest.Sheet("")), nil }})
	if err != nil {
		t.Fatal(err)
	}
	p := &pausing{Instance: interp.New(process, instanceID, generate.Start, nil, nil), t: t, process: process, now: generate.Start, budget: budget}
	p.state, _ = p.Encode(math.MaxInt)
	return p
}

func (p *pausing) handle(event interp.Event) {
	p.t.Helper()
	s := p.HandleWithin(p.budget, interp.Moment{Time: p.now}, event)
	for s.Question != nil {
		s.Taken(make([]bool, len(s.Question.Keys)))
	}
	for _, e := range s.History {
		p.history = append(p.history, fmt.Sprint(e.Kind, " ", e.Activity, " ", e.Text, expr.Text(e.Value)))
	}
	p.abandoned = append(p.abandoned, s.Abandoned...)
	changes, _ := p.EncodeChanges(math.MaxInt)
	p.state = append(p.state, changes...)
	before, _ := p.Encode(math.MaxInt)
	var err error
	if p.Instance, err = interp.Decode(p.process, p.state); err != nil {
		p.t.Fatal(err)
	}
	if after, _ := p.Encode(math.MaxInt); !bytes.Equal(before, after) {
		p.t.Fatal("the state is not what it was before it was stored")
	}
}

// next returns the result of the transformation, else the answer of the oldest call or the tick, whichever is due first.
func (p *pausing) next() interp.Event {
	calls := p.Calls()
	wake, wakes := p.Wake()
	if slices.Contains(p.Calling(), interp.XSLT) {
		call := calls[len(calls)-1]
		_, params := interp.Transformation(call.Message)
		if params["v"] == `"fail"` {
			return interp.Answer{Call: call.Order, Fault: &expr.Fault{Name: expr.Unavailable, Message: "no"}}
		}
		return interp.Answer{Call: call.Order, Value: params["v"]}
	}
	if len(calls) > 0 && (!wakes || wake.Compare(interp.Moment{Time: p.now, Order: calls[0].Order}) > 0) {
		return interp.Answer{Call: calls[0].Order, Value: calls[0].Message}
	}
	if !wakes {
		p.t.Fatalf("the instance is %s, and waits for %v", p.Status(), p.Waits(10))
	}
	p.now = wake.Time
	return interp.Tick{}
}

func (p *pausing) finish(status interp.Status, output string) {
	p.t.Helper()
	for !p.Status().Ended() {
		p.handle(p.next())
	}
	if p.Status() != status || string(expr.JSON(p.Output())) != output {
		p.t.Fatalf("it is %s with %s (%v), want %s with %s", p.Status(), expr.JSON(p.Output()), p.Fault(), status, output)
	}
}

func TestAPauseChangesNothing(t *testing.T) {
	const yaml = `
variables:
  n: "${T<0>T}"
  m: "${T<n + 1>T}"
output: "${[T<n>T, T<m>T, squares]}"
faultHandlers: [{catch: last, keep: true, do: [empty]}]
correlationSets: {s: {p.a: message}}
do:
  - flow:
      - sequence:
          - {invoke: p.a, with: "${T<5>T}", correlate: s}
          - assign: {n: "${n + T<1>T}", m: "${T<m * 2>T + T<n>T}"}
      - sequence:
          - wait: 0s
          - while: "T<n < 4>T"
            do: [assign: {n: "${T<n + 1>T}"}, log: {$xml: "<a b='${T<n>T}'>${T<m>T}</a>"}]
      - scope:
        isolated: true
        variables: {a: "${T<m>T}", b: "${T<a>T ?? 0}"}
        do:
          - switch:
              - {when: "T<a == 9>T", do: [log: nine]}
              - {when: "T<b == 1>T", do: [log: "one ${T<a>T}"]}
          - repeatUntil: "T<true>T"
            do: [log: "${map([1, 2], T<#>T)}"]
      - forEach: i
        in: "${T<[1, 2, 3]>T}"
        parallel: true
        collect: "${T<i * i>T}"
        into: squares
        do: [{invoke: p.b, with: "${T<i>T}"}]
  - {throw: last, with: "${T<1>T}", message: "${T<2>T}"}`
	for _, budget := range []int{1, 2, 3, 7, interp.StepBudget} {
		plain, paused := newPausing(t, yaml, true, budget), newPausing(t, yaml, false, budget)
		plain.finish(interp.Completed, "[4,3,[1,4,9]]")
		paused.finish(interp.Completed, "[4,3,[1,4,9]]")
		if !slices.Equal(plain.history, paused.history) {
			t.Errorf("with a budget of %d the history is\n%q, want\n%q", budget, paused.history, plain.history)
		}
	}
}

func TestEventsAreKeptDuringAPause(t *testing.T) {
	p := newPausing(t, `
variables: {seen: []}
output: ${seen}
do:
  - flow:
      - sequence: [wait: 2s, assign: {seen: "${concat(seen, ['timer'])}"}]
      - sequence: [invoke: p.a, assign: {seen: "${concat(seen, ['answer'])}"}]
      - assign: {seen: "${concat(seen, [T<now().Second()>T + now().Second()])}"}`, false, interp.StepBudget)
	p.handle(interp.Tick{})
	p.now = p.now.Add(time.Second)
	p.handle(interp.Answer{Call: p.Calls()[0].Order})
	p.now = p.now.Add(time.Minute)
	p.handle(interp.Tick{})
	if _, wakes := p.Wake(); wakes || p.Status() != interp.Running || len(p.Variables()["seen"].([]any)) > 0 {
		t.Fatalf("while paused it is %s with %v, and wakes: %v", p.Status(), p.Variables(), wakes)
	}
	p.handle(interp.Suspend)
	p.handle(p.next())
	p.handle(interp.Resume)
	p.finish(interp.Completed, `[0,"answer","timer"]`)
}

func TestAFailedTransformationUndoesItsAssign(t *testing.T) {
	p := newPausing(t, `
variables: {a: 1}
output: ${a}
faultHandlers: [{catch: subLanguageExecutionFault, do: [empty]}]
do: [assign: [a: "${T<2>T}", a: "${T<'fail'>T}"]]`, false, interp.StepBudget)
	p.finish(interp.Completed, "1")
}

func TestCommandsDuringAPause(t *testing.T) {
	for command, status := range map[interp.Command]interp.Status{interp.Cancel: interp.Cancelled, interp.Terminate: interp.Terminated} {
		p := newPausing(t, `do: [{scope: , compensationHandler: [log: "${T<'undone'>T}"], do: [empty]}, log: "${T<'never'>T}"]`, false, interp.StepBudget)
		p.handle(interp.Tick{})
		late := p.next().(interp.Answer)
		p.handle(command)
		p.handle(late)
		p.finish(status, "null")
		history := strings.Join(p.history, "\n")
		if !slices.Equal(p.abandoned, []int{late.Call}) || strings.Contains(history, "never") || strings.Contains(history, "undone") != (command == interp.Cancel) {
			t.Errorf("%s abandons %v, with the history\n%s", command, p.abandoned, history)
		}
	}
}

func TestATimeoutStopsAnEndlessLoopOfTransformations(t *testing.T) {
	p := newPausing(t, `do: [{scope: , timeout: 1s, do: [{while: "T<true>T", do: [empty]}]}]`, false, 10)
	for i := 0; i < 100 && !p.Status().Ended(); i++ {
		event, now := p.next(), generate.Start.Add(time.Duration(i)*time.Second)
		p.now = now
		p.handle(event)
	}
	if fault := p.Fault(); fault == nil || fault.Name != expr.Timeout {
		t.Errorf("it is %s with %v", p.Status(), fault)
	}
}

func TestATransformationForEachItemStoresLinearly(t *testing.T) {
	stored := func(items int) int {
		p := newPausing(t, fmt.Sprintf(`do: [{forEach: i, from: 1, to: %d, parallel: true, collect: "${T<i>T}", into: all, do: [empty]}]`, items), false, interp.StepBudget)
		p.finish(interp.Completed, "null")
		return len(p.state)
	}
	if few, many := stored(25), stored(100); many > 5*few {
		t.Errorf("25 items write %d bytes, and 100 write %d", few, many)
	}
}
