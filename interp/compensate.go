package interp

import (
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/scopes"
)

// onlyTarget is the index of an undo that compensates the target of its compensate activity and nothing else.
const onlyTarget = 1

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
	s.undoAs(parent, scope, 0)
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
		s.endUndoOf(f, f.stopping || f.escaped != nil && !f.escaped.forced)
	}
	if f.escaped != nil {
		s.propagate(f, &raised{fault: f.escaped.fault, forced: f.escaped.forced})
		return
	}
	var target *dsl.Activity
	if f.index == onlyTarget {
		target = f.activity.Kind.(*dsl.Compensate).Target
	}
	next := f.own.LastCompleted(f.round, func(inner *scopes.Scope) bool { return target == nil || encloses(inner.Activity, target) })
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
	} else {
		s.undo(f, next)
	}
}

func (s *Step) endUndoOf(f *frame, cutShort bool) {
	s.releaseKeys(f.undone)
	f.undone.EndUndo(cutShort)
	f.undone.Release()
	f.undone = nil
}

func encloses(outer, inner *dsl.Activity) bool {
	for inner != nil && inner != outer {
		inner = inner.Parent
	}
	return inner != nil
}
