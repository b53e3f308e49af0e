package explore

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/internal/generate"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/partner"
	"github.com/segno/segno/segnotest"
	"github.com/segno/segno/store/memory"
)

// randomRun is one run of a model's test on the real engine. It is every partner. The engine's goroutine
// changes it only while the test's waits for that to settle.
type randomRun struct {
	*generate.Case
	model      *model
	clock      atomic.Pointer[time.Time]
	faultsLeft int
	story      []string

	// heads has the instance for which a called one's successes count.
	heads     map[string]string
	successes map[string]map[string]int
	endings   []segnotest.Ending
}

func (r *randomRun) play(ctx context.Context) []segnotest.Ending {
	r.clock.Store(&r.model.Start)
	r.heads, r.successes = map[string]string{}, map[string]map[string]int{}
	partners := segno.Partners{}
	for _, p := range r.model.Processes {
		for name, declared := range p.Partners {
			if declared.Operations != nil {
				partners[name] = r
			}
		}
	}
	engine, err := segno.New(segno.Config{
		Processes: r.model.Processes[:1], Store: memory.New(), Partners: partners, Logger: slog.New(slog.DiscardHandler),
		SequentialIDs: true, Now: r.now, OnHistory: r.observe,
	})
	r.Must(err)
	defer engine.Close()
	pass := func(d time.Duration) {
		for until := r.now().Add(d); ; {
			next, err := engine.Settle(ctx)
			if r.Must(err); next.IsZero() || next.After(until) {
				r.clock.Store(&until)
				return
			}
			r.clock.Store(&next)
		}
	}
	if pass(0); !r.Compiled.StartsByMessage {
		_, err = engine.Start(ctx, generate.Name, r.model.Input)
		r.Must(err)
		pass(0)
	}
	for _, i := range r.Perm(len(r.model.Acts)) {
		pass(r.delay())
		r.act(ctx, engine, r.model.Acts[i])
	}
	pass(time.Minute)
	return r.endings
}

func (r *randomRun) now() time.Time { return *r.clock.Load() }

// delay is none, or on the scale of a process's timers.
func (r *randomRun) delay() time.Duration {
	return r.Pause() / 1000 * time.Duration(400+r.IntN(800))
}

// act takes no notice of a refusal, which is one way for it to go.
func (r *randomRun) act(ctx context.Context, engine *segno.Engine, act segnotest.Act) {
	with, err := act.With.Eval(expr.Variables{})
	r.Must(err)
	switch {
	case act.Command != "":
		err = engine.Command(ctx, act.Instance, act.Command)
	case act.Verb != "":
		if open, _ := engine.Tasks(ctx, segno.TaskFilter{Name: act.Task, Instance: act.Instance, Pending: true}); len(open) > 0 {
			_, err = engine.Complete(ctx, open[0].ID, act.By, with)
		}
	case act.Instance != "":
		_, err = engine.Send(ctx, act.Process, act.Operation, with, segno.To(act.Instance))
	default:
		_, err = engine.Send(ctx, act.Process, act.Operation, with)
	}
	_, failure := engine.Settle(ctx)
	r.Must(failure)
	r.story = append(r.story, fmt.Sprint(r.now().Sub(r.model.Start), " ", act.Operation, act.Command, act.Verb, " ", with, " ", err))
}

// HoldUp implements partner.HeldUp. It spares the calls that the search does not let pile up.
func (r *randomRun) HoldUp(call partner.Call) time.Duration {
	piles := slices.ContainsFunc(r.model.process(call.Process).Activities, func(a *dsl.Activity) bool {
		return segnotest.Callee(a) == call.Partner+"."+call.Operation && canPileUp(a)
	})
	if piles || !r.Chance(30) {
		return 0
	}
	by := r.delay()
	if by > call.Timeout {
		r.Reach("a call held up past its timeout")
	}
	r.story = append(r.story, fmt.Sprint("the next call is held up for ", by))
	return by
}

// Script implements partner.Scripted.
func (r *randomRun) Script(call partner.Call) (expr.Value, time.Duration, error) {
	name, takes := call.Partner+"."+call.Operation, min(r.delay(), call.Timeout-time.Millisecond)
	r.story = append(r.story, fmt.Sprint(r.now().Sub(r.model.Start), " ", name, " takes ", takes))
	if r.faultsLeft > 0 && r.Chance(30) {
		r.faultsLeft--
		r.Reach("a failed call")
		p := r.model.process(call.Process)
		faults := r.model.faultsFor(p, p.Activities[slices.IndexFunc(p.Activities, func(a *dsl.Activity) bool { return segnotest.Callee(a) == name })])
		fault := faults[r.IntN(len(faults))].Fault
		r.story = append(r.story, "and fails with "+fault)
		return nil, takes, &expr.Fault{Name: fault}
	}
	if r.model.Answers[name] == nil {
		return nil, takes, nil
	}
	return call.Message, takes, nil
}

// Call implements partner.Partner.
func (r *randomRun) Call(_ context.Context, call partner.Call) (expr.Value, error) {
	answer, _, err := r.Script(call)
	return answer, err
}

func (r *randomRun) observe(e segno.Entry) {
	head, called := r.heads[e.Instance]
	if !called {
		head = e.Instance
	}
	switch call, _ := e.Activity.Kind.(*dsl.Call); {
	case e.Kind == interp.EntrySpawned && call.Peer:
		r.heads[e.Text] = ""
	case e.Kind == interp.EntrySpawned:
		r.heads[e.Text] = head
	case e.Kind == interp.EntryAnswered && e.Fault == nil:
		if r.successes[head] == nil {
			r.successes[head] = map[string]int{}
		}
		r.successes[head][segnotest.Callee(e.Activity)]++
	case e.Kind == interp.EntryEnded && !called:
		r.endings = append(r.endings, segnotest.Ending{
			Instance: e.Instance, Status: segno.Status(e.Text), Output: e.Value.Raw(), Fault: e.Fault, Successes: maps.Clone(r.successes[head]),
		})
	}
}
