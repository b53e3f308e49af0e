// Package segno embeds the Segno workflow engine in a Go program.
//
// Load a process, give it to New with a store and its partners, and then Start instances or Send them
// messages. The engine joins the pure interpreter of package interp to the store, the partners and a clock:
// it commits each step, and only then calls partners and answers requests.
package segno

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"go.opentelemetry.io/otel/trace"
	"go.opentelemetry.io/otel/trace/noop"

	"github.com/segno/segno/bindings"
	"github.com/segno/segno/store"
	"github.com/segno/segno/xmltool"
)

var (
	// ErrClosed means that the engine has been closed.
	ErrClosed = errors.New("the engine is closed")
	// ErrNotFound means that there is no such process, operation, instance or message.
	ErrNotFound = store.ErrNotFound
	// ErrStore wraps a failure of the store, such as a full disk. What was asked for may or may not have been
	// done, so ask again with the same IdempotencyKey. The engine carries on when the store does.
	ErrStore = errors.New("the store failed")
)

// Config says what an engine runs, and with what. Processes and Store are required.
type Config struct {
	// Processes are deployed with all that they name under uses.
	Processes []*Process
	// Decisions are decision tables to deploy besides those.
	Decisions []*Decision
	// Store keeps the instances. The caller closes it, after the engine.
	Store store.Store
	// Partners override Bindings, which override the bindings written in a process.
	Partners Partners
	Bindings Bindings
	// Drivers build the kinds of binding whose libraries this package does not link, such as nats.
	Drivers []bindings.Driver
	// PublicURL is where partners reach the server in front of this engine, such as https://flows.example.com.
	// The addresses of the processes' services start with it.
	PublicURL string
	Limits    Limits
	// XML validates against XML Schemas and runs stylesheets. If nil, it is xmllint and xsltproc.
	XML xmltool.Tools
	// Retain is how long ended instances, and messages that are neither held nor dead, are kept. Zero is for ever.
	Retain time.Duration

	// Logger gets what an operator should know of, such as a suspended instance. It is slog.Default if nil.
	Logger *slog.Logger
	// Meter, if set, is told what to count.
	Meter Meter
	// TracerProvider, if set, gets a span for each message and each call. With or without it, the trace
	// context in which a message is sent is passed on to the calls that follow.
	TracerProvider trace.TracerProvider

	// OnHistory is told of each entry of every instance's history, and OnReply of each answer to a request,
	// in order and once they are committed. The engine waits for them, so they must not wait for the engine.
	// On a shared store they are told only of this engine's own steps.
	OnHistory func(Entry)
	OnReply   func(Reply)

	// Now is the clock, time.Now if nil, or a shared store's own. After moving a clock of your own, call Settle.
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
	// CachedInstances bounds the instances that are kept in memory between their steps (2,000); fewer are
	// kept if they are large. Negative is none.
	CachedInstances int
}

// OrDefaults returns the limits with each default filled in.
func (l Limits) OrDefaults() Limits {
	return Limits{
		MessageBytes:    cmp.Or(l.MessageBytes, 16<<20),
		StateBytes:      cmp.Or(l.StateBytes, 256<<20),
		HeldMessages:    cmp.Or(l.HeldMessages, 1_000_000),
		Concurrency:     cmp.Or(l.Concurrency, 64),
		HistoryHead:     cmp.Or(l.HistoryHead, 1000),
		HistoryTail:     cmp.Or(l.HistoryTail, 10_000),
		CachedInstances: cmp.Or(l.CachedInstances, 2000),
	}
}

// Engine runs instances of processes. Its methods may be called from any goroutine.
type Engine struct {
	config Config
	tracer trace.Tracer
	// untraced is true if the tracer only passes on the trace contexts that come in.
	untraced bool

	catalog atomic.Pointer[catalog]
	// shelf has, by their hashes, old versions that were read to show an ended instance.
	shelf sync.Map

	// failing is true from a failed transaction until one that writes succeeds.
	failing atomic.Bool

	inbox   inbox
	replies waiters[*Reply]
	endings waiters[*Instance]

	instances, messages, milestones idSource

	// microflowCount is how many run, or wait in the inbox.
	microflowCount atomic.Int64
	results        results
	// fleetingMarks has, by their names, the marks of the sources that start microflows.
	fleetingMarks sync.Map

	// node is nil unless other engines share the store. polls and stagings then signal the goroutines that look in it.
	node            store.Node
	polls, stagings chan struct{}

	// stop ends the runner, the chores and the calls in flight; stopped is closed once the runner has ended.
	stop    context.CancelFunc
	stopped chan struct{}
	chores  sync.WaitGroup
	closing sync.Once
	detach  func()
}

// New starts an engine, which goes on with whatever instances the store has, each on the version that it
// started with. It refuses a partner that is not bound.
func New(config Config) (*Engine, error) {
	if config.Store == nil {
		return nil, errors.New(`segno: Config.Store is required: sqlite.Open("segno.db"), or memory.New() to keep nothing`)
	}
	if err := CheckPublicURL(config.PublicURL); err != nil {
		return nil, fmt.Errorf("segno: Config.PublicURL %w", err)
	}
	e := &Engine{config: config.withDefaults(), inbox: inbox{signal: make(chan struct{}, 1)}, stopped: make(chan struct{})}
	e.tracer, e.untraced = e.config.TracerProvider.Tracer("github.com/segno/segno"), config.TracerProvider == nil
	e.instances.sequential, e.messages.sequential, e.milestones.sequential = config.SequentialIDs, config.SequentialIDs, config.SequentialIDs
	if err := e.join(); err != nil {
		return nil, err
	}
	if e.node != nil && config.Now == nil {
		e.config.Now = e.node.Now
	}
	var ctx context.Context
	ctx, e.stop = context.WithCancel(context.Background())
	r := newRunner(ctx, e)
	if err := r.begin(&deployer{processes: config.Processes, decisions: config.Decisions, bindings: config.Bindings}); err != nil {
		e.stop()
		e.detach()
		return nil, err
	}
	go r.run()
	if e.node != nil {
		signal(e.stagings)
		e.chores.Go(func() { whenever(ctx, e.stagings, e.admitStaged) })
		e.chores.Go(func() { whenever(ctx, e.polls, e.pollForWaiters) })
	}
	if config.Retain > 0 {
		e.chores.Go(func() { e.purgeRegularly(ctx) })
	}
	return e, nil
}

func (c Config) withDefaults() Config {
	if c.XML == nil {
		c.XML = xmltool.Programs{}
	}
	c.PublicURL = strings.TrimRight(c.PublicURL, "/")
	c.Limits, c.Logger = c.Limits.OrDefaults(), cmp.Or(c.Logger, slog.Default())
	if c.Now == nil {
		c.Now = time.Now
	}
	if c.Meter == nil {
		c.Meter = noMeter{}
	}
	if c.TracerProvider == nil {
		c.TracerProvider = noop.NewTracerProvider()
	}
	return c
}

// Close stops the engine once the commit in hand is done. Calls in flight are cancelled, not waited for;
// the next engine on the store makes them again, with the same idempotency keys.
func (e *Engine) Close() error {
	e.closing.Do(func() {
		e.stop()
		<-e.stopped
		e.chores.Wait()
		e.catalog.Load().unbind()
		e.detach()
	})
	return nil
}

// Drain starts no more calls and fires no more timers, but for those of microflows. It waits until the answers of the
// calls in flight are stored and the microflows have ended, or the context ends, and then closes the engine.
func (e *Engine) Drain(ctx context.Context) error {
	e.inbox.post(func(p *post) { p.drain = true })
	_, err := e.Settle(ctx)
	return errors.Join(err, e.Close())
}

// Settle waits until everything has happened that can without the clock moving, which includes the answers
// of the calls in flight. It returns the time at which something is next due, or zero if nothing is.
// It does not wait for other engines that share the store.
func (e *Engine) Settle(ctx context.Context) (next time.Time, err error) {
	settled := make(chan time.Time, 1)
	if !e.inbox.post(func(p *post) { p.settlers = append(p.settlers, settled) }) {
		return time.Time{}, ErrClosed
	}
	return await(ctx, e, settled)
}

// Ready returns nil if the engine can accept work, and else ErrClosed or an ErrStore. It costs nothing
// unless the store has failed, and then tries a small write.
func (e *Engine) Ready(ctx context.Context) error {
	select {
	case <-e.stopped:
		return ErrClosed
	default:
	}
	if !e.failing.Load() {
		return nil
	}
	return e.do(ctx, func(b *batch) error {
		b.probed = true
		// A store need not write a value that it has already.
		return b.tx.PutMark("probe", rand.Text())
	})
}

func (e *Engine) now() time.Time { return e.config.Now().UTC() }

// view reads the store. Any failure but ErrNotFound and the context's is an ErrStore.
func (e *Engine) view(ctx context.Context, read func(store.Reader) error) error {
	err := e.config.Store.View(ctx, read)
	if err == nil || errors.Is(err, ErrNotFound) || ctx.Err() != nil {
		return err
	}
	return fmt.Errorf("%w: %w", ErrStore, err)
}

func names[T any](m map[string]T) string {
	return cmp.Or(strings.Join(slices.Sorted(maps.Keys(m)), ", "), "none")
}
