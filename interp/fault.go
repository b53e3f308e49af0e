package interp

import (
	"errors"
	"slices"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
)

// raised is a fault on its way up.
type raised struct {
	fault *expr.Fault
	// message is the type of the fault's data, if that is a message.
	message expr.QName
	// thrown: a throw or rethrow raised it, so a handler that it ends has ended as its author meant.
	thrown bool
	// forced: an operator has said to let it go, whatever undo that drops.
	forced bool
	// passed: onFault: suspend has had its say, or was not in force where it arose.
	passed bool
}

func (r *raised) Error() string { return r.fault.Error() }

// mishap is true of a fault out of a handler that neither its author nor an operator chose.
func (r *raised) mishap() bool { return r != nil && !r.thrown && !r.forced }

func raisedFrom(err error) *raised {
	if r, ok := errors.AsType[*raised](err); ok {
		return r
	}
	return &raised{fault: expr.AsFault(err, expr.SubLanguageExecutionFault)}
}

func (s *Step) runThrow(f *frame, throw *dsl.Throw) error {
	data, err := throw.With.Eval(s.envOf(f.scope))
	if err != nil {
		return err
	}
	fault := &expr.Fault{Name: throw.Fault, Data: data}
	if throw.Message != nil {
		message, err := throw.Message.Eval(s.envOf(f.scope))
		if err != nil {
			return err
		}
		fault.Message = expr.Text(message)
	}
	r := &raised{fault: fault, thrown: true}
	if t := throw.With.Type(); t.IsMessage() {
		r.message = t.Name
	}
	return r
}

// runRethrow raises the fault of the handler that it is written in, which in an undo need not be the nearest that runs.
func (s *Step) runRethrow(f *frame) error {
	handler := f.scope
	for handler.Def.Role != dsl.FaultScope {
		handler = handler.Parent
	}
	for ; f != nil; f = f.parent {
		if f.job == doing && f.own == handler {
			// The handler may have changed its variable.
			return &raised{fault: f.parent.fault.fault, message: f.parent.fault.message, thrown: true}
		}
	}
	// The handler has ended, and only its variable is left.
	if handler.Activity.Catch().Into == "fault" {
		return expr.Faultf(expr.UninitializedVariable, "there is no fault to rethrow: its handler has ended, and kept only its data")
	}
	variable, _ := handler.Get(0)
	fields, _ := variable.(map[string]any)
	return &raised{fault: &expr.Fault{Name: expr.Text(fields["name"]), Message: expr.Text(fields["message"]), Data: fields["data"]}, thrown: true}
}

// raise makes a frame fail. The frame is left in a phase from which it can be run again.
func (s *Step) raise(f *frame, r *raised) {
	if f.shown() {
		s.record(f.activity, Entry{Kind: EntryFaulted, Fault: r.fault})
	}
	// An event cannot be had again, so an operator gets the scope that it belongs to.
	switch event := f.hasRole(dsl.EventScope); {
	case !r.forced && !event && s.dropsUndo(f, r):
		s.suspendAt(f, r, false)
	case !s.suspends(f, r):
		s.propagate(f, r)
	case event:
		s.remove(f)
		s.suspendAt(f.parent, r, true)
	default:
		s.suspendAt(f, r, true)
	}
}

// propagate hands a frame's fault to the nearest frame that can deal with one.
func (s *Step) propagate(f *frame, r *raised) {
	f.phase = failed
	s.in.touch(f)
	if f.stopping {
		s.leave(f)
		return
	}
	for ; f.parent != nil; f = f.parent {
		switch parent := f.parent; {
		case parent.scopeDef() != nil && parent.phase == running:
			s.faultScope(parent, r)
			return
		case parent.scopeDef() != nil || parent.job == undoing:
			// f is its handler.
			parent.escaped = r
			s.in.touch(parent)
			s.leave(f)
			return
		}
	}
	s.end(Faulted, r.fault)
}

// dropsUndo foresees whether a frame's fault would leave a compensation handler and then reach no fault handler.
func (s *Step) dropsUndo(f *frame, r *raised) bool {
	if s.in.process.StandardUndo || s.in.process.Microflow || s.in.transacting() || f.handlerAround() == nil {
		return false
	}
	left := false
	for ; f.parent != nil; f = f.parent {
		left = left || f.hasRole(dsl.CompensationScope)
		parent := f.parent
		switch {
		case f.stopping || f.job == undoing && f.index == onlyStopped:
			return left
		case parent.scopeDef() == nil:
		case parent.phase == catching && r.thrown && !left:
			// To retry a throw would be useless. The scope will fail with this fault, and can be retried whole.
			return false
		case parent.phase == running && exitsOn(parent, r):
			return false
		case parent.phase == running:
			if _, again, _ := s.scopeRetry(parent, r.fault); again {
				return left
			}
			if catch, _ := s.catchFor(parent, r); catch != nil {
				return false
			}
		}
	}
	return left
}

// handlerAround returns the frame of the nearest compensation handler that the frame is, or is in.
func (f *frame) handlerAround() *frame {
	for f != nil && !f.hasRole(dsl.CompensationScope) {
		f = f.parent
	}
	return f
}

// catchFor returns the scope's first handler for a fault, if it has one.
func (s *Step) catchFor(f *frame, r *raised) (*dsl.Catch, error) {
	for _, catch := range f.own.Def.Catches {
		if catch.Faults != nil && !slices.Contains(catch.Faults, r.fault.Name) || catch.Type != nil && !s.hasType(r, catch.Type) {
			continue
		}
		if catch.When == nil {
			return catch, nil
		}
		env := s.envOf(f.own)
		env.fault = r.fault
		switch matches, err := catch.When.Test(env); {
		case err != nil:
			return nil, err
		case matches:
			return catch, nil
		}
	}
	return nil, nil
}

// hasType reports whether a fault's data is a message or an element, by WS-BPEL 2.0, section 12.5.
func (s *Step) hasType(r *raised, t *expr.Type) bool {
	switch message := s.in.process.Messages[r.message]; {
	case t.IsMessage():
		return t == message
	case message == nil:
		return t.Admits(r.fault.Data)
	default:
		return len(message.Parts) == 1 && message.Parts[0].Type.Kind == expr.ElementType && t.Admits(r.fault.Data.(map[string]any)[message.Parts[0].Name])
	}
}
