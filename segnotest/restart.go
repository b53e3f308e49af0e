package segnotest

import (
	"context"
	"io"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/partner"
	"github.com/segno/segno/store"
)

// PlayWithRestarts plays a test as Play does, on a store that open opens, which must be empty at first. After
// every step and every move of the clock the engine is closed, as is the store if it is an io.Closer, and both
// are opened again. A call that is made again for that reason counts once, and keeps its answer and its time.
func (f *File) PlayWithRestarts(ctx context.Context, t *Test, open func() (store.Store, error)) *Result {
	return f.play(ctx, t, &restarts{open: open, outcomes: map[attempt]outcome{}})
}

// restarts is what a test needs to go on with another engine.
type restarts struct {
	open     func() (store.Store, error)
	outcomes map[attempt]outcome
	// resuming is true while a new engine makes the calls that were in flight. At any other time a key and
	// attempt that come again are a new call, that of a scope's or an operator's retry.
	resuming bool
}

type attempt struct {
	key    string
	number int
}

type outcome struct {
	answer expr.Value
	err    error
	due    time.Time
}

func (r *restarts) remember(call partner.Call, begins time.Time, answer expr.Value, takes time.Duration, err error) {
	if r == nil {
		return
	}
	// A new engine would count the timeout from the start again.
	if takes >= call.Timeout {
		takes = call.Timeout
		err = expr.Faultf(expr.Timeout, "%s.%s did not answer within %s", call.Partner, call.Operation, expr.Duration{Clock: takes})
	}
	r.outcomes[attempt{call.Key, call.Attempt}] = outcome{answer, err, begins.Add(takes)}
}

func (r *restarts) recall(call partner.Call) (first outcome, again bool) {
	if r == nil || !r.resuming {
		return outcome{}, false
	}
	first, again = r.outcomes[attempt{call.Key, call.Attempt}]
	return first, again && first.due.After(call.Time)
}

func (p *player) open() (err error) {
	if p.restarts != nil {
		db, err := p.restarts.open()
		if err != nil {
			return err
		}
		p.meter.Store = db
	}
	p.engine, err = segno.New(p.config)
	return err
}

func (p *player) close() error {
	if p.engine != nil {
		p.engine.Close()
	}
	db := p.meter.Store
	p.meter.Store = nil
	if closer, ok := db.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}

// restart replaces an engine that is at rest, if the test is played with restarts.
func (p *player) restart() error {
	if p.restarts == nil {
		return nil
	}
	if err := p.close(); err != nil {
		return err
	}
	p.restarts.resuming = true
	p.meter.restart()
	if err := p.open(); err != nil {
		return err
	}
	if err := p.awaitRest(); err != nil {
		return err
	}
	p.restarts.resuming = false
	return nil
}
