package segno

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/segno/segno/store"
)

// inbox is how other goroutines reach the runner.
type inbox struct {
	mu      sync.Mutex
	pending post
	closed  bool
	signal  chan struct{}
}

// post is what has come for the runner.
type post struct {
	jobs       []*job
	returns    []returned
	parked     []parking
	microflows []*microflow
	settlers   []chan<- time.Time
	drain      bool
	news       []store.News
}

// job is work that a caller wants done in a transaction.
type job struct {
	ctx context.Context
	// run returns only errors of the store, which undo the whole batch. It keeps any other outcome to itself.
	// On a shared store it is run again if its batch is undone, so it must start afresh each time.
	run  func(*batch) error
	done chan error
	// expired is the context's error, if the job was not run for that.
	expired error

	// needs is what it is expected to touch. If another node has any of that, it is postponed, and so holds up no other.
	needs     []store.Need
	postponed bool
	setback
}

// post adds to what is pending, unless the engine is closed.
func (in *inbox) post(add func(*post)) bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.closed {
		return false
	}
	add(&in.pending)
	signal(in.signal)
	return true
}

// signal leaves a signal in a channel with room for one, unless one is there.
func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func (in *inbox) take(closing bool) post {
	in.mu.Lock()
	defer in.mu.Unlock()
	taken := in.pending
	in.pending, in.closed = post{}, closing
	return taken
}

// do runs a job and waits for its commit. It does not give up with the context once the job has begun,
// so an error of the context always means that nothing was done.
func (e *Engine) do(ctx context.Context, run func(*batch) error, needs ...store.Need) error {
	j := &job{ctx: ctx, run: run, needs: needs, done: make(chan error, 1)}
	if !e.inbox.post(func(p *post) { p.jobs = append(p.jobs, j) }) {
		return ErrClosed
	}
	return <-j.done
}

// waiters are callers that wait to hear about an instance or a message.
type waiters[T any] struct {
	mu   sync.Mutex
	byID map[int64]map[chan T]struct{}
}

// add returns a channel that gets the next news of the id, and a function to call when no longer waiting.
func (w *waiters[T]) add(id int64) (news <-chan T, remove func()) {
	c := make(chan T, 1)
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.byID == nil {
		w.byID = map[int64]map[chan T]struct{}{}
	}
	if w.byID[id] == nil {
		w.byID[id] = map[chan T]struct{}{}
	}
	w.byID[id][c] = struct{}{}
	return c, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		if delete(w.byID[id], c); len(w.byID[id]) == 0 {
			delete(w.byID, id)
		}
	}
}

func (w *waiters[T]) has(id int64) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.byID[id]) > 0
}

// tell gives each who waits for the id a copy of the news of their own.
func (w *waiters[T]) tell(id int64, news func() T) {
	w.mu.Lock()
	waiting := w.byID[id]
	delete(w.byID, id)
	w.mu.Unlock()
	for c := range waiting {
		c <- news()
	}
}

func (w *waiters[T]) ids() []int64 {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Collect(maps.Keys(w.byID))
}

// wake is tellAll for those who wait for some ids.
func (w *waiters[T]) wake(ids []int64) {
	for _, id := range ids {
		w.tell(id, func() (zero T) { return zero })
	}
}

// tellAll gives all who wait the zero T, which means that they may have missed their news and must look in the store.
func (w *waiters[T]) tellAll() {
	w.mu.Lock()
	all := w.byID
	w.byID = nil
	w.mu.Unlock()
	for _, waiting := range all {
		for c := range waiting {
			close(c)
		}
	}
}

// watch returns what look finds or, if that is nil, the next news of the id.
func watch[T any](ctx context.Context, e *Engine, w *waiters[*T], id int64, look func() (*T, error)) (found *T, err error) {
	for found == nil && err == nil {
		news, stopWaiting := w.add(id)
		if found, err = look(); found == nil && err == nil {
			found, err = await(ctx, e, news)
		}
		stopWaiting()
	}
	return found, err
}

func await[T any](ctx context.Context, e *Engine, news <-chan T) (value T, err error) {
	select {
	case value = <-news:
		return value, nil
	case <-ctx.Done():
		err = ctx.Err()
	case <-e.stopped:
		err = ErrClosed
	}
	select {
	case value = <-news:
		return value, nil
	default:
		return value, err
	}
}
