package explore

import (
	"slices"
	"time"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/interp"
)

// spawn starts an instance that a step has called, and returns it with the activity that did.
func (t *turn) spawn(caller *awake, start interp.Start, s *interp.Step) (*awake, *dsl.Activity) {
	spawned := slices.IndexFunc(s.History, func(e interp.Entry) bool { return e.Kind == interp.EntrySpawned && e.Text == start.ID })
	activity := caller.process.Activities[s.History[spawned].Activity]
	call := activity.Kind.(*dsl.Call)
	in := &instance{id: number(start.ID), process: t.model.process(start.Process), caller: caller.id, awaited: !call.Detach}
	if !call.Peer {
		in.head = caller.head
	}
	t.queue = append(t.queue, handing{in.id, interp.Tick{}})
	return t.add(in, interp.NewCalled(in.process, t.now, start)), activity
}

// callMicroflow starts a microflow whose end is the answer to a call. The call's timeout is a timer of the microflow's.
func (t *turn) callMicroflow(caller *awake, c interp.Call, s *interp.Step) {
	a, activity := t.spawn(caller, *c.Start, s)
	a.answers = c.Order
	t.setTimer(a, c.Order, activity, micros(c.Timeout/time.Microsecond))
}

// stopMicroflow gives a command to the microflow that a call runs, if there is one and it is a child.
func (t *turn) stopMicroflow(order int, command interp.Command) {
	for _, in := range t.instances {
		if in.answers == order && t.wake(in.id).machine.Caller().Child {
			t.queue = append(t.queue, handing{in.id, command})
		}
	}
}

// overrun deals with a microflow that has outlasted the timeout of its call. A peer is left running.
func (t *turn) overrun(a *awake) {
	if a.overdue = true; a.machine.Caller().Child {
		t.step(a, interp.Cancel)
	} else {
		t.answerCaller(a)
	}
}

func (t *turn) answerCaller(a *awake) {
	value, fault := a.machine.Outcome()
	if a.overdue && a.status != interp.Completed {
		fault = expr.Faultf(expr.Timeout, "the call of %s took longer than its timeout", a.process.Name)
	}
	t.queue = append(t.queue, handing{a.caller, interp.Answer{Call: a.answers, Value: value, Fault: fault}})
	a.answers = 0
}
