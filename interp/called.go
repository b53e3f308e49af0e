package interp

import (
	"time"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
)

// NewCalled returns the instance that a Start asks for. It runs at its first Tick.
func NewCalled(process *dsl.Process, now time.Time, start Start) *Instance {
	in := New(process, start.ID, now, start.Input, nil)
	in.caller = start.Caller
	in.inherit(start.Doubts)
	return in
}

// Caller returns the zero Caller unless the instance was called.
func (in *Instance) Caller() Caller { return in.caller }

// keepsUndos is true of a child that has completed: its caller may yet compensate it.
func (in *Instance) keepsUndos() bool {
	return in.ending == Completed && in.caller.Child && !in.process.Microflow
}

// Undoable reports whether RecallCompensate would have the instance run again.
func (in *Instance) Undoable() bool { return in.keepsUndos() && in.scopes.Root().HasCompleted() }

// Outcome returns the output of an instance that has ended, or the fault that its caller gets.
func (in *Instance) Outcome() (expr.Value, *expr.Fault) { return in.Report().outcome() }

// Report returns what the caller of an instance that has ended is told.
func (in *Instance) Report() Report {
	return Report{From: in.id, Status: in.ending, Output: in.output, Fault: in.fault, Undoable: in.Undoable(), Doubts: in.doubts}
}

func (s *Step) report() {
	if s.in.caller.Reports {
		s.Signals = append(s.Signals, Signal{s.in.caller.ID, s.in.Report()})
	}
}

func (r Recall) apply(s *Step) {
	in := s.in
	s.budget = 0
	if ended := in.ending != ""; ended != (r == RecallCompensate) {
		// The child's Report and the recall have crossed.
		return
	}
	if r == RecallCompensate && !in.Undoable() {
		s.report()
		return
	}
	s.record(in.process.Root, Entry{Kind: EntryRecalled, Text: string(r)})
	switch {
	case r == RecallTerminate:
		s.end(Terminated, nil)
	case r == RecallCompensate:
		s.reopen()
	case in.suspension != "" && !in.cancellable:
		in.recalled = true
	default:
		s.cancel()
	}
}

// reopen takes a completed instance to where a cancel would have, had it come just before the end.
func (s *Step) reopen() {
	in := s.in
	in.ending, in.output = "", nil
	in.root = in.newFrame(nil, doing, in.process.Root, nil)
	in.root.own, in.root.phase, in.root.stopping = in.scopes.Root(), terminating, true
	in.root.own.Keep()
	s.schedule(in.root)
}
