package segno_test

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/store"
	"github.com/segno/segno/store/memory"
)

func TestReceipts(t *testing.T) {
	r := newRig(t, twoMessages, segno.Config{})
	refusal, err := r.Send(t.Context(), "p", "pay", nil)
	wantFault(t, err, "invalidMessage")
	got := []segno.Receipt{refusal, r.send("pay", 1), r.send("open", 2), r.send("pay", 2)}
	wantEqual(t, "the receipts", got, []segno.Receipt{
		{Message: "1", Fate: segno.Refused}, {Message: "2", Fate: segno.Held},
		{Message: "3", Instance: "1", Fate: segno.Consumed}, {Message: "4", Instance: "1", Fate: segno.Consumed},
	})
	if m, err := r.Message(t.Context(), "1"); err != nil || !strings.Contains(m.Reason.Message, "message is null") {
		t.Errorf("the reason is %v, %v", m.Reason, err)
	}
}

func TestAddressedMessages(t *testing.T) {
	r := newRig(t, "output: ${note}\ndo: [{receive: note, into: note}]", segno.Config{})
	id := r.start(nil)
	for _, wrong := range []string{"2", "one", "", "01"} {
		_, err := r.Send(t.Context(), "p", "note", "lost", segno.To(wrong))
		wantFault(t, err, "noInstance")
	}
	_, err := r.Send(t.Context(), "p", "note", "lost")
	wantFault(t, err, "invalidMessage")
	r.send("note", "found", segno.To(id))
	r.wantOutput(id, `"found"`)
}

func TestADeadMessageCanBeSentAgain(t *testing.T) {
	virtually(t, "once", func(t *testing.T) {
		r := newRig(t, twoMessages, segno.Config{})
		early := r.send("pay", 7)
		time.Sleep(25 * time.Hour)
		r.wantFates(segno.Dead)
		id := r.send("open", 7).Instance
		receipt, err := r.Resend(t.Context(), early.Message)
		if want := (segno.Receipt{Message: early.Message, Instance: id, Fate: segno.Consumed}); err != nil || receipt != want {
			t.Fatalf("got %v, %v", receipt, err)
		}
		r.wantOutput(id, "7")
		_, err = r.Resend(t.Context(), early.Message)
		wantError(t, err, segno.ErrNotAllowed)
	})
}

func TestARepeatedRequestGetsTheSameReply(t *testing.T) {
	virtually(t, "before it, after it, and not after a week", func(t *testing.T) {
		r := newRig(t, `
operations: {ask: {id: message}}
do: [{receive: ask, createInstance: true}, wait: 1m, {reply: ask, with: "${instance.id}"}]`, segno.Config{})
		answers := make(chan string, 4)
		ask := func() {
			answer, err := r.Request(t.Context(), "p", "ask", "x")
			answers <- fmt.Sprint(answer, err)
		}
		go ask()
		synctest.Wait()
		ask()
		ask()
		time.Sleep(7 * 24 * time.Hour)
		ask()
		wantEqual(t, "the answers", []string{<-answers, <-answers, <-answers, <-answers}, []string{`"1" <nil>`, `"1" <nil>`, `"1" <nil>`, `"2" <nil>`})
		r.wantFates(segno.Consumed, segno.Ignored, segno.Ignored, segno.Consumed)
	})
}

func TestLimitsOnMessages(t *testing.T) {
	r := newRig(t, twoMessages, segno.Config{Limits: segno.Limits{MessageBytes: 1000, HeldMessages: 2}})
	var deep any
	for range 300 {
		deep = []any{deep}
	}
	for _, message := range []any{strings.Repeat("x", 2000), deep, make(chan int)} {
		_, err := r.Send(t.Context(), "p", "open", message)
		wantFault(t, err, "invalidMessage")
	}
	r.send("pay", 1)
	r.send("pay", 2)
	_, err := r.Send(t.Context(), "p", "pay", 3)
	wantError(t, err, segno.ErrTooManyHeld)
	r.send("open", 4)
	r.send("pay", 4)
	r.wantFates(segno.Refused, segno.Refused, segno.Refused, segno.Held, segno.Held, segno.Consumed, segno.Consumed)
}

func TestAnOverdueTimerFiresBeforeAMessage(t *testing.T) {
	var now atomic.Int64
	r := newRig(t, `
correlationSets: {id: {open: message, pay: message}}
do:
  - {receive: open, createInstance: true, correlate: id}
  - pick: [{onMessage: pay, correlate: id, do: [reply: pay]}, {onAlarm: 1h, do: []}]`,
		segno.Config{Now: func() time.Time { return time.Unix(now.Load(), 0) }})
	r.send("open", 1)
	now.Store(3601)
	_, err := r.Request(t.Context(), "p", "pay", 1)
	wantFault(t, err, "noInstance")
}

// meteredStore counts what the engine writes.
type meteredStore struct {
	store.Store
	bytes, messages int
}

type meteredTx struct {
	store.Tx
	*meteredStore
}

func (s *meteredStore) Update(ctx context.Context, write func(store.Tx) error) error {
	return s.Store.Update(ctx, func(tx store.Tx) error { return write(meteredTx{tx, s}) })
}

func (tx meteredTx) PutInstance(row store.Instance, change store.Change) error {
	tx.bytes += len(change.State)
	return tx.Tx.PutInstance(row, change)
}

func (tx meteredTx) PutMessage(m store.Message) error {
	tx.messages++
	return tx.Tx.PutMessage(m)
}

func TestABacklogPassesBetweenInstancesUntouched(t *testing.T) {
	virtually(t, "in a convoy", func(t *testing.T) {
		const items = 2000
		metered := &meteredStore{Store: memory.New()}
		r := newRig(t, `
output: ["${input}", "${second}"]
correlationSets: {batch: {item: '"all"'}}
do:
  - {receive: item, createInstance: true, correlate: batch}
  - {receive: item, into: second, correlate: batch}
  - wait: 1s`, segno.Config{Store: metered})
		for n := range items {
			r.send("item", n)
		}
		time.Sleep(time.Hour)
		r.wantOutput(fmt.Sprint(items/2), fmt.Sprintf("[%d,%d]", items-2, items-1))
		r.must(r.Close())
		if metered.messages > 2*items {
			t.Fatalf("%d messages took %d writes", items, metered.messages)
		}
	})
}
