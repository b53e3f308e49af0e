package segno_test

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/segno/segno"
)

var twoSends = files{"p": "partners: {s: }\ndo: [{send: s.a, with: 1}, {send: s.b, with: 2}]"}

func TestSendsOutliveTheirInstanceItsVersionAndAPurge(t *testing.T) {
	onEachStore(t, func(t *testing.T, open opener) {
		began := time.Now()
		s := faulting(func(segno.Call) string {
			if time.Since(began) < 5*time.Second {
				return "unavailable"
			}
			return ""
		})
		r := open(segno.Config{Partners: s.partners()}, twoSends.load(t, "p")...)
		id := r.start(nil)
		ended := r.wantStatus(id, segno.Completed)
		next, err := r.Settle(t.Context())
		r.must(err)
		wantSame(t, "the pause before the next attempt", next.Sub(began), time.Second)
		wantSame(t, "owing", ended.Owes, true)

		time.Sleep(2 * time.Second)
		r.must(r.Purge(t.Context(), time.Now()))
		r.change("do: [empty]", true)
		time.Sleep(time.Minute)
		s.wantOperations(t, "a", "a", "a", "a", "b")
		wantEqual(t, "the keys", s.keys(), []string{"a", "a", "a", "a", "b"})
		paid := r.instance(id)
		wantSame(t, "owing", paid.Owes, false)
		wantSame(t, "the time of its end", paid.Ended, ended.Ended)
		r.must(r.Purge(t.Context(), time.Now()))
		r.wantStatuses()
	})
}

func TestADeadSendIsResentUnderItsKey(t *testing.T) {
	onEachStore(t, func(t *testing.T, open opener) {
		var mended atomic.Bool
		s := faulting(func(call segno.Call) string {
			if call.Operation == "a" && !mended.Load() {
				return "rejected"
			}
			return ""
		})
		r := open(segno.Config{Partners: s.partners()}, twoSends.load(t, "p")...)
		id := r.start(nil)
		s.wantOperations(t, "a", "b")
		time.Sleep(30 * 24 * time.Hour)
		r.must(r.Purge(t.Context(), time.Now()))
		r.restart()
		dead := r.dead()[0]
		wantSame(t, "the dead message", fmt.Sprintln(dead.Outbound, dead.Instance, dead.Operation, dead.Body, dead.Reason.Name), "true "+id+" s.a 1 rejected\n")

		_, err := r.Resend(t.Context(), dead.ID)
		r.must(err)
		s.wantOperations(t, "a", "b", "a")
		r.wantFates(segno.Dead)
		mended.Store(true)
		_, err = r.Resend(t.Context(), dead.ID)
		r.must(err)
		s.wantOperations(t, "a", "b", "a", "a")
		wantEqual(t, "the keys", s.keys(), []string{"a", "b", "a", "a"})
		r.wantFates(segno.Consumed)
		wantSame(t, "owing", r.instance(id).Owes, false)
		_, err = r.Resend(t.Context(), dead.ID)
		wantError(t, err, segno.ErrNotAllowed)
	})
}

func TestSendsGoOnAfterACommand(t *testing.T) {
	for _, command := range []func(*segno.Engine, context.Context, string) error{(*segno.Engine).Suspend, (*segno.Engine).Terminate} {
		onEachStore(t, func(t *testing.T, open opener) {
			s := &spy{answer: func(ctx context.Context, _ segno.Call, _ int) (any, error) {
				time.Sleep(time.Second)
				return nil, ctx.Err()
			}}
			r := open(segno.Config{Partners: s.partners()}, parse(t, "partners: {s: }\ndo: [send: s.a, send: s.b, wait: 1h]"))
			r.must(command(r.Engine, t.Context(), r.start(nil)))
			time.Sleep(time.Minute)
			s.wantOperations(t, "a", "b")
		})
	}
}

func TestASendWhosePartnerPanicsIsDead(t *testing.T) {
	virtually(t, "and the next goes", func(t *testing.T) {
		s := &spy{answer: func(context.Context, segno.Call, int) (any, error) { panic("no such column") }}
		r := newRig(t, twoSends["p"], segno.Config{Partners: s.partners()})
		r.wantStatus(r.start(nil), segno.Completed)
		r.wantFates(segno.Dead, segno.Dead)
	})
}

func TestABacklogOfSendsIsFoundInTheStore(t *testing.T) {
	virtually(t, "after a drain", func(t *testing.T) {
		const instances = 1500
		s := &spy{answer: func(context.Context, segno.Call, int) (any, error) {
			time.Sleep(time.Second)
			return nil, nil
		}}
		r := newRig(t, twoSends["p"], segno.Config{Partners: s.partners(), Limits: segno.Limits{CachedInstances: 10}})
		for range instances {
			r.start(nil)
		}
		r.must(r.Drain(t.Context()))
		r.restart()
		time.Sleep(time.Hour)
		synctest.Wait()
		wantSame(t, "the number of calls", len(s.calls), 2*instances)
	})
}
