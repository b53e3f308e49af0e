package segno_test

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/store"
	"github.com/segno/segno/store/postgres"
	"github.com/segno/segno/store/postgres/pgtest"
)

// These tests run on the real clock, as PostgreSQL does. They keep the default lease, as a loaded machine can miss a short one.

// node is an engine on a shared store, whose news and transactions a test can meddle with.
type node struct {
	*rig
	url string
	db  *postgres.Store
	log logBuffer
	// deaf drops all news but the polls, and noPolls those.
	deaf, noPolls atomic.Bool
	// tooOld keeps it from loading any stored version, as if those had what its release lacks.
	tooOld atomic.Bool
	// disguise, if set, gives the engine another view of each transaction.
	disguise atomic.Pointer[func(store.SharedTx) store.SharedTx]
	// beforeCommit, if set, is called at the end of each transaction. afterCommit gives the error to report for one that succeeded.
	beforeCommit atomic.Pointer[func()]
	afterCommit  atomic.Pointer[func() error]
}

func newNode(t testing.TB, url, yaml string, config segno.Config) *node {
	t.Helper()
	db, err := postgres.Open(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	n := &node{url: url, db: db}
	config.Processes, config.Store = append(config.Processes, parse(t, yaml)), meddledStore{db, n}
	config.Logger = slog.New(slog.NewTextHandler(&n.log, nil))
	n.rig = &rig{t: t, config: config}
	n.restart()
	t.Cleanup(n.close)
	return n
}

func newNodes(t testing.TB, count int, yaml string, config segno.Config) (url string, nodes []*node) {
	url = pgtest.URL(t)
	for range count {
		nodes = append(nodes, newNode(t, url, yaml, config))
	}
	return url, nodes
}

type meddledStore struct {
	store.Shared
	n *node
}

func (s meddledStore) Join(hear func(store.News)) (store.Node, error) {
	joined, err := s.Shared.Join(func(news store.News) {
		if news.Poll && !s.n.noPolls.Load() || !news.Poll && !s.n.deaf.Load() {
			hear(news)
		}
	})
	return meddledNode{joined, s.n}, err
}

type meddledNode struct {
	store.Node
	n *node
}

func (m meddledNode) Update(ctx context.Context, needs []store.Need, write func(store.SharedTx) error) error {
	err := m.Node.Update(ctx, needs, func(tx store.SharedTx) error {
		if m.n.tooOld.Load() {
			tx = oldTx{tx}
		}
		if disguise := m.n.disguise.Load(); disguise != nil {
			tx = (*disguise)(tx)
		}
		err := write(tx)
		if hook := m.n.beforeCommit.Load(); hook != nil && err == nil {
			(*hook)()
		}
		return err
	})
	if hook := m.n.afterCommit.Load(); hook != nil && err == nil {
		return (*hook)()
	}
	return err
}

type oldTx struct{ store.SharedTx }

func (tx oldTx) Version(hash string) (store.Version, error) {
	v, err := tx.SharedTx.Version(hash)
	v.Files = nil
	return v, err
}

type logBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *logBuffer) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *logBuffer) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

// soon bounds a wait that should be short, so that a test fails and does not hang.
func soon(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	return ctx
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for ctx := soon(t); !holds(); time.Sleep(5 * time.Millisecond) {
		if ctx.Err() != nil {
			t.Fatalf("it never happened that %s", what)
		}
	}
}

// output waits for an instance to complete.
func (n *node) output(id string) string {
	n.t.Helper()
	in, err := n.Wait(soon(n.t), id)
	if err != nil {
		n.t.Fatalf("instance %s: %v\n%s", id, err, &n.log)
	}
	return in.Output.String()
}

func (n *node) count(status segno.Status) (total int) {
	n.t.Helper()
	counts, err := n.Counts(n.t.Context())
	n.must(err)
	for _, c := range counts {
		if c.Status == string(cmp.Or(status, segno.Status(c.Status))) {
			total += c.Instances
		}
	}
	return total
}

func (n *node) fates() map[segno.Fate]int {
	n.t.Helper()
	messages, err := n.Messages(n.t.Context(), segno.MessageFilter{})
	n.must(err)
	fates := map[segno.Fate]int{}
	for _, m := range messages {
		fates[m.Fate]++
	}
	return fates
}

// together runs each(0) to each(count-1) at once.
func together(t testing.TB, count int, each func(i int) error) {
	t.Helper()
	errs := make([]error, count)
	var all sync.WaitGroup
	for i := range count {
		all.Go(func() { errs[i] = each(i) })
	}
	all.Wait()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// untilStored asks again after ErrStore, as a sender with an idempotency key would.
func untilStored(ctx context.Context, try func() error) error {
	for {
		if err := try(); !errors.Is(err, segno.ErrStore) || ctx.Err() != nil {
			return err
		}
		time.Sleep(20 * time.Millisecond)
	}
}

func wantSame[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s is %v, want %v", what, got, want)
	}
}

func wantQuiet(t testing.TB, nodes ...*node) {
	t.Helper()
	for _, n := range nodes {
		wantSame(t, "the log", n.log.String(), "")
	}
}
