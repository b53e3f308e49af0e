package segno

import "context"

// CallsInMemory returns how many calls are in flight or in line.
func CallsInMemory(e *Engine) (n int, err error) {
	err = e.do(context.Background(), func(b *batch) error { n = len(b.calls.open); return nil })
	return n, err
}

// MeasureInRoom is MilestoneDurations with less memory.
func MeasureInRoom(e *Engine, from, to string, room int) (Durations, error) {
	ctx := context.Background()
	return measure(e.milestonesOf(ctx, MilestoneFilter{Name: from}, false), e.milestonesOf(ctx, MilestoneFilter{Name: to}, false), room)
}

// ResultsInMemory returns how many microflows can be looked up.
func ResultsInMemory(e *Engine) int {
	e.results.mu.Lock()
	defer e.results.mu.Unlock()
	return len(e.results.byInstance)
}
