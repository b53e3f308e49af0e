// Package segno embeds the Segno workflow engine in a Go program.
//
// Load a process, give it to New with a store and its partners, and then Start instances or Send them
// messages. The engine joins the pure interpreter of package interp to the store, the partners and a clock:
// it commits each step, and only then calls partners and answers requests.
package segno

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/segno/segno/store"
)

var (
	// ErrClosed means that the engine has been closed.
	ErrClosed = errors.New("the engine is closed")
	// ErrNotFound means that there is no such process, operation, instance or message.
	ErrNotFound = store.ErrNotFound
)

// Config says what an engine runs, and with what. Processes and Store are required.
type Config struct {
	Processes []*Process
	// Store keeps the instances. The caller closes it, after the engine.
	Store store.Store
	// Partners override Bindings, which override the bindings written in a process.
	Partners Partners
	Bindings Bindings
	Limits   Limits
	// Logger gets what an operator should know of, such as a suspended instance. It is slog.Default if nil.
	Logger *slog.Logger

	// OnHistory is told of each entry of every instance's history, and OnReply of each answer to a request,
	// in order and once they are committed. The engine waits for them, so they must not wait for the engine.
	OnHistory func(Entry)
	OnReply   func(Reply)

	// Now is the clock, time.Now if nil. After moving a clock of your own, call Settle.
	Now func() time.Time
	// SequentialIDs numbers instances and messages from 1. It is for tests: idempotency keys are made from
	// ids, so two engines would give different calls the same key.
	SequentialIDs bool
}

// Limits bound what one message or instance can cost. A field that is zero has its default.
type Limits struct {
	// MessageBytes bounds a message, an input or a partner's answer (16 MiB).
	MessageBytes int
	// StateBytes bounds the state of an instance, which is suspended rather than grow past it (256 MiB).
	StateBytes int
	// HeldMessages bounds the messages held for one operation (1 million).
	HeldMessages int
	// Concurrency bounds the calls in flight to a partner whose binding does not say (64).
	Concurrency int
	// An instance's history keeps its first HistoryHead (1,000) and last HistoryTail (10,000) entries.
	HistoryHead, HistoryTail int
}

func (l Limits) withDefaults() Limits {
	return Limits{
		MessageBytes: cmp.Or(l.MessageBytes, 16<<20),
		StateBytes:   cmp.Or(l.StateBytes, 256<<20),
		HeldMessages: cmp.Or(l.HeldMessages, 1_000_000),
		Concurrency:  cmp.Or(l.Concurrency, 64),
		HistoryHead:  cmp.Or(l.HistoryHead, 1000),
		HistoryTail:  cmp.Or(l.HistoryTail, 10_000),
	}
}

// Engine runs instances of processes. Its methods may be called from any goroutine.
type Engine struct {
	config    Config
	processes map[string]*deployment

	inbox   inbox
	replies waiters[Reply]
	endings waiters[*Instance]

	// stop ends the runner and the calls in flight; stopped is closed once the runner has ended.
	stop    context.CancelFunc
	stopped chan struct{}
	closing sync.Once
	release func()
}

// New starts an engine, which goes on with whatever instances the store has. It refuses a partner that is not bound.
func New(config Config) (*Engine, error) {
	if config.Store == nil {
		return nil, errors.New("segno: Config.Store is required; memory.New() is a store that keeps nothing across a restart")
	}
	config.Limits = config.Limits.withDefaults()
	config.Logger = cmp.Or(config.Logger, slog.Default())
	if config.Now == nil {
		config.Now = time.Now
	}
	processes, unbind, err := deploy(config)
	if err != nil {
		return nil, err
	}
	detach, err := config.Store.Attach()
	if err != nil {
		unbind()
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	e := &Engine{
		config: config, processes: processes, inbox: inbox{signal: make(chan struct{}, 1)},
		stop: stop, stopped: make(chan struct{}), release: func() { unbind(); detach() },
	}
	go newRunner(ctx, e).run()
	return e, nil
}

// Close stops the engine once the commit in hand is done. Calls in flight are cancelled, not waited for;
// the next engine on the store makes them again, with the same idempotency keys.
func (e *Engine) Close() error {
	e.closing.Do(func() {
		e.stop()
		<-e.stopped
		e.release()
	})
	return nil
}

// Settle waits until everything has happened that can without the clock moving, which includes the answers
// of the calls in flight. It returns the time at which something is next due, or zero if nothing is.
func (e *Engine) Settle(ctx context.Context) (next time.Time, err error) {
	settled := make(chan time.Time, 1)
	if !e.inbox.post(func(p *post) { p.settlers = append(p.settlers, settled) }) {
		return time.Time{}, ErrClosed
	}
	return await(ctx, e, settled)
}

func (e *Engine) now() time.Time { return e.config.Now().UTC() }

func (e *Engine) process(name string) (*deployment, error) {
	if d := e.processes[name]; d != nil {
		return d, nil
	}
	return nil, fmt.Errorf("the process %q was %w; the engine has %s", name, ErrNotFound, names(e.processes))
}

func names[T any](m map[string]T) string {
	return cmp.Or(strings.Join(slices.Sorted(maps.Keys(m)), ", "), "none")
}
