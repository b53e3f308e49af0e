package segno

import (
	"cmp"
	"container/list"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/codec"
	"github.com/segno/segno/internal/heap"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/store"
)

// Microflows are stepped by the runner between its transactions. So they share its clock and its lanes, and go on when the store fails.

// mostMicroflows bounds those that run at once, since nothing else holds them.
const mostMicroflows = 100_000

// entriesUnmeasured is how long a history a microflow makes, at the least, between two measures of its state. Most end before the first.
const entriesUnmeasured = 1024

// microflow is an instance that is never stored. Only the runner changes it, until done is closed.
type microflow struct {
	version *deployment
	// row and message are as they would be stored. The message has no ID unless one has started it.
	row     store.Instance
	message store.Message
	// instance is nil if the message starts nothing, and once it has ended.
	instance *interp.Instance
	calls    map[int]*outgoing
	keys     repeatableKeys
	// measureAt is the length of its history at which its state is next measured.
	measureAt int
	// reported is true once the log has said that it runs long.
	reported bool
	// finish, if set, is told of its end. Nobody can look it up then, unless it gets a command.
	finish func(outcome interp.Answer)
	// timeOut, if set, is called if it has not ended by the deadline.
	timeOut  func()
	deadline time.Time

	// queued is true while it is among the wakes.
	queued bool
	wake   interp.Moment
	slot   heap.Slot

	done   chan struct{}
	ending *Instance
	reply  *payload
	// These are its place among the results.
	shelf *shelf
	place *list.Element
	bytes int
}

// Before has the deepest call go first among equals, which keeps few microflows waiting for others.
func (f *microflow) Before(other *microflow) bool {
	return cmp.Or(f.wake.Compare(other.wake), cmp.Compare(other.instance.Caller().Depth, f.instance.Caller().Depth), cmp.Compare(f.row.ID, other.row.ID)) < 0
}

func (f *microflow) HeapSlot() *heap.Slot { return &f.slot }

// microflows is what the runner keeps of them.
type microflows struct {
	wakes heap.Heap[*microflow]
	// running has them by id, for commands, and so that a reload keeps their versions.
	running map[int64]*microflow
	// order is apart from that of the stored instances, which has a mark.
	order int
}

func (e *Engine) newMicroflow(d *deployment, id int64, trace string) *microflow {
	return &microflow{version: d, row: store.Instance{ID: id, Process: d.Name, Version: d.Version, Started: e.now(), Trace: trace}, measureAt: entriesUnmeasured}
}

func (e *Engine) calledMicroflow(d *deployment, start interp.Start, trace string) *microflow {
	f := e.newMicroflow(d, parseID(start.ID), trace)
	f.row.Parent, f.instance = parseID(start.Caller.ID), interp.NewCalled(d.Process, f.row.Started, start)
	return f
}

// launch has a microflow begin at the runner's next turn.
func (r *runner) launch(f *microflow) {
	if f.done == nil && f.finish == nil {
		r.results.add(f)
	}
	if f.message.ID != 0 && f.finish == nil {
		r.config.Meter.Message(f.message.Process, f.message.Operation, f.message.Fate)
	}
	if f.instance == nil {
		r.conclude(f)
		return
	}
	r.microflowCount.Add(1)
	r.microflows.running[f.row.ID] = f
	r.microflows.plan(f)
}

func (m *microflows) plan(f *microflow) {
	m.unplan(f)
	f.wake, f.queued = f.instance.Wake()
	if f.timeOut != nil && (!f.queued || !f.wake.Time.Before(f.deadline)) {
		f.wake, f.queued = interp.Moment{Time: f.deadline}, true
	}
	if f.queued {
		m.wakes.Push(f)
	}
}

func (m *microflows) unplan(f *microflow) {
	if f.queued {
		m.wakes.Remove(f.slot)
		f.queued = false
	}
}

// nextMicroflow returns when one next has something to do, and whether that is to take an answer.
func (r *runner) nextMicroflow() (next interp.Moment, answer bool) {
	if next = never; len(r.microflows.wakes) > 0 {
		next = r.microflows.wakes[0].wake
	}
	if due := r.calls.dueToMicroflows; len(due) > 0 && due[0].due.Compare(next) <= 0 {
		if due[0].vetting {
			return never, false
		}
		return due[0].due, true
	}
	return next, false
}

// runMicroflows does what is due for them, for about as long as one step may take.
func (r *runner) runMicroflows() {
	var began time.Time
	for turn := range batchSize {
		next, answer := r.nextMicroflow()
		if next == never {
			return
		}
		now := r.now()
		if turn == 0 {
			began = now
		}
		if next.Time.After(now) || now.Sub(began) > longestStep {
			return
		}
		if !answer {
			r.wakeMicroflow(r.microflows.wakes[0])
			continue
		}
		o := r.calls.take(&r.calls.dueToMicroflows)
		delete(o.asker.calls, o.id.order)
		r.stepMicroflow(o.asker, o.outcome)
		r.calls.leaveLane(o)
	}
}

func (r *runner) wakeMicroflow(f *microflow) {
	if timeOut := f.timeOut; timeOut != nil && !f.wake.Time.Before(f.deadline) {
		f.timeOut = nil
		r.microflows.plan(f)
		timeOut()
		return
	}
	r.stepMicroflow(f, interp.Tick{})
}

func (r *runner) stepMicroflow(f *microflow, event interp.Event) {
	if f.instance == nil {
		return
	}
	r.microflows.unplan(f)
	now := r.now()
	s, broken := r.attemptMicroflow(f, now, event)
	if broken != nil {
		f.row.Status, f.row.Ended = string(Faulted), now
		r.endMicroflow(f, &Instance{Summary: summarize(f.row), Fault: broken}, interp.Answer{Fault: broken})
		return
	}
	in := f.instance
	r.microflows.order, f.row.Status = max(r.microflows.order, in.Order()), string(in.Status())
	if r.config.OnHistory != nil {
		for i, entry := range s.History {
			r.config.OnHistory(entryOf(f.version.Process, f.row, store.HistoryRecord{First: f.row.Entries, Time: now}, i, entry))
		}
	}
	f.row.Entries += len(s.History)
	for _, reply := range s.Replies {
		f.reply = &payload{reply.Value, reply.Fault}
	}
	for _, start := range s.Starts {
		detached := r.calledMicroflow(r.catalog.Load().callee(start.Process), start, f.row.Trace)
		detached.keys.seed = f.keys.next(interp.Microflow, start.Process, start.Input)
		r.launch(detached)
	}
	r.calls.placeFor(f, s.Calls)
	r.calls.withdrawFor(f, &s.Effects)
	if !in.Status().Ended() {
		r.microflows.plan(f)
		r.reportIfLong(f, now)
		return
	}
	result := interp.Answer{Doubts: f.keys.asGiven(in.Report().Doubts)}
	result.Value, result.Fault = in.Outcome()
	f.row.Ended = now
	r.endMicroflow(f, describe(f.row, in), result)
}

func (r *runner) attemptMicroflow(f *microflow, now time.Time, event interp.Event) (s *interp.Step, broken *Fault) {
	defer func() {
		if cause := recover(); cause != nil {
			r.config.Logger.Error("a step panicked", "instance", formatID(f.row.ID), "panic", cause, "stack", string(debug.Stack()))
			broken = expr.Faultf(expr.Unavailable, "a step panicked: %v", cause)
		}
	}()
	if limit := r.config.Limits.StateBytes; f.outgrows(limit) {
		event = interp.Halt{Reason: fmt.Sprintf("its state is larger than the limit of %d bytes", limit)}
	}
	c := r.catalog.Load()
	f.instance.Addresses = &f.version.endpoints.addresses
	s = f.instance.HandleUntil(r.tiredSince(now), new(interp.Step), interp.Moment{Time: now, Order: r.microflows.order}, event)
	for s.Question != nil {
		switch q := s.Question; {
		case q.Decision != "":
			s.Decide(c.tables[q.Decision])
		case q.Process != "":
			s.Allot(r.calleeOfMicroflow(c, q.Process))
		default:
			// It has no keys, and no message is held for it.
			s.Offer(make([]*interp.Message, len(q.Selectors)))
		}
	}
	return s, nil
}

// outgrows encodes a microflow now and then, and the larger it is the less often. Until it is encoded, an instance also keeps all that it has changed.
func (f *microflow) outgrows(limit int) bool {
	if f.row.Entries < f.measureAt {
		return false
	}
	state, err := f.instance.Encode(limit)
	f.measureAt = f.row.Entries + entriesUnmeasured + len(state)/64
	return errors.Is(err, codec.ErrTooLarge)
}

func (r *runner) calleeOfMicroflow(c *catalog, process string) interp.Callee {
	callee := c.calleeFor(process)
	switch {
	case callee.Refusal != "":
	case !callee.Microflow:
		callee.Refusal = fmt.Sprintf("a microflow cannot call %s, which is durable", process)
	case r.microflowCount.Load() >= mostMicroflows:
		callee.Refusal = errTooManyMicroflows.Error()
	default:
		callee.ID = formatID(r.instances.next(r.now()))
	}
	return callee
}

func (r *runner) endMicroflow(f *microflow, ending *Instance, result interp.Answer) {
	f.instance, f.ending, f.keys = nil, ending, repeatableKeys{}
	r.microflowCount.Add(-1)
	delete(r.microflows.running, f.row.ID)
	r.config.Meter.Ended(ending.Summary)
	if f.reply == nil {
		f.reply = &payload{fault: result.Fault}
	}
	if f.finish != nil {
		f.finish(result)
	} else if ending.Fault != nil && !f.message.Request && (f.message.ID != 0 || f.row.Parent != 0) {
		r.config.Logger.Warn("a microflow that owes no reply has faulted", "process", f.row.Process, "instance", ending.ID, "fault", ending.Fault.Name)
	}
	if f.done != nil {
		r.conclude(f)
	}
}

func (r *runner) conclude(f *microflow) {
	if f.message.Request && r.config.OnReply != nil {
		r.config.OnReply(*f.reply.reply(f.message.ID, f.message.Process, f.message.Operation))
	}
	r.results.shelve(f)
	close(f.done)
}
