package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
)

// engine runs the two workloads. Each starts an instance with the input n, waits for its end and returns its output.
type engine interface {
	// saga5 calls next five times, each with the last answer.
	saga5(ctx context.Context, n int) (int, error)
	// callback calls next, takes a payment that is sent right after the start, and calls next with the sum.
	callback(ctx context.Context, n int) (int, error)
	close() error
}

// next is the partner of every engine.
func next(_ context.Context, n int) (int, error) { return n + 1, nil }

// payment is the message of a callback. Its amount is the order's own, so one that reaches another instance shows in the output.
type payment struct {
	Order  int `json:"order"`
	Amount int `json:"amount"`
}

func paymentFor(n int) payment { return payment{Order: n, Amount: n % 1000} }

type workload struct {
	name string
	run  func(engine, context.Context, int) (int, error)
	want func(n int) int
}

var workloads = []workload{
	{"saga5", engine.saga5, func(n int) int { return n + 5 }},
	{"callback", engine.callback, func(n int) int { return n + paymentFor(n).Amount + 2 }},
}

func (w workload) loop(e engine, clients int) loop {
	lp := loop{clients: clients, do: func(ctx context.Context, n int) error {
		got, err := w.run(e, ctx, n)
		return check(got, w.want(n), err)
	}}
	if ours, ok := e.(*segnoEngine); ok {
		lp.commits = &ours.meter.commits
	}
	return lp
}

func check(got, want int, err error) error {
	if err == nil && got != want {
		return fmt.Errorf("the output is %d, and should be %d", got, want)
	}
	return err
}

// errorsOnly is every engine's logger.
var errorsOnly = slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelError}))

var contenders = []struct {
	name   string
	stores []string
	open   func(ctx context.Context, store, address string) (engine, error)
}{
	{"segno", []string{"memory", "sqlite", "postgres"}, func(ctx context.Context, store, address string) (engine, error) {
		return openSegno(ctx, store, address, nil)
	}},
	{"dbos", []string{"sqlite", "postgres"}, openDBOS},
	{"go-workflows", []string{"sqlite"}, openGoWorkflows},
}

// workflowTrials keeps together those that are compared, since a machine's speed drifts.
func workflowTrials(o options) (trials []trial) {
	concurrencies := []int{1, 64}
	if o.only.Concurrency != 0 {
		concurrencies = []int{o.only.Concurrency}
	}
	for _, w := range workloads {
		for _, clients := range concurrencies {
			for _, c := range contenders {
				for _, store := range c.stores {
					trials = append(trials, trial{subject{c.name, store, w.name, clients}, func(ctx context.Context, l *lab) (figures, error) {
						address, err := l.fresh(ctx, store)
						if err != nil {
							return figures{}, err
						}
						e, err := c.open(ctx, store, address)
						if err != nil {
							return figures{}, err
						}
						f, err := l.measure(ctx, w.loop(e, clients))
						return f, errors.Join(err, e.close())
					}})
				}
			}
		}
	}
	return trials
}
