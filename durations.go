package segno

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"time"
)

// Durations describes the times that instances took from one milestone to another.
type Durations struct {
	// Count is how often one got from the first to the second, and Pending how many have reached only the first.
	Count, Pending              int
	Min, Median, Mean, P95, Max time.Duration
	// Sampled is true if Count is so large that Median and P95 are those of a random million.
	Sampled bool
}

// mostInMemory bounds the durations, and the instances between the two milestones, that a measurement remembers.
const mostInMemory = 1_000_000

// MilestoneDurations measures the time from when an instance reaches the milestone from until it next reaches to.
// An instance that then does so again counts again. The filter selects among the former; its Name, After and Limit play no part.
func (e *Engine) MilestoneDurations(ctx context.Context, from, to string, filter MilestoneFilter) (Durations, error) {
	if from == "" || to == "" {
		return Durations{}, fmt.Errorf("to measure without the names of two milestones is %w", ErrNotAllowed)
	}
	filter.Name, filter.After, filter.Limit = from, "", 0
	ends := MilestoneFilter{Process: filter.Process, Name: to, Instance: filter.Instance, From: filter.From}
	return measure(e.milestonesOf(ctx, filter, false), e.milestonesOf(ctx, ends, false), mostInMemory)
}

var errTooManyPending = errors.New("too many instances are between the milestones")

// measure pairs starts with ends. If too many instances are between the two at once, it takes a share of them at a time.
func measure(starts, ends iter.Seq2[reached, error], room int) (Durations, error) {
	for shares := uint64(1); ; shares *= 4 {
		m := measurement{room: room, random: rand.New(rand.NewPCG(1, 1))}
		var err error
		for share := uint64(0); share < shares && err == nil; share++ {
			// The low bits of ids may all be the same, so they are stirred.
			err = m.pair(starts, ends, func(instance int64) bool { return uint64(instance)*0x9e3779b97f4a7c15>>32%shares == share })
		}
		if !errors.Is(err, errTooManyPending) {
			return m.result(), err
		}
	}
}

type measurement struct {
	Durations
	room   int
	sample []time.Duration
	random *rand.Rand
	// total is in nanoseconds. It can be more than a Duration holds.
	total float64
}

func (m *measurement) pair(starts, ends iter.Seq2[reached, error], counts func(instance int64) bool) error {
	nextEnd, stop := iter.Pull2(ends)
	defer stop()
	pending := map[int64]time.Time{}
	end, endErr, more := nextEnd()
	endUpTo := func(start *reached) {
		for ; more && endErr == nil && (start == nil || end.id <= start.id); end, endErr, more = nextEnd() {
			if since, ok := pending[end.instance]; ok {
				m.add(end.Time.Sub(since))
				delete(pending, end.instance)
			}
		}
	}
	for start, err := range starts {
		if err != nil {
			return err
		}
		endUpTo(&start)
		if _, ok := pending[start.instance]; !ok && counts(start.instance) {
			pending[start.instance] = start.Time
		}
		if len(pending) > m.room {
			return errTooManyPending
		}
	}
	endUpTo(nil)
	m.Pending += len(pending)
	return endErr
}

func (m *measurement) add(d time.Duration) {
	if m.Count++; m.Count == 1 {
		m.Min = d
	}
	m.Min, m.Max, m.total = min(m.Min, d), max(m.Max, d), m.total+float64(d)
	if m.Sampled = m.Count > m.room; !m.Sampled {
		m.sample = append(m.sample, d)
	} else if place := m.random.IntN(m.Count); place < m.room {
		m.sample[place] = d
	}
}

func (m *measurement) result() Durations {
	if n := len(m.sample); n > 0 {
		slices.Sort(m.sample)
		below, above := m.sample[(n-1)/2], m.sample[n/2]
		m.Median, m.P95, m.Mean = below+(above-below)/2, m.sample[(n*95+99)/100-1], time.Duration(m.total/float64(m.Count))
	}
	return m.Durations
}
