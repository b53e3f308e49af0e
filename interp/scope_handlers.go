package interp

import (
	"errors"
	"slices"
	"time"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
)

// raiseIn raises a fault that comes from a running scope itself, not from one of its activities.
func (s *Step) raiseIn(f *frame, err error) {
	r := raisedFrom(err)
	s.record(f.activity, Entry{Kind: EntryFaulted, Fault: r.fault})
	if s.suspends(f, r) {
		s.suspendAt(f, r, true)
	} else {
		s.faultScope(f, r)
	}
}

// faultScope stops a scope's work. The fault is handled once all of that has left.
func (s *Step) faultScope(f *frame, r *raised) {
	if exitsOn(f, r) {
		s.end(Exited, nil)
		return
	}
	f.fault = r
	s.drain(f, faulting)
}

// exitsOn reports whether a fault ends the instance as it reaches a running scope.
func exitsOn(f *frame, r *raised) bool {
	return f.own.Def.ExitOnStandardFault && r.fault.Name != expr.JoinFailure && IsStandardFault(r.fault.Name)
}

// IsStandardFault reports whether WS-BPEL defines a fault.
func IsStandardFault(name string) bool { return slices.Contains(standardFaults, name) }

var standardFaults = []string{
	expr.AmbiguousReceive, expr.CompletionConditionFailure, expr.ConflictingReceive, expr.ConflictingRequest, expr.CorrelationViolation,
	expr.InvalidBranchCondition, expr.InvalidExpressionValue, expr.InvalidVariables, expr.JoinFailure, expr.MismatchedAssignmentFailure,
	expr.MissingReply, expr.MissingRequest, expr.ScopeInitializationFailure, expr.SelectionFailure, expr.SubLanguageExecutionFault,
	expr.UninitializedPartnerRole, expr.UninitializedVariable, expr.UnsupportedReference, expr.XSLTInvalidSource, expr.XSLTStylesheetNotFound,
}

func (s *Step) drain(f *frame, then phase) {
	if s.in.transacts(f) {
		s.abort(f)
	}
	f.phase = then
	s.in.unplan(f)
	s.stopChildren(f)
	s.resumeOnceIdle(f)
}

// afterDrain goes on from a scope whose work has all been stopped.
func (s *Step) afterDrain(f *frame, def *dsl.Scope) {
	if def.Isolated || def.Atomic {
		s.revokeLinks(f)
	}
	switch {
	case def.Role == dsl.InvokeScope && def.Compensation != nil && callSucceeded(f.own) && (!s.in.process.StandardUndo || isCall(def.Body)):
		s.revertCall(f, def)
	case f.phase == terminating && def.Termination == nil && leavesUndo(def):
		f.own.InstallStopped()
		s.leaveStopped(f)
	case s.undoStopped(f):
	case f.phase == faulting:
		s.handleFault(f)
	default:
		s.cleanUp(f, def)
	}
}

// revertCall undoes a call that succeeded, though its invoke was stopped or its answer broke a correlation.
// No fault handler sees that answer, so none could undo it.
func (s *Step) revertCall(f *frame, def *dsl.Scope) {
	if f.phase == faulting {
		f.phase = reverting
	} else {
		f.phase = cleaning
	}
	s.record(f.activity, Entry{Kind: EntryCompensating})
	s.spawn(f, def.Compensation)
}

func (s *Step) handleFault(f *frame) {
	_, again, err := s.scopeRetry(f, f.fault.fault)
	var catch *dsl.Catch
	if err == nil && !again {
		catch, err = s.catchFor(f, f.fault)
	}
	if err != nil {
		f.fault = raisedFrom(err)
		s.record(f.activity, Entry{Kind: EntryFaulted, Fault: f.fault.fault})
	}
	switch {
	case again:
		s.compensateInner(f, retrying)
	case catch == nil:
		s.compensateInner(f, compensating)
	default:
		f.phase = catching
		if !catch.Keep {
			f.own.Owe()
		}
		s.record(catch.Do, Entry{Kind: EntryCaught, Fault: f.fault.fault})
		s.spawn(f, catch.Do)
	}
}

// compensateInner is what every handler does by default.
func (s *Step) compensateInner(f *frame, during phase) {
	f.phase = during
	s.undo(f, f.own)
}

func (s *Step) scopeRetry(f *frame, fault *expr.Fault) (wait time.Duration, again bool, err error) {
	return s.retryWait(f.scope, f.own.Def.Retry, f.round, fault)
}

// afterHandler goes on from a fault or termination handler, written or default, that has ended.
func (s *Step) afterHandler(f *frame, def *dsl.Scope) error {
	if f.phase == catching && f.escaped == nil && !def.Final {
		s.passOnUndos(f, def)
	}
	switch {
	case f.phase == cleaning && f.parent == nil:
		s.end(Cancelled, nil)
		return nil
	case f.escaped != nil:
		return s.failScope(f, def, f.escaped)
	case f.phase == reverting:
		// The call's own handler has stood in for a child's undo.
		f.own.Forget()
		s.handleFault(f)
		return nil
	case f.stopping:
		s.leaveStopped(f)
		return nil
	case f.phase == compensating:
		return s.failScope(f, def, f.fault)
	case f.phase == retrying:
		return s.pauseScope(f, def)
	}
	switch result, err := s.conclude(f, def); {
	case err == nil:
		return s.completeScope(f, result)
	case errors.Is(err, errPaused):
		return err
	case f.parent != nil:
		return s.failScope(f, def, raisedFrom(err))
	default:
		// The process faults after all, and has no scope around it to undo what its handler did.
		f.fault = raisedFrom(err)
		s.compensateInner(f, compensating)
		return nil
	}
}

// failScope passes a fault on. If it is a mishap in a handler that was to undo the scope's work, what is
// not yet undone goes to the scope around; the process, having none, undoes it itself.
func (s *Step) failScope(f *frame, def *dsl.Scope, r *raised) error {
	mishap := r == f.escaped && r.mishap() && !s.in.process.StandardUndo
	if mishap && f.phase == cleaning && compensatesAll(def.Termination) {
		f.own.Owe()
	}
	owing := mishap && f.own.Owing()
	f.escaped = nil
	if f.parent == nil {
		// A microflow has no operator to take it past an undo that failed.
		if !owing || f.phase != catching && !s.in.process.Microflow {
			return r
		}
		f.fault = r
		s.compensateInner(f, compensating)
		return nil
	}
	if owing {
		s.passOnUndos(f, def)
	}
	s.closeScope(f, r.fault)
	f.phase, f.round, f.fault = begun, 0, nil
	return r
}

// passOnUndos leaves what a scope that met a fault has to undo to the scope around it.
func (s *Step) passOnUndos(f *frame, def *dsl.Scope) {
	switch {
	case !leavesUndo(def) || s.in.process.StandardUndo:
	case f.stopping:
		f.own.InstallStopped()
	default:
		f.own.InstallRemainder(s.in.nextSerial())
	}
}

func (s *Step) pauseScope(f *frame, def *dsl.Scope) error {
	fault := f.fault.fault
	wait, _, err := s.scopeRetry(f, fault)
	if err != nil {
		return s.failScope(f, def, raisedFrom(err))
	}
	s.closeScope(f, fault)
	s.resetLinks(f)
	f.fault = nil
	s.pause(f, wait, fault)
	return nil
}

// stopScope reports whether a scope that is told to stop has something to do first. As in WS-BPEL, one
// that is already dealing with a fault finishes that, and its termination handler does not run.
func (s *Step) stopScope(f *frame) bool {
	switch f.phase {
	case running:
		s.drain(f, terminating)
		return true
	case faulting, reverting, catching, compensating, retrying:
		return true
	}
	return false
}

func (s *Step) cleanUp(f *frame, def *dsl.Scope) {
	if def.Termination == nil {
		s.compensateInner(f, cleaning)
		return
	}
	f.phase = cleaning
	s.spawn(f, def.Termination)
}
