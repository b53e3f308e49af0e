package scopes

import (
	"cmp"
	"slices"

	"github.com/segno/segno/dsl"
)

// standing says what a scope leaves to its parent to undo.
type standing uint8

const (
	notInstalled standing = iota
	// installed: its compensation handler, or the default, has yet to run.
	installed
	// undoing: that handler is running.
	undoing
	// remainder: its own handler is out of the question, but it has inner scopes to undo.
	remainder
	// stopped: it was terminated, and its inner scopes must be undone before its parent does anything else.
	stopped
)

// Install leaves a completed scope for its parent to compensate, if it has anything to undo.
// completion must be greater than any before it.
func (s *Scope) Install(completion int) {
	if s.Def.Compensation != nil || s.HasCompleted() {
		s.install(installed, completion)
	}
}

// InstallChild gives the scope around a call an inner scope that stands for the instance which it called, and which has completed.
func (s *Scope) InstallChild(id int, instance string) {
	inner := s.tree.Open(id, s.Activity, s)
	inner.child = instance
	inner.install(installed, id)
	inner.Release()
}

// Child returns the id of the instance that the scope stands for, or "".
func (s *Scope) Child() string { return s.child }

// Owe records that all the scope's completed inner scopes are meant to be undone.
func (s *Scope) Owe() {
	s.owed = true
	s.touch()
}

// Owing reports whether inner scopes that were meant to be undone have not been.
func (s *Scope) Owing() bool { return s.owed && s.HasCompleted() }

// InstallRemainder leaves the completed inner scopes of a scope that met a fault, if it has any, for its parent to compensate.
func (s *Scope) InstallRemainder(completion int) {
	if s.HasCompleted() {
		s.install(remainder, completion)
	}
}

// InstallStopped leaves the completed inner scopes of a terminated scope, if it has any, for its parent
// to undo. Its place among its siblings is that of the last of them to complete.
func (s *Scope) InstallStopped() {
	if s.HasCompleted() {
		s.install(stopped, s.completed[len(s.completed)-1].completion)
		s.Parent.stoppedInner++
	}
}

// Stopped reports whether the scope was terminated and is yet to be undone, and HasStopped whether an inner one is.
func (s *Scope) Stopped() bool    { return s.standing == stopped }
func (s *Scope) HasStopped() bool { return s.stoppedInner > 0 }

func (s *Scope) install(as standing, completion int) {
	s.standing, s.completion = as, completion
	s.Parent.completed = slices.Insert(s.Parent.completed, s.Parent.placeOf(completion), s)
	s.Keep()
	s.touch()
}

// Installed reports whether the scope's parent has it to compensate.
func (s *Scope) Installed() bool { return s.standing != notInstalled }

// Completion orders the scopes that a parent has to compensate.
func (s *Scope) Completion() int { return s.completion }

// LastCompleted returns the inner scope that completed last before the given completion (0: at all), is
// waiting to be compensated, and is wanted. It returns nil if there is none.
func (s *Scope) LastCompleted(before int, wanted func(*Scope) bool) *Scope {
	end := len(s.completed)
	if before > 0 {
		end = s.placeOf(before)
	}
	for _, inner := range slices.Backward(s.completed[:end]) {
		if inner.Installed() && inner.standing != undoing && wanted(inner) {
			return inner
		}
	}
	return nil
}

func (s *Scope) placeOf(completion int) int {
	i, _ := slices.BinarySearchFunc(s.completed, completion, func(c *Scope, n int) int { return cmp.Compare(c.completion, n) })
	return i
}

// BeginUndo takes the scope, so that nothing compensates it twice. It returns the handler to run, or nil for the default.
func (s *Scope) BeginUndo() *dsl.Activity {
	handler := s.Def.Compensation
	if s.standing != installed || s.child != "" {
		handler = nil
	}
	if s.Stopped() {
		s.Parent.stoppedInner--
	}
	s.standing = undoing
	s.touch()
	return handler
}

// EndUndo removes the scope from its parent's list. If its handler was cut short, what it still owes stays there.
func (s *Scope) EndUndo(cutShort bool) {
	switch {
	case s.standing != undoing:
	case cutShort && s.Owing():
		s.standing = remainder
		s.touch()
	default:
		s.uninstall()
		s.Parent.trim()
	}
}

// Forget gives up compensating the scope's inner scopes.
func (s *Scope) Forget() {
	for _, inner := range s.completed {
		if inner.Installed() {
			inner.uninstall()
		}
	}
	s.completed, s.stoppedInner = nil, 0
}

func (s *Scope) uninstall() {
	s.Forget()
	s.standing = notInstalled
	s.touch()
	s.Release()
}

// trim keeps the last of completed an installed scope, so that its length tells whether there is any.
func (s *Scope) trim() {
	for n := len(s.completed); n > 0 && !s.completed[n-1].Installed(); n-- {
		s.completed = slices.Delete(s.completed, n-1, n)
	}
}

// HasCompleted reports whether the scope has inner scopes to compensate.
func (s *Scope) HasCompleted() bool { return len(s.completed) > 0 }
