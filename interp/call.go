package interp

import (
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
)

// maxDepth ends a recursion that has no end of its own.
const maxDepth = 256

// runCall is the state machine of a call. A microflow's attempt is calling, as an invoke's is.
//
//	begun → attending → answered → complete
//	            ↑───── pausing ←─┘
func (s *Step) runCall(f *frame, def *dsl.Call) error {
	switch {
	case f.phase == begun || f.phase == pausing && f.rang:
		return s.startCallee(f, def)
	case !f.rang:
		return nil
	case f.phase == attending && !def.Peer:
		f.rang, f.call.overdue = false, true
		s.recall(f, RecallCancel)
		return nil
	case f.phase == attending:
		delete(s.in.callees, f.call.callee)
		f.phase, f.call.fault = answered, overdue(def)
	case f.call.overdue && f.call.fault != nil:
		f.call.fault = overdue(def)
	}
	c := f.call
	s.record(f.activity, Entry{Kind: EntryReturned, Text: c.callee, Value: c.answer, Fault: c.fault})
	if c.fault != nil {
		return s.attemptFailed(f, def.Retry, &raised{fault: c.fault})
	}
	if c.undoable {
		f.parent.own.InstallChild(s.in.nextSerial(), c.callee)
	}
	s.rememberKey(f)
	return s.succeed(f, nil)
}

func overdue(def *dsl.Call) *expr.Fault {
	return expr.Faultf(expr.Timeout, "the call of %s took longer than its timeout", def.Process)
}

func (s *Step) startCallee(f *frame, def *dsl.Call) error {
	c, err := s.nextAttempt(f, def)
	if err != nil {
		return err
	}
	if s.callee == nil {
		s.Question = &Question{Process: def.Process}
		return errAsked
	}
	callee := *s.callee
	s.callee, c.callee = nil, callee.ID
	if f.phase == begun && !def.Detach {
		f.call, f.round = c, 0
		c.doubts, _ = s.takeUpDoubt(f).(Doubts)
	}
	if callee.ID == "" {
		f.call = c
		f.round++
		return s.attemptFailed(f, def.Retry, &raised{fault: expr.Faultf(expr.Unavailable, "%s cannot be called: %s", def.Process, callee.Refusal)})
	}
	if def.Detach {
		if err := store(f.scope, def.Into, map[string]any{"instance": callee.ID}, nil); err != nil {
			return err
		}
		s.perform(deed{activity: f.activity, call: c})
		return s.complete(f)
	}
	f.call, f.rang, c.order = c, false, s.in.nextOrder()
	f.round++
	s.record(f.activity, Entry{Kind: EntrySpawned, Text: c.callee, Value: c.request})
	if callee.Microflow {
		f.phase = calling
		s.in.awaitAnswer(f)
		s.Calls = append(s.Calls, s.in.callOf(f))
		return nil
	}
	s.in.attend(f)
	s.Starts = append(s.Starts, s.in.awaitedStart(f, def))
	if def.Timeout != nil {
		s.in.setTimer(f, s.in.now.Add(c.timeout))
	}
	return nil
}

// nextAttempt computes the input and the timeout, unless an earlier attempt has.
func (s *Step) nextAttempt(f *frame, def *dsl.Call) (c *call, err error) {
	if f.phase == pausing {
		return &call{request: f.call.request, timeout: f.call.timeout, doubts: f.call.doubts}, nil
	}
	if s.in.caller.Depth >= maxDepth {
		return nil, expr.Faultf(expr.Rejected, "%s cannot be called: calls are already nested %d deep", def.Process, maxDepth)
	}
	c = &call{timeout: backstop}
	if c.request, err = def.With.Eval(s.envOf(f.scope)); err == nil && def.Timeout != nil {
		c.timeout, err = s.span(f.scope, def.Timeout)
	}
	return c, err
}

// Allot answers a question about a Process, and goes on with the step.
func (s *Step) Allot(callee Callee) {
	s.callee = &callee
	s.run()
}

func (in *Instance) startOf(def *dsl.Call, c *call) Start {
	caller := Caller{ID: in.id, Depth: in.caller.Depth + 1, Reports: !def.Detach, Child: !def.Peer}
	return Start{ID: c.callee, Process: def.Process, Input: c.request, Caller: caller}
}

// awaitedStart is startOf for a call that waits for its outcome.
func (in *Instance) awaitedStart(f *frame, def *dsl.Call) Start {
	start := in.startOf(def, f.call)
	start.Caller.Repeats, start.Caller.Loops = in.mayRepeat(f, def)
	start.Doubts = f.call.doubts
	return start
}

func (in *Instance) microflowCall(f *frame, def *dsl.Call) Call {
	start := in.awaitedStart(f, def)
	start.Caller.Reports = false
	return Call{
		Order: f.call.order, Partner: Microflow, Operation: def.Process, Message: f.call.request,
		Key: start.ID, Attempt: f.round, Timeout: f.call.timeout, Start: &start,
	}
}

// attend has a frame wait for the Report of its callee.
func (in *Instance) attend(f *frame) {
	if in.callees == nil {
		in.callees = map[string]*frame{}
	}
	f.phase, in.callees[f.call.callee] = attending, f
}

// A report goes on the agenda, as an answer does. It takes the place of the call's timeout, even one that is past.
func (r Report) apply(s *Step) {
	f := s.in.callees[r.From]
	if f == nil {
		return
	}
	delete(s.in.callees, r.From)
	f.call.answer, f.call.fault = r.outcome()
	f.call.undoable = r.Undoable
	f.call.learn(r.Doubts)
	s.answer(f)
}

func (r Report) outcome() (expr.Value, *expr.Fault) {
	switch r.Status {
	case Completed:
		return r.Output, nil
	case Faulted:
		return nil, r.Fault
	}
	return nil, expr.Faultf(string(r.Status), "the called instance %s ended as %s", r.From, r.Status)
}

func (s *Step) recall(f *frame, r Recall) {
	s.Signals = append(s.Signals, Signal{f.call.callee, r})
	s.record(f.activity, Entry{Kind: EntryRecalling, Text: f.call.callee, Value: string(r)})
}

// hasChild is true of a frame that calls a child, or compensates one.
func (f *frame) hasChild() bool {
	def, isCall := f.activity.Kind.(*dsl.Call)
	return isCall && !def.Peer
}

// stopChild cancels the child of a call. The frame then waits for it, as it may yet complete and have to be undone.
func (s *Step) stopChild(f *frame) {
	switch {
	case f.phase == calling:
		s.Unwanted = append(s.Unwanted, f.call.order)
	case f.phase == attending && !f.call.overdue:
		s.in.unplan(f)
		s.recall(f, RecallCancel)
	}
}

// Cancels reports whether the instance waits for a child that it has told to cancel.
func (in *Instance) Cancels(child string) bool {
	f := in.callees[child]
	return f != nil && f.hasChild() && (f.stopping || f.call.overdue)
}

// abandonCallee gives up waiting for a callee. That befalls a child only when the instance ends at once.
func (s *Step) abandonCallee(f *frame) {
	delete(s.in.callees, f.call.callee)
	if f.hasChild() {
		s.recall(f, RecallTerminate)
	}
}

// runRecall has a completed child undo its work. However that ends, it was for the child's operator to say.
func (s *Step) runRecall(f *frame) {
	switch {
	case f.phase == begun:
		f.call = &call{callee: f.scope.Child(), order: s.in.nextOrder()}
		s.in.attend(f)
		s.recall(f, RecallCompensate)
	case f.rang:
		s.record(f.activity, Entry{Kind: EntryReturned, Text: f.call.callee, Fault: f.call.fault})
		s.leave(f)
	}
}
