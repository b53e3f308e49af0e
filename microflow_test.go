package segno_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/partner"
	"github.com/segno/segno/store"
	"github.com/segno/segno/store/memory"
)

var pricing = files{
	"p":     "durable: false\nuses: [rules.yaml]\npartners: {s: }\noutput: ${input * rate}\ndo: [{invoke: s.a, with: '${input}'}, {decide: rules, into: rate}]",
	"rules": "rules: [then: 2]",
	"quote": `
durable: false
uses: [p.yaml]
operations: {pay: {when: message != 0, schema: {type: number}}}
do: [{receive: pay, createInstance: true, into: n}, {call: p, with: '${n}', into: n}, {reply: pay, with: '${n}'}]`,
}

// watchedStore counts what would be written, and fails on demand.
type watchedStore struct {
	store.Store
	writes atomic.Int64
	down   atomic.Bool
}

var errDown = errors.New("the disk is gone")

func (s *watchedStore) View(ctx context.Context, read func(store.Reader) error) error {
	if s.down.Load() {
		return errDown
	}
	return s.Store.View(ctx, read)
}

func (s *watchedStore) Update(ctx context.Context, write func(store.Tx) error) error {
	if s.down.Load() {
		return errDown
	}
	return s.Store.Update(ctx, func(tx store.Tx) error { return write(watchedTx{tx, &s.writes}) })
}

type watchedTx struct {
	store.Tx
	writes *atomic.Int64
}

func (t watchedTx) count(err error) error {
	t.writes.Add(1)
	return err
}

func (t watchedTx) PutMark(name, value string) error     { return t.count(t.Tx.PutMark(name, value)) }
func (t watchedTx) PutVersion(v store.Version) error     { return t.count(t.Tx.PutVersion(v)) }
func (t watchedTx) PutMessage(m store.Message) error     { return t.count(t.Tx.PutMessage(m)) }
func (t watchedTx) PutTask(task store.Task) error        { return t.count(t.Tx.PutTask(task)) }
func (t watchedTx) PutMilestone(m store.Milestone) error { return t.count(t.Tx.PutMilestone(m)) }
func (t watchedTx) PutKey(process string, instance int64, key store.Key) error {
	return t.count(t.Tx.PutKey(process, instance, key))
}

func (t watchedTx) PutInstance(in store.Instance, change store.Change) error {
	return t.count(t.Tx.PutInstance(in, change))
}

func newWatchedRig(t testing.TB, config segno.Config, processes ...*segno.Process) (*rig, *watchedStore) {
	db := &watchedStore{Store: memory.New()}
	config.Processes, config.Store, config.Logger = processes, db, slog.New(slog.DiscardHandler)
	r := &rig{t: t, config: config}
	r.restart()
	t.Cleanup(r.close)
	return r, db
}

func (r *rig) wantQuote(message any, want string, options ...segno.Option) {
	r.t.Helper()
	reply, err := r.Request(r.t.Context(), "quote", "pay", message, options...)
	r.must(err)
	wantSame(r.t, "the reply", reply.String(), want)
}

func slow(context.Context, segno.Call, int) (any, error) {
	time.Sleep(time.Second)
	return nil, nil
}

func TestAMicroflowWritesNothing(t *testing.T) {
	virtually(t, "however it is started", func(t *testing.T) {
		s, ctx := &spy{}, t.Context()
		r, db := newWatchedRig(t, segno.Config{Partners: s.partners()}, pricing.load(t, "quote")...)
		deployed := db.writes.Load()
		r.wantOutput(r.start(1), "2")
		r.wantQuote(2, "4", segno.IdempotencyKey("k"))
		r.wantQuote(2, "4", segno.IdempotencyKey("k"))
		r.wantQuote(0, "null")
		wantFault(t, errorOf(r.Request(ctx, "quote", "pay", "text")), "invalidMessage")
		reply, err := r.Reply(ctx, r.publish(3, "quote consumed").Copies[0].Message)
		r.must(err)
		wantSame(t, "the reply", reply.String(), "6")
		sink := r.Sink("clock", "p", "")
		r.must(sink.SetMark(ctx, "first"))
		r.must(errorOf(sink.Deliver(ctx, partner.Delivery{Body: 4, Key: "k", Mark: "second"})))
		wantEqual(t, "the keys", s.keys(), []string{"a", "b", "b", "c", "d"})
		r.must(errorOf(r.Settle(ctx)))
		wantSame(t, "the number of writes", db.writes.Load(), deployed)
		if deployed == 0 {
			t.Fatal("the store counts no writes")
		}
	})
}

func TestMicroflowsGoOnWhileTheStoreIsDown(t *testing.T) {
	virtually(t, "and a durable instance waits", func(t *testing.T) {
		f := maps.Clone(pricing)
		f["durable"] = "do: [wait: 1s]"
		r, db := newWatchedRig(t, segno.Config{Partners: (&spy{answer: slow}).partners()}, f.load(t, "quote", "durable")...)
		id, err := r.Start(t.Context(), "durable", nil)
		r.must(err)
		db.down.Store(true)
		for range 3 {
			r.wantQuote(2, "4")
			r.wantOutput(r.start(1), "2")
		}
		wantError(t, r.Ready(t.Context()), segno.ErrStore)
		db.down.Store(false)
		r.wantOutput(id, "null")
	})
}

func TestADrainWithNothingInFlightDoesNotWaitForTheStore(t *testing.T) {
	virtually(t, "while that is down", func(t *testing.T) {
		r, db := newWatchedRig(t, segno.Config{}, parse(t, "do: [wait: 1s]"))
		r.start(nil)
		db.down.Store(true)
		time.Sleep(time.Minute)
		r.must(r.Drain(soon(t)))
	})
}

func TestMicroflowsShareAPartnersConcurrency(t *testing.T) {
	onEachStore(t, func(t *testing.T, open opener) {
		f := maps.Clone(pricing)
		f["durable"] = "partners: {s: }\ndo: [invoke: s.a]"
		s, began := &spy{answer: slow}, time.Now()
		r := open(segno.Config{Partners: s.partners(), Limits: segno.Limits{Concurrency: 2}}, f.load(t, "p", "durable")...)
		for range 3 {
			r.must(errorOf(r.Start(t.Context(), "durable", nil)))
			r.start(1)
		}
		r.must(errorOf(r.Settle(t.Context())))
		wantSame(t, "the time for six calls", time.Since(began), 3*time.Second)
	})
}

func TestAMicroflowRunsOnTheEnginesClock(t *testing.T) {
	var seconds atomic.Int64
	r := newRig(t, "durable: false\npartners: {s: {mock: {a: {reply: 1, takes: 5s}}}}\noutput: ${n}\ndo: [{invoke: s.a, into: n}]", segno.Config{
		Now: func() time.Time { return time.Unix(seconds.Load(), 0) },
	})
	id := r.start(nil)
	next, err := r.Settle(t.Context())
	r.must(err)
	wantSame(t, "the next time", next.Unix(), 5)
	wantSame(t, "the status", r.instance(id).Status, segno.Running)
	seconds.Store(5)
	r.must(errorOf(r.Settle(t.Context())))
	wantSame(t, "the output", r.instance(id).Output.String(), "1")
}

func TestACalledMicroflowIsRunAgainAfterARestart(t *testing.T) {
	onEachStore(t, func(t *testing.T, open opener) {
		f := maps.Clone(pricing)
		f["outer"] = "durable: false\nuses: [p.yaml]\noutput: ${n}\ndo: [{call: p, with: 1, into: n}, {call: p, with: 1, into: n}]"
		f["durable"] = "uses: [outer.yaml]\noutput: ${n}\ndo: [{call: outer, into: n}]"
		s := &spy{answer: slow}
		r := open(segno.Config{Partners: s.partners()}, f.load(t, "durable")...)
		id, err := r.Start(t.Context(), "durable", nil)
		r.must(err)
		time.Sleep(1500 * time.Millisecond)
		r.restart()
		r.wantOutput(id, "2")
		wantEqual(t, "the keys", s.keys(), []string{"a", "b", "a", "b"})
		r.wantStatuses(segno.Completed)
	})
}

func TestACalledMicroflowIsStoppedLikeAChild(t *testing.T) {
	f := files{"q": "durable: false\npartners: {s: }\ndo: [{invoke: s.a, compensationHandler: [invoke: s.undo]}, invoke: s.b, invoke: s.c]"}
	for call, want := range map[string]string{
		"{call: q, timeout: 1500ms}":                 "a b undo",
		"{scope: , timeout: 1500ms, do: [call: q]}":  "a b undo",
		"{call: q, timeout: 1500ms, autonomy: peer}": "a b c",
	} {
		virtually(t, call, func(t *testing.T) {
			f["p"] = "uses: [q.yaml]\ndo: [" + call + "]"
			s := &spy{answer: slow}
			r, _ := newWatchedRig(t, segno.Config{Partners: s.partners()}, f.load(t, "p")...)
			wantFault(t, errorOf(r.Run(t.Context(), "p", nil)), "timeout")
			time.Sleep(time.Minute)
			s.wantOperations(t, strings.Fields(want)...)
		})
	}
}

func TestAMicroflowThatCannotGoOnFaults(t *testing.T) {
	s := &spy{answer: func(context.Context, segno.Call, int) (any, error) { panic("no such column") }}
	r, _ := newWatchedRig(t, segno.Config{Partners: s.partners()}, pricing.load(t, "quote")...)
	wantFault(t, errorOf(r.Request(t.Context(), "quote", "pay", 1)), "unavailable")
	r = newRig(t, "durable: false\ndo: [call: p]", segno.Config{})
	wantFault(t, errorOf(r.Run(t.Context(), "p", nil)), "rejected")
}

func TestAnEndlessMicroflowHarmsNoOther(t *testing.T) {
	r := newRig(t, "durable: false\noutput: done\ndo: [{while: input, do: [empty]}]", segno.Config{})
	endless := r.start(true)
	r.wantOutput(r.start(false), `"done"`)
	r.close()
	wantError(t, errorOf(r.Wait(t.Context(), endless)), segno.ErrClosed)
}

func TestAnEndlessMicroflowCanBeTerminated(t *testing.T) {
	r := newRig(t, "durable: false\ndo: [{while: true, do: [empty]}]", segno.Config{})
	id := r.start(nil)
	wantError(t, r.Suspend(t.Context(), id), segno.ErrNotAllowed)
	r.must(r.Terminate(t.Context(), id))
	wantFault(t, errorOf(r.Wait(t.Context(), id)), "terminated")
	wantError(t, r.Terminate(t.Context(), id), segno.ErrNotAllowed)
}

func TestTheLogNamesAMicroflowThatRunsLongSoThatItCanBeCancelled(t *testing.T) {
	f := files{
		"p": "uses: [q.yaml]\ndo: [{call: q, timeout: 1h}]",
		"q": "durable: false\npartners: {s: }\ndo: [{invoke: s.book, compensationHandler: [invoke: s.undo]}, {while: true, do: [invoke: s.poll]}]",
	}
	onEachStore(t, func(t *testing.T, open opener) {
		s, log := &spy{answer: slow}, &strings.Builder{}
		r := open(segno.Config{Partners: s.partners()}, f.load(t, "p")...)
		r.config.Logger = slog.New(slog.NewTextHandler(log, nil))
		r.restart()
		caller := r.start(nil)
		time.Sleep(5 * time.Minute)
		synctest.Wait()
		wantSame(t, "the warnings", strings.Count(log.String(), "should have ended\" process=q instance=2\n"), 1)
		r.must(r.Cancel(t.Context(), "2"))
		wantFault(t, errorOf(r.Wait(t.Context(), "2")), "cancelled")
		wantFault(t, errorOf(r.Wait(t.Context(), caller)), "cancelled")
		wantSame(t, "the last call", s.calls[len(s.calls)-1].Operation, "undo")
	})
}

func TestTheLimitOnStateEndsAMicroflow(t *testing.T) {
	r := newRig(t, "durable: false\ndo: [{forEach: i, from: 1, to: '${input}', do: [{scope: s, do: [empty], compensationHandler: [empty]}]}]",
		segno.Config{Limits: segno.Limits{StateBytes: 50_000}})
	r.must(errorOf(r.Run(t.Context(), "p", 500)))
	wantFault(t, errorOf(r.Run(t.Context(), "p", 10_000)), "unavailable")
}

func TestADrainLetsMicroflowsEnd(t *testing.T) {
	virtually(t, "also after a reload", func(t *testing.T) {
		s := &spy{answer: slow}
		r := newRig(t, "durable: false\npartners: {s: }\ndo: [invoke: s.a, invoke: s.b]", segno.Config{Partners: s.partners()})
		id := r.start(nil)
		synctest.Wait()
		r.change("do: [empty]", false)
		r.must(r.Drain(t.Context()))
		r.wantOutput(id, "null")
	})
}

func TestAProcessBindingWaitsForAMicroflow(t *testing.T) {
	onEachStore(t, func(t *testing.T, open opener) {
		f := maps.Clone(pricing)
		f["durable"] = "partners: {q: {process: quote}}\noutput: ${n}\ndo: [{invoke: q.pay, with: 2, into: n}]"
		r := open(segno.Config{Partners: (&spy{answer: slow}).partners()}, f.load(t, "quote", "durable")...)
		id, err := r.Start(t.Context(), "durable", nil)
		r.must(err)
		r.must(errorOf(r.Settle(t.Context())))
		wantSame(t, "the output", r.instance(id).Output.String(), "4")
		r.wantFates()
	})
}

func TestADeadMessageIsResentToAMicroflow(t *testing.T) {
	onEachStore(t, func(t *testing.T, open opener) {
		r := open(segno.Config{Partners: (&spy{}).partners()}, files{"quote": strings.Replace(pricing["quote"], "number", "string", 1), "p": pricing["p"], "rules": pricing["rules"]}.load(t, "quote")...)
		receipt, err := r.Sink("queue", "quote", "pay").Deliver(t.Context(), partner.Delivery{Body: 2, KeepRefused: true})
		r.must(err)
		r.wantFates(segno.Dead)
		r.reload(pricing.load(t, "quote")...)
		r.must(errorOf(r.Resend(t.Context(), receipt.Message)))
		reply, err := r.Reply(t.Context(), receipt.Message)
		r.must(err)
		wantSame(t, "the reply", reply.String(), "4")
	})
}

func TestTheResultsOfMicroflowsAreKeptInBoundedRoom(t *testing.T) {
	r := newRig(t, "durable: false\noutput: ${input}\ndo: [empty]", segno.Config{})
	forgotten := r.start("late")
	together(t, 8, func(int) error {
		for i := range 1000 {
			id, err := r.Start(t.Context(), "p", i)
			if err != nil {
				return err
			}
			if in, err := r.Wait(t.Context(), id); err != nil || in.Output.String() != fmt.Sprint(i) {
				return fmt.Errorf("the result of %d is %v: %w", i, in, err)
			}
		}
		return nil
	})
	if kept := segno.ResultsInMemory(r.Engine); kept > 4200 {
		t.Fatalf("%d results are kept", kept)
	}
	r.wantOutput(forgotten, `"late"`)

	large, unasked := strings.Repeat("x", 1<<20), r.start(nil)
	for range 80 {
		r.start(large)
	}
	r.must(errorOf(r.Settle(t.Context())))
	wantError(t, errorOf(r.Instance(t.Context(), unasked)), segno.ErrNotFound)
}

func BenchmarkMicroflow(b *testing.B) {
	r := newRig(b, "durable: false\npartners: {s: {mock: {a: {reply: 1}}}}\ndo: [invoke: s.a, invoke: s.a, invoke: s.a, invoke: s.a, invoke: s.a]", segno.Config{})
	b.SetParallelism(16)
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			if _, err := r.Run(b.Context(), "p", nil); err != nil {
				b.Error(err)
			}
		}
	})
}
