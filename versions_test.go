package segno_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/segno/segno"
)

func eitherWay(t *testing.T, test func(t *testing.T, restart bool)) {
	virtually(t, "by a reload", func(t *testing.T) { test(t, false) })
	virtually(t, "by a restart", func(t *testing.T) { test(t, true) })
}

func orderKeyedBy(version, payKey, schema string) string {
	return fmt.Sprintf(`
output: %s ${payment.n}
operations: {pay: {schema: {required: [%s]}}}
correlationSets: {id: {open: message, pay: %s}}
do:
  - {receive: open, createInstance: true, correlate: id}
  - {receive: pay, correlate: id, into: payment}`, version, schema, payKey)
}

type payment map[string]any

func TestANewKeyStrandsNoOldInstance(t *testing.T) {
	eitherWay(t, func(t *testing.T, restart bool) {
		r := newRig(t, orderKeyedBy("old", "message.order", "order"), segno.Config{})
		old := r.send("open", 1).Instance
		r.send("pay", payment{"order": 8, "ref": 3, "n": "early"})
		r.change(orderKeyedBy("new", "message.ref", "ref"), restart)

		_, err := r.Send(t.Context(), "p", "open", 1)
		wantFault(t, err, "duplicate")
		next := r.send("open", 2).Instance
		// Each has a key that an instance holds, but not in that instance's version.
		r.send("pay", payment{"order": 2, "ref": 1, "n": "for neither"})
		r.wantStatus(old, segno.Waiting)
		r.wantStatus(next, segno.Waiting)

		r.send("pay", payment{"order": 1, "n": "by the old schema"})
		r.wantOutput(old, `"old by the old schema"`)
		r.send("pay", payment{"order": 9, "ref": 2, "n": "by ref"})
		r.wantOutput(next, `"new by ref"`)
		r.wantOutput(r.send("open", 3).Instance, `"new early"`)
	})
}

func TestAnEndedInstanceOfAnOldVersionCanStillBeShown(t *testing.T) {
	eitherWay(t, func(t *testing.T, restart bool) {
		r := newRig(t, "output: old\ndo: [log: once]", segno.Config{})
		id := r.start(nil)
		r.change("output: new\ndo: []", restart)
		r.wantOutput(id, `"old"`)
		r.wantOutput(r.start(nil), `"new"`)
		history, err := r.History(t.Context(), id)
		if err != nil || history[0].Activity.Pos.Line != 4 {
			t.Fatalf("the history is %v, %v", history, err)
		}
		if counts, err := r.Counts(t.Context()); err != nil || len(counts) != 2 || counts[0].Instances != 1 {
			t.Fatalf("the counts are %v, %v", counts, err)
		}
	})
}

func TestOldInstancesUseTodaysBindings(t *testing.T) {
	eitherWay(t, func(t *testing.T, restart bool) {
		version := "partners: {s: {mock: {a: [reply: %s]}}}\noutput: ${a}\ndo: [wait: 1h, {invoke: s.a, into: a}]"
		r := newRig(t, fmt.Sprintf(version, "here"), segno.Config{})
		id := r.start(nil)
		r.change(fmt.Sprintf(version, "moved"), restart)
		r.wantOutput(id, `"moved"`)
	})
}

func TestAnOldVersionsUnboundPartnerSuspendsOnlyItsCallers(t *testing.T) {
	virtually(t, "until it is bound", func(t *testing.T) {
		partners := new(spy).partners()
		r := newRig(t, "partners: {s: }\ndo: [wait: 1h, invoke: s.a]", segno.Config{Partners: partners})
		id := r.start(nil)
		r.config.Partners = nil
		r.change("do: []", true)
		wantSuspended(r, id, "s is not bound")
		r.config.Partners = partners
		r.restart()
		r.must(r.Resume(t.Context(), id))
		r.wantOutput(id, "null")
	})
}

func TestARemovedProcessEndsItsInstancesAndStartsNoMore(t *testing.T) {
	r := newRig(t, twoMessages, segno.Config{})
	id := r.send("open", 1).Instance
	r.must(r.Reload(t.Context(), nil, nil))
	_, err := r.Send(t.Context(), "p", "open", 2)
	wantFault(t, err, "noInstance")
	r.send("pay", 1)
	r.wantOutput(id, "1")
}

func TestAReloadThatIsRefusedChangesNothing(t *testing.T) {
	r := newRig(t, "output: old\ndo: []", segno.Config{})
	err := r.Reload(t.Context(), []*segno.Process{parse(t, "partners: {s: }\ndo: [invoke: s.a]")}, nil)
	if err == nil || !strings.Contains(err.Error(), "s is not bound") {
		t.Fatalf("the error is %v", err)
	}
	r.wantOutput(r.start(nil), `"old"`)
}

func TestABacklogPassesToTheNewVersion(t *testing.T) {
	eitherWay(t, func(t *testing.T, restart bool) {
		version := `
output: %s ${input.n}
correlationSets: {batch: {item: message.%s}}
do: [{receive: item, createInstance: true, correlate: batch}, wait: 1m, {switch: [{when: false, do: [{receive: item, correlate: batch}]}]}]`
		r := newRig(t, fmt.Sprintf(version, "old", "a"), segno.Config{})
		for n := range 3 {
			r.send("item", payment{"a": "same", "b": n, "n": n})
		}
		r.change(fmt.Sprintf(version, "new", "b"), restart)
		time.Sleep(2 * time.Minute)
		r.wantOutput("1", `"old 0"`)
		r.wantOutput("2", `"new 1"`)
		r.wantOutput("3", `"new 2"`)
	})
}
