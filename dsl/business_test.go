package dsl_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/segno/segno/dsl"
)

// outline has a line for each activity that show has something to say about.
func outline(t *testing.T, text string, show func(*dsl.Activity) string) string {
	t.Helper()
	p, err := dsl.Parse("p.yaml", []byte("segno: 1\nprocess: p\npartners: {q: }\n"+text), dsl.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, a := range p.Activities {
		if line := show(a); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "; ")
}

func TestOnFaultIsInherited(t *testing.T) {
	got := outline(t, `
onFault: suspend
do:
  - invoke: q.a
  - {invoke: q.b, onFault: propagate, compensationHandler: [invoke: q.c]}
  - {scope: , onFault: propagate, do: [invoke: q.d, {invoke: q.e, onFault: suspend}]}
`, func(a *dsl.Activity) string {
		if k, ok := a.Kind.(*dsl.Invoke); ok && a.SuspendOnFault {
			return k.Operation
		}
		return ""
	})
	equal(t, "suspends", got, "a; e")
}

func TestWhatHasAScopeAroundIt(t *testing.T) {
	got := outline(t, `
do:
  - call: child
  - {call: peer, autonomy: peer}
  - {call: handled, autonomy: peer, faultHandlers: [catchAll: [empty]]}
  - task: plain
  - {task: reminded, eventHandlers: [{onAlarm: 1d, do: [empty]}]}
`, func(a *dsl.Activity) string {
		if s, ok := a.Kind.(*dsl.Scope); ok && s.Role == dsl.InvokeScope {
			return s.Body.Label
		}
		return ""
	})
	equal(t, "wrapped", got, "call child; call handled; task reminded")
}

func TestEachHandlerOfATaskIsGivenIt(t *testing.T) {
	got := outline(t, `
do:
  - task: approve
    into: verdict
    faultHandlers: [catchAll: [empty]]
    compensationHandler: [empty]
    eventHandlers: [{onEvent: nudge, into: note, do: [empty]}]
`, func(a *dsl.Activity) string {
		s, ok := a.Kind.(*dsl.Scope)
		if !ok {
			return ""
		}
		var names []string
		for _, v := range s.Variables {
			names = append(names, v.Name)
		}
		return strings.Join(names, " ")
	})
	equal(t, "variables", got, "input verdict; fault task; request verdict task; task note")
}

func TestALinkOutOfAnAtomicScopeIsHeld(t *testing.T) {
	got := outline(t, `
do:
  - join: race
    flow:
      - {scope: batch, atomic: true, do: [{send: q.a, name: sent}]}
      - {empty: , after: sent}
`, func(a *dsl.Activity) string {
		if flow, ok := a.Kind.(*dsl.Flow); ok {
			return fmt.Sprint(flow.Join == dsl.JoinRace, " ", flow.Links[0].HeldBy.Name)
		}
		return ""
	})
	equal(t, "flow", got, "true batch")
}
