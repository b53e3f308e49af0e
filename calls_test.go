package segno_test

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/partner"
)

// failing answers its calls with these faults in turn. An empty name is a success, and "hang" never answers.
func failing(faults ...string) *spy {
	return &spy{answer: func(ctx context.Context, _ segno.Call, count int) (any, error) {
		switch {
		case count > len(faults) || faults[count-1] == "":
			return nil, nil
		case faults[count-1] == "hang":
			return hang(ctx)
		}
		return nil, &segno.Fault{Name: faults[count-1]}
	}}
}

func TestIdempotencyKeys(t *testing.T) {
	for _, c := range []struct{ name, do, faults, keys string }{
		{"attempts share one", "[{invoke: s.a, retry: {attempts: 3}}, invoke: s.a]", "unavailable,hang", "a a a b"},
		{"rounds do not", "[{forEach: i, from: 1, to: 2, do: [invoke: s.a]}]", "", "a b"},
		{"a scope's retry keeps one in doubt", "[{scope: , retry: {attempts: 3}, do: [invoke: s.a, invoke: s.b]}]", ",hang,,declined", "a b c b d e"},
		{"also when the scope timed out", "[{scope: , timeout: 1s, retry: {attempts: 2}, do: [invoke: s.a]}]", "hang", "a a"},
		{"also across nested retries", "[{scope: , retry: {attempts: 2}, do: [{scope: , retry: {attempts: 2}, do: [invoke: s.a]}]}]", "unavailable,unavailable", "a a a"},
		{"each item keeps its own", "[{scope: , retry: {attempts: 2}, do: [{forEach: i, from: 1, to: 3, do: [invoke: s.a]}]}]", ",unavailable", "a b c b d"},
		{
			"in a while loop the key follows the message",
			`[{scope: , retry: {attempts: 2}, do: [{while: n < 4, do: [{invoke: s.a, with: "${n}"}, assign: {n: "${n + 1}"}]}]}]`,
			",unavailable", "a b b c d",
		},
		{
			"a round never takes the key of an earlier round",
			`[{scope: , retry: {attempts: 2}, do: [{while: n < 2, do: [{invoke: s.a, faultHandlers: [catchAll: []]}, assign: {n: "${n + 1}"}]}]}]`,
			"unavailable", "a b",
		},
	} {
		virtually(t, c.name, func(t *testing.T) {
			s := failing(strings.Split(c.faults, ",")...)
			r := newRig(t, "partners: {s: }\nvariables: {n: 0}\ndo: "+c.do, segno.Config{Partners: s.partners()})
			r.wantOutput(r.start(nil), "null")
			wantEqual(t, "the keys", s.keys(), strings.Fields(c.keys))
		})
	}
	virtually(t, "an operator's retry keeps one only if it is in doubt", func(t *testing.T) {
		s := failing("", "unavailable", "rejected")
		r := newRig(t, "partners: {s: }\ndo: [{invoke: s.a, compensationHandler: [invoke: s.undo]}, throw: stop]", segno.Config{Partners: s.partners()})
		id := r.start(nil)
		for range 2 {
			_, err := r.Wait(t.Context(), id)
			wantError(t, err, segno.ErrSuspended)
			r.must(r.Retry(t.Context(), id))
		}
		r.wantStatus(id, segno.Faulted)
		wantEqual(t, "the keys", s.keys(), []string{"a", "b", "b", "c"})
	})
	virtually(t, "a restart makes the call again with its key", func(t *testing.T) {
		s := failing("hang")
		r := newRig(t, "partners: {s: }\ndo: [invoke: s.a]", segno.Config{Partners: s.partners()})
		id := r.start(nil)
		synctest.Wait()
		r.restart()
		r.wantOutput(id, "null")
		wantEqual(t, "the keys", s.keys(), []string{"a", "a"})
	})
}

func TestConcurrency(t *testing.T) {
	slow := func(context.Context, segno.Call, int) (any, error) { time.Sleep(4 * time.Second); return nil, nil }
	virtually(t, "calls wait their turn, and their timeouts with them", func(t *testing.T) {
		s := &spy{answer: slow}
		r := newRig(t, "partners: {s: }\ndo: [{forEach: i, from: 1, to: 6, parallel: true, do: [{invoke: s.a, timeout: 5s}]}]",
			segno.Config{Partners: s.partners(), Limits: segno.Limits{Concurrency: 2}})
		began := time.Now()
		r.wantOutput(r.start(nil), "null")
		if took := time.Since(began); took != 12*time.Second {
			t.Fatalf("it took %s", took)
		}
	})
	virtually(t, "a dead partner holds up only its own callers", func(t *testing.T) {
		partners := failing("hang").partners()
		partners["quick"] = segno.Func(func(context.Context, any) (string, error) { return "done", nil })
		r := newRig(t, "partners: {s: , quick: }\ndo: [switch: [{when: input, do: [invoke: s.a]}, otherwise: [invoke: quick.a]]]",
			segno.Config{Partners: partners, Limits: segno.Limits{Concurrency: 1}})
		r.start(true)
		inLine := r.start(true)
		r.wantStatus(r.start(false), segno.Completed)
		r.wantStatus(inLine, segno.Waiting)
	})
	virtually(t, "a call still in line when its scope fails is never made", func(t *testing.T) {
		s := &spy{answer: func(context.Context, segno.Call, int) (any, error) {
			time.Sleep(time.Second)
			return nil, &segno.Fault{Name: "declined"}
		}}
		r := newRig(t, "partners: {s: }\ndo: [{forEach: i, from: 1, to: 3000, parallel: true, do: [{invoke: s.charge, compensationHandler: [invoke: s.refund]}]}]",
			segno.Config{Partners: s.partners(), Limits: segno.Limits{Concurrency: 1}})
		_, err := r.Wait(t.Context(), r.start(nil))
		wantFault(t, err, "declined")
		wantEqual(t, "the calls", s.operations(), []string{"charge"})
	})
	virtually(t, "nor is one that waits in the store when its instance is cancelled", func(t *testing.T) {
		s := failing("hang")
		r := newRig(t, "partners: {s: }\ndo: [{invoke: s.charge, compensationHandler: [invoke: s.refund]}]",
			segno.Config{Partners: s.partners(), Limits: segno.Limits{Concurrency: 1}})
		var last string
		for range 1500 {
			last = r.start(nil)
		}
		r.must(r.Cancel(t.Context(), last))
		r.wantStatus(last, segno.Cancelled)
		wantEqual(t, "the calls", s.operations(), []string{"charge"})
	})
	virtually(t, "but one whose partner panicked may have taken effect", func(t *testing.T) {
		s := &spy{answer: func(_ context.Context, _ segno.Call, count int) (any, error) {
			if count == 1 {
				panic("after charging")
			}
			return nil, nil
		}}
		r := newRig(t, "partners: {s: }\ndo: [{invoke: s.charge, compensationHandler: [invoke: s.refund]}]", segno.Config{Partners: s.partners()})
		id := r.start(nil)
		r.wantStatus(id, segno.Suspended)
		r.must(r.Cancel(t.Context(), id))
		r.wantStatus(id, segno.Cancelled)
		wantEqual(t, "the calls", s.operations(), []string{"charge", "charge", "refund"})
	})
	virtually(t, "to terminate a stuck caller frees its place", func(t *testing.T) {
		r := newRig(t, "partners: {s: }\ndo: [invoke: s.a]", segno.Config{Partners: failing("hang").partners(), Limits: segno.Limits{Concurrency: 1}})
		stuck, next := r.start(nil), r.start(nil)
		r.must(r.Terminate(t.Context(), stuck))
		r.wantStatus(next, segno.Completed)
	})
	virtually(t, "nor is one of a terminated instance, also after a restart", func(t *testing.T) {
		s := failing("hang", "hang")
		r := newRig(t, "partners: {s: }\ndo: [{forEach: i, from: 1, to: 50, parallel: true, do: [invoke: s.charge]}]",
			segno.Config{Partners: s.partners(), Limits: segno.Limits{Concurrency: 1}})
		id := r.start(nil)
		synctest.Wait()
		r.restart()
		synctest.Wait()
		r.must(r.Terminate(t.Context(), id))
		time.Sleep(time.Hour)
		wantEqual(t, "the keys", s.keys(), []string{"a", "a"})
	})
}

func TestTimeouts(t *testing.T) {
	virtually(t, "a partner that ignores its context still times out", func(t *testing.T) {
		release := make(chan struct{})
		defer close(release)
		s := &spy{answer: func(context.Context, segno.Call, int) (any, error) { <-release; return nil, nil }}
		r := newRig(t, "partners: {s: }\ndo: [invoke: s.a]", segno.Config{Partners: s.partners()})
		in, err := r.Wait(t.Context(), r.start(nil))
		wantFault(t, err, "timeout")
		if took := in.Ended.Sub(in.Started); took != 5*time.Minute {
			t.Fatalf("it took %s", took)
		}
	})
	virtually(t, "a retry waits as long as the partner asks", func(t *testing.T) {
		s := &spy{answer: func(_ context.Context, call segno.Call, _ int) (any, error) {
			if call.Attempt == 1 {
				return nil, &partner.RetryAfter{Fault: &segno.Fault{Name: "unavailable"}, Wait: time.Hour}
			}
			return call.Time.Format(time.TimeOnly), nil
		}}
		r := newRig(t, "partners: {s: }\noutput: ${at}\ndo: [{invoke: s.a, into: at, retry: {attempts: 2}}]", segno.Config{Partners: s.partners()})
		r.wantOutput(r.start(nil), `"01:00:00"`)
	})
	virtually(t, "timers missed while no engine ran fire in order, and periods once", func(t *testing.T) {
		var logged []string
		r := newRig(t, `
eventHandlers: [{onAlarm: {for: "${input}m", repeatEvery: 1h}, do: [log: "${input}@${now().Format('15:04')}"]}]
do: [wait: 11h]`, segno.Config{OnHistory: func(e segno.Entry) {
			if e.Kind.String() == "logged" {
				logged = append(logged, e.Value.Raw().(string))
			}
		}})
		r.start(30)
		last := r.start(20)
		r.must(r.Close())
		time.Sleep(10 * time.Hour)
		r.restart()
		r.wantOutput(last, "null")
		wantEqual(t, "the firings", logged, []string{"20@10:00", "30@10:00", "20@10:20", "30@10:30"})
	})
}
