package segno

import (
	"context"

	"github.com/segno/segno/correlation"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/store"
)

// arrival is a message on its way in.
type arrival struct {
	settings
	message store.Message
	body    expr.Value
	// unfit is the refusal of a message that no version could take.
	unfit *Fault
	// The message has its keys by this catalog, and was examined by this version of it.
	catalog *catalog
	examination
	// refusal is what to tell the sender, if the message is not accepted.
	refusal error
	// validate holds the message to an XSD, for as long as the sender waits.
	validate func(*arrival, *dsl.Operation)
	// again, if set by a job that has done nothing with the message, must be called before that job is run again.
	again func()
	// staged is the id that its sender was given for the instance or the message, if it comes from a caller's transaction.
	staged int64
	// flow is the microflow that it was given to, if any.
	flow *microflow
}

// examination is what one version makes of a message.
type examination struct {
	version  *deployment
	unwanted bool
	identity string
	keys     []correlation.Key
	invalid  *Fault
}

// prepare does on the sender's goroutine all that needs no store, which for a large message is most of the work.
func (a *arrival) prepare(e *Engine, data any) error {
	if a.carry(e, data); a.message.Operation != "" {
		a.consult(e.catalog.Load())
	}
	return a.refusal
}

func (a *arrival) carry(e *Engine, data any) {
	m := &a.message
	if a.instance != nil {
		m.Instance, m.Address = parseID(*a.instance), string(correlation.Address(*a.instance))
	}
	if a.body, a.unfit = e.config.Limits.carry(data, "the message"); a.unfit == nil {
		m.Body = payload{value: a.body}.encode()
	}
	if a.unreadable != nil {
		a.unfit = expr.Faultf(expr.InvalidMessage, "the message cannot be read: %v", a.unreadable)
	}
	m.Arrived = e.now()
}

// run runs a job until it has had the message examined by the right version. That can be slow, so it is never done on the runner.
func (a *arrival) run(ctx context.Context, e *Engine, job func(*batch) error) (Receipt, error) {
	for a.refusal == nil {
		run := job
		if e.node != nil {
			run = a.afresh(job)
		}
		if err := e.do(ctx, run, a.needs(e)...); err != nil {
			return Receipt{}, err
		}
		again := a.again
		if again == nil {
			break
		}
		a.again = nil
		again()
	}
	if a.message.Fate == "" {
		return Receipt{}, a.refusal
	}
	return a.receipt(), a.refusal
}

// afresh makes a job start from the arrival as it is now, however often it is run.
func (a *arrival) afresh(job func(*batch) error) func(*batch) error {
	before := *a
	return func(b *batch) error {
		*a = before
		return job(b)
	}
}

func (a *arrival) receipt() Receipt {
	receipt := receiptOf(a.message)
	receipt.flow, receipt.Microflow = a.flow, a.flow != nil && a.message.Fate == Consumed
	return receipt
}

// needs returns what accepting the message is expected to touch, if other nodes may touch it too.
func (a *arrival) needs(e *Engine) []store.Need {
	if e.node == nil {
		return nil
	}
	m := &a.message
	var need store.Need
	for _, key := range m.Keys {
		need.Keys = append(need.Keys, store.Name{Process: m.Process, Name: key})
	}
	for _, identity := range identities(a.settings.identity(m.Operation), a.examination.identity) {
		need.Identities = append(need.Identities, store.Name{Process: m.Process, Name: identity})
	}
	if m.Address != "" {
		need.Instances, need.Keys = []int64{m.Instance}, append(need.Keys, store.Name{Process: m.Process, Name: m.Address})
	}
	if a.mark != "" {
		need.Marks = []string{a.markName}
	}
	return []store.Need{need}
}

func (a *arrival) newID(b *batch) int64 {
	if a.message.Operation == "" {
		return b.newMessageID(0)
	}
	return b.newMessageID(a.staged)
}

func (a *arrival) consult(c *catalog) {
	m := &a.message
	d := c.receiver(m.Process, m.Operation)
	if d == nil {
		a.refusal = c.missing(m.Process, m.Operation)
		return
	}
	a.catalog = c
	if a.examine(d); a.unfit == nil {
		c.rekey(m, a.body, a.keys)
	}
}

func (a *arrival) examine(d *deployment) {
	if a.examination = (examination{version: d, invalid: a.unfit}); a.unfit != nil {
		return
	}
	op := d.Operations[a.message.Operation]
	subject := correlation.Subject{Process: d.Process, Body: a.body, Time: a.message.Arrived}
	wanted, id := true, ""
	if a.message.Fate != Dead {
		wanted, id, a.invalid = subject.Screen(op)
	}
	if a.unwanted = !wanted && a.invalid == nil; wanted {
		a.keys, a.invalid = subject.Admit(op, a.message.Address != "")
		if op.Schema != nil && op.Schema.XSD != nil {
			a.validate(a, op)
		}
	}
	if id != "" {
		a.examination.identity = identityOf("id", id)
	}
}

// locate finds the message's instance, if it has one. It sets again if the message must be examined anew.
func (a *arrival) locate(b *batch) (*active, error) {
	m := &a.message
	if c := b.catalog; c != a.catalog {
		a.again = func() { a.consult(c) }
		return nil, nil
	}
	b.arriving.id, b.arriving.body = m.ID, a.body
	holder, err := b.holderAfterTimers(m, b.now())
	if d := b.governing(m, holder); d != a.version {
		a.again = func() { a.examine(d) }
	}
	return holder, err
}

// accept gives the message its fate, and moves its source's mark unless it is a repeat or is to come again.
func (a *arrival) accept(b *batch) error {
	m := &a.message
	m.Arrived = b.now()
	original, err := b.original(m, a.settings.identity(m.Operation), a.lasting)
	switch {
	case err != nil:
	case original.ID != 0:
		*m = original
		return nil
	case m.Operation == "":
		err = a.start(b)
	default:
		err = a.route(b)
	}
	if err != nil || a.mark == "" || m.Fate == "" {
		return err
	}
	return b.tx.PutMark(a.markName, a.mark)
}
