package segno

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"sync"
	"time"

	"github.com/segno/segno/store"
)

// idSource gives out rising ids. They come from the clock, with some random bits, so that engines with
// different stores do not make the same idempotency keys.
type idSource struct {
	mu         sync.Mutex
	last       int64
	sequential bool
	// node, if set, has a slot that takes the place of the random bits, so that no other node makes the same id.
	node store.Node
}

const randomIDBits = 10

func (s *idSource) next(now time.Time) int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.sequential:
		s.last++
	case s.node != nil:
		s.last = max(s.last/store.Slots+1, now.UnixMicro())*store.Slots + s.node.Slot()
	default:
		s.last = max(s.last+1, now.UnixMicro()<<randomIDBits|rand.Int64N(1<<randomIDBits))
	}
	return s.last
}

// highest returns an id that none given out before now is above, on any node.
func (s *idSource) highest(now time.Time) int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.node == nil {
		return s.last
	}
	return max(s.last, now.Add(time.Second).UnixMicro()*store.Slots)
}

// pass makes later ids higher than one.
func (s *idSource) pass(id int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.last = max(s.last, id)
}

// newMessageID returns the id for a message that is about to be stored: the given one, unless that is 0.
func (b *batch) newMessageID(given int64) int64 {
	if given == 0 {
		given = b.messages.next(b.now())
	}
	if b.shared != nil {
		b.shared.Unused(0, given)
	}
	return given
}

func formatID(id int64) string {
	if id == 0 {
		return ""
	}
	return strconv.FormatInt(id, 10)
}

// parseID returns -1, which nothing has, for what is not an id.
func parseID(text string) int64 {
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil || id <= 0 || formatID(id) != text {
		return -1
	}
	return id
}

// about names the instance or message that an error of the store is about.
func about(kind, id string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s %q: %w", kind, id, err)
}
