package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"runtime/pprof"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"
)

// patience is how long a client may be kept waiting before the measurement fails.
const patience = time.Minute

// figures are the result of a measurement.
type figures struct {
	PerSecond float64 `json:"per_second"`
	P50       float64 `json:"p50_ms"`
	P99       float64 `json:"p99_ms"`
	// cost says what one operation took of this program, which leaves out PostgreSQL.
	cost string
}

func figuresOf(perSecond float64, times []time.Duration) figures {
	slices.Sort(times)
	percentile := func(p int) float64 { return float64(times[(len(times)*p-1)/100]) / float64(time.Millisecond) }
	return figures{PerSecond: math.Round(perSecond*100) / 100, P50: percentile(50), P99: percentile(99)}
}

// loop is a closed one: each client begins an operation as soon as its last has ended.
type loop struct {
	clients int
	// do is an operation. It gets a number that no other has in this run.
	do func(ctx context.Context, n int) error
	// parts, if set, is how many of what is measured there are in one operation.
	parts int
	// commits, if set, counts those of the store.
	commits *atomic.Int64
}

var operations atomic.Int64

func nextNumber() int { return int(operations.Add(1)) }

// span is a stretch of time, counted from the start of a loop.
type span struct{ from, to time.Duration }

// shareIn is how much of an operation lies in a window. To count only whole ones would make a slow engine's rate jump by a wave of clients.
func (s span) shareIn(window span) float64 {
	return float64(max(0, min(s.to, window.to)-max(s.from, window.from))) / float64(max(1, s.to-s.from))
}

// measure runs a loop through a warm-up and then the window that counts.
func (l *lab) measure(ctx context.Context, lp loop) (figures, error) {
	window := span{l.duration / 4, l.duration/4 + l.duration}
	ctx, cancel := context.WithTimeout(ctx, window.to+patience)
	defer cancel()
	stopProfile, err := l.profile()
	if err != nil {
		return figures{}, err
	}
	parts := max(1, lp.parts)
	shares, times, done := make([]float64, lp.clients), make([][]time.Duration, lp.clients), atomic.Int64{}
	before, began := usageNow(lp.commits), time.Now()
	clients, ctx := errgroup.WithContext(ctx)
	for i := range lp.clients {
		clients.Go(func() error {
			for op := (span{}); op.to < window.to; done.Add(1) {
				if err := errors.Join(ctx.Err(), lp.do(ctx, nextNumber())); err != nil {
					return err
				}
				op = span{op.to, time.Since(began)}
				if share := op.shareIn(window); share > 0 {
					shares[i], times[i] = shares[i]+share, append(times[i], (op.to-op.from)/time.Duration(parts))
				}
			}
			return nil
		})
	}
	if err := errors.Join(clients.Wait(), stopProfile()); err != nil {
		return figures{}, err
	}
	cost := usageNow(lp.commits).since(before, float64(done.Load())*float64(parts))
	var total float64
	for _, share := range shares {
		total += share
	}
	f := figuresOf(total*float64(parts)/l.duration.Seconds(), slices.Concat(times...))
	f.cost = cost
	return f, nil
}

func (l *lab) profile() (stop func() error, err error) {
	if l.cpuProfile == "" {
		return func() error { return nil }, nil
	}
	file, err := os.Create(l.cpuProfile)
	if err != nil {
		return nil, err
	}
	if err := pprof.StartCPUProfile(file); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return func() error {
		pprof.StopCPUProfile()
		return file.Close()
	}, nil
}

// usage is what this program has used so far.
type usage struct {
	cpu                time.Duration
	allocations, bytes uint64
	commits            int64
}

func usageNow(commits *atomic.Int64) usage {
	var self syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &self) // It fails only for wrong arguments.
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	u := usage{cpu: time.Duration(self.Utime.Nano() + self.Stime.Nano()), allocations: memory.Mallocs, bytes: memory.TotalAlloc}
	if commits != nil {
		u.commits = commits.Load()
	}
	return u
}

func (u usage) since(before usage, operations float64) string {
	text := fmt.Sprintf("%.1f µs of CPU, %.0f allocations of %.0f bytes", float64((u.cpu-before.cpu).Microseconds())/operations,
		float64(u.allocations-before.allocations)/operations, float64(u.bytes-before.bytes)/operations)
	if u.commits > before.commits {
		text += fmt.Sprintf(", %.3f commits", float64(u.commits-before.commits)/operations)
	}
	return text
}
