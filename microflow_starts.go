package segno

import (
	"context"
	"fmt"
	"slices"

	"github.com/segno/segno/correlation"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/store"
)

var errTooManyMicroflows = fmt.Errorf("%w: %d microflows are running", ErrTooManyHeld, mostMicroflows)

// needsNoStore returns the microflow that an arrival is for, unless a stored instance could take it.
func (a *arrival) needsNoStore(e *Engine) *deployment {
	m, d := &a.message, a.version
	if m.Operation == "" {
		d = e.catalog.Load().current[m.Process]
	}
	switch {
	case d == nil || !d.Microflow || a.recorded || m.Operation == "" && d.StartsByMessage:
		return nil
	case m.Operation != "" && slices.ContainsFunc(a.catalog.families[m.Process].versions, func(v *deployment) bool { return !v.Microflow }):
		return nil
	}
	return d
}

// refusalBy returns why a microflow cannot be started by the arrival, or nil.
func (a *arrival) refusalBy(d *deployment) *Fault {
	m := &a.message
	switch {
	case m.Operation == "":
		return a.unfit
	case a.invalid != nil || a.unwanted:
		return a.invalid
	}
	route, reason := correlation.Decide(correlation.Situation{
		Operation: d.Operations[m.Operation], Addressed: m.Address != "", Retired: d != a.catalog.current[m.Process],
	})
	if route != correlation.ToNewInstance && reason == nil {
		reason = expr.Faultf(correlation.NoInstance, "%s does not start the microflow %s", m.Operation, m.Process)
	}
	return reason
}

// staysInMemory is false of what a source cannot take back and a microflow refuses. That becomes a dead message, so that it is not lost.
func (a *arrival) staysInMemory(d *deployment) bool {
	return d != nil && d.Microflow && (!a.keepRefused || a.refusalBy(d) == nil)
}

// runInMemory gives an arrival to a microflow without a transaction.
func (a *arrival) runInMemory(ctx context.Context, e *Engine, d *deployment) (Receipt, error) {
	switch {
	case ctx.Err() != nil:
		return Receipt{}, ctx.Err()
	case e.microflowCount.Load() >= mostMicroflows:
		return Receipt{}, errTooManyMicroflows
	case a.message.Operation == "" && a.unfit != nil:
		return Receipt{}, a.unfit
	case a.message.Operation != "":
		a.message.ID = e.messages.next(e.now())
	}
	f := a.microflow(e, d)
	e.results.add(f)
	e.microflowCount.Add(1)
	if !e.inbox.post(func(p *post) { p.microflows = append(p.microflows, f) }) {
		return Receipt{}, ErrClosed
	}
	return a.receipt(), a.refusal
}

// launchOnceCommitted is runInMemory for an arrival that came in a transaction. It stores the message if that is there already, or is to be recorded.
func (a *arrival) launchOnceCommitted(b *batch, d *deployment, stored bool) error {
	m, f := &a.message, a.microflow(b.Engine, d)
	b.then(func() { b.launch(f) })
	if !stored && (!a.recorded || m.Fate == Refused) {
		return nil
	}
	if m.ID == 0 {
		m.ID = a.newID(b)
	}
	record := *m
	if record.Since, record.Outcome, record.Request = b.now(), nil, false; !stored {
		record.Identities = identities(a.settings.identity(m.Operation))
	}
	return b.tx.PutMessage(record)
}

// microflow gives the arrival its fate, and returns what is to be launched for it.
func (a *arrival) microflow(e *Engine, d *deployment) *microflow {
	m, f := &a.message, e.newMicroflow(d, 0, a.message.Trace)
	var starter *interp.Message
	if m.Operation != "" {
		m.Request = d.Operations[m.Operation].Request
		starter = &interp.Message{ID: m.ID, Operation: m.Operation, Body: a.body, Arrived: f.row.Started}
	} else {
		f.row.ID = a.staged
	}
	switch reason := a.refusalBy(d); {
	case reason != nil:
		m.Fate, f.reply, a.refusal = Refused, &payload{fault: reason}, reason
	case a.unwanted:
		m.Fate, f.reply = Ignored, &payload{}
	default:
		f.begin(e, a.body, starter)
		if m.Fate, m.Instance = Consumed, f.row.ID; a.idempotencyKey != "" {
			f.keys.seed = m.Process + " " + a.settings.identity(m.Operation)
		}
	}
	if a.flow = f; starter != nil {
		f.message = store.Message{ID: m.ID, Process: m.Process, Operation: m.Operation, Request: m.Request, Fate: m.Fate}
	}
	return f
}

func (f *microflow) begin(e *Engine, input expr.Value, starter *interp.Message) {
	if f.row.ID == 0 {
		f.row.ID = e.instances.next(f.row.Started)
	}
	f.instance = interp.New(f.version.Process, formatID(f.row.ID), f.row.Started, input, starter)
}

// handToMicroflow starts one with a message that is stored already, having been dead or left over. Its reply is stored too.
func (b *batch) handToMicroflow(m *store.Message, d *deployment, starter *interp.Message) error {
	f := b.newMicroflow(d, 0, m.Trace)
	f.begin(b.Engine, starter.Body, starter)
	if r := b.runner; m.Request && d.Operations[m.Operation].Request {
		f.finish = func(interp.Answer) {
			reply := interp.Reply{Message: starter.ID, Value: f.reply.value, Fault: f.reply.fault}
			r.jobs = append(r.jobs, &job{ctx: r.ctx, run: func(b *batch) error { return b.reply(reply) }, done: make(chan error, 1)})
		}
	}
	b.then(func() { b.launch(f) })
	return b.takenBy(m, &active{row: f.row})
}

// awaitMicroflow waits until the microflow that a receipt is for, if there is one, has ended.
func (e *Engine) awaitMicroflow(ctx context.Context, receipt Receipt) error {
	if receipt.flow == nil {
		return nil
	}
	return e.collect(ctx, receipt.flow)
}
