package segnotest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/store/memory"
)

var defaultNow = time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC)

// errFailed stops a test whose failure has been recorded.
var errFailed = errors.New("the test has failed")

// player plays one test. The engine's goroutine writes to it only between a step's start and the end of
// the settle that follows, and the test's goroutine only outside those times, so it needs no lock.
type player struct {
	ctx  context.Context
	stop context.CancelCauseFunc
	// process is the file's, and the first of processes. A test of a decision table has none.
	process   *segno.Process
	processes []*segno.Process
	zone      *time.Location
	people    map[string][]string
	config    segno.Config
	engine    *segno.Engine
	clock     atomic.Pointer[time.Time]
	meter     meter
	// at is the step in hand.
	at source.Pos
	// due is when something next happens, or zero.
	due time.Time
	// restarts is nil unless the test is played with them.
	restarts *restarts

	record
	failures []Failure
}

// Play plays one of the file's tests, up to the first step that fails. If the context ends, the test fails.
func (f *File) Play(ctx context.Context, t *Test) *Result { return f.play(ctx, t, nil) }

func (f *File) play(ctx context.Context, t *Test, r *restarts) *Result {
	began := time.Now()
	p := &player{process: f.Process, processes: f.processes(), zone: f.zone, people: t.people, at: t.Pos, restarts: r, record: newRecord(f, t)}
	p.ctx, p.stop = context.WithCancelCause(ctx)
	defer p.stop(nil)
	p.meter = meter{Store: memory.New(), limits: f.limits, stop: p.stop}

	err := p.play(t, f.Loader.Engine)
	if cause := context.Cause(p.ctx); cause != nil {
		err = cause
	}
	switch {
	case p.broken != nil:
		p.failures = append(p.failures, *p.broken)
	case err == nil:
		p.checkAlwaysRan(f, t)
	case !errors.Is(err, errFailed):
		p.fail(Failure{Pos: p.at, Message: err.Error()})
	}
	result := &Result{File: f, Test: t, Reached: p.reached}
	for _, failure := range p.failures {
		result.Failures = append(result.Failures, failure.printable())
	}
	if len(result.Failures) > 0 {
		result.Trace, result.start = p.trail.lines(), p.trail.start
	}
	result.Took = time.Since(began)
	return result
}

func (p *player) startClock(t *Test) error {
	if p.setClock(defaultNow); t.now == nil {
		return nil
	}
	now, err := asTime(p.compute(t.now), p.zone)
	if err == nil {
		p.setClock(now)
	}
	return p.refuse(t.now, err)
}

func (p *player) play(t *Test, engineLimits segno.Limits) error {
	if err := p.startClock(t); err != nil {
		return err
	}
	if p.trail.start = p.now(); p.process == nil {
		return t.steps[0].take(p)
	}
	p.meter.restart()
	// The test keeps its own trace.
	engineLimits.HistoryHead, engineLimits.HistoryTail = 1, 1
	p.config = segno.Config{
		Processes: []*segno.Process{p.process}, Store: &p.meter, Partners: p.standIns(t.partners), Limits: engineLimits,
		Logger: slog.New(slog.DiscardHandler), OnHistory: p.onHistory, OnReply: p.onReply, Now: p.now, SequentialIDs: true,
	}
	defer p.close()
	if err := p.open(); err != nil {
		return err
	}
	if err := p.start(t.input); err != nil {
		return err
	}
	for _, s := range t.steps {
		p.at = s.position()
		if err := s.take(p); err != nil {
			return err
		}
	}
	return nil
}

func (p *player) start(input *value) error {
	if err := p.settle(); err != nil || p.process.StartsByMessage {
		return err
	}
	data := p.compute(input)
	if err := p.verdict(); err != nil {
		return err
	}
	return p.act(func() error {
		_, err := p.engine.Start(p.ctx, p.process.Name, data)
		return err
	})
}

// act does something to the engine, and lets all that follows from it happen. That holds for a step that fails too,
// or the report would depend on how far the engine had got.
func (p *player) act(do func() error) error {
	p.meter.restart()
	return cmp.Or(do(), p.settle())
}

// settle lets all happen that can while the clock stands still.
func (p *player) settle() error {
	if err := p.awaitRest(); err != nil {
		return err
	}
	return p.restart()
}

func (p *player) awaitRest() (err error) {
	if p.due, err = p.engine.Settle(p.ctx); err != nil {
		return err
	}
	return p.ctx.Err()
}

func (p *player) now() time.Time { return *p.clock.Load() }

func (p *player) setClock(t time.Time) {
	t = t.UTC()
	p.clock.Store(&t)
}

func (p *player) fail(f Failure) { p.failures = append(p.failures, f) }

// compute returns a value as it is now. One that cannot be computed fails the test, and stands as null.
func (p *player) compute(v *value) expr.Value {
	if v == nil {
		return nil
	}
	computed, err := v.template.Eval(expr.Variables{Time: p.now()})
	if err != nil {
		p.fail(Failure{Pos: v.pos, Message: fmt.Sprint("the value cannot be computed: ", withoutFaultName(err))})
	}
	return computed
}

// refuse fails the test if a computed value is not of the kind that its place needs. It returns errFailed
// if the test has failed, for that reason or an earlier one.
func (p *player) refuse(v *value, err error) error {
	if err != nil && !slices.ContainsFunc(p.failures, func(f Failure) bool { return f.Pos == v.pos }) {
		p.fail(Failure{Pos: v.pos, Message: err.Error()})
	}
	return p.verdict()
}

func (p *player) verdict() error {
	if len(p.failures) > 0 {
		return errFailed
	}
	return nil
}

// checkAlwaysRan fails a test that checked nothing: it has no expect, and no instance ended for its always.
func (p *player) checkAlwaysRan(f *File, t *Test) {
	const message = "always was never checked, because no instance ended"
	switch {
	case p.ended > 0 || slices.ContainsFunc(t.steps, step.checks):
	case len(t.always) > 0:
		p.fail(Failure{Pos: t.always[0].pos, Message: message})
	case len(f.always) > 0:
		p.fail(Failure{Pos: t.Pos, Message: message})
	}
}
