package interp

import (
	"slices"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/scopes"
)

// overwritten is what a variable held before a copy.
type overwritten struct {
	scope *scopes.Scope
	slot  int
	value expr.Value
	set   bool
}

func (s *Step) runAssign(f *frame, assign *dsl.Assign) error {
	before := make([]overwritten, 0, 4)
	for _, c := range assign.Copies {
		env := s.envOf(f.scope)
		value, err := c.Value.Eval(env)
		if err == nil {
			value, err = c.To.With(env, value)
		}
		if err != nil {
			for _, old := range slices.Backward(before) {
				old.scope.Restore(old.slot, old.value, old.set)
			}
			return err
		}
		scope, slot := f.scope.Find(c.To.Variable())
		old, set := scope.Get(slot)
		before = append(before, overwritten{scope, slot, old, set})
		scope.Set(slot, value)
	}
	return s.complete(f)
}
