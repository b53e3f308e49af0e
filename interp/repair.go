package interp

import (
	"fmt"
	"maps"
	"slices"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/scopes"
)

// Repair is a Command with what it carries. It is an Event; one that CheckRepair refuses changes nothing.
type Repair struct {
	Command Command
	// Variables are set before a Retry, by their names or as the targets of an assign, in sorted order.
	Variables map[string]expr.Value
	// With is the result that stands in for that of the activity after a Skip, if HasWith.
	With    expr.Value
	HasWith bool
}

// standInCell has the result of a scope that an operator has skipped while it ran, and whether that cut its work short.
var standInCell = cellKey{index: -5}

// suspends reports whether onFault: suspend holds the instance at a frame that has failed, or at a running scope.
func (s *Step) suspends(f *frame, r *raised) bool {
	if s.in.transacting() {
		return false
	}
	if r.passed = r.passed || !f.activity.SuspendOnFault; r.passed || r.forced {
		return false
	}
	if f.parent == nil && f.phase != begun && f.phase != running {
		return false
	}
	for ; f != nil; f = f.parent {
		switch {
		case f.stopping || f.job == undoing && f.index == onlyStopped || f.hasRole(dsl.CompensationScope) && !s.in.process.StandardUndo:
			return false
		case f.scopeDef() != nil && f.phase == running:
			_, again, _ := s.scopeRetry(f, r.fault)
			if catch, _ := s.catchFor(f, r); again || catch != nil || exitsOn(f, r) {
				return false
			}
		}
	}
	return true
}

// suspendAt suspends the instance at a frame, for onFault: suspend or else for a failed undo.
func (s *Step) suspendAt(f *frame, r *raised, onFault bool) {
	f.escaped, s.in.failed, s.in.cancellable = r, f, onFault
	s.in.touch(f)
	format := "an undo failed at %s (line %d) with %v"
	if onFault {
		format = "%s (line %d) failed with %v"
	}
	s.suspend(fmt.Sprintf(format, f.activity.Label, f.activity.Pos.Line, r.fault))
}

// unsuspend ends a suspension, and returns the frame and the fault that it was at, if any.
func (s *Step) unsuspend() (f *frame, r *raised) {
	in := s.in
	if f = in.failed; f != nil {
		r, f.escaped = f.escaped, nil
		in.touch(f)
	}
	in.suspension, in.failed, in.cancellable = "", nil, false
	s.catchUp()
	return f, r
}

// letGo sends the fault at which the instance was suspended on its way.
func (s *Step) letGo(f *frame, r *raised) {
	if r.passed = true; f.runsScope() {
		s.faultScope(f, r)
	} else {
		s.propagate(f, r)
	}
}

func (f *frame) runsScope() bool { return f.scopeDef() != nil && f.phase == running }

// repair deals with the activity at which the instance is suspended.
func (s *Step) repair(r Repair) {
	written, _ := s.in.writes(r)
	for name, value := range written {
		scope, slot := s.in.repairScope(r).Find(name)
		scope.Set(slot, value)
	}
	undoFailed := !s.in.cancellable
	f, fault := s.unsuspend()
	switch {
	case r.Command == Fail && undoFailed:
		s.propagate(f, &raised{fault: fault.fault, message: fault.message, forced: true})
	case r.Command == Fail:
		s.letGo(f, fault)
	case r.Command == Retry:
		s.retry(f)
	case f.phase == pending || f.phase == finishing:
		// Its links are what failed, so it becomes a dead path.
		s.skip(f)
	default:
		s.recordActivity(f, EntrySkipped)
		if f.runsScope() {
			s.in.putCell(f, standInCell, []any{r.With, f.first != nil})
		} else {
			f.phase = finishing
		}
		s.in.unplan(f)
		s.stopBusy(f)
		s.stopBody(f)
	}
}

// stopBody has a skipped frame go on once it is idle. A scope also stops the losers that it was waiting for.
func (s *Step) stopBody(f *frame) {
	if f.runsScope() {
		s.stopChildren(f)
	}
	if !f.busy() {
		s.schedule(f)
	}
}

func (s *Step) retry(f *frame) {
	f.repaired = true
	switch def := f.scopeDef(); {
	case def != nil && f.phase == begun:
		s.resetLinks(f)
	case f.runsScope():
		if f.rang {
			if err := s.startTimeout(f, def); err != nil {
				s.raiseIn(f, err)
				return
			}
		}
		for trigger := f.first; trigger != nil && trigger.job != doing; trigger = trigger.next {
			if trigger.phase == begun {
				s.schedule(trigger)
			}
		}
	}
	s.schedule(f)
}

// CheckRepair returns an error that wraps ErrNotAllowed or ErrInvalidData if the instance cannot take the repair now.
func (in *Instance) CheckRepair(r Repair) error {
	switch err := in.Check(r.Command); {
	case err != nil:
		return err
	case len(r.Variables) > 0 && r.Command != Retry:
		return fmt.Errorf("%w: only retry sets variables", ErrInvalidData)
	case r.HasWith && r.Command != Skip:
		return fmt.Errorf("%w: only skip takes a result", ErrInvalidData)
	}
	_, err := in.writes(r)
	return err
}

// repairScope returns the scope from which a repair's variables are seen.
func (in *Instance) repairScope(r Repair) *scopes.Scope {
	if r.Command == Retry {
		return in.failed.inner()
	}
	return in.failed.scope
}

// repairing is what the targets of a repair see: the variables, as those before them have left them.
type repairing struct {
	*env
	written map[string]expr.Value
}

func (r repairing) Variable(name string) (expr.Value, error) {
	if value, ok := r.written[name]; ok {
		return value, nil
	}
	return r.env.Variable(name)
}

// writes returns the new value of each variable that a repair writes.
func (in *Instance) writes(r Repair) (map[string]expr.Value, error) {
	if len(r.Variables) == 0 && !r.HasWith {
		return nil, nil
	}
	scope := in.repairScope(r)
	if f := in.failed; r.HasWith {
		into, _ := intoOf(f.activity)
		if into == "" || f.phase == pending || f.phase == finishing {
			return nil, nil
		}
		value, err := typeOf(scope, into).Into(r.With, nil)
		if err != nil {
			return nil, fmt.Errorf("%w: %s: %w", ErrInvalidData, into, err)
		}
		return map[string]expr.Value{into: value}, nil
	}
	context := &expr.Context{
		Namespaces: in.process.Namespaces, Zone: in.process.Zone,
		Declared: func(name string) bool { declaring, _ := scope.Find(name); return declaring != nil },
		Type:     func(name string) *expr.Type { return typeOf(scope, name) },
	}
	env := repairing{(&Step{in: in}).envOf(scope), map[string]expr.Value{}}
	for _, text := range slices.Sorted(maps.Keys(r.Variables)) {
		var value expr.Value
		target, err := expr.CompileTarget(text, context)
		if err == nil {
			value, _, err = target.Copy(env, expr.Constant(r.Variables[text]), expr.CopyOptions{})
		}
		if err != nil {
			return nil, fmt.Errorf("%w: %s cannot be set at %s: %w", ErrInvalidData, text, in.failed.activity.Label, err)
		}
		env.written[target.Variable()] = value
	}
	return env.written, nil
}

// carried returns what the history shows of a repair besides its command.
func (r Repair) carried() expr.Value {
	switch {
	case r.HasWith:
		return map[string]any{"with": r.With}
	case len(r.Variables) > 0:
		return map[string]any{"variables": r.Variables}
	}
	return nil
}
