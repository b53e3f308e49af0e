// Command bench measures Segno beside its peers. It prints a line of JSON for each measurement, and a summary on standard error.
//
//	go run -C bench .                  everything but the extras, in about three minutes
//	go run -C bench . -engine segno    Segno alone
//	go run -C bench . -engine segno -store sqlite -workload saga5 -concurrency 64 -cpuprofile cpu.prof
//
// It needs PostgreSQL's programs, and starts a server of its own. Stores are made in TMPDIR, which should be on a real disk.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"syscall"
	"time"
)

// options say what to measure, and for how long.
type options struct {
	// only picks measurements by those of its fields that are not zero.
	only           subject
	duration       time.Duration
	extras         bool
	stored, timers int
	cpuProfile     string
}

func main() {
	var o options
	flag.StringVar(&o.only.Engine, "engine", "", "only this engine: segno, dbos, go-workflows or bare")
	flag.StringVar(&o.only.Store, "store", "", "only this store: memory, sqlite or postgres")
	flag.StringVar(&o.only.Workload, "workload", "", "only this workload, such as saga5 or callback")
	flag.IntVar(&o.only.Concurrency, "concurrency", 0, "so many clients, in place of 1 and 64")
	flag.DurationVar(&o.duration, "duration", 4*time.Second, "how long each measurement lasts, after a warm-up of a quarter of that")
	flag.BoolVar(&o.extras, "extras", false, "also measure a full store, the HTTP API, a step, an XPath and timers")
	flag.IntVar(&o.stored, "stored", 1_000_000, "how many instances the full store has")
	flag.IntVar(&o.timers, "timers", 100_000, "how many timers are due together")
	flag.StringVar(&o.cpuProfile, "cpuprofile", "", "write the CPU profile of the last measurement to this `file`")
	flag.Parse()
	if flag.NArg() > 0 || o.duration <= 0 || o.only.Concurrency < 0 || o.stored <= 0 || o.timers <= 0 {
		fmt.Fprintln(os.Stderr, "bench takes only flags, and their numbers must be positive")
		flag.Usage()
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, o, os.Stdout, os.Stderr)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// subject says what a measurement is of.
type subject struct {
	Engine      string `json:"engine"`
	Store       string `json:"store"`
	Workload    string `json:"workload"`
	Concurrency int    `json:"concurrency"`
}

func (s subject) String() string {
	return fmt.Sprintf("%s on %s, %s at %d", s.Engine, s.Store, s.Workload, s.Concurrency)
}

func (s subject) picks(other subject) bool {
	return picks(s.Engine, other.Engine) && picks(s.Store, other.Store) && picks(s.Workload, other.Workload) && picks(s.Concurrency, other.Concurrency)
}

func picks[T comparable](wanted, got T) bool {
	var all T
	return wanted == all || wanted == got
}

// trial is a measurement that has yet to be taken.
type trial struct {
	subject
	take func(context.Context, *lab) (figures, error)
}

// run goes on after a measurement that fails, so that one peer cannot cost the figures of the rest.
func run(ctx context.Context, o options, stdout, stderr io.Writer) (err error) {
	trials := slices.Concat(workflowTrials(o), bareTrials())
	if o.extras {
		trials = append(trials, extraTrials()...)
	}
	if trials = slices.DeleteFunc(trials, func(t trial) bool { return !o.only.picks(t.subject) }); len(trials) == 0 {
		return errors.New("no measurement fits these flags; -h lists the names, and some workloads need -extras")
	}
	l, err := newLab(o)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, l.close()) }()
	rates := map[subject]float64{}
	for _, t := range trials {
		// None is to pay for the garbage of the last, or to gain from its large heap.
		debug.FreeOSMemory()
		f, failure := t.take(ctx, l)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", t.subject, failure))
			continue
		}
		rates[t.subject] = f.PerSecond
		line := struct {
			subject
			figures
		}{t.subject, f}
		if err := json.NewEncoder(stdout).Encode(line); err != nil {
			return err
		}
		if f.cost != "" {
			fmt.Fprintf(stderr, "%s: %.0f a second; each took %s\n", t.subject, f.PerSecond, f.cost)
		}
	}
	return errors.Join(err, summarize(stderr, rates))
}
