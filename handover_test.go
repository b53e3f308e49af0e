package segno_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/partner"
	"github.com/segno/segno/store/memory"
)

// withOther adds a second process, named other.
func (r *rig) withOther(caller, yaml string) {
	r.t.Helper()
	other, err := segno.Parse("other.yaml", []byte("segno: 1\nprocess: other\n"+yaml))
	r.must(err)
	r.config.Processes = []*segno.Process{parse(r.t, "partners: {o: {process: other}}\n"+caller), other}
	r.restart()
}

func TestTheProcessBinding(t *testing.T) {
	const slowCredit = `
do:
  - {receive: check, createInstance: true}
  - wait: 10d
  - switch: [{when: input > 100, do: [{reply: check, fault: tooMuch}]}, otherwise: [{reply: check, with: "${input * 2}"}]]`
	virtually(t, "a request gets its reply or fault, once, across a late restart", func(t *testing.T) {
		r := newRig(t, "do: []", segno.Config{})
		r.withOther(
			"output: ${got}\ndo: [{invoke: o.check, with: \"${input}\", into: got, timeout: 30d}]", slowCredit)
		small, large := r.start(4), r.start(400)
		next, err := r.Settle(t.Context())
		if want := time.Now().AddDate(0, 0, 10); err != nil || !next.Equal(want) {
			t.Fatalf("it settled until %v, %v", next, err)
		}
		time.Sleep(9 * 24 * time.Hour)
		r.must(r.Drain(t.Context()))
		r.restart()
		r.wantOutput(small, "8")
		_, err = r.Wait(t.Context(), large)
		wantFault(t, err, "tooMuch")
		r.wantFates(segno.Consumed, segno.Consumed)
	})
	virtually(t, "start starts one that has no start activity", func(t *testing.T) {
		r := newRig(t, "do: []", segno.Config{})
		r.withOther("output: ${got.instance}\ndo: [{invoke: o.start, with: 5, into: got}]", "output: ${input}\ndo: []")
		r.wantOutput(r.start(nil), `"2"`)
		r.wantOutput("2", "5")
	})
	t.Run("an operation that the other lacks is refused at once", func(t *testing.T) {
		_, err := segno.New(segno.Config{Store: memory.New(), Processes: []*segno.Process{parse(t, "partners: {o: {process: p}}\ndo: [invoke: o.chek, receive: check]")}})
		if err == nil || !strings.Contains(err.Error(), `"chek" was not found; the process p has check`) {
			t.Fatalf("the error is %v", err)
		}
	})
}

func TestOneWayMessagesAreHandedOverOnceAndInOrder(t *testing.T) {
	for _, commits := range []bool{false, true} {
		for nth := range int64(8) {
			synctest.Test(t, func(t *testing.T) {
				flaky := &flakyStore{Store: memory.New(), commits: commits}
				r := newRig(t, "do: []", segno.Config{Store: flaky})
				r.withOther(`do: [wait: 1s, {forEach: i, from: 1, to: 4, do: [{invoke: o.item, with: "${i}"}]}]`, `
correlationSets: {all: {item: "1"}}
output: ${[input, rest]}
do:
  - {receive: item, createInstance: true, correlate: all}
  - {forEach: i, from: 1, to: 3, collect: "${item}", into: rest, do: [{receive: item, into: item, correlate: all}]}`)
				id := r.start(nil)
				synctest.Wait()
				flaky.countdown.Store(nth + 1)
				r.wantOutput(id, "null")
				others := r.ids(segno.Filter{Process: "other"})
				r.wantOutput(others[0], "[1,[2,3,4]]")
				r.wantFates(segno.Consumed, segno.Consumed, segno.Consumed, segno.Consumed)
			})
		}
	}
}

func deliverTo(t *testing.T, sink partner.Sink, d partner.Delivery) error {
	_, err := sink.Deliver(t.Context(), d)
	return err
}

func TestSinks(t *testing.T) {
	virtually(t, "a key counts once, and a mark moves with its message but not with a repeat", func(t *testing.T) {
		r := newRig(t, "do: []", segno.Config{})
		for i, source := range []string{"a", "a", "b"} {
			r.must(deliverTo(t, r.Sink(source, "p", ""), partner.Delivery{Key: "k", Mark: fmt.Sprint(i)}))
			time.Sleep(30 * 24 * time.Hour)
		}
		wantEqual(t, "the instances", r.ids(segno.Filter{}), []string{"1", "2"})
		r.must(r.Sink("a", "p", "").SetMark(t.Context(), "too late"))
		if mark, err := r.Sink("a", "p", "").Mark(t.Context()); mark != "0" || err != nil {
			t.Fatalf("the mark is %q, %v", mark, err)
		}
	})
	t.Run("a delivery has a receipt, unless too many are held", func(t *testing.T) {
		r := newRig(t, "correlationSets: {c: {go: message}}\ndo: [{receive: go, correlate: {c: initiate}}]", segno.Config{Limits: segno.Limits{HeldMessages: 1}})
		receipt, err := r.Sink("s", "p", "").Deliver(t.Context(), partner.Delivery{Key: "k"})
		r.must(err)
		wantEqual(t, "the receipt", []string{receipt.Message, receipt.Instance, receipt.Fate}, []string{"1", "1", "consumed"})
		r.must(deliverTo(t, r.Sink("s", "p", "go"), partner.Delivery{Body: 1}))
		wantError(t, deliverTo(t, r.Sink("s", "p", "go"), partner.Delivery{Body: 2}), partner.ErrTooManyHeld)
	})
	t.Run("a source's refused start is stored, and a caller's is not", func(t *testing.T) {
		r := newRig(t, "do: []", segno.Config{Limits: segno.Limits{MessageBytes: 100}})
		_, err := r.Start(t.Context(), "p", strings.Repeat("x", 200))
		wantFault(t, err, "invalidMessage")
		sink, broken := r.Sink("hook", "p", ""), partner.Delivery{Body: "{", Key: "k", Unreadable: errors.New("it breaks off")}
		wantFault(t, deliverTo(t, sink, broken), "invalidMessage")
		if m, err := r.Message(t.Context(), "1"); err != nil || m.Body.Raw() != "{" || !strings.Contains(m.Reason.Message, "it breaks off") {
			t.Fatalf("the message is %+v, %v", m, err)
		}
		r.must(deliverTo(t, sink, partner.Delivery{Key: "k"}))
		broken.Key, broken.KeepRefused = "other", true
		r.must(deliverTo(t, sink, broken))
		r.wantFates(segno.Refused, segno.Consumed, segno.Dead)
	})
	t.Run("what is refused can be kept dead, and sent again once it fits", func(t *testing.T) {
		version := "operations: {go: {schema: {type: %s}}}\ndo: [{receive: go, createInstance: true}]"
		r := newRig(t, fmt.Sprintf(version, "string"), segno.Config{Limits: segno.Limits{MessageBytes: 100}})
		sink := r.Sink("queue", "p", "go")
		wantFault(t, deliverTo(t, sink, partner.Delivery{Body: 1, Key: "a"}), "invalidMessage")
		for _, d := range []partner.Delivery{
			{Body: 1, Key: "a"}, {Body: 1, Key: "a"}, {Body: "{", Unreadable: errors.New("it breaks off")}, {Body: strings.Repeat("x", 200)},
		} {
			d.KeepRefused = true
			r.must(deliverTo(t, sink, d))
		}
		r.wantFates(segno.Refused, segno.Dead, segno.Dead, segno.Dead)
		_, err := r.Resend(t.Context(), "2")
		wantFault(t, err, "invalidMessage")
		_, err = r.Resend(t.Context(), "4")
		wantError(t, err, segno.ErrNotAllowed)
		r.change(fmt.Sprintf(version, "number"), false)
		_, err = r.Resend(t.Context(), "2")
		r.must(err)
		r.wantFates(segno.Refused, segno.Consumed, segno.Dead, segno.Dead)
	})
}
