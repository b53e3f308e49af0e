package segno

import "sync/atomic"

// mostIdle bounds the goroutines that a crew keeps for later.
const mostIdle = 256

// crew runs each function on a goroutine of its own, at once. It uses them again, since a new one must first grow its stack.
type crew struct {
	work chan func()
	idle atomic.Int32
}

func newCrew() *crew { return &crew{work: make(chan func())} }

func (c *crew) run(do func()) {
	select {
	case c.work <- do:
	default:
		go c.serve(do)
	}
}

func (c *crew) serve(do func()) {
	for do != nil {
		do()
		if do = nil; c.idle.Add(1) <= mostIdle {
			do = <-c.work
		}
		c.idle.Add(-1)
	}
}

// dismiss has each goroutine end once it is idle. Nothing may be run after that.
func (c *crew) dismiss() { close(c.work) }
