package interp

import (
	"slices"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/scopes"
)

// An invoke, a call and a task deal with their outcomes alike.

// untakenCell has the answer of work that succeeded, if the instance failed to take it. A retry does not do that work again.
var untakenCell = cellKey{index: -4}

// answer puts a frame whose outcome has come on the agenda, like a timer. So it takes its turn among
// what is due at the same instant, and a suspended instance keeps it for later.
func (s *Step) answer(f *frame) {
	f.phase = answered
	s.horizon, s.floor = Moment{s.in.now, f.call.order}, len(s.in.stack)
	s.in.unplan(f)
	s.in.plan(f, s.horizon)
}

func (s *Step) attemptFailed(f *frame, retry *dsl.Retry, r *raised) error {
	if f.stopping {
		s.rememberKey(f)
		s.leaveStopped(f)
		return nil
	}
	wait, again, err := s.retryWait(f.scope, retry, f.round, r.fault)
	if again {
		s.pause(f, max(wait, f.call.retryAfter), r.fault)
		return nil
	}
	s.rememberKey(f)
	f.phase, f.call, f.rang = begun, nil, false
	if err != nil {
		return err
	}
	return r
}

// succeed goes on from work that took effect. Even if its answer is refused for a reason, its undo is owed.
func (s *Step) succeed(f *frame, refusal error) error {
	answer := f.call.answer
	if f.parent.hasRole(dsl.InvokeScope) {
		f.parent.own.Set(scopes.RequestSlot, f.call.request)
		f.parent.own.Set(scopes.AnswerSlot, answer)
	}
	f.phase, f.call, f.rang = begun, nil, false
	if f.stopping {
		s.leaveStopped(f)
		return nil
	}
	return s.takeAnswer(f, answer, refusal)
}

func (s *Step) takeAnswer(f *frame, answer expr.Value, refusal error) error {
	if into, from := intoOf(f.activity); refusal == nil {
		refusal = store(f.scope, into, answer, from)
	}
	if refusal == nil {
		return s.complete(f)
	}
	if f.activity.SuspendOnFault {
		s.in.putCell(f, untakenCell, []any{answer})
	}
	return refusal
}

func (s *Step) takeAnswerAgain(f *frame, answer expr.Value) (refusal error) {
	if invoke, ok := f.activity.Kind.(*dsl.Invoke); ok {
		if refusal = s.correlate(f.scope, f.uses(invoke.ResponseCorrelations), answer, nil); interrupted(refusal) {
			return refusal
		}
	}
	return s.takeAnswer(f, answer, refusal)
}

// uses returns an activity's uses of sets. When an operator runs it again, it may have initiated them itself.
func (f *frame) uses(written []dsl.Correlation) []dsl.Correlation {
	if !f.repaired {
		return written
	}
	uses := slices.Clone(written)
	for i := range uses {
		if uses[i].Mode == dsl.Initiate {
			uses[i].Mode = dsl.Join
		}
	}
	return uses
}

// intoOf returns the variable that gets an activity's result, or "", and the type of that result, or nil.
func intoOf(a *dsl.Activity) (string, *expr.Type) {
	switch kind := a.Kind.(type) {
	case *dsl.Invoke:
		return kind.Into, kind.Output
	case *dsl.Call:
		return kind.Into, nil
	case *dsl.Task:
		return kind.Into, nil
	case *dsl.Decide:
		return kind.Into, nil
	case *dsl.ForEach:
		return kind.Into, nil
	case *dsl.Receive:
		return kind.Into, nil
	case *dsl.Scope:
		if kind.Role == dsl.InvokeScope {
			return intoOf(kind.Body)
		}
	}
	return "", nil
}

// stopAttempt reports whether a frame that is told to stop must first learn its outcome, to undo a success.
func (s *Step) stopAttempt(f *frame) bool {
	switch {
	case f.phase == pausing:
	case f.hasChild():
		s.stopChild(f)
		return true
	case !s.in.process.StandardUndo && f.parent.hasRole(dsl.InvokeScope) && f.parent.own.Def.Compensation != nil:
		if f.phase == calling && !isCall(f.activity) {
			s.Unwanted = append(s.Unwanted, f.call.order)
		}
		return true
	}
	s.rememberKey(f)
	return false
}

func isCall(a *dsl.Activity) bool {
	_, ok := a.Kind.(*dsl.Call)
	return ok
}
