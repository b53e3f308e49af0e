// Package schedule is the source that delivers the ticks of a cron schedule. The sink's mark is the time up to
// which they have been delivered, so no restart and no change of the clock brings one twice.
//
// A tick's key is the mark that it follows. So of nodes that race from one mark, whatever their clocks say is
// due, one is heard; the others find its mark, and go on from there.
package schedule

import (
	"context"
	"log/slog"
	"time"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/cron"
	"github.com/segno/segno/partner"
)

const (
	// longestNap bounds how late a tick is when the clock is set forward or the machine has slept, which timers do not notice.
	longestNap = 10 * time.Second
	// The wait after a failure doubles from firstPause to longestPause.
	firstPause, longestPause = 250 * time.Millisecond, 10 * time.Second
)

type source struct {
	schedule *cron.Schedule
	now      func() time.Time
}

// New returns a source whose messages are {time, missed}: a tick, and how many before it were passed over.
func New(schedule *cron.Schedule, now func() time.Time) partner.Source { return &source{schedule, now} }

func (s *source) Run(ctx context.Context, sink partner.Sink, log *slog.Logger) {
	began := s.now()
	for first := true; ctx.Err() == nil; first = false {
		var last time.Time
		if !persist(ctx, log, "cannot tell where the schedule left off", func() (err error) {
			last, err = resume(ctx, sink, began)
			return err
		}) {
			return
		}
		now := s.now()
		if first && last.After(now) {
			log.Warn("the clock is behind the schedule's last tick; none is repeated", "last", markOf(last), "next", markOf(s.schedule.Next(last)))
		}
		tick, missed := s.schedule.Due(last, now)
		if tick.IsZero() {
			sleep(ctx, min(s.schedule.Next(last).Sub(now), longestNap))
			continue
		}
		if missed > 0 {
			log.Warn("ticks were missed; one message stands for them all", "time", markOf(tick), "missed", missed)
		}
		persist(ctx, log, "cannot deliver a tick", func() error { return deliver(ctx, sink, last, tick, missed) })
	}
}

// resume returns the time after which ticks are owed. For a new schedule that is when it began, on the first node to say so.
func resume(ctx context.Context, sink partner.Sink, began time.Time) (time.Time, error) {
	mark, err := sink.Mark(ctx)
	if err == nil && mark == "" {
		if err = sink.SetMark(ctx, markOf(began)); err == nil {
			mark, err = sink.Mark(ctx)
		}
	}
	if err != nil {
		return time.Time{}, err
	}
	return time.Parse(time.RFC3339, mark)
}

func deliver(ctx context.Context, sink partner.Sink, last, tick time.Time, missed int) error {
	body, err := expr.FromGo(map[string]any{"time": tick, "missed": missed})
	if err != nil {
		return err
	}
	_, err = sink.Deliver(ctx, partner.Delivery{Body: body, Key: "after " + markOf(last), Mark: markOf(tick), KeepRefused: true})
	return err
}

func markOf(t time.Time) string { return t.UTC().Format(time.RFC3339) }

// persist tries until it succeeds or the context ends, and reports which.
func persist(ctx context.Context, log *slog.Logger, failure string, try func() error) bool {
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		err := try()
		if err == nil || ctx.Err() != nil {
			return err == nil
		}
		log.Warn(failure+"; trying again", "error", err)
		sleep(ctx, pause)
	}
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}
