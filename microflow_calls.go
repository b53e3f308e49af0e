package segno

import (
	"cmp"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/interp"
)

// bindCallees gives the calls that a version makes to microflows a lane, by which they are found again after a restart.
func (b *binder) bindCallees(d *deployment) {
	for _, process := range d.callees {
		d.targets[operationOf{interp.Microflow, process}] = target{lane: laneKey{partner: interp.Microflow}, limit: handoversAtOnce, unbound: b.catalog.tooNew(process)}
	}
}

// startMicroflow makes a call by running a microflow, whose end is its answer.
func (s *switchboard) startMicroflow(o *outgoing) {
	if f := s.runner.microflows.running[parseID(o.start.ID)]; f != nil {
		// This node has lost the call with its lease, and has it back.
		s.awaitMicroflow(o, f)
		s.runner.microflows.plan(f)
		return
	}
	c := s.engine.catalog.Load()
	if callee := c.calleeFor(o.start.Process); !callee.Microflow {
		o.outcome = o.failure(expr.Faultf(expr.Unavailable, "%s", cmp.Or(callee.Refusal, "the process "+o.start.Process+" is no longer a microflow")))
		s.expect(o, s.engine.now())
		return
	}
	f := s.engine.calledMicroflow(c.callee(o.start.Process), *o.start, o.trace)
	if f.keys.seed = o.start.ID; o.asker != nil {
		f.keys.seed = o.asker.keys.next(interp.Microflow, o.start.Process, o.start.Input)
	}
	f.keys.inherit(o.start.Doubts)
	s.awaitMicroflow(o, f)
	s.runner.launch(f)
}

// awaitMicroflow makes a microflow's end the answer to a call, and times it.
func (s *switchboard) awaitMicroflow(o *outgoing, f *microflow) {
	overdue := false
	f.finish = func(result interp.Answer) {
		// The call may have timed out, or have become another node's.
		if o.callee == nil || o.asker == nil && s.open[o.id] != o {
			return
		}
		if overdue && result.Fault != nil {
			result.Fault = expr.Faultf(expr.Timeout, "the call of %s took longer than its timeout", o.start.Process)
		}
		result.Call = o.id.order
		o.callee, o.outcome = nil, result
		s.expect(o, s.engine.now())
	}
	f.deadline, f.timeOut = f.row.Started.Add(o.call.Timeout), func() {
		if overdue = true; o.start.Caller.Child {
			s.stopCallee(o, interp.Cancel)
		} else {
			f.finish(interp.Answer{Fault: &Fault{}})
		}
	}
	o.callee = f
}

// stopCallee gives a command to the microflow that a call runs, if that is a child.
func (s *switchboard) stopCallee(o *outgoing, command interp.Command) {
	if o.callee != nil && o.start.Caller.Child {
		s.runner.stepMicroflow(o.callee, command)
	}
}

// placeFor starts a microflow's calls, or puts them in line.
func (s *switchboard) placeFor(f *microflow, calls []interp.Call) {
	for _, c := range calls {
		o := s.outgoingOf(f.version, callerOf(&f.row), c)
		if f.calls == nil {
			f.calls = map[int]*outgoing{}
		}
		if o.asker, f.calls[c.Order] = f, o; c.Start != nil {
			// It takes no place in a lane, or callers could fill that while they wait for their callees.
			s.startMicroflow(o)
			continue
		}
		o.call.Key, o.waiting = f.keys.of(c), true
		o.lane.line = append(o.lane.line, o)
		s.advance(o.lane)
	}
}

// withdrawFor is withdraw for a microflow.
func (s *switchboard) withdrawFor(f *microflow, effects *interp.Effects) {
	for _, order := range effects.Abandoned {
		s.abandon(f.calls[order], Status(f.row.Status))
	}
	for _, order := range effects.Unwanted {
		s.dispense(f.calls[order])
	}
}
