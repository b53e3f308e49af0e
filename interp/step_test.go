package interp_test

import (
	"slices"
	"testing"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/internal/generate"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/segnotest"
)

func TestCases(t *testing.T) { segnotest.Run(t, "testdata") }

// drive runs a process that takes no messages to its end, and returns all its effects. Its calls end in the
// faults in turn, where "" is a success, and after those they succeed. An operator retries what fails.
func drive(t *testing.T, yaml string, faults ...string) (all interp.Effects) {
	t.Helper()
	process, err := dsl.Parse("p.yaml", []byte("segno: 1\nprocess: p\npartners: {p: }\n"+yaml), dsl.Options{})
	if err != nil {
		t.Fatal(err)
	}
	now := generate.Start
	in := interp.New(process, instanceID, now, nil, nil)
	for !in.Status().Ended() {
		var event interp.Event = interp.Tick{}
		if calls := in.Calls(); in.Status() == interp.Suspended {
			event = interp.Retry
		} else if len(calls) == 0 {
			wake, wakes := in.Wake()
			if now = wake.Time; !wakes {
				t.Fatalf("the instance waits for %v", in.Waits(10))
			}
		} else if n := len(all.Calls) - len(calls); n < len(faults) && faults[n] != "" {
			event = interp.Answer{Call: calls[0].Order, Fault: &expr.Fault{Name: faults[n]}}
		} else {
			event = interp.Answer{Call: calls[0].Order}
		}
		s := in.Handle(interp.Moment{Time: now}, event)
		all.Calls, all.History = append(all.Calls, s.Calls...), append(all.History, s.History...)
	}
	return all
}

// The rounds of a loop are different calls even when they send the same, which no generated process does.
func TestKeysOfEqualCallsInALoop(t *testing.T) {
	for name, test := range map[string]struct {
		yaml   string
		faults []string
		keys   string
	}{
		"a key that was taken up again does not go on to the next round": {`
do:
  - scope:
    retry: {attempts: 2}
    variables: {round: 0}
    do:
      - while: round < 2
        do:
          - assign: {round: "${round + 1}"}
          - {invoke: p.charge, faultHandlers: [{catch: unavailable, do: []}]}`,
			[]string{"timeout", "unavailable"}, "aab"},
		"an inner retry does not take up the key of an earlier round": {`
do:
  - scope:
    retry: {attempts: 2}
    variables: {round: 0}
    do:
      - while: round < 2
        do:
          - assign: {round: "${round + 1}"}
          - scope:
            retry: {attempts: 2, on: rejected}
            faultHandlers: [{catch: timeout, do: []}]
            do: [invoke: p.charge]`,
			[]string{"timeout", "rejected"}, "abc"},
		"a key that an inner retry has settled is not taken up by an outer one": {`
do:
  - scope:
    retry: {attempts: 2}
    do:
      - {scope: , retry: {attempts: 2}, do: [invoke: p.charge]}
      - invoke: p.ship`,
			[]string{"timeout", "", "rejected"}, "aabcd"},
		"an operator's retry keeps the key, and the next round has its own": {`
do:
  - scope:
    variables: {round: 0}
    do: [empty]
    compensationHandler:
      - while: round < 2
        do: [assign: {round: "${round + 1}"}, invoke: p.refund]
  - throw: stop`,
			[]string{"timeout", "", "timeout"}, "aabb"},
	} {
		var seen []string
		keys := ""
		for _, call := range drive(t, test.yaml, test.faults...).Calls {
			if !slices.Contains(seen, call.Key) {
				seen = append(seen, call.Key)
			}
			keys += string(rune('a' + slices.Index(seen, call.Key)))
		}
		if keys != test.keys {
			t.Errorf("%s: the keys are %s, want %s", name, keys, test.keys)
		}
	}
}

func TestHistoryShowsTheFalseJoinOfAnInvokeWithHandlers(t *testing.T) {
	for suppress, want := range map[string]interp.EntryKind{"true": interp.EntrySkipped, "false": interp.EntryFaulted} {
		history := drive(t, `
suppressJoinFailure: `+suppress+`
do:
  - flow:
      - {empty: , sources: {go: "false"}}
      - {invoke: p.book, targets: go, compensationHandler: [empty]}
    links: go`).History
		if !slices.ContainsFunc(history, func(e interp.Entry) bool { return e.Kind == want }) {
			t.Errorf("with suppressJoinFailure: %s, nothing is %v in %v", suppress, want, history)
		}
	}
}
