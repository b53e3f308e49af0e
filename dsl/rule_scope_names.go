package dsl

// checkScopeNames refuses two scopes of one name directly inside one scope (WS-BPEL's SA00092).
func (c *compiler) checkScopeNames() {
	first := map[scopeName]*Activity{}
	for a := range ofKind[*Scope](c.process) {
		name, ok := scopeNameOf(a)
		if !ok {
			continue
		}
		if other := first[name]; other != nil {
			c.errorf(a.Pos, "duplicate scope name %q: line %d has it too, and it must be unique among the scopes and invokes with handlers directly inside one scope",
				shorten(a.Name), other.Pos.Line).Suggestion = "rename one of them"
			continue
		}
		first[name] = a
	}
}

// scopeName is a name in the nearest scope around, which may be a handler or an iteration.
type scopeName struct {
	around *Activity
	name   string
}

// scopeNameOf reports false unless a is a named scope, or a named invoke with handlers.
func scopeNameOf(a *Activity) (scopeName, bool) {
	if a.Name == "" || !hasRole(a, WrittenScope, InvokeScope) {
		return scopeName{}, false
	}
	around := enclosing(a, ProcessScope, WrittenScope, IterationScope, EventScope, FaultScope, CompensationScope, TerminationScope)
	return scopeName{around, a.Name}, true
}

// areDuplicates reports whether checkScopeNames refuses the pair.
func areDuplicates(a, b *Activity) bool {
	first, ok := scopeNameOf(a)
	second, _ := scopeNameOf(b)
	return ok && first == second
}
