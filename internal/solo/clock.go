package solo

import (
	"sync"
	"time"
)

// clock runs at the machine's pace, so that a real partner can time out, and can also skip ahead.
type clock struct {
	mu sync.Mutex
	// It showed shown when the machine's clock showed at. Their difference may be more than a Duration holds.
	shown, at time.Time
}

func (c *clock) now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.read()
}

func (c *clock) read() time.Time {
	if c.at.IsZero() {
		return time.Now()
	}
	return c.shown.Add(time.Since(c.at))
}

// skipTo moves the clock ahead to a time, unless that has passed. It returns the time that it showed before.
func (c *clock) skipTo(to time.Time) (from time.Time, skipped bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if from = c.read(); !to.After(from) {
		return from, false
	}
	c.shown, c.at = to, time.Now()
	return from, true
}
