package segno_test

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/store"
	"github.com/segno/segno/store/memory"
)

func wantSuspended(r *rig, id, reason string) {
	r.t.Helper()
	in, err := r.Wait(r.t.Context(), id)
	wantError(r.t, err, segno.ErrSuspended)
	if !strings.Contains(in.Reason, reason) {
		r.t.Fatalf("the reason is %q, want one with %q", in.Reason, reason)
	}
}

func TestAnEndlessLoopHarmsNoOther(t *testing.T) {
	r := newRig(t, "output: done\ndo: [{while: input, do: [empty]}]", segno.Config{})
	endless := r.start(true)
	r.wantOutput(r.start(false), `"done"`)
	if status := r.instance(endless).Status; status != segno.Running {
		t.Fatalf("it is %s", status)
	}
	r.must(r.Terminate(t.Context(), endless))
	_, err := r.Wait(t.Context(), endless)
	wantFault(t, err, "terminated")
}

func TestATimeoutInterruptsAnEndlessLoop(t *testing.T) {
	var ticks atomic.Int64
	r := newRig(t, "do: [{scope: , timeout: 1m, do: [{while: true, do: [empty]}]}]", segno.Config{
		Now: func() time.Time { return time.Unix(ticks.Add(1), 0) },
	})
	_, err := r.Wait(t.Context(), r.start(nil))
	wantFault(t, err, "timeout")
}

func TestAPanicSuspendsOneInstance(t *testing.T) {
	s := &spy{answer: func(_ context.Context, _ segno.Call, count int) (any, error) {
		if count == 1 {
			panic("no such column")
		}
		return nil, nil
	}}
	r := newRig(t, "partners: {s: }\ndo: [invoke: s.a]", segno.Config{Partners: s.partners()})
	id := r.start(nil)
	wantSuspended(r, id, "s.a panicked: no such column")
	r.wantOutput(r.start(nil), "null")
	r.must(r.Resume(t.Context(), id))
	r.wantOutput(id, "null")
	wantEqual(t, "the keys", s.keys(), []string{"a", "b", "a"})
}

func TestTheLimitOnState(t *testing.T) {
	small := segno.Limits{StateBytes: 10_000}
	t.Run("nothing is lost, and a higher limit lets it go on", func(t *testing.T) {
		s := &spy{answer: func(context.Context, segno.Call, int) (any, error) { return strings.Repeat("x", 6000), nil }}
		r := newRig(t, `
partners: {s: }
output: ${len(a + b)}
do: [{invoke: s.a, into: a}, {invoke: s.b, into: b}]`, segno.Config{Partners: s.partners(), Limits: small})
		id := r.start(nil)
		wantSuspended(r, id, "limit of 10000 bytes")
		r.config.Limits.StateBytes = 0
		r.restart()
		r.must(r.Resume(t.Context(), id))
		r.wantOutput(id, "12000")
		wantEqual(t, "the calls", s.operations(), []string{"a", "b"})
	})
	for name, c := range map[string]struct{ value, reason string }{
		"a list that doubles": {`["${x}", "${x}"]`, "limit of 10000 bytes"},
		"a list that deepens": {`[[[[[[[[[[[["${x}"]]]]]]]]]]]]`, "nested too deeply"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, "variables: {x: 1}\ndo: [{forEach: i, from: 1, to: 100, do: [assign: {x: "+c.value+"}]}]", segno.Config{Limits: small})
			id := r.start(nil)
			wantSuspended(r, id, c.reason)
			r.must(r.Terminate(t.Context(), id))
		})
	}
}

const twoMessages = `
output: ${paid}
correlationSets: {id: {open: message, pay: message}}
do:
  - {receive: open, createInstance: true, correlate: id}
  - {receive: pay, correlate: id, into: paid}`

func TestAStateThatCannotBeRead(t *testing.T) {
	replaceState := func(r *rig, state []byte) (old []byte) {
		r.must(r.Close())
		r.must(r.config.Store.Update(context.Background(), func(tx store.Tx) error {
			row, err := tx.Instance(1)
			old, _ = tx.State(1)
			return errors.Join(err, tx.PutInstance(row, store.Change{State: state}))
		}))
		r.restart()
		return old
	}
	damaged := func(t *testing.T) (*rig, []byte) {
		r := newRig(t, twoMessages, segno.Config{})
		r.send("open", 7)
		good := replaceState(r, []byte("\x01\x02garbage"))
		r.send("pay", 7)
		wantSuspended(r, "1", "cannot be read")
		wantError(t, r.Resume(t.Context(), "1"), segno.ErrNotAllowed)
		return r, good
	}
	t.Run("goes on with its messages once it can", func(t *testing.T) {
		r, good := damaged(t)
		replaceState(r, good)
		r.must(r.Resume(t.Context(), "1"))
		r.wantOutput("1", "7")
	})
	t.Run("can be terminated, which frees its key", func(t *testing.T) {
		r, _ := damaged(t)
		r.must(r.Terminate(t.Context(), "1"))
		r.send("open", 7)
		r.wantFates(segno.Consumed, segno.Dead, segno.Consumed)
	})
}

// flakyStore fails one commit, before or after it takes effect.
type flakyStore struct {
	store.Store
	countdown atomic.Int64
	commits   bool
}

var errDisk = errors.New("the disk is full")

func (s *flakyStore) Update(ctx context.Context, write func(store.Tx) error) error {
	if s.countdown.Add(-1) != 0 {
		return s.Store.Update(ctx, write)
	}
	err := s.Store.Update(ctx, func(tx store.Tx) error {
		if err := write(tx); err != nil || s.commits {
			return err
		}
		return errDisk
	})
	return errors.Join(err, errDisk)
}

func TestAFailedCommitLosesAndRepeatsNothing(t *testing.T) {
	for _, commits := range []bool{false, true} {
		for nth := range int64(7) {
			synctest.Test(t, func(t *testing.T) {
				s, flaky := failing("", "", "declined"), &flakyStore{Store: memory.New(), commits: commits}
				r := newRig(t, `
partners: {s: }
do:
  - wait: 1s
  - {invoke: s.a, compensationHandler: [invoke: s.undoA]}
  - {invoke: s.b, compensationHandler: [wait: 1s, invoke: s.undoB]}
  - invoke: s.c`, segno.Config{Store: flaky, Partners: s.partners()})
				id := r.start(nil)
				synctest.Wait()
				flaky.countdown.Store(nth + 1)
				time.Sleep(time.Minute)
				r.wantStatus(id, segno.Faulted)
				wantEqual(t, "the calls", s.operations(), []string{"a", "b", "c", "undoB", "undoA"})
				if flaky.countdown.Load() > 0 {
					t.Fatalf("there was no commit %d", nth+1)
				}
			})
		}
	}
}
