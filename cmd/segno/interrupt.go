package main

import (
	"os"
	"os/signal"
	"syscall"
	"time"
)

// catchInterrupt returns a channel that the first Ctrl-C or SIGTERM closes. A Ctrl-C after that ends the
// program. A SIGTERM does not, as supervisors send one to the process and another to its group.
// first and second tell the user of each.
func catchInterrupt(first, second func()) <-chan struct{} {
	// Ctrl-C also ends a program that the trace is piped to, and that must not stop the undoing.
	// To ignore the signal would pass that on to the programs of exec bindings, whose pipelines could then hang.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	interrupt := make(chan struct{})
	go func() {
		<-signals
		try(first)
		close(interrupt)
		for next := range signals {
			if next == os.Interrupt {
				try(second)
				os.Exit(exitFailure)
			}
		}
	}()
	return interrupt
}

// try does not wait long for a stderr that nobody reads.
func try(write func()) {
	written := make(chan struct{})
	go func() {
		write()
		close(written)
	}()
	select {
	case <-written:
	case <-time.After(time.Second):
	}
}
