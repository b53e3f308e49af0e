package explore

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/segno/segno/bindings"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/partner"
)

// call is a call to a stand-in that has not been answered.
type call struct {
	interp.Call
	process *dsl.Process
	// inLine is true while it waits its turn under its partner's concurrency.
	inLine bool
	// abandoned is true if it is kept only for the room that it takes there.
	abandoned bool
	// late is true once it can no longer be answered in the instant in which it was made.
	late bool
	// lapped is true of a send once a timer has fired that puts more sends behind it.
	lapped bool

	// position is that of its answer among the test's, and outcome what that comes to. It overruns if that takes too long.
	position int
	outcome  interp.Answer
	overruns bool
	faults   []*fault
	likeness digest
}

func (c *call) name() string { return c.Partner + "." + c.Operation }

func (c *call) concurrency() int {
	if binding := c.process.Partners[c.Partner].Binding; binding != nil {
		return binding.Concurrency
	}
	return 0
}

// sharesLane is true of calls that count against one concurrency. A binding in a process's file is that process's alone.
func (c *call) sharesLane(other *call) bool {
	unbound := func(c *call) bool { return c.process.Partners[c.Partner].Binding == nil }
	return c.Partner == other.Partner && (c.process == other.process || unbound(c) && unbound(other))
}

// script is how far the answers of an operation have been used. A call that is made to fail leaves its answer to the next.
type script struct {
	next   int
	unused []int
}

// change returns a pending call to be changed, which the world before must not see.
func (t *turn) change(i int) *call {
	t.pending[i].call = new(*t.pending[i].call)
	return t.pending[i].call
}

// dial makes the calls that a step asks for, and withdraws those that it no longer wants.
func (t *turn) dial(a *awake, s *interp.Step) {
	for _, c := range s.Calls {
		switch c.Partner {
		case interp.XSLT:
			answer, err := t.model.programs.answer(a.process, c)
			t.queue, t.err = append(t.queue, handing{a.id, answer}), cmp.Or(t.err, err)
		case interp.Microflow:
			t.callMicroflow(a, c, s)
		default:
			t.pending = append(t.pending, pending{instance: a.id, order: c.Order, call: &call{Call: c, process: a.process, inLine: true}})
		}
	}
	t.advanceLines()
	for _, order := range s.Abandoned {
		switch i := t.find(order); {
		case i < 0 || t.pending[i].call == nil:
			t.stopMicroflow(order, interp.Terminate)
		case t.pending[i].inLine() || t.pending[i].call.concurrency() == 0:
			t.pending = slices.Delete(t.pending, i, i+1)
		default:
			c := t.change(i)
			c.abandoned, c.likeness, t.pending[i].place = true, likenessOf(c.process.Name, c.Partner), math.MaxInt32
		}
	}
	for _, order := range s.Unwanted {
		t.stopMicroflow(order, interp.Cancel)
		if i := t.find(order); i >= 0 && t.pending[i].inLine() {
			t.pending = slices.Delete(t.pending, i, i+1)
			t.queue = append(t.queue, handing{a.id, interp.Answer{Call: order, Fault: expr.Faultf(expr.Unavailable, "the call was no longer wanted when its turn came")}})
		}
	}
}

// advanceLines starts the calls that there is room for, oldest first.
func (t *turn) advanceLines() {
	var line []int
	for i, p := range t.pending {
		if p.inLine() {
			line = append(line, i)
		}
	}
	slices.SortFunc(line, func(a, b int) int { return t.pending[a].order - t.pending[b].order })
	for _, i := range line {
		c := t.pending[i].call
		room := cmp.Or(c.concurrency(), t.model.limits.Concurrency)
		for _, p := range t.pending {
			if p.call != nil && !p.inLine() && c.sharesLane(p.call) {
				room--
			}
		}
		if room > 0 {
			t.start(i)
		}
	}
}

// start gives a call the test's next answer, which is kept until the search lets it come.
func (t *turn) start(i int) {
	c, p := t.change(i), &t.pending[i]
	c.inLine, c.outcome = false, interp.Answer{Call: c.Order}
	p.event, p.slot, p.after = t.events, 0, max(micros(c.Timeout/time.Microsecond), 1)
	var takes time.Duration
	if at, scripted := slices.BinarySearch(t.model.scripted, c.name()); scripted {
		answers := t.model.Answers[c.name()]
		t.scripts = slices.Clone(t.scripts)
		if s := &t.scripts[at]; len(s.unused) > 0 {
			c.position, s.unused = s.unused[0], s.unused[1:]
		} else {
			c.position, s.next = s.next, min(s.next+1, len(answers)-1)
		}
		var err error
		if c.outcome, takes, err = t.outcome(c, answers[c.position].Answer); err != nil {
			t.err = cmp.Or(t.err, fmt.Errorf("%s: %w", answers[c.position].Source.Pos, err))
		}
	}
	if c.overruns = takes >= c.Timeout; c.overruns {
		c.outcome = interp.Answer{Call: c.Order, Fault: &expr.Fault{Name: expr.Timeout}}
	}
	t.vet(c)
	if c.likeness = likenessOf(c.position, c.outcome.Value); c.outcome.Fault != nil {
		c.likeness = likenessOf(c.position, nil, c.outcome.Fault.Value())
	}
	t.started = append(t.started, *p)
}

func (t *turn) outcome(c *call, written dsl.Answer) (interp.Answer, time.Duration, error) {
	standIn := bindings.Mock(map[string][]dsl.Answer{c.Operation: {written}}, c.process.Zone)
	value, takes, err := standIn.Script(partner.Call{Operation: c.Operation, Message: c.Message, Time: t.now})
	if err == nil {
		return interp.Answer{Call: c.Order, Value: value}, takes, nil
	}
	fault := *expr.AsFault(err, expr.Unavailable)
	if fault.Name != written.Fault {
		return interp.Answer{}, 0, fmt.Errorf("the answer to %s cannot be computed: %s", c.name(), fault.Message)
	}
	fault.Name = c.process.FaultName(fault.Name)
	return interp.Answer{Call: c.Order, Fault: &fault}, takes, nil
}

// vet holds an answer to its schema.
func (t *turn) vet(c *call) {
	if c.outcome.Fault != nil || c.OneWay {
		return
	}
	violation, err := t.model.programs.violation(c.process.Partners[c.Partner].Answers[c.Operation], c.outcome.Value)
	if t.err = cmp.Or(t.err, err); violation != "" {
		message := fmt.Sprintf("the answer of %s does not fit its schema: %s", c.name(), violation)
		c.outcome = interp.Answer{Call: c.Order, Fault: &expr.Fault{Name: expr.InvalidMessage, Message: message, Data: c.outcome.Value}}
	}
}

// answer lets a call's outcome come: the test's, or the move's fault.
func (t *turn) answer(p *pending) {
	c, outcome := p.call, p.call.outcome
	if f := t.move.fault; f != nil {
		t.faults++
		var err error
		if outcome, _, err = t.outcome(c, f.Answer.Answer); err != nil {
			t.err = fmt.Errorf("%s: %w", f.Source.Pos, err)
		}
		if at, scripted := slices.BinarySearch(t.model.scripted, c.name()); scripted && c.position < len(t.model.Answers[c.name()])-1 {
			t.scripts = slices.Clone(t.scripts)
			t.scripts[at].unused = append(slices.Clone(t.scripts[at].unused), c.position)
			slices.Sort(t.scripts[at].unused)
		}
	}
	if t.advanceLines(); !c.abandoned {
		a := t.wake(p.instance)
		a.keep()
		t.step(a, outcome)
	}
}
