package segno

import (
	"context"
	"time"

	"go.opentelemetry.io/otel/trace"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/internal/heap"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/partner"
	"github.com/segno/segno/store"
)

// switchboard makes the calls that committed steps have ordered, and keeps their outcomes until those are committed too.
type switchboard struct {
	engine *Engine
	runner *runner
	ctx    context.Context
	crew   *crew
	open   map[callID]*outgoing
	// openOf counts them by instance.
	openOf map[int64]int
	due    heap.Heap[*outgoing]
	// dueToMicroflows has their calls, which are not among the open ones and need no commit.
	dueToMicroflows heap.Heap[*outgoing]
	// working counts the calls that a partner is working on.
	working int
	// parkings has those of them that are handovers waiting for another process, with what says whether they still do.
	parkings map[context.Context]func() bool
	lanes    []*lane
	refills  int
	// A call whose order is above sureAfter has been made only if it is open. Others may have been, with the outcome lost.
	sureAfter int
	// draining is true once no more calls may start.
	draining bool
	// shared is true if other nodes make calls too.
	shared bool
}

type callID struct {
	instance int64
	order    int
}

// caller is what calls need to know of their instance, as a step left it.
type caller struct {
	id                      int64
	process, version, trace string
	status                  Status
}

func callerOf(row *store.Instance) caller {
	return caller{row.ID, row.Process, row.Version, row.Trace, Status(row.Status)}
}

// outgoing is a call, from when it is ordered until its outcome is stored.
type outgoing struct {
	id      callID
	version *deployment
	call    partner.Call
	trace   string
	lane    *lane
	// oneWay is true of a send.
	oneWay bool
	// asker is the microflow that makes it, if one does. If it is a call of one, it has start, and callee while that runs.
	asker, callee *microflow
	start         *interp.Start
	// waiting is true until its lane has room for it, and inLane from then until its outcome is stored.
	waiting, inLane bool
	// repeated is true if an earlier engine may have made it.
	repeated bool
	// vetting is true while a program looks at a scripted answer. Nothing that is due after it happens meanwhile.
	vetting bool
	// cancel is set while a partner is working on it.
	cancel context.CancelFunc
	ctx    context.Context
	span   trace.Span

	// At due, outcome happens. Until the partner answers, that is the timeout.
	due     interp.Moment
	outcome interp.Event
	slot    heap.Slot
}

// returned is what a partner's goroutine reports.
type returned struct {
	call    *outgoing
	outcome interp.Event
	at      time.Time
}

// place starts the calls that a step has ordered, or puts them in line, or leaves them in the store.
func (s *switchboard) place(by caller, calls []interp.Call) {
	for _, c := range calls {
		switch o := s.outgoing(by, c); {
		case o == nil:
		// The calls of one instance stay together, since only those in line can be withdrawn.
		case o.lane.hasRoom() || s.openOf[by.id] > 0:
			s.enqueue(o)
		default:
			o.lane.spill(by.id)
		}
	}
}

// placeAgain puts in line calls that were found in the store: those of one lane, or all if that is nil.
func (s *switchboard) placeAgain(by caller, calls []interp.Call, only *lane) {
	for _, c := range calls {
		if o := s.outgoing(by, c); o != nil && (only == nil || o.lane == only) {
			o.repeated = c.Order <= s.sureAfter
			s.enqueue(o)
		}
	}
}

// outgoing returns nil for a call that is under way already, or whose version has no live instance left.
func (s *switchboard) outgoing(by caller, c interp.Call) *outgoing {
	id, d := callID{by.id, c.Order}, s.engine.catalog.Load().versions[by.version]
	if s.open[id] != nil || d == nil {
		return nil
	}
	return s.outgoingOf(d, by, c)
}

func (s *switchboard) outgoingOf(d *deployment, by caller, c interp.Call) *outgoing {
	return &outgoing{
		id: callID{by.id, c.Order}, version: d, trace: by.trace, oneWay: c.OneWay, start: c.Start, lane: s.lane(d.targets[operationOf{c.Partner, c.Operation}].lane),
		call: partner.Call{
			Process: by.process, Instance: formatID(by.id), Partner: c.Partner, Operation: c.Operation, Message: c.Message,
			At: c.At, Key: c.Key, Attempt: c.Attempt, Timeout: c.Timeout, AnswerLimit: s.engine.config.Limits.MessageBytes,
			Endpoint: c.Endpoint, ReplyTo: c.ReplyTo,
		},
	}
}

func (s *switchboard) keep(o *outgoing) {
	s.open[o.id] = o
	s.openOf[o.id.instance]++
}

func (s *switchboard) enqueue(o *outgoing) {
	s.line(o)
	s.advance(o.lane)
}

func (s *switchboard) line(o *outgoing) {
	s.keep(o)
	o.waiting = true
	o.lane.line = append(o.lane.line, o)
}

// forget drops every call, with its outcome or its timeout, as they are another node's now.
func (s *switchboard) forget() {
	for _, o := range s.open {
		if s.stopWorking(o); o.span != nil {
			endSpan(o.span, context.Canceled)
		}
		if o.inLane {
			o.lane.busy--
		}
	}
	s.emptyLines()
	clear(s.open)
	clear(s.openOf)
	s.due = nil
	for _, l := range s.lanes {
		s.advance(l)
	}
}

// withdraw fails those of a step's calls that are still in line or in the store, unless the instance must know
// whether an earlier try took effect. A transformation, or any call of a terminated instance, is ended even if it has begun.
func (s *switchboard) withdraw(by caller, abandoned, unwanted []int) {
	for _, order := range abandoned {
		s.abandon(s.open[callID{by.id, order}], by.status)
	}
	for _, order := range unwanted {
		if id := (callID{by.id, order}); s.open[id] == nil && order > s.sureAfter {
			s.keep(&outgoing{id: id, waiting: true})
		}
		s.dispense(s.open[callID{by.id, order}])
	}
}

// abandon ends a call, if there is one, whose answer its instance no longer waits for.
func (s *switchboard) abandon(o *outgoing, status Status) {
	switch {
	case o == nil:
	case o.waiting:
		s.failUnmade(o)
	case o.cancel != nil && (o.call.Partner == interp.XSLT || status == Terminated):
		o.cancel()
	default:
		s.stopCallee(o, interp.Terminate)
	}
}

// dispense does without a call, if there is one and it can.
func (s *switchboard) dispense(o *outgoing) {
	switch {
	case o == nil:
	case o.waiting && !o.repeated:
		s.failUnmade(o)
	default:
		s.stopCallee(o, interp.Cancel)
	}
}

func (s *switchboard) failUnmade(o *outgoing) {
	o.waiting = false
	o.outcome = o.failure(expr.Faultf(expr.Unavailable, "the call was no longer wanted when its turn came"))
	s.expect(o, s.engine.now())
}

func (o *outgoing) name() string { return o.call.Partner + "." + o.call.Operation }

func (o *outgoing) failure(fault *Fault) interp.Answer {
	return interp.Answer{Call: o.id.order, Fault: fault}
}

func (s *switchboard) expect(o *outgoing, at time.Time) {
	o.due = interp.Moment{Time: at, Order: o.id.order}
	s.dueOf(o).Push(o)
}

func (s *switchboard) dueOf(o *outgoing) *heap.Heap[*outgoing] {
	if o.asker != nil {
		return &s.dueToMicroflows
	}
	return &s.due
}

// returned takes a partner's outcome, unless the call has been given up. One that comes after its time,
// but before the runner got to the timeout, is better known than not.
func (s *switchboard) returned(r returned) {
	if o := r.call; o.cancel != nil {
		s.stopWorking(o)
		o.outcome, o.due.Time, o.vetting = r.outcome, r.at, false
		s.dueOf(o).Fix(o.slot)
	}
}

func (s *switchboard) stopWorking(o *outgoing) {
	if o.cancel != nil {
		o.cancel()
		o.cancel = nil
		delete(s.parkings, o.ctx)
		s.working--
	}
}

// holdsUp reports whether what is due at a moment must wait for an answer to be vetted.
func (s *switchboard) holdsUp(at interp.Moment) bool {
	return len(s.due) > 0 && s.due[0].vetting && s.due[0].due.Compare(at) <= 0
}

func (s *switchboard) nextDue() interp.Moment {
	if len(s.due) == 0 {
		return never
	}
	return s.due[0].due
}

// take returns the call whose outcome is due first. If that cannot be stored, put it back.
func (s *switchboard) take(due *heap.Heap[*outgoing]) *outgoing {
	o := due.Pop()
	if s.stopWorking(o); o.outcome == nil {
		o.outcome = o.failure(expr.Faultf(expr.Timeout, "%s did not answer within %s", o.name(), expr.Duration{Clock: o.call.Timeout}))
	}
	if o.span != nil {
		s.report(o)
	}
	return o
}

func (s *switchboard) close(o *outgoing) {
	delete(s.open, o.id)
	if s.openOf[o.id.instance]--; s.openOf[o.id.instance] == 0 {
		delete(s.openOf, o.id.instance)
	}
}

func (s *switchboard) putBack(o *outgoing) { s.due.Push(o) }

func (o *outgoing) Before(other *outgoing) bool { return o.due.Compare(other.due) < 0 }
func (o *outgoing) HeapSlot() *heap.Slot        { return &o.slot }
