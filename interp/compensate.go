package interp

import (
	"slices"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/scopes"
)

// The index of an undo says which of the completed inner scopes it compensates.
const (
	everything = iota
	// onlyTarget: the target of its compensate activity.
	onlyTarget
	// onlyStopped: those that were terminated. This is their default termination handlers, so no fault leaves it.
	onlyStopped
)

func (s *Step) runCompensate(f *frame) error {
	if f.phase == running {
		return s.completeOnceIdle(f)
	}
	f.phase = running
	handler := f.scope
	for leavesUndo(handler.Def) {
		handler = handler.Parent
	}
	if f.activity.Kind.(*dsl.Compensate).Target == nil {
		s.undo(f, handler.Parent)
	} else {
		s.undoAs(f, handler.Parent, onlyTarget)
	}
	return nil
}

// undo starts compensating all the completed inner scopes of a scope.
func (s *Step) undo(parent *frame, scope *scopes.Scope) {
	scope.Owe()
	s.undoAs(parent, scope, everything)
}

// undoStopped starts compensating what the scopes that a frame has stopped had completed, and reports whether there is any.
// It is done here and not by each of them, so that these handlers too run one at a time, the latest first.
func (s *Step) undoStopped(f *frame) bool {
	scope := f.inner()
	if scope.HasStopped() {
		s.undoAs(f, scope, onlyStopped)
	}
	return scope.HasStopped()
}

func (s *Step) undoAs(parent *frame, scope *scopes.Scope, index int) {
	scope.Keep()
	s.delegate(parent, undoing, index).own = scope
}

// runUndo runs one handler at a time, from the scope that completed last to the first.
func (s *Step) runUndo(f *frame) {
	if f.first != nil {
		return
	}
	if f.undone != nil {
		if f.escaped.mishap() && compensatesAll(f.undone.Def.Compensation) {
			f.undone.Owe()
		}
		s.endUndoOf(f, f.stopping || f.escaped != nil && !f.escaped.forced)
	}
	if f.escaped != nil && f.index != onlyStopped {
		s.propagate(f, &raised{fault: f.escaped.fault, message: f.escaped.message, forced: f.escaped.forced, passed: f.escaped.passed})
		return
	}
	f.escaped = nil
	next, target := f.nextToUndo()
	if next == nil || f.stopping {
		s.leave(f)
		return
	}
	f.round = next.Completion()
	if target != nil && next.Activity != target {
		s.undoAs(f, next, onlyTarget)
		return
	}
	next.Keep()
	f.undone = next
	if handler := next.BeginUndo(); handler != nil {
		s.record(next.Activity, Entry{Kind: EntryCompensating})
		s.spawn(f, handler).scope = next
	} else if next.Child() != "" {
		recall := s.delegate(f, recalling, 0)
		recall.activity, recall.scope = next.Def.Body, next
	} else {
		s.undo(f, next)
	}
}

// nextToUndo returns the scope that an undo comes to next, or nil, and the target if it has one.
func (f *frame) nextToUndo() (*scopes.Scope, *dsl.Activity) {
	switch {
	case f.index == onlyTarget:
		target := f.activity.Kind.(*dsl.Compensate).Target
		return f.own.LastCompleted(f.round, func(inner *scopes.Scope) bool { return encloses(inner.Activity, target) }), target
	case f.index == everything:
		return f.own.LastCompleted(f.round, func(*scopes.Scope) bool { return true }), nil
	case f.own.HasStopped():
		return f.own.LastCompleted(f.round, (*scopes.Scope).Stopped), nil
	}
	return nil, nil
}

// compensatesAll reports whether a handler, or a part of one, has a compensate of its own with no target.
func compensatesAll(part *dsl.Activity) bool {
	if part == nil {
		return false
	}
	if compensate, ok := part.Kind.(*dsl.Compensate); ok {
		return compensate.Target == nil
	}
	return slices.ContainsFunc(part.Children(), func(child *dsl.Activity) bool {
		def, isScope := child.Kind.(*dsl.Scope)
		return (!isScope || leavesUndo(def)) && compensatesAll(child)
	})
}

func (s *Step) endUndoOf(f *frame, cutShort bool) {
	s.releaseKeys(f.undone)
	f.undone.EndUndo(cutShort && !s.in.process.StandardUndo)
	f.undone.Release()
	f.undone = nil
}

func encloses(outer, inner *dsl.Activity) bool {
	for inner != nil && inner != outer {
		inner = inner.Parent
	}
	return inner != nil
}
