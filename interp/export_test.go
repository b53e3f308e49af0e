package interp

// StepBudget is the budget that Handle gives a step.
const StepBudget = stepBudget

// HandleWithin is Handle for a step that yields after starting so many activities.
func (in *Instance) HandleWithin(budget int, at Moment, event Event) *Step {
	return in.handle(new(Step), at, event, budget, nil)
}

// Remains counts what the instance still has of each thing that it must let go of when it ends.
func (in *Instance) Remains() map[string]int {
	innerScopes := -1
	for range in.scopes.All {
		innerScopes++
	}
	lingerers := 0
	if in.root != nil {
		in.root.walk(func(f *frame) bool {
			lingerers += f.lingering
			return true
		})
	}
	return map[string]int{
		"transactions": len(in.transactions), "deeds": len(in.deeds) + len(in.lastDeed), "callees": len(in.callees), "frames that linger": lingerers,
		"keys": len(in.held), "calls": len(in.calls), "timers": len(in.agenda), "frames to run": len(in.stack), "inner scopes": innerScopes,
	}
}
