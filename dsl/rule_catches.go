package dsl

import (
	"cmp"
	"slices"
)

// checkCatches refuses a fault handler that can never run, because the first match does.
func (c *compiler) checkCatches() {
	for _, s := range ofKind[*Scope](c.process) {
		var catchAll *Catch
		caught := map[string]*Catch{}
		for _, catch := range s.Catches {
			f := c.written[catch.Do]
			switch {
			case catchAll != nil:
				c.errorf(f.at, "this handler is unreachable and can never run: the catchAll on line %d takes every fault, so it must be the last",
					catchAll.Do.Pos.Line)
			case f.form == catchAllForm && !f.has("type"):
				catchAll = catch
			case len(catch.Faults) > 0 && !slices.ContainsFunc(catch.Faults, func(name string) bool { return caught[name] == nil }):
				c.errorf(f.at, "this handler is unreachable and can never run: %q is already caught on line %d, and the first match runs",
					shorten(catch.Faults[0]), caught[catch.Faults[0]].Do.Pos.Line).Suggestion = "remove the duplicate, or give the earlier catch a when"
			case !f.has("when") && !f.has("type"):
				for _, name := range catch.Faults {
					caught[name] = cmp.Or(caught[name], catch)
				}
			}
		}
	}
}
