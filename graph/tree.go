package graph

import "github.com/segno/segno/dsl"

// isUndo reports whether a is in a compensation handler.
func isUndo(a *dsl.Activity) bool {
	for ; a != nil; a = a.Parent {
		if hasRole(a, dsl.CompensationScope) {
			return true
		}
	}
	return false
}

func hasRole(a *dsl.Activity, role dsl.Role) bool {
	s, ok := a.Kind.(*dsl.Scope)
	return ok && s.Role == role
}

// skippable reports whether the process may go on after a without running it.
func skippable(a *dsl.Activity) bool { return len(a.Targets) > 0 && a.SuppressJoinFailure }

func hasLinks(a *dsl.Activity) bool { return len(a.Targets)+len(a.Sources) > 0 }

// boundaryHandlers returns a scope's handlers for faults, compensation and termination, those that lead on first.
func boundaryHandlers(s *dsl.Scope) (handlers []*dsl.Activity) {
	for _, c := range s.Catches {
		handlers = append(handlers, c.Do)
	}
	for _, h := range []*dsl.Activity{s.Termination, s.Compensation} {
		if h != nil {
			handlers = append(handlers, h)
		}
	}
	return handlers
}

func eventHandlers(s *dsl.Scope) (handlers []*dsl.Activity) {
	for _, e := range s.OnEvents {
		handlers = append(handlers, e.Do)
	}
	for _, e := range s.OnAlarms {
		handlers = append(handlers, e.Do)
	}
	return handlers
}

// starter returns the receive that can be drawn as p's start event, or nil.
func starter(p *dsl.Process) *dsl.Activity {
	if all := steps(p.Root); len(all) > 0 {
		if r, ok := all[0].Kind.(*dsl.Receive); ok && r.CreateInstance {
			return all[0]
		}
	}
	return nil
}

// steps returns the activities under a scope's do.
func steps(scope *dsl.Activity) []*dsl.Activity { return scope.Kind.(*dsl.Scope).Body.Children() }
