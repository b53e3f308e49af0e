package dsl

import "slices"

// checkUndo holds that no compensation handler is dropped by accident: neither by a fault handler that
// replaces the default without compensating, nor by its own scope being final.
func (c *compiler) checkUndo() {
	compensates := map[*Activity]bool{}
	for a := range ofKind[*Compensate](c.process) {
		compensates[handlerOf(a)] = true
	}
	// undo has, by ID, the first compensation handler or child call in each activity that a scope around it could run.
	undo := make([]*Activity, len(c.process.Activities))
	for _, a := range slices.Backward(c.process.Activities[1:]) {
		if s, ok := a.Kind.(*Scope); ok {
			if s.Final || hasRole(a, CompensationScope, TerminationScope) {
				continue
			}
			if s.Compensation != nil {
				undo[a.ID] = s.Compensation
			} else if isChildCall(s.Body) {
				undo[a.ID] = s.Body
			}
		}
		if undo[a.ID] != nil {
			undo[a.Parent.ID] = undo[a.ID]
		}
	}

	for a, s := range ofKind[*Scope](c.process) {
		if s.Final && s.Compensation != nil {
			c.errorf(c.written[a].pos("final"), "a scope with final: true installs nothing, so its compensationHandler (line %d) can never run",
				s.Compensation.Pos.Line).Suggestion = "remove one of the two"
		}
		if undo[s.Body.ID] == nil || c.lost.words["compensate"] {
			continue
		}
		what := "compensationHandler"
		if isChildCall(undo[s.Body.ID]) {
			what = "child process that is called"
		}
		for _, catch := range s.Catches {
			if f := c.written[catch.Do]; !compensates[catch.Do] && !catch.Keep && !f.isRefused("keep") {
				c.errorf(f.at, "this fault handler has no compensate, so the %s on line %d would never undo its work: "+
					"add compensate, or say keep: true beside %s", what, undo[s.Body.ID].Pos.Line, f.form.head())
			}
		}
	}
}
