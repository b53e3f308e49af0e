package main

import (
	"os"
	"os/signal"
	"syscall"
	"time"
)

// catchInterrupt returns a channel that the first Ctrl-C or SIGTERM closes. A Ctrl-C after that ends the
// program. A SIGTERM does not, as supervisors send one to the process and another to its group.
func (c *console) catchInterrupt() <-chan struct{} {
	// Ctrl-C also ends a program that the trace is piped to, and that must not stop the undoing.
	signal.Ignore(syscall.SIGPIPE)
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	interrupt := make(chan struct{})
	go func() {
		<-signals
		c.tryNote("cancelling, so that the work is undone; press Ctrl-C again to quit at once")
		close(interrupt)
		for next := range signals {
			if next == os.Interrupt {
				c.tryNote("quitting; some of the work may not be undone")
				os.Exit(exitFailure)
			}
		}
	}()
	return interrupt
}

// tryNote does not wait long for a stderr that nobody reads.
func (c *console) tryNote(text string) {
	written := make(chan struct{})
	go func() {
		c.notef("%s", text)
		close(written)
	}()
	select {
	case <-written:
	case <-time.After(time.Second):
	}
}
