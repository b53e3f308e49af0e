package interp

// StepBudget is the budget that Handle gives a step.
const StepBudget = stepBudget

// HandleWithin is Handle for a step that yields after starting so many activities.
func (in *Instance) HandleWithin(budget int, at Moment, event Event) *Step {
	return in.handle(at, event, budget, nil)
}

// Remains counts what the instance still has of each thing that it must let go of when it ends.
func (in *Instance) Remains() map[string]int {
	innerScopes := -1
	for range in.scopes.All {
		innerScopes++
	}
	return map[string]int{
		"keys": len(in.held), "calls": len(in.calls), "timers": len(in.agenda), "frames to run": len(in.stack), "inner scopes": innerScopes,
	}
}
