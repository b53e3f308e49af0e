package segno

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/segno/segno/store"
)

// inbox is how other goroutines reach the runner.
type inbox struct {
	mu      sync.Mutex
	pending post
	closed  bool
	signal  chan struct{}
	posts   atomic.Int64
	// spareReturns takes turns with that of pending, so that neither has to grow again.
	spareReturns []returned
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
	in.posts.Add(1)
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

const (
	// longestGathering bounds the wait for a fuller batch.
	longestGathering = time.Millisecond
	// mostYields bounds it where the clock stands still while a goroutine runs, as under testing/synctest.
	mostYields = 10_000
)

// gather gives way to those whom the last commit has set going, for as long as they keep coming back, so that they
// share the next. It spends a small part of what the last batch took, and nearly nothing if nobody comes.
func (in *inbox) gather(lastBatch time.Duration) {
	most := min(lastBatch/4, longestGathering)
	began, posts := time.Now(), in.posts.Load()
	until := most / 32
	for range mostYields {
		runtime.Gosched()
		spent := time.Since(began)
		if now := in.posts.Load(); now != posts {
			posts, until = now, min(spent+most/32, most)
		}
		if spent >= until {
			return
		}
	}
}

// take returns what is pending, which is good until the next take.
func (in *inbox) take(closing bool) post {
	in.mu.Lock()
	defer in.mu.Unlock()
	// A signal left over would rouse the runner after it has answered Settle, while the caller moves its clock.
	select {
	case <-in.signal:
	default:
	}
	taken := in.pending
	clear(in.spareReturns)
	in.pending, in.spareReturns, in.closed = post{returns: in.spareReturns[:0]}, taken.returns, closing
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
