package dsl

import (
	"fmt"

	"github.com/segno/segno/dsl/source"
)

// handlerOf returns the fault, compensation or termination handler that a is in, or nil.
func handlerOf(a *Activity) *Activity {
	return enclosing(a, FaultScope, CompensationScope, TerminationScope)
}

// compensateTargets ties each compensate: NAME to a scope directly inside the one whose handler it is in.
func (r *resolver) compensateTargets() {
	inner := map[*Activity]*chain[*Activity]{}
	for a, k := range ofKind[*Compensate](r.process) {
		n := r.written[a].head()
		handler := handlerOf(a)
		if r.optionalName(n, "a scope") == "" || handler == nil {
			continue
		}
		owner := handler.Parent
		if inner[owner] == nil {
			inner[owner] = &chain[*Activity]{}
			r.innerScopes(owner, inner[owner])
		}
		switch found := inner[owner].byName[n.Text]; len(found) {
		case 0:
			r.notInner(n, owner, inner[owner].names)
		case 1:
			k.Target = found[0]
		default:
			if areDuplicates(found[0], found[1]) {
				k.Target = found[0] // the mistake is reported where the name is repeated
				continue
			}
			r.errorf(n.Pos, "compensate: %s is ambiguous: the scopes on lines %d and %d both have that name, which must be unique among the inner scopes",
				shorten(n.Text), found[0].Pos.Line, found[1].Pos.Line)
		}
	}
}

// innerScopes collects the named scopes directly inside a, looking through iterations and event handlers.
func (r *resolver) innerScopes(a *Activity, found *chain[*Activity]) {
	for _, child := range a.Children() {
		switch {
		case hasRole(child, FaultScope, CompensationScope, TerminationScope):
			continue
		case hasRole(child, WrittenScope, InvokeScope, IterationScope, EventScope) && child.Name != "":
			found.declare(child.Name, child)
			if n := r.written[child].get("name"); n != nil && n.Text != child.Name {
				found.declare(n.Text, child)
			}
		}
		if !hasRole(child, WrittenScope, InvokeScope) {
			r.innerScopes(child, found)
		}
	}
}

func (r *resolver) notInner(n *source.Node, owner *Activity, choices []string) {
	const rule = "compensate takes the name of a scope, a forEach, a child call or an activity with handlers that is directly inside the scope whose handler it is in"
	others := r.namedInside(owner, n.Text)
	if len(others) == 0 {
		others = r.named[n.Text]
	}
	if len(others) == 0 {
		r.unknown(n.Pos, "scope", n.Text, rule, choices)
		return
	}
	other := others[0]
	why := "is not an immediately enclosed inner scope"
	switch other.Kind.(type) {
	case *Scope, *ForEach:
	case *Invoke, *Call, *Task:
		why = "is " + r.written[other].form.what + " with no compensationHandler, so there is nothing to undo"
	default:
		why = fmt.Sprintf("is %s, not a scope", r.written[other].form.what)
	}
	r.errorf(n.Pos, "%q (line %d) %s: %s", shorten(n.Text), other.Pos.Line, why, rule)
}
