package dsl

// checkIsolation refuses an isolated scope inside another, which would wait for its turn for ever (WS-BPEL's SA00091).
func (c *compiler) checkIsolation() {
	for a, s := range ofKind[*Scope](c.process) {
		if !s.Isolated || s.Role != WrittenScope {
			continue
		}
		outer := enclosing(a, WrittenScope)
		for outer != nil && !outer.Kind.(*Scope).Isolated {
			outer = enclosing(outer, WrittenScope)
		}
		if outer != nil {
			c.errorf(c.written[a].pos("isolated"), "an isolated scope cannot be nested inside another isolated scope (line %d)", outer.Pos.Line).
				Suggestion = "remove isolated here: the outer scope already covers it"
		}
	}
}
