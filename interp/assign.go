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
	before, err := s.copyAll(f.scope, assign.Copies, make([]overwritten, 0, 4))
	if err == nil && assign.Validated != nil {
		err = s.validateChanged(f.scope, assign.Validated, before)
	}
	if err != nil {
		for _, old := range slices.Backward(before) {
			old.scope.Restore(old.slot, old.value, old.set)
		}
		return err
	}
	return s.complete(f)
}

func (s *Step) copyAll(in *scopes.Scope, copies []dsl.Copy, before []overwritten) ([]overwritten, error) {
	for _, c := range copies {
		value, copied, err := c.To.Copy(s.envOf(in), c.Value, c.CopyOptions)
		if err != nil {
			return before, err
		}
		if copied {
			scope, slot := in.Find(c.To.Variable())
			old, set := scope.Get(slot)
			before = append(before, overwritten{scope, slot, old, set})
			scope.Set(slot, value)
		}
	}
	return before, nil
}
