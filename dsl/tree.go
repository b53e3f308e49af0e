package dsl

import (
	"iter"
	"slices"
)

// Children returns the activities directly inside a, in the order of their IDs.
func (a *Activity) Children() []*Activity {
	var children []*Activity
	switch k := a.Kind.(type) {
	case *Sequence:
		children = slices.Clone(k.Steps)
	case *Flow:
		children = slices.Clone(k.Branches)
	case *Switch:
		for _, c := range k.Cases {
			children = append(children, c.Do)
		}
	case *While:
		children = append(children, k.Do)
	case *RepeatUntil:
		children = append(children, k.Do)
	case *ForEach:
		children = append(children, k.Iteration)
	case *Pick:
		children = appendArms(children, k.Messages, k.Alarms)
	case *Scope:
		children = append(children, k.Body)
		for _, c := range k.Catches {
			children = append(children, c.Do)
		}
		if k.Compensation != nil {
			children = append(children, k.Compensation)
		}
		if k.Termination != nil {
			children = append(children, k.Termination)
		}
		children = appendArms(children, k.OnEvents, k.OnAlarms)
	}
	return children
}

// Catch returns the fault handler whose scope a is.
func (a *Activity) Catch() *Catch {
	catches := a.Parent.Kind.(*Scope).Catches
	i, _ := slices.BinarySearchFunc(catches, a.ID, func(c *Catch, id int) int { return c.Do.ID - id })
	return catches[i]
}

func appendArms(to []*Activity, messages []*OnMessage, alarms []*OnAlarm) []*Activity {
	for _, m := range messages {
		to = append(to, m.Do)
	}
	for _, a := range alarms {
		to = append(to, a.Do)
	}
	return to
}

// number gives a, and all inside it, their IDs and parents.
func (c *compiler) number(a *Activity) {
	a.ID = len(c.process.Activities)
	c.process.Activities = append(c.process.Activities, a)
	c.last = append(c.last, a.ID)
	for _, child := range a.Children() {
		child.Parent = a
		c.number(child)
	}
	c.last[a.ID] = len(c.process.Activities) - 1
}

// contains reports whether inner is outer or lies inside it.
func (c *compiler) contains(outer, inner *Activity) bool {
	return outer.ID <= inner.ID && inner.ID <= c.last[outer.ID]
}

// hasRole reports whether a is a scope with one of the roles.
func hasRole(a *Activity, roles ...Role) bool {
	s, ok := a.Kind.(*Scope)
	return ok && slices.Contains(roles, s.Role)
}

// isWrapped reports whether a is an invoke, a call or a task whose name and links belong to the scope around it.
func isWrapped(a *Activity) bool {
	return a.Parent != nil && hasRole(a.Parent, InvokeScope) && a.Parent.Kind.(*Scope).Body == a
}

func isChildCall(a *Activity) bool {
	call, ok := a.Kind.(*Call)
	return ok && !call.Peer
}

// handlesTask reports whether a, which is a scope, is a handler of a task.
func handlesTask(a *Activity) bool {
	if a.Parent == nil || !hasRole(a.Parent, InvokeScope) {
		return false
	}
	_, ok := a.Parent.Kind.(*Scope).Body.Kind.(*Task)
	return ok
}

// enclosing returns the nearest scope around a that has one of the roles, or nil.
func enclosing(a *Activity, roles ...Role) *Activity {
	for a = a.Parent; a != nil && !hasRole(a, roles...); a = a.Parent {
		continue
	}
	return a
}

// ofKind yields the activities of one kind, in the order of their IDs.
func ofKind[K Kind](p *Process) iter.Seq2[*Activity, K] {
	return func(yield func(*Activity, K) bool) {
		for _, a := range p.Activities {
			if k, ok := a.Kind.(K); ok && !yield(a, k) {
				return
			}
		}
	}
}
