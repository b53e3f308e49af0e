package dsl

// checkIsolation refuses an isolated scope inside another, which would wait for its turn for ever (WS-BPEL's SA00091).
func (c *compiler) checkIsolation() {
	for a, s := range ofKind[*Scope](c.process) {
		roles := []Role{WrittenScope, IterationScope, EventScope}
		if !s.Isolated || !hasRole(a, roles...) {
			continue
		}
		outer := enclosing(a, roles...)
		for outer != nil && !outer.Kind.(*Scope).Isolated {
			outer = enclosing(outer, roles...)
		}
		if outer != nil {
			c.errorf(c.declarationsOf(a).pos("isolated"), "an isolated scope cannot be nested inside another isolated scope (line %d)", outer.Pos.Line).
				Suggestion = "remove isolated here: the outer scope already covers it"
		}
	}
}
