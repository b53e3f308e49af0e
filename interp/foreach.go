package interp

import (
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
)

// loop is the state of a forEach. Its list and its results are in the frame's cells, so that an iteration stores only its own.
type loop struct {
	from, total int
	// limit is how many iterations may run at once.
	limit int
	// needed is the value of completeAfter.
	needed    int
	successes int
}

var itemsCell = cellKey{index: -1}

func (s *Step) runForEach(f *frame, each *dsl.ForEach) error {
	if f.phase == begun {
		if err := s.beginForEach(f, each); err != nil {
			return err
		}
		f.phase = running
	}
	if f.phase == running && each.CompleteAfter != nil {
		if err := s.checkCompletion(f, each); err != nil {
			return err
		}
	}
	if f.phase == running && f.round < f.loop.total && f.children < f.loop.limit {
		s.spawn(f, each.Iteration).index = f.round
		f.round++
		s.schedule(f)
		return nil
	}
	if f.first != nil || f.phase == draining && s.undoStopped(f) {
		return nil
	}
	if each.Into != "" {
		if err := store(f.scope, each.Into, f.results(), nil); err != nil {
			return err
		}
	}
	return s.complete(f)
}

func (s *Step) beginForEach(f *frame, each *dsl.ForEach) (err error) {
	l := &loop{}
	if each.In != nil {
		err = s.listItems(f, l, each.In)
	} else {
		err = s.countItems(f, l, each)
	}
	if err != nil {
		return err
	}
	if l.limit, err = s.parallelism(f, each.Parallel); err != nil {
		return err
	}
	if each.CompleteAfter != nil {
		if l.needed, err = s.count(f.scope, each.CompleteAfter, "completeAfter", 0); err != nil {
			return err
		}
		if l.needed > l.total {
			return expr.Faultf(expr.InvalidBranchCondition, "completeAfter is %d, but there are only %d iterations", l.needed, l.total)
		}
	}
	f.loop = l
	return nil
}

func (s *Step) listItems(f *frame, l *loop, in *expr.Template) error {
	value, err := in.Eval(s.envOf(f.scope))
	if err != nil {
		return err
	}
	items, ok := value.([]any)
	if !ok {
		return expr.Faultf(expr.InvalidExpressionValue, "the in of a forEach must be a list, not %s", describe(value))
	}
	l.total = len(items)
	s.in.putCell(f, itemsCell, items)
	return nil
}

func (s *Step) countItems(f *frame, l *loop, each *dsl.ForEach) (err error) {
	if l.from, err = s.count(f.scope, each.From, "the from of a forEach", 0); err != nil {
		return err
	}
	to, err := s.count(f.scope, each.To, "the to of a forEach", 0)
	l.total = max(to-l.from+1, 0)
	return err
}

func (s *Step) parallelism(f *frame, parallel *expr.Template) (int, error) {
	value, err := parallel.Eval(s.envOf(f.scope))
	switch {
	case err != nil:
		return 0, err
	case parallel == nil || value == false:
		return 1, nil
	case value == true:
		return maxCount, nil
	}
	return asCount(value, "parallel, unless true or false,", 1)
}

// checkCompletion stops the loop once enough iterations have ended, and faults once that can no longer happen.
func (s *Step) checkCompletion(f *frame, each *dsl.ForEach) error {
	ended := f.round - f.children
	counted := ended
	if each.SuccessfulOnly {
		counted = f.loop.successes
	}
	switch {
	case counted >= f.loop.needed:
		f.phase = draining
		s.stopChildren(f)
	case counted+f.loop.total-ended < f.loop.needed:
		return expr.Faultf(expr.CompletionConditionFailure, "completeAfter is %d, but %d of the %d iterations have failed", f.loop.needed, ended-counted, f.loop.total)
	}
	return nil
}

// item returns the value of the loop's variable in one iteration.
func (f *frame) item(index int) expr.Value {
	if items, ok := f.cells.values[itemsCell].([]any); ok {
		return items[index]
	}
	return f.loop.from + index
}

// iterationSucceeded tells the forEach about an iteration that completed without a fault.
func (s *Step) iterationSucceeded(iteration *frame, result expr.Value) {
	f := iteration.parent
	f.loop.successes++
	s.in.touch(f)
	if iteration.own.Def.Result != nil {
		s.in.putCell(f, cellKey{index: iteration.index}, result)
	}
}

func (f *frame) results() []any {
	results := make([]any, 0, f.loop.successes)
	for index := range f.round {
		if result, ok := f.cells.values[cellKey{index: index}]; ok {
			results = append(results, result)
		}
	}
	return results
}
