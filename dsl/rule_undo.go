package dsl

import "slices"

// checkUndo holds that no compensation handler is dropped by accident: neither by a fault handler that
// replaces the default without compensating, nor by its own scope being final.
func (c *compiler) checkUndo() {
	undo := firstUndos(c.process, func(s *Scope) *Activity { return s.Compensation })
	compensates := map[*Activity]bool{}
	for a := range ofKind[*Compensate](c.process) {
		compensates[handlerOf(a)] = true
	}
	for a, s := range ofKind[*Scope](c.process) {
		if s.Final && s.Compensation != nil {
			c.errorf(c.written[a].pos("final"), "a scope with final: true installs nothing, so its compensationHandler (line %d) can never run",
				s.Compensation.Pos.Line).Suggestion = "remove one of the two"
		}
		for _, catch := range s.Catches {
			switch f := c.written[catch.Do]; {
			case compensates[catch.Do] || catch.Keep || f.isRefused("keep") || c.lost.words["compensate"]:
			case undo[s.Body.ID] != nil:
				c.dropsUndo(catch, "compensationHandler", undo[s.Body.ID])
			default:
				c.uncompensating = append(c.uncompensating, catch)
			}
		}
	}
}

// checkChildUndo is the same rule for the handlers of children, which are known only once all that is used has been read.
func (c *compiler) checkChildUndo(undoes func(process string) bool) {
	if len(c.uncompensating) == 0 {
		return
	}
	undo := firstUndos(c.process, func(s *Scope) *Activity {
		if isChildCall(s.Body) && undoes(s.Body.Kind.(*Call).Process) {
			return s.Body
		}
		return nil
	})
	for _, catch := range c.uncompensating {
		s := catch.Do.Parent.Kind.(*Scope)
		if call := undo[s.Body.ID]; call != nil && !endsWith(s, call.Parent) {
			c.dropsUndo(catch, "child process that is called", call)
		}
	}
}

// endsWith reports whether s has nothing left to do once a has completed. A child that faults undoes its own work.
func endsWith(s *Scope, a *Activity) bool {
	if s.Role == IterationScope || len(s.OnEvents)+len(s.OnAlarms) > 0 {
		return false
	}
	body, ok := s.Body.Kind.(*Sequence)
	return s.Body == a || ok && body.Steps[len(body.Steps)-1] == a
}

// firstUndos has, by ID, the first undo in each activity that a scope around it could run.
func firstUndos(p *Process, undoOf func(*Scope) *Activity) []*Activity {
	undo := make([]*Activity, len(p.Activities))
	for _, a := range slices.Backward(p.Activities[1:]) {
		if s, ok := a.Kind.(*Scope); ok {
			if s.Final || hasRole(a, CompensationScope, TerminationScope) {
				continue
			}
			if own := undoOf(s); own != nil {
				undo[a.ID] = own
			}
		}
		if undo[a.ID] != nil {
			undo[a.Parent.ID] = undo[a.ID]
		}
	}
	return undo
}

func (c *compiler) dropsUndo(catch *Catch, what string, undo *Activity) {
	f := c.written[catch.Do]
	c.errorf(f.at, "this fault handler has no compensate, so the %s on line %d would never undo its work: "+
		"add compensate, or say keep: true beside %s", what, undo.Pos.Line, f.form.head())
}

// undoes reports whether u, or a process that it may call, has a compensation handler that can outlast its instance.
func (u *unit) undoes() bool {
	return slices.ContainsFunc(u.reach(), func(r reached) bool {
		if r.compiler == nil || r.compiler.process.Microflow {
			return false
		}
		for _, s := range ofKind[*Scope](r.compiler.process) {
			if s.Compensation != nil {
				return true
			}
		}
		return false
	})
}
