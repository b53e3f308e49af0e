package interp

import (
	"errors"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/scopes"
)

// runScope is the state machine of a scope:
//
//	begun → running → complete
//	           ├ fault → faulting → catching (a handler), compensating (the default) or retrying → pausing → begun
//	           └ stop  → terminating → cleaning
func (s *Step) runScope(f *frame, def *dsl.Scope) error {
	switch {
	case f.phase == begun || f.phase == pausing && f.rang:
		return s.beginScope(f, def)
	case f.phase == running:
		return s.continueScope(f, def)
	case f.first != nil || f.phase == pausing:
		return nil
	case f.phase == faulting || f.phase == terminating:
		s.afterDrain(f, def)
		return nil
	}
	return s.afterHandler(f, def)
}

func (s *Step) beginScope(f *frame, def *dsl.Scope) error {
	f.phase, f.rang = begun, false
	if f.needsTurn(def) && !s.awaitTurn(f, def) {
		return nil
	}
	if f.own == nil {
		s.openScope(f, def)
	}
	if err := s.initialize(f, def); err != nil {
		if f.parent != nil {
			s.closeScope(f, nil)
		}
		return err
	}
	f.phase = running
	f.round++
	if def.Atomic {
		s.in.beginTransaction(f)
	}
	if !s.in.unborn {
		s.enableEventHandlers(f, def)
	}
	s.spawn(f, def.Body)
	return nil
}

// openScope makes the frame's scope, with the variables that its role supplies.
func (s *Step) openScope(f *frame, def *dsl.Scope) {
	f.own = s.in.scopes.Open(s.in.nextSerial(), f.activity, f.scope)
	if isAroundTask(f.scope.Def) {
		f.own.Set(def.Slots["task"], s.in.taskValue(f.scope))
	}
	switch {
	case isAroundTask(def):
		s.in.tasksOpened++
		f.own.Set(scopes.TaskSlot, s.in.tasksOpened)
	case def.Role == dsl.IterationScope:
		f.own.Set(0, f.parent.item(f.index))
	case def.Role == dsl.FaultScope:
		r := f.parent.fault
		f.own.Set(0, r.fault.Value())
		// The handler was chosen because the data has its variable's type.
		_ = store(f.own, f.activity.Catch().Into, r.fault.Data, s.in.process.Messages[r.message])
	case def.Role == dsl.CompensationScope && f.scope.Def.Role == dsl.InvokeScope:
		request, _ := f.scope.Get(scopes.RequestSlot)
		answer, _ := f.scope.Get(scopes.AnswerSlot)
		f.own.Set(0, request)
		// An answer that its variable did not take has raised its fault already, and leaves this one with no value.
		into, from := intoOf(f.scope.Activity)
		_ = store(f.own, into, answer, from)
	}
}

// initialize sets the scope's variables and its timeout.
func (s *Step) initialize(f *frame, def *dsl.Scope) error {
	for slot, variable := range def.Variables {
		initial := variable.Initial
		if def.Role == dsl.IterationScope && slot == 0 && variable.Type != nil {
			initial = expr.Constant(f.parent.item(f.index))
		}
		if initial == nil {
			continue
		}
		env := s.envOf(f.own)
		env.unreached = len(def.Variables) - slot
		value, err := initialValue(env, variable, initial)
		if err != nil {
			return err
		}
		f.own.Set(slot, value)
	}
	return s.startTimeout(f, def)
}

func (s *Step) startTimeout(f *frame, def *dsl.Scope) error {
	if def.Timeout == nil {
		return nil
	}
	at, err := s.after(f.scope, def.Timeout)
	if err == nil {
		s.in.setTimer(f, at)
	}
	return err
}

func initialValue(env *env, v *dsl.Variable, initial *expr.Template) (expr.Value, error) {
	if v.Type == nil {
		return initial.Eval(env)
	}
	value, err := v.Type.Initial(env, initial)
	if fault, ok := errors.AsType[*expr.Fault](err); ok {
		return nil, expr.Faultf(expr.ScopeInitializationFailure, "%s cannot be given its initial value: %v", v.Name, fault)
	}
	return value, err
}

func (s *Step) continueScope(f *frame, def *dsl.Scope) error {
	if f.rang {
		s.raiseIn(f, expr.Faultf(expr.Timeout, "%s took longer than its timeout", f.activity.Label))
		return nil
	}
	if f.bodyRuns(def) {
		return nil
	}
	s.disableEventHandlers(f)
	if f.first != nil {
		return nil
	}
	var result expr.Value
	var err error
	cutShort := false
	if standIn, skipped := f.cells.values[standInCell].([]any); skipped {
		if result, cutShort = standIn[0], standIn[1] == true; s.undoStopped(f) {
			return nil
		}
	} else if result, err = s.conclude(f, def); err == nil && def.Atomic {
		err = s.commit(f)
	}
	if err != nil && interrupted(err) {
		return err
	}
	if err != nil {
		s.raiseIn(f, err)
		return nil
	}
	if def.Role == dsl.IterationScope {
		s.iterationSucceeded(f, result)
	}
	switch {
	case !leavesUndo(def) || def.Final:
	case def.Role == dsl.InvokeScope && callSucceeded(f.own) || def.Role != dsl.InvokeScope && !cutShort:
		f.own.Install(s.in.nextSerial())
	default:
		// An operator has skipped what its own handler would undo.
		f.own.InstallRemainder(s.in.nextSerial())
	}
	if def.Role == dsl.FaultScope {
		// The handler has had its say about the work of the body. Its own work stands in that one's place.
		f.scope.Forget()
		if !s.in.process.StandardUndo {
			f.own.Install(s.in.nextSerial())
		}
	}
	return s.completeScope(f, result)
}

// bodyRuns need not look past the first event, as the body and the handlers' triggers all start before it.
func (f *frame) bodyRuns(def *dsl.Scope) bool {
	for child := f.first; child != nil && !child.hasRole(dsl.EventScope); child = child.next {
		if child.activity == def.Body {
			return true
		}
	}
	return false
}

// conclude checks that a scope may complete, and computes its result.
func (s *Step) conclude(f *frame, def *dsl.Scope) (expr.Value, error) {
	if request, open := f.own.OldestRequest(); open {
		return nil, missingReply(request.Operation)
	}
	if f.phase == catching && def.Role == dsl.IterationScope {
		return nil, nil
	}
	return def.Result.Eval(s.envOf(f.own))
}

func (s *Step) completeScope(f *frame, result expr.Value) error {
	if f.parent == nil {
		s.in.output = result
		s.end(Completed, nil)
		return nil
	}
	s.in.unplan(f)
	s.closeScope(f, nil)
	return s.complete(f)
}

// leavesUndo reports whether the scope around such a scope compensates it.
func leavesUndo(def *dsl.Scope) bool {
	switch def.Role {
	case dsl.WrittenScope, dsl.InvokeScope, dsl.IterationScope, dsl.EventScope:
		return true
	}
	return false
}

func callSucceeded(invokeScope *scopes.Scope) bool {
	_, succeeded := invokeScope.Get(scopes.AnswerSlot)
	return succeeded
}

// closeScope ends the frame's scope, if it has one. Requests that are still open get the fault, or that which stopped the scope.
func (s *Step) closeScope(f *frame, fault *expr.Fault) {
	scope := f.own
	if scope == nil {
		return
	}
	for request, open := scope.OldestRequest(); open; request, open = scope.OldestRequest() {
		scope.CloseRequest(request.Operation, request.Exchange)
		answer := fault
		if answer == nil {
			answer = s.in.unansweredFault(f, request.Operation)
		}
		s.reply(f.activity, Reply{Message: request.Message, Operation: request.Operation, Fault: answer})
	}
	s.releaseKeys(scope)
	if !scope.Installed() && !s.in.keepsUndos() {
		scope.Forget()
	}
	scope.Release()
	f.own = nil
}
