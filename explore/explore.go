// Package explore plays a test in every way that it could go: with calls that fail, and with its messages, the
// answers and the timers in every order. It is what `segno explore` does.
//
// The search is breadth first over the real step machine, and merges states that cannot be told apart. The engine's
// part is played here, without a store, so every bad run is played again on the real engine before it is reported.
package explore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/segno/segno/interp"
	"github.com/segno/segno/segnotest"
)

// The bounds that the search of one test has by default.
const (
	DefaultMaxStates = 250_000
	DefaultMaxTime   = 30 * time.Second
	DefaultMaxMemory = 1 << 30
)

// maxUnconfirmed bounds the bad runs that are tried on the engine in vain.
const maxUnconfirmed = 50

// Options say how far to search. A bound that is zero has its default.
type Options struct {
	// Faults is how many calls of a run may be made to fail, besides those that the test has fail.
	Faults    int
	MaxStates int
	MaxTime   time.Duration
	// MaxMemory is in bytes, and is that of the whole program.
	MaxMemory int
	// Progress, if set, is told ten times a second how many states have been seen.
	Progress func(states int)
}

// Result is what the search of one test came to. The test has passed only if it has neither Bad nor CutShort.
type Result struct {
	States int
	// Bad is the shortest bad run, or nil if none was found.
	Bad *Run
	// CutShort says why the search ended before it had seen every state or found a bad run.
	CutShort string
	// Ended counts the times that an instance was seen to end, and so was held to always.
	Ended int
	// Suspended and Waiting count the states in which nothing more can happen, though an instance is suspended
	// or, failing that, still waits.
	Suspended, Waiting int
}

// Test explores one of a file's tests of a process. An error means that the test has a mistake, or a program cannot be run.
func Test(ctx context.Context, file *segnotest.File, test *segnotest.Test, o Options) (*Result, error) {
	o.MaxTime = cmp.Or(o.MaxTime, DefaultMaxTime)
	timed, cancel := context.WithTimeoutCause(ctx, o.MaxTime, cutShort(fmt.Sprint("it passed the limit of ", o.MaxTime)))
	defer cancel()
	s, err := newSearch(timed, file, test, o)
	if err != nil {
		return nil, err
	}
	result, err := s.conclude(ctx)
	if err != nil || result.Bad == nil || !result.Bad.times.holdsUp {
		return result, err
	}
	// A run that is as short and holds up no call is easier to believe. It may have been merged with one that does.
	if s, err = newSearch(timed, file, test, o); err != nil {
		return nil, err
	}
	s.punctual, s.longest = true, int32(result.Bad.Events)
	plain, err := s.conclude(ctx)
	result.Bad = cmp.Or(plain.Bad, result.Bad)
	return result, err
}

// conclude runs a search, whose own context is ctx with the limit of time.
func (s *search) conclude(ctx context.Context) (*Result, error) {
	timed, unconfirmed := s.ctx, 0
	const doubt = cutShort("it found a bad run that the engine does not repeat; that may need events to fall on one instant")
	err := s.run(func(n *node) (_ bool, err error) {
		// A bad run that has been found is told, even if the time is up.
		s.ctx, s.programs.ctx = ctx, ctx
		defer func() { s.ctx, s.programs.ctx = timed, timed }()
		if s.result.Bad, err = s.confirm(n); s.result.Bad == nil && err == nil {
			if unconfirmed++; unconfirmed == maxUnconfirmed {
				err = doubt
			}
		}
		return s.result.Bad != nil, err
	})
	switch {
	case err != nil && ctx.Err() != nil:
		err = cutShort("it was interrupted")
	case err != nil && timed.Err() != nil:
		err = context.Cause(timed)
	case err == nil && s.result.Bad == nil && unconfirmed > 0:
		err = doubt
	}
	if reason, ok := errors.AsType[cutShort](err); ok {
		s.result.CutShort, err = string(reason), nil
	}
	return s.result, err
}

func newSearch(ctx context.Context, file *segnotest.File, test *segnotest.Test, o Options) (*search, error) {
	m, err := newModel(ctx, file, test, o.Faults)
	o.MaxStates, o.MaxMemory = cmp.Or(o.MaxStates, DefaultMaxStates), cmp.Or(o.MaxMemory, DefaultMaxMemory)
	s := &search{model: m, Options: o, result: &Result{}, seen: map[digest]struct{}{}, visits: map[digest][]visit{}, looked: time.Now()}
	s.judge = func(t *turn) bool {
		s.result.Ended += len(t.endings)
		return t.broken != nil
	}
	return s, err
}

func (r *Result) countStandstill(w *world) {
	has := func(status interp.Status) bool {
		return slices.ContainsFunc(w.instances, func(in *instance) bool { return in.status == status })
	}
	if has(interp.Suspended) {
		r.Suspended++
	} else if has(interp.Waiting) {
		r.Waiting++
	}
}
