package interp

import (
	"sort"
	"time"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
)

// period is the rhythm of an alarm that repeats. Each firing is counted from the first, so months do not drift.
type period struct {
	first time.Time
	every expr.Duration
}

func (s *Step) enableEventHandlers(f *frame, def *dsl.Scope) {
	for i := range def.OnEvents {
		s.delegate(f, listening, i)
	}
	for i := range def.OnAlarms {
		s.delegate(f, timing, i)
	}
}

// enableWaitingEventHandlers enables those of the scopes that began before the starting message was taken.
func (s *Step) enableWaitingEventHandlers() {
	if !s.in.unborn {
		return
	}
	s.in.unborn = false
	s.in.root.walk(func(f *frame) bool {
		if def := f.scopeDef(); def != nil && f.phase == running {
			s.enableEventHandlers(f, def)
		}
		return true
	})
}

func (s *Step) disableEventHandlers(f *frame) {
	for f.first != nil && (f.first.job == listening || f.first.job == timing) {
		s.remove(f.first)
	}
}

// spawnEvent starts the scope in which one event is handled.
func (s *Step) spawnEvent(owner *frame, handler *dsl.Activity) *frame {
	f := s.spawn(owner, handler)
	s.openScope(f, f.scopeDef())
	return f
}

func (s *Step) runEventAlarm(f *frame) {
	alarm := f.parent.own.Def.OnAlarms[f.index]
	if f.phase == begun {
		if err := s.setEventAlarm(f, alarm.When); err != nil {
			s.raiseIn(f.parent, err)
		}
		return
	}
	s.spawnEvent(f.parent, alarm.Do)
	if f.period == nil {
		s.remove(f)
		return
	}
	f.round = f.period.nextAfter(s.in.now, f.round, s.in.process.Zone)
	s.in.setTimer(f, f.period.firing(f.round, s.in.process.Zone))
}

func (s *Step) setEventAlarm(f *frame, when dsl.When) error {
	first, err := s.deadline(f.scope, when)
	if err != nil {
		return err
	}
	if when.RepeatEvery != nil {
		every, err := s.duration(f.scope, when.RepeatEvery)
		if err != nil {
			return err
		}
		f.period = &period{first.UTC(), every}
		if every.Months < 0 || every.Days < 0 || every.Clock < 0 || every == (expr.Duration{}) {
			return expr.Faultf(expr.InvalidExpressionValue, "repeatEvery must be longer than zero, not %s", every)
		}
	}
	f.phase = running
	s.in.setTimer(f, first)
	return nil
}

func (p *period) firing(n int, zone *time.Location) time.Time {
	return p.every.Times(n).After(p.first, zone)
}

// nextAfter returns the number of the first firing that is after now and after the last, however many were missed.
func (p *period) nextAfter(now time.Time, last int, zone *time.Location) int {
	ahead := func(n int) bool { return p.firing(last+1+n, zone).After(now) }
	bound := 1
	for !ahead(bound-1) && bound < 1<<61 {
		bound *= 2
	}
	return last + 1 + sort.Search(bound, ahead)
}
