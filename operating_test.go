package segno_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"go.opentelemetry.io/otel/trace"

	"github.com/segno/segno"
	"github.com/segno/segno/store/memory"
)

func TestIdempotencyKeysOfSenders(t *testing.T) {
	key := segno.IdempotencyKey("k\x00")
	virtually(t, "a message", func(t *testing.T) {
		r := newRig(t, twoMessages, segno.Config{})
		_, err := r.Send(t.Context(), "p", "open", nil, key)
		wantFault(t, err, "invalidMessage")
		first := r.send("open", 1, key)
		r.restart()
		wantEqual(t, "the receipts", []segno.Receipt{r.send("open", 2, key)}, []segno.Receipt{first})
		r.send("pay", 1, key)
		time.Sleep(7*24*time.Hour + 1)
		r.send("open", 3, key)
		r.wantFates(segno.Refused, segno.Consumed, segno.Consumed, segno.Consumed)
	})
	virtually(t, "a request, whose reply outlives its sender and the engine", func(t *testing.T) {
		r := newRig(t, `do: [{receive: ask, createInstance: true}, wait: 1h, {reply: ask, with: "${input}"}]`, segno.Config{})
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		_, err := r.Request(ctx, "p", "ask", "first", key)
		wantError(t, err, context.DeadlineExceeded)
		r.restart()
		if answer, err := r.Request(t.Context(), "p", "ask", "second", key); err != nil || answer.Raw() != "first" {
			t.Fatalf("got %v, %v", answer, err)
		}
	})
	virtually(t, "starts that race", func(t *testing.T) {
		r := newRig(t, "do: []", segno.Config{})
		var starters sync.WaitGroup
		for range 20 {
			starters.Go(func() {
				if id, err := r.Start(t.Context(), "p", nil, key); id != "1" || err != nil {
					t.Errorf("got %q, %v", id, err)
				}
			})
		}
		starters.Wait()
	})
}

func (r *rig) ids(filter segno.Filter) []string {
	r.t.Helper()
	list, err := r.List(r.t.Context(), filter)
	r.must(err)
	var ids []string
	for _, in := range list {
		ids = append(ids, in.ID)
	}
	return ids
}

func TestInstancesAreFoundByTheirKeysAlsoOnceEnded(t *testing.T) {
	r := newRig(t, twoMessages, segno.Config{})
	for _, key := range []any{4711, "a,b", 4711} {
		r.send("open", key)
		r.send("pay", key)
	}
	for key, want := range map[string][]string{"4711": {"1", "3"}, "id=4711": {"1", "3"}, "4711.0": {"1", "3"}, "id=4711.0": {"1", "3"}, "a,b": {"2"}, "other=4711": nil, "47": nil} {
		wantEqual(t, "the instances with "+key, r.ids(segno.Filter{Key: key}), want)
	}
	keys, err := r.Keys(t.Context(), "1")
	r.must(err)
	wantEqual(t, "the keys", keys, []segno.Key{{Key: "id=4711"}})
}

func TestRetentionDropsNothingOwed(t *testing.T) {
	virtually(t, "in the background", func(t *testing.T) {
		r := newRig(t, `
correlationSets: {id: {open: message, pay: message}}
do:
  - {receive: open, createInstance: true, correlate: id}
  - {receive: pay, correlate: id}
  - reply: open`, segno.Config{Retain: time.Hour})
		for n := range 300 {
			r.send("open", n)
			r.send("pay", n)
		}
		open := r.send("open", "unanswered")
		r.send("pay", "dies")
		r.send("open", "remembered", segno.IdempotencyKey("k"))
		r.send("pay", "remembered")
		time.Sleep(59 * time.Minute)
		if n := len(r.ids(segno.Filter{})); n != 302 {
			t.Fatalf("%d instances are left too soon", n)
		}
		time.Sleep(48 * time.Hour)
		wantEqual(t, "the instances", r.ids(segno.Filter{}), []string{open.Instance})
		r.wantFates(segno.Consumed, segno.Dead, segno.Consumed)
		time.Sleep(6 * 24 * time.Hour)
		r.wantFates(segno.Consumed, segno.Dead)
		r.send("pay", "unanswered")
		_, err := r.Reply(t.Context(), open.Message)
		r.must(err)
	})
	virtually(t, "an answer may come for an instance that is gone", func(t *testing.T) {
		r := newRig(t, "partners: {s: }\ndo: [flow: [invoke: s.a, exit]]", segno.Config{Retain: time.Second, Partners: failing("hang", "hang").partners()})
		r.start(nil)
		time.Sleep(time.Hour)
		r.wantStatus(r.start(nil), segno.Exited)
		if next, err := r.Settle(t.Context()); err != nil || !next.IsZero() {
			t.Fatalf("still due: %v, %v", next, err)
		}
	})
}

func TestDrainStoresTheAnswersInFlightAndStartsNoMore(t *testing.T) {
	virtually(t, "and the next engine goes on", func(t *testing.T) {
		s := &spy{answer: func(context.Context, segno.Call, int) (any, error) { time.Sleep(time.Second); return nil, nil }}
		r := newRig(t, "partners: {s: }\ndo: [invoke: s.a, invoke: s.b]", segno.Config{Partners: s.partners()})
		id := r.start(nil)
		r.must(r.Drain(t.Context()))
		wantEqual(t, "the calls", s.operations(), []string{"a"})
		r.restart()
		r.wantOutput(id, "null")
		wantEqual(t, "the calls", s.operations(), []string{"a", "b"})
	})
}

func TestABacklogOfCallsWaitsInTheStore(t *testing.T) {
	virtually(t, "and each is made once", func(t *testing.T) {
		const instances = 3000
		up := make(chan struct{})
		s := &spy{answer: func(context.Context, segno.Call, int) (any, error) { <-up; return nil, nil }}
		r := newRig(t, "partners: {s: }\ndo: [invoke: s.a, invoke: s.b]", segno.Config{Partners: s.partners(), Limits: segno.Limits{CachedInstances: 10}})
		for range instances {
			r.start(nil)
		}
		synctest.Wait()
		if inMemory, err := segno.CallsInMemory(r.Engine); err != nil || inMemory > 1200 {
			t.Errorf("%d calls are in memory (%v)", inMemory, err)
		}
		close(up)
		synctest.Wait()
		keys := s.each(func(c segno.Call) string { return c.Key })
		slices.Sort(keys)
		if made, done := len(keys), len(r.ids(segno.Filter{Status: segno.Completed})); made != 2*instances || len(slices.Compact(keys)) != made || done != instances {
			t.Fatalf("%d calls were made, and %d instances completed", made, done)
		}
	})
}

func TestAWaiterHearsOfACommitThatWasReportedAsFailed(t *testing.T) {
	virtually(t, "a reply", func(t *testing.T) {
		flaky := &flakyStore{Store: memory.New(), commits: true}
		r := newRig(t, `do: [{receive: ask, createInstance: true}, wait: 1s, {reply: ask, with: 1}]`, segno.Config{Store: flaky})
		receipt := r.send("ask", nil)
		synctest.Wait()
		flaky.countdown.Store(1)
		if answer, err := r.Reply(t.Context(), receipt.Message); err != nil || answer.Raw() != 1 {
			t.Fatalf("got %v, %v", answer, err)
		}
		synctest.Wait()
		flaky.countdown.Store(1)
		_, err := r.Send(t.Context(), "p", "ask", nil)
		wantError(t, err, segno.ErrStore)
	})
}

func TestACallIsInTheTraceOfTheMessageThatCausedIt(t *testing.T) {
	virtually(t, "across a restart", func(t *testing.T) {
		s := &spy{answer: func(ctx context.Context, _ segno.Call, _ int) (any, error) {
			return trace.SpanContextFromContext(ctx).TraceID().String()[:2], nil
		}}
		r := newRig(t, `
partners: {s: }
output: ${a + b}
correlationSets: {id: {open: message, pay: message}}
do:
  - {receive: open, createInstance: true, correlate: id}
  - wait: 1s
  - {invoke: s.a, into: a}
  - {receive: pay, correlate: id}
  - {invoke: s.b, into: b}`, segno.Config{Partners: s.partners()})
		for i, operation := range []string{"open", "pay"} {
			ctx := trace.ContextWithSpanContext(t.Context(), trace.NewSpanContext(trace.SpanContextConfig{TraceID: trace.TraceID{byte(i + 1)}, SpanID: trace.SpanID{1}}))
			_, err := r.Send(ctx, "p", operation, 1)
			r.must(err)
		}
		r.restart()
		r.wantOutput("1", `"0102"`)
	})
}

func TestHistoryInPages(t *testing.T) {
	virtually(t, "of any size", func(t *testing.T) {
		r := newRig(t, `do: [{forEach: i, from: 1, to: 20, do: [log: "${i}", wait: 1s]}]`, segno.Config{Limits: segno.Limits{HistoryHead: 7, HistoryTail: 9}})
		id := r.start(nil)
		r.wantOutput(id, "null")
		whole, err := r.History(t.Context(), id)
		r.must(err)
		for size := 1; size <= len(whole)+1; size++ {
			var paged []segno.Entry
			for from := 0; from != 0 || paged == nil; {
				var page []segno.Entry
				page, from, err = r.HistoryPage(t.Context(), id, from, size)
				if r.must(err); len(page) == 0 || len(page) > size {
					t.Fatalf("a page of %d has %d entries", size, len(page))
				}
				paged = append(paged, page...)
			}
			wantEqual(t, fmt.Sprint("the entries in pages of ", size), paged, whole)
		}
	})
}

type tally struct{ strings.Builder }

func (t *tally) Message(_, operation string, fate segno.Fate) {
	fmt.Fprintf(t, "%s %s; ", operation, fate)
}
func (t *tally) Ended(in segno.Summary)           { fmt.Fprintf(t, "%s; ", in.Status) }
func (t *tally) Commit(int, time.Duration, error) {}
func (t *tally) Call(call segno.Call, fault *segno.Fault, took time.Duration) {
	fmt.Fprintf(t, "%s %t %s; ", call.Operation, fault == nil, took)
}

func TestTheMeter(t *testing.T) {
	virtually(t, "counts fates, attempts and endings", func(t *testing.T) {
		meter := &tally{}
		r := newRig(t, "partners: {s: }\ndo: [{receive: go, createInstance: true}, {invoke: s.a, retry: {attempts: 2}}]",
			segno.Config{Meter: meter, Partners: failing("hang").partners()})
		r.wantOutput(r.send("go", nil).Instance, "null")
		if want := "go consumed; a false 5m0s; a true 0s; completed; "; meter.String() != want {
			t.Fatalf("got %q, want %q", meter.String(), want)
		}
	})
}
