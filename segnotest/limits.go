package segnotest

import (
	"context"
	"fmt"
	"time"

	"github.com/segno/segno/store"
)

// limits say when a process is taken to loop for ever.
type limits struct {
	// entriesAtOnce bounds the history made while the clock stands still, and entries that of a whole test.
	entriesAtOnce, entries int
	// moments bounds the times at which something is due.
	moments int
	// patience is the real time for which the clock may stand still. It is the last resort, for a loop
	// whose rounds cost more and more.
	patience time.Duration
}

var defaultLimits = limits{entriesAtOnce: 5_000_000, entries: 25_000_000, moments: 2_000_000, patience: time.Minute}

const (
	// A loop with an empty body makes no history, but yields with a commit. That counts as silentCost
	// entries, once there have been more such commits than it takes to find that nothing is due.
	silentCost  = 500
	idleCommits = 4
)

// meter is a store that counts the engine's work, and calls stop when that passes the limits.
type meter struct {
	store.Store
	limits limits
	stop   func(error)

	entries, moments int
	// The rest is since the clock last moved or a step began.
	since                        time.Time
	entriesAtOnce, silentCommits int
	silent                       bool
}

func (m *meter) restart() {
	m.since, m.entriesAtOnce, m.silentCommits = time.Now(), 0, 0
}

func (m *meter) Update(ctx context.Context, write func(store.Tx) error) error {
	if m.silent {
		if m.silentCommits++; m.silentCommits > idleCommits {
			m.spend(silentCost)
		}
	}
	m.silent = true
	if m.entriesAtOnce > 0 && time.Since(m.since) > m.limits.patience {
		m.stop(fmt.Errorf("the process seems to loop for ever: it ran for %s of real time without waiting", m.limits.patience))
	}
	return m.Store.Update(ctx, write)
}

func (m *meter) countEntry() {
	m.silent = false
	m.spend(1)
}

func (m *meter) spend(entries int) {
	m.entries += entries
	m.entriesAtOnce += entries
	switch {
	case m.entriesAtOnce > m.limits.entriesAtOnce:
		m.stop(fmt.Errorf("the process seems to loop for ever: it did more than %d things without the clock moving", m.limits.entriesAtOnce))
	case m.entries > m.limits.entries:
		m.stop(fmt.Errorf("the process seems to loop for ever: it did more than %d things in all; advance the clock by less", m.limits.entries))
	}
}

func (m *meter) countMoment() {
	if m.moments++; m.moments > m.limits.moments {
		m.stop(fmt.Errorf("the process seems to loop for ever: it woke more than %d times; advance the clock by less", m.limits.moments))
	}
}
