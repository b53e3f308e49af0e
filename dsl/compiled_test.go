package dsl_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
)

const header = "segno: 1\nprocess: p\npartners: {p: }\n"

func compile(t *testing.T, body string) *dsl.Process {
	t.Helper()
	p, err := dsl.Parse("p.yaml", []byte(header+body), dsl.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func everyKey(t *testing.T) *dsl.Process {
	t.Helper()
	p, err := dsl.Parse("every-key.yaml", readFile(t, "testdata/valid/every-key.yaml"), dsl.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// find returns the first activity of kind K that has that name or label.
func find[K dsl.Kind](p *dsl.Process, name string) (*dsl.Activity, K) {
	for _, a := range p.Activities {
		if k, ok := a.Kind.(K); ok && (a.Name == name || a.Label == name) {
			return a, k
		}
	}
	panic("no activity " + name)
}

func literal(template *expr.Template) expr.Value {
	value, _ := template.Literal()
	return value
}

// variableNames lists a scope's variables by their slots.
func variableNames(s *dsl.Scope) string {
	names := make([]string, len(s.Variables))
	for name, slot := range s.Slots {
		if s.Variables[slot].Name == name {
			names[slot] = name
		}
	}
	return strings.Join(names, " ")
}

// Stored instances refer to activities by ID, so this numbering can never change.
func TestNumbering(t *testing.T) {
	p := compile(t, `
do:
  - scope: s
    eventHandlers: [{onAlarm: 1h, do: []}, {onEvent: e, do: []}]
    terminationHandler: []
    compensationHandler: []
    faultHandlers: [{catch: [a, b], do: []}, {catchAll: [compensate]}]
    do:
      - pick: [{onAlarm: {for: 1s}, do: []}, {onMessage: m, do: []}]
  - {invoke: p.x, faultHandlers: [catchAll: []]}
  - {forEach: i, in: [], do: [exit]}
  - switch: [{when: true, do: []}, {otherwise: []}]
  - flow: [{while: false, do: []}, {repeatUntil: true, do: []}, {sequence: [log: x]}]
`)
	var outline strings.Builder
	next := 0
	var walk func(a, parent *dsl.Activity, depth int)
	walk = func(a, parent *dsl.Activity, depth int) {
		if a.ID != next || p.Activities[a.ID] != a || a.Parent != parent {
			t.Errorf("%s has ID %d, want %d, or the wrong parent", a.Label, a.ID, next)
		}
		next++
		label := a.Label
		if a.Implicit {
			label = "(" + label + ")"
		}
		fmt.Fprintf(&outline, "\n%2d %s%s", a.ID, strings.Repeat(" ", depth), label)
		for _, child := range a.Children() {
			walk(child, a, depth+1)
		}
	}
	walk(p.Root, nil, 0)
	equal(t, "outline", outline.String(), `
 0 (process p)
 1  (do)
 2   scope s
 3    (do)
 4     pick
 5      (onMessage m)
 6      (onAlarm for 1s)
 7    (catch a, b)
 8     (do)
 9    (catchAll)
10     (do)
11      compensate
12    (compensationHandler)
13     (do)
14    (terminationHandler)
15     (do)
16    (onEvent e)
17     (do)
18    (onAlarm 1h)
19     (do)
20   (invoke p.x)
21    invoke p.x
22    (catchAll)
23     (do)
24   forEach i
25    (iteration)
26     (do)
27      exit
28   switch
29    (when true)
30    (otherwise)
31   flow
32    while false
33     (do)
34    repeatUntil true
35     (do)
36    sequence
37     log`)
}

func TestLabelsAreOneShortLine(t *testing.T) {
	p := compile(t, "do:\n  - while: |\n      false ||\n      input == '"+strings.Repeat("é", 50)+"'\n    do: []")
	equal(t, "label", p.Activities[2].Label, "while false || input == '"+strings.Repeat("é", 30)+"…")
}

func TestProcessSettings(t *testing.T) {
	p := everyKey(t)
	equal(t, "constants", p.Constants, map[string]expr.Value{"limit": 5000, "double": 10000, "days": 2})
	equal(t, "starts by message", p.StartsByMessage, true)
	equal(t, "stock's operations", p.Partners["stock"].Operations, []string{"release", "reserve"})
	equal(t, "stock's binding", p.Partners["stock"].Binding.Settings.(*dsl.HTTPBinding).URL, "http://localhost:9001")
	equal(t, "billing's binding", p.Partners["billing"].Binding, nil)
	equal(t, "fault name", p.FaultName("order:late"), "po:late")
	equal(t, "unprefixed fault name", p.FaultName("order"), "order")
	equal(t, "caught faults", p.Root.Kind.(*dsl.Scope).Catches[0].Faults, []string{"po:late", "timeout"})

	place, pay := p.Operations["place"], p.Operations["pay"]
	equal(t, "requests", []bool{place.Request, p.Operations["status"].Request, pay.Request}, []bool{true, true, false})
	equal(t, "holds", []expr.Duration{place.Hold, pay.Hold}, []expr.Duration{{Days: 2}, {Clock: 24 * time.Hour}})
	equal(t, "sets of pay", []string{pay.Sets[0].ID, pay.Sets[1].ID}, []string{"byOrder", "byOrder#2"})
	equal(t, "correlate: instance", len(pay.Receivers[0].Correlations), 0)
	equal(t, "receivers of a declared operation", len(p.Operations["unused"].Receivers), 0)
}

func TestStandardFaultsLoseTheirPrefix(t *testing.T) {
	p := compile(t, `
namespaces: {bpel: "http://docs.oasis-open.org/wsbpel/2.0/process/executable"}
do: [empty]`)
	equal(t, "name", p.FaultName("bpel:joinFailure"), expr.JoinFailure)
}

func TestVariables(t *testing.T) {
	p := everyKey(t)
	root := p.Root.Kind.(*dsl.Scope)
	equal(t, "process", variableNames(root), "input total receipt nothing next order hold quantities payment booked verdict")
	equal(t, "receipt has no value", root.Variables[2].Initial == nil, true)
	equal(t, "null is a value", root.Variables[3].Initial != nil, true)
	for label, want := range map[string]string{
		"invoke stock.reserve": "", "compensationHandler": "request hold", "catch rejected": "fault",
		"onEvent status": "query", "iteration": "line", "scope payment": "total",
	} {
		_, s := find[*dsl.Scope](p, label)
		equal(t, label, variableNames(s), want)
	}
}

func TestEventWritesADeclaredVariable(t *testing.T) {
	p := compile(t, "variables: {last: }\neventHandlers: [{onEvent: e, into: last, do: []}]\ndo: []")
	_, s := find[*dsl.Scope](p, "onEvent e")
	equal(t, "variables of the event", variableNames(s), "")
}

func TestDefaults(t *testing.T) {
	p := compile(t, `
do:
  - {invoke: p.x, retry: {attempts: 3}}
  - {scope: s, retry: {attempts: 2}, isolated: true, compensationHandler: [], do: []}`)
	_, invoke := find[*dsl.Invoke](p, "invoke p.x")
	retry := invoke.Retry
	equal(t, "invoke", []expr.Value{literal(invoke.Timeout), literal(retry.Attempts), literal(retry.Delay), literal(retry.Factor)},
		[]expr.Value{expr.Duration{Clock: 5 * time.Minute}, 3, expr.Duration{Clock: time.Second}, 2})
	equal(t, "invoke retries", retry.On, []string{"unavailable", "timeout"})
	_, s := find[*dsl.Scope](p, "s")
	equal(t, "scope retries", s.Retry.On, nil)
	equal(t, "isolated undo", s.Compensation.Kind.(*dsl.Scope).Isolated, true)
}

func TestCorrelationModes(t *testing.T) {
	p := compile(t, `
correlationSets:
  id: {a: message.a, a.reply: message.r, p.x: message.x, p.x.response: message.y}
do:
  - {receive: a, createInstance: true, correlate: id}
  - {receive: a, correlate: [id]}
  - {receive: a, correlate: {id: initiate}}
  - {reply: a, correlate: id}
  - {invoke: p.x, correlate: {id: match}, correlateResponse: id}`)
	var uses []dsl.Correlation
	for _, in := range p.Operations["a"].Receivers {
		uses = append(uses, in.Correlations...)
	}
	_, reply := find[*dsl.Reply](p, "reply a")
	_, invoke := find[*dsl.Invoke](p, "invoke p.x")
	uses = append(uses, reply.Correlations[0], invoke.Correlations[0], invoke.ResponseCorrelations[0])
	var modes []dsl.Mode
	var keys []string
	for _, use := range uses {
		modes, keys = append(modes, use.Mode), append(keys, use.Key[0].String())
	}
	equal(t, "modes", modes, []dsl.Mode{dsl.Join, dsl.Match, dsl.Initiate, dsl.Join, dsl.Match, dsl.Join})
	equal(t, "keys", keys, []string{"message.a", "message.a", "message.a", "message.r", "message.x", "message.y"})
}

func TestDefaultExchanges(t *testing.T) {
	p := compile(t, `
messageExchanges: [x]
eventHandlers: [{onEvent: e, do: []}, {onAlarm: 1h, do: []}]
do:
  - {forEach: i, name: serial, in: [], parallel: false, do: []}
  - {forEach: i, name: computed, in: [], parallel: "${input}", do: []}`)
	for name, want := range map[string][]string{"p": {"", "x"}, "onEvent e": {""}, "onAlarm 1h": nil, "serial": nil, "computed": {""}} {
		_, s := find[*dsl.Scope](p, name)
		equal(t, name, s.Exchanges, want)
	}
}

func TestLinks(t *testing.T) {
	p := compile(t, `
do:
  - flow:
      - scope: retried
        retry: {attempts: 2}
        sources: [whole]
        do:
          - scope: giver
            isolated: true
            do:
              - {invoke: p.x, name: call, sources: [out, near], compensationHandler: []}
          - {empty: , targets: [near]}
      - scope: taker
        isolated: true
        targets: [whole]
        suppressJoinFailure: false
        do:
          - {empty: , name: inner, targets: [out], after: call}
    name: all
    links: [out, near, whole]
    suppressJoinFailure: true`)
	_, flow := find[*dsl.Flow](p, "all")
	out, near, whole, after := flow.Links[0], flow.Links[1], flow.Links[2], flow.Links[3]
	retried, _ := find[*dsl.Scope](p, "retried")
	giver, _ := find[*dsl.Scope](p, "giver")
	wrapper, _ := find[*dsl.Scope](p, "call")
	call, _ := find[*dsl.Invoke](p, "call")
	inner, _ := find[*dsl.Empty](p, "inner")
	_, taker := find[*dsl.Scope](p, "taker")

	indexes := func(links []*dsl.Link) (all []int) {
		for _, link := range links {
			all = append(all, link.Index)
		}
		return all
	}
	equal(t, "held by", []bool{out.HeldBy == retried, near.HeldBy == giver, whole.HeldBy == nil}, []bool{true, true, true})
	equal(t, "after", []bool{after.After, after.Source == wrapper, after.Target == inner, out.After}, []bool{true, true, true, false})
	equal(t, "sources of the wrapper", indexes(wrapper.Sources), []int{0, 1, 3})
	equal(t, "exits of the invoke inside", indexes(call.Exits), nil)
	equal(t, "exits", indexes(retried.Exits), []int{0, 1, 2, 3})
	equal(t, "entries", indexes(taker.Entries), []int{0, 3})
	equal(t, "suppressed", []bool{p.Root.SuppressJoinFailure, call.SuppressJoinFailure, inner.SuppressJoinFailure}, []bool{false, true, false})
}

func TestCompensateTargets(t *testing.T) {
	p := compile(t, `
faultHandlers: [catchAll: [compensate: each, compensate: book]]
do:
  - {forEach: i, name: each, in: [], do: [{invoke: p.x, name: book, compensationHandler: []}]}`)
	for name, role := range map[string]dsl.Role{"each": dsl.IterationScope, "book": dsl.InvokeScope} {
		_, compensate := find[*dsl.Compensate](p, "compensate "+name)
		equal(t, name, compensate.Target.Kind.(*dsl.Scope).Role, role)
	}
}
