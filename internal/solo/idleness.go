package solo

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl"
)

// idleness tells when skipping ahead would only make reminders repeat for ever, for want of a message.
type idleness struct {
	*run
	// progress is the journal's count at the last skip, and skips counts those since it last rose.
	progress, skips int
	// horizon is the last of the other timers that were set when skips reached the limit.
	horizon time.Time
}

func (c Config) idleAlarms() int { return cmp.Or(c.IdleAlarms, 10_000) }

// tooLong counts a skip to next, and reports whether to give up instead.
func (i *idleness) tooLong(ctx context.Context, next time.Time) (bool, error) {
	if progress := i.journal.progressed(); progress != i.progress {
		i.progress, i.skips, i.horizon = progress, 0, time.Time{}
	}
	if i.skips++; i.skips == i.idleAlarms() {
		instances, err := i.unfinished(ctx)
		if err != nil {
			return false, err
		}
		for _, in := range instances {
			for _, wait := range in.WaitingFor {
				if !i.journal.repeating[wait.Activity] && !wait.Send && !onlyRepeats(wait.Activity) && wait.Until.After(i.horizon) {
					i.horizon = wait.Until
				}
			}
		}
	}
	return i.skips > i.idleAlarms() && next.After(i.horizon), nil
}

// repeatingActivities marks, by ID, what runs again at each firing of a repeating alarm: the handler of a
// repeatEvery, and a while or repeatUntil around a pick with an onAlarm.
func repeatingActivities(p *segno.Process) []bool {
	repeating := make([]bool, len(p.Activities))
	for _, a := range p.Activities {
		switch kind := a.Kind.(type) {
		case *dsl.Scope:
			for _, alarm := range kind.OnAlarms {
				repeating[alarm.Do.ID] = alarm.When.RepeatEvery != nil
			}
		case *dsl.Pick:
			for around := a; around != nil && len(kind.Alarms) > 0; around = around.Parent {
				switch around.Kind.(type) {
				case *dsl.While, *dsl.RepeatUntil:
					repeating[around.ID] = true
				}
			}
		}
	}
	for _, a := range p.Activities {
		repeating[a.ID] = repeating[a.ID] || a.Parent != nil && repeating[a.Parent.ID]
	}
	return repeating
}

// onlyRepeats reports whether an activity is a scope with no timers but repeating alarms.
func onlyRepeats(a *dsl.Activity) bool {
	scope, ok := a.Kind.(*dsl.Scope)
	return ok && scope.Timeout == nil && scope.Retry == nil &&
		!slices.ContainsFunc(scope.OnAlarms, func(alarm *dsl.OnAlarm) bool { return alarm.When.RepeatEvery == nil })
}
