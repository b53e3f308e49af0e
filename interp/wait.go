package interp

import (
	"time"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/scopes"
)

func (s *Step) runWait(f *frame, wait *dsl.Wait) error {
	if f.rang {
		return s.complete(f)
	}
	if f.planned() {
		return nil
	}
	at, err := s.deadline(f.scope, wait.When)
	if err != nil {
		return err
	}
	s.waitUntil(f, at)
	return nil
}

func (s *Step) waitUntil(f *frame, at time.Time) {
	s.in.setTimer(f, at)
	s.record(f.activity, Entry{Kind: EntryWaiting, Value: f.due.Time})
}

// deadline returns the first time that a When stands for, or now if that is past.
func (s *Step) deadline(scope *scopes.Scope, when dsl.When) (at time.Time, err error) {
	switch {
	case when.Until != nil:
		var value expr.Value
		if value, err = when.Until.Eval(s.envOf(scope)); err == nil {
			at, err = expr.AsTime(value, s.in.process.Zone)
		}
	case when.For != nil:
		at, err = s.after(scope, when.For)
	default:
		at, err = s.after(scope, when.RepeatEvery)
	}
	if at.Before(s.in.now) {
		at = s.in.now
	}
	return at, err
}

// after returns the time that is a duration from now.
func (s *Step) after(scope *scopes.Scope, duration *expr.Template) (time.Time, error) {
	d, err := s.duration(scope, duration)
	return d.After(s.in.now, s.in.process.Zone), err
}

func (s *Step) duration(scope *scopes.Scope, duration *expr.Template) (expr.Duration, error) {
	value, err := duration.Eval(s.envOf(scope))
	if err != nil {
		return expr.Duration{}, err
	}
	return expr.AsDuration(value)
}

// span returns the length, from now, of a duration that may have months and days.
func (s *Step) span(scope *scopes.Scope, duration *expr.Template) (time.Duration, error) {
	at, err := s.after(scope, duration)
	return max(at.Sub(s.in.now), 0), err
}
