package segno

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"time"
)

// idSource gives out rising ids. They come from the clock, with some random bits, so that engines with
// different stores do not make the same idempotency keys.
type idSource struct {
	last       int64
	sequential bool
}

const randomIDBits = 10

func (s *idSource) next(now time.Time) int64 {
	s.last++
	if !s.sequential {
		s.last = max(s.last, now.UnixMicro()<<randomIDBits|rand.Int64N(1<<randomIDBits))
	}
	return s.last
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
