package interp

import (
	"time"

	"github.com/segno/segno/dsl"
)

func (s *Step) runReceive(f *frame) error {
	switch f.phase {
	case begun:
		f.phase = expecting
		s.delegate(f, listening, 0)
	case chosen:
		return s.complete(f)
	}
	return nil
}

// runPick numbers the arms with the messages first, then the alarms.
func (s *Step) runPick(f *frame, pick *dsl.Pick) error {
	switch {
	case f.phase == begun:
		return s.beginPick(f, pick)
	case f.phase == running:
		return s.completeOnceIdle(f)
	case f.phase == chosen || f.rang:
		s.stopListening(f)
		f.phase = running
		arms := make([]*dsl.Activity, 0, 4)
		for _, arm := range pick.Messages {
			arms = append(arms, arm.Do)
		}
		for _, arm := range pick.Alarms {
			arms = append(arms, arm.Do)
		}
		for _, arm := range arms {
			s.takeIf(f, arm, arms[f.round])
		}
	}
	return nil
}

func (s *Step) beginPick(f *frame, pick *dsl.Pick) error {
	var earliest time.Time
	for i, alarm := range pick.Alarms {
		at, err := s.deadline(f.scope, alarm.When)
		if err != nil {
			return err
		}
		if i == 0 || at.Before(earliest) {
			earliest, f.round = at, len(pick.Messages)+i
		}
	}
	if len(pick.Alarms) > 0 {
		s.waitUntil(f, earliest)
	}
	f.phase = expecting
	for i := range pick.Messages {
		s.delegate(f, listening, i)
	}
	return nil
}

// choose tells a receive or a pick that the listener of one of its arms has taken a message.
func (s *Step) choose(f *frame, arm int) {
	s.stopListening(f)
	f.phase, f.round = chosen, arm
	s.schedule(f)
}

// stopListening takes a receive or a pick back to where it began.
func (s *Step) stopListening(f *frame) {
	s.stopChildren(f)
	s.in.unplan(f)
	f.phase = begun
}
