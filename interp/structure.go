package interp

import "github.com/segno/segno/dsl"

func (s *Step) runSequence(f *frame, sequence *dsl.Sequence) error {
	switch {
	case f.busy():
	case f.round == len(sequence.Steps):
		return s.complete(f)
	default:
		s.spawn(f, sequence.Steps[f.round])
		f.round++
	}
	return nil
}

func (s *Step) runSwitch(f *frame, choice *dsl.Switch) error {
	if f.phase == begun {
		taken, err := s.firstTrueCase(f, choice)
		if err != nil {
			return err
		}
		f.phase = running
		for _, c := range choice.Cases {
			s.takeIf(f, c.Do, taken)
		}
	}
	return s.completeOnceIdle(f)
}

func (s *Step) firstTrueCase(f *frame, choice *dsl.Switch) (*dsl.Activity, error) {
	for _, c := range choice.Cases {
		if c.When == nil {
			return c.Do, nil
		}
		if holds, err := c.When.Test(s.envOf(f.scope)); holds || err != nil {
			return c.Do, err
		}
	}
	return nil, nil
}

// takeIf starts a branch if it is the one taken, and otherwise makes it a dead path.
func (s *Step) takeIf(f *frame, branch, taken *dsl.Activity) {
	if branch == taken {
		s.spawn(f, branch)
	} else {
		s.closeLinks(f, branch)
	}
}

func (s *Step) runWhile(f *frame, loop *dsl.While) error {
	if f.busy() {
		return nil
	}
	again, err := loop.Condition.Test(s.envOf(f.scope))
	if err != nil {
		return err
	}
	return s.repeatIf(f, loop.Do, again)
}

func (s *Step) runRepeatUntil(f *frame, loop *dsl.RepeatUntil) error {
	if f.busy() {
		return nil
	}
	if f.phase == begun {
		f.phase = running
		return s.repeatIf(f, loop.Do, true)
	}
	done, err := loop.Condition.Test(s.envOf(f.scope))
	if err != nil {
		return err
	}
	return s.repeatIf(f, loop.Do, !done)
}

func (s *Step) repeatIf(f *frame, body *dsl.Activity, again bool) error {
	if !again {
		return s.complete(f)
	}
	s.spawn(f, body)
	return nil
}

func (s *Step) completeOnceIdle(f *frame) error {
	if f.busy() {
		return nil
	}
	return s.complete(f)
}
