package segnotest

import (
	"errors"
	"fmt"

	"github.com/segno/segno"
	"github.com/segno/segno/correlation"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

const (
	anyRefusal = "true"
	notAllowed = "notAllowed"
)

var refusals = []string{anyRefusal, "false", expr.InvalidMessage, correlation.NoInstance, correlation.Duplicate, notAllowed}

// refusable is part of a step that may expect to be refused.
type refusable struct {
	located
	// refused is one of refusals, or "" if the step does not say.
	refused string
}

func (r *reader) refusable(step *source.Node) refusable {
	s := refusable{located: located{step.Pos}}
	if n := step.Get("refused"); n != nil {
		s.refused = oneOf(r, n, "refusal", refusals)
	}
	return s
}

func (s refusable) checks() bool { return s.refused != "" }

// judge returns nil if a step's outcome is the one that it expects.
func (s refusable) judge(what string, outcome error) error {
	name := notAllowed
	if fault, ok := errors.AsType[*segno.Fault](outcome); ok {
		name = fault.Name
	}
	switch wanted := s.refused != "" && s.refused != "false"; {
	case outcome == nil && wanted:
		return fmt.Errorf("the %s was expected to be refused, but was not", what)
	case outcome == nil:
		return nil
	case !wanted || !isRefusal(outcome):
		return fmt.Errorf("the %s was refused: %w", what, outcome)
	case s.refused != anyRefusal && s.refused != name:
		return fmt.Errorf("the %s was expected to be refused with %s, but it was with %s: %w", what, s.refused, name, outcome)
	}
	return nil
}

func isRefusal(err error) bool {
	return errors.As(err, new(*segno.Fault)) || errors.Is(err, segno.ErrNotAllowed)
}
