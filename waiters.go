package segno

import (
	"context"
	"maps"
	"slices"
	"sync"
)

// waiters are callers that wait to hear about an instance or a message.
type waiters[T any] struct {
	mu   sync.Mutex
	byID map[int64]map[chan T]struct{}
	// fresh has some ids that are new, and of which there has been no news. Who waits for one need not look in the store first.
	fresh map[int64]struct{}
}

// mostFresh bounds the fresh ids, as nobody may ever wait for them.
const mostFresh = 4096

// expect makes an id fresh. That must come before the commit that stores it, so that no news of it is missed.
func (w *waiters[T]) expect(id int64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.fresh == nil || len(w.fresh) >= mostFresh {
		w.fresh = map[int64]struct{}{}
	}
	w.fresh[id] = struct{}{}
}

func (w *waiters[T]) isFresh(id int64) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	_, fresh := w.fresh[id]
	return fresh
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
	delete(w.fresh, id)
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
	w.byID, w.fresh = nil, nil
	w.mu.Unlock()
	for _, waiting := range all {
		for c := range waiting {
			close(c)
		}
	}
}

// watch returns what look finds or, if that is nil, the next news of the id.
func watch[T any](ctx context.Context, e *Engine, w *waiters[*T], id int64, look func() (*T, error)) (found *T, err error) {
	news, stopWaiting := w.add(id)
	if w.isFresh(id) {
		// If the wait is cut short, the store has the last word.
		found, _ = await(ctx, e, news)
	}
	stopWaiting()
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
