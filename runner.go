package segno

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/segno/segno/interp"
	"github.com/segno/segno/store"
)

const (
	// batchSize bounds the jobs, and the things that have come due, in one commit.
	batchSize = 256
	// longestSleep bounds how long a change of the machine's clock can go unnoticed.
	longestSleep = time.Minute
	// storePause is how long the runner leaves a failing store alone, unless a caller needs it.
	storePause = 250 * time.Millisecond
)

// never is later than anything that can be due.
var never = interp.Moment{Time: time.Unix(1<<60, 0)}

// runner is the one goroutine that runs steps and writes the store. It works in batches: whatever has come
// or is due goes into one transaction, and what follows from that is done after the commit.
type runner struct {
	*Engine
	ctx context.Context

	jobs       []*job
	settlers   []chan<- time.Time
	cache      cache
	calls      switchboard
	microflows microflows
	spareStep  *interp.Step
	// tired reports whether the step that began at stepBegan should yield.
	tired     func() bool
	stepBegan time.Time
	// lastBatch is how long that took.
	lastBatch time.Duration
	// repeats has, for OnReply and by the id of an unanswered request, the ids of its repeats.
	repeats map[int64][]int64

	// nextWake and nextExpiry are no later than the store's, which is asked only once they have come.
	nextWake, nextExpiry interp.Moment
	orders
	// cluster is nil unless other engines share the store.
	cluster *cluster
	// inStep is false until the runner has read what the store has, at the start and after a failed commit.
	inStep bool
	// doubtful is a reload whose commit failed, and so may be in the store with instances of its versions.
	doubtful *deployer
}

func newRunner(ctx context.Context, e *Engine) *runner {
	r := &runner{Engine: e, ctx: ctx, repeats: map[int64][]int64{}, microflows: microflows{running: map[int64]*microflow{}}}
	r.calls = switchboard{engine: e, runner: r, ctx: ctx, crew: newCrew(), open: map[callID]*outgoing{}, openOf: map[int64]int{}, parkings: map[context.Context]func() bool{}}
	r.tired = func() bool { return r.now().Sub(r.stepBegan) > longestStep }
	if e.node != nil {
		r.beginCluster()
	}
	return r
}

// begin deploys the first processes, before anything can run.
func (r *runner) begin(d *deployer) error {
	j := &job{ctx: r.ctx, run: d.deploy, done: make(chan error, 1)}
	for r.jobs = []*job{j}; len(j.done) == 0; r.resumePostponed(true) {
		// Another node may have been in the way. The outcome comes with the job.
		time.Sleep(time.Until(j.until))
		_ = r.runBatch()
	}
	return d.outcome(<-j.done)
}

func (r *runner) run() {
	defer r.shutDown()
	alarm := time.NewTimer(longestSleep)
	defer alarm.Stop()
	for r.ctx.Err() == nil {
		r.inbox.gather(r.lastBatch)
		r.collect(r.inbox.take(false))
		r.runMicroflows()
		sleep := min(r.nextDue().Time.Sub(r.now()), longestSleep)
		if len(r.jobs) == 0 && sleep > 0 && r.inStep && r.calls.laneToRefill() == nil && !r.cluster.hasNews() {
			r.settle()
		} else if err := r.runBatch(); err == nil || len(r.jobs) > 0 {
			continue
		} else {
			// With no answer left to store, a drain need not wait for the store.
			if sleep = storePause; r.calls.draining && len(r.calls.open) == 0 {
				r.settle()
			}
		}
		if next, _ := r.nextMicroflow(); next != never {
			if sleep = min(sleep, next.Time.Sub(r.now())); sleep <= 0 {
				continue
			}
		}
		alarm.Reset(sleep)
		select {
		case <-r.inbox.signal:
		case <-alarm.C:
		case <-r.ctx.Done():
		}
	}
}

func (r *runner) collect(p post) {
	r.resumePostponed(false)
	r.jobs = append(r.jobs, p.jobs...)
	for _, news := range p.news {
		r.takeNews(news)
	}
	for _, f := range p.microflows {
		r.launch(f)
	}
	if len(p.microflows) > 0 {
		r.microflowCount.Add(-int64(len(p.microflows)))
	}
	r.calls.park(p.parked)
	for _, call := range p.returns {
		r.calls.returned(call)
	}
	r.calls.draining = r.calls.draining || p.drain
	if len(p.settlers) > 0 {
		r.settlers = append(r.settlers, p.settlers...)
		// They are owed the exact time, so ask the store.
		r.nextWake, r.nextExpiry = interp.Moment{}, interp.Moment{}
		if r.cluster != nil {
			r.takeNews(store.News{Poll: true})
		}
	}
}

func (r *runner) nextDue() interp.Moment {
	next := r.calls.nextDue()
	if !r.calls.draining {
		next = earlier(earlier(r.nextWake, r.nextExpiry), next)
	}
	if r.calls.holdsUp(next) {
		return never
	}
	return next
}

func earlier(a, b interp.Moment) interp.Moment {
	if b.Compare(a) < 0 {
		return b
	}
	return a
}

// settle answers Settle, unless a partner is still working on a call, or a microflow has something to do.
func (r *runner) settle() {
	if len(r.settlers) == 0 || r.calls.working > r.calls.parked() || r.cluster.hasPostponed() {
		return
	}
	due, _ := r.nextMicroflow()
	if !due.Time.After(r.now()) || r.calls.draining && r.microflowCount.Load() > 0 {
		return
	}
	var next time.Time
	if due = earlier(due, r.nextDue()); due != never {
		next = due.Time
	}
	for _, settler := range r.settlers {
		settler <- next
	}
	r.settlers = nil
}

func (r *runner) runBatch() error {
	jobs := r.jobs[:min(len(r.jobs), batchSize)]
	r.jobs = r.jobs[len(jobs):]
	b := &batch{runner: r, catalog: r.catalog.Load(), firstCall: never}
	began := time.Now()
	var err error
	if ctx := context.WithoutCancel(r.ctx); r.cluster == nil {
		err = r.config.Store.Update(ctx, func(tx store.Tx) error { return b.transact(tx, jobs) })
	} else if err = b.runShared(ctx, jobs); errors.Is(err, errUndone) {
		return nil
	}
	if r.lastBatch = time.Since(began); b.steps > 0 || err != nil {
		r.config.Meter.Commit(b.steps, r.lastBatch, err)
	}
	if err == nil {
		b.committed()
	} else {
		b.failed(err)
		err = fmt.Errorf("%w: %w", ErrStore, err)
	}
	for _, j := range jobs {
		if failure := cmp.Or(j.expired, err); failure == nil && j.postponed {
			r.postpone(postponed{until: j.until, job: j})
		} else {
			j.done <- failure
		}
	}
	clear(jobs)
	return err
}

func (r *runner) shutDown() {
	r.resumePostponed(true)
	for _, j := range append(r.jobs, r.inbox.take(true).jobs...) {
		j.done <- ErrClosed
	}
	r.calls.crew.dismiss()
	close(r.stopped)
}
