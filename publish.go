package segno

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/segno/segno/correlation"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/store"
)

// Publication says what has become of a published message so far.
type Publication struct {
	// Copies has one for each process that has the operation, in the order of their names.
	Copies []Copy
	// Dead is the id of the dead message that is kept if none of them took or held its copy.
	Dead string
}

// Copy is one process's message of a publication. It is Ignored if the operation's when does not want it.
type Copy struct {
	Process string
	Receipt
	// Reason says why it is Refused. That does not keep the other processes from theirs.
	Reason *Fault
}

// Publish gives a message to every process that has the operation, in one transaction: after ErrTooManyHeld none
// has it, and after ErrStore all or none. It waits for no reply; use Reply for a Copy that is a Request.
// The error is a *Fault only for a message that is past the limits. Of the options it takes IdempotencyKey.
func (e *Engine) Publish(ctx context.Context, operation string, message any, options ...Option) (Publication, error) {
	return e.publish(ctx, operation, message, settle(options))
}

// publishing is a publication on its way in.
type publishing struct {
	// whole is the message as it is kept if nobody takes it. It has an ID already if it is being resent.
	whole  arrival
	copies []arrival
	// again is as in arrival, and refusal and outcome are what to tell the publisher.
	again   func()
	refusal error
	outcome Publication
}

func (e *Engine) publish(ctx context.Context, operation string, data any, s settings) (_ Publication, err error) {
	switch {
	case operation == "":
		return Publication{}, fmt.Errorf("to publish without an operation is %w", ErrNotAllowed)
	case s.instance != nil:
		return Publication{}, fmt.Errorf("to address a published message to an instance is %w; use Send", ErrNotAllowed)
	case s.staging:
		return Publication{}, fmt.Errorf("to publish in the caller's transaction is %w; Send to each process", ErrNotAllowed)
	}
	s.published = true
	p := &publishing{whole: arrival{message: store.Message{Operation: operation}, settings: s, validate: e.validator(ctx)}}
	if p.whole.carry(e, data); p.whole.unfit != nil && !s.keepRefused {
		return Publication{}, p.whole.unfit
	}
	var finish func(error)
	p.whole.message.Trace, finish = e.traceArrival(ctx, "", operation)
	defer func() { finish(err) }()
	return p.run(ctx, e)
}

// subscribers returns the processes that have an operation, in any version, by name.
func (c *catalog) subscribers(operation string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.families)), func(process string) bool { return c.receiver(process, operation) == nil })
}

// consult makes a copy for each subscriber, and has it examined.
func (p *publishing) consult(c *catalog) {
	p.whole.catalog, p.copies = c, nil
	m := p.whole.message
	for _, process := range c.subscribers(m.Operation) {
		a := p.whole
		a.message = store.Message{Process: process, Operation: m.Operation, Body: m.Body, Trace: m.Trace, Arrived: m.Arrived}
		a.keepRefused, a.mark = false, ""
		a.consult(c)
		p.copies = append(p.copies, a)
	}
}

func (p *publishing) run(ctx context.Context, e *Engine) (Publication, error) {
	for p.consult(e.catalog.Load()); ; p.again() {
		needs := p.whole.needs(e)
		for i := range p.copies {
			if refusal := p.copies[i].refusal; refusal != nil {
				return Publication{}, refusal
			}
			needs = append(needs, p.copies[i].needs(e)...)
		}
		before := *p
		err := e.do(ctx, func(b *batch) error {
			*p = before
			p.copies, p.again = slices.Clone(before.copies), nil
			return p.accept(b)
		}, needs...)
		if err = cmp.Or(err, p.refusal); err != nil {
			return Publication{}, err
		}
		if p.again == nil {
			return p.outcome, nil
		}
	}
}

// accept writes nothing until it knows the way of every copy, so that one which cannot be accepted stops them all.
func (p *publishing) accept(b *batch) error {
	if err := b.catalog.anyTooNew(); err != nil {
		return err
	}
	if done, err := p.acceptedBefore(b); done || err != nil {
		return err
	}
	if c := b.catalog; c != p.whole.catalog {
		p.again = func() { p.consult(c) }
		return nil
	}
	plans, taken := make([]plan, len(p.copies)), false
	for i := range p.copies {
		a := &p.copies[i]
		a.message.Arrived = b.now()
		var err error
		if plans[i], err = a.plan(b); err != nil || a.again != nil || a.refusal != nil {
			p.again, p.refusal, a.again = a.again, a.refusal, nil
			return err
		}
		taken = taken || !a.unwanted && (plans[i].original.ID != 0 || plans[i].route != correlation.ToRefusal)
	}
	if !taken && p.whole.message.ID != 0 {
		p.refusal = p.untaken(plans)
		return nil
	}
	for i := range p.copies {
		a := &p.copies[i]
		if err := a.carryOut(b, plans[i]); err != nil {
			return err
		}
		reason, _ := errors.AsType[*Fault](a.refusal)
		p.outcome.Copies = append(p.outcome.Copies, Copy{Process: a.message.Process, Receipt: a.receipt(), Reason: reason})
	}
	if err := p.keepWhole(b, taken, plans); err != nil || p.whole.mark == "" {
		return err
	}
	return b.tx.PutMark(p.whole.markName, p.whole.mark)
}

// keepWhole buries a message that nobody took, and marks one that was dead as consumed.
func (p *publishing) keepWhole(b *batch, taken bool, plans []plan) error {
	m := &p.whole.message
	switch {
	case !taken:
		m.ID, m.Arrived, m.Identities = b.newMessageID(0), b.now(), identities(p.whole.settings.identity(m.Operation))
		p.outcome.Dead = formatID(m.ID)
		return b.bury(m, p.untaken(plans))
	case m.ID != 0:
		b.setFate(m, Consumed)
		m.Outcome = nil
		return b.tx.PutMessage(*m)
	}
	return nil
}

// untaken says why nobody takes the message.
func (p *publishing) untaken(plans []plan) *Fault {
	operation := p.whole.message.Operation
	if p.whole.unfit != nil {
		return p.whole.unfit
	}
	for i, plan := range plans {
		if plan.reason != nil {
			return expr.Faultf(plan.reason.Name, "no process took %s; %s refused it: %s", operation, p.copies[i].message.Process, plan.reason.Message)
		}
	}
	if len(plans) == 0 {
		return expr.Faultf(correlation.NoInstance, "no process has the operation %s", operation)
	}
	return expr.Faultf(correlation.NoInstance, "no process took %s, as it matches the when of none", operation)
}

// acceptedBefore finds the outcome of an earlier publication with the same key, or that a resent one is no longer dead.
func (p *publishing) acceptedBefore(b *batch) (bool, error) {
	whole := p.whole.message
	if whole.ID != 0 {
		stored, err := b.tx.Message(whole.ID)
		if p.refusal = cmp.Or(err, deadOnly(&stored)); errors.Is(err, ErrNotFound) {
			err = nil
		}
		return p.refusal != nil, err
	}
	identity, found := p.whole.settings.identity(whole.Operation), false
	for _, process := range append(b.catalog.subscribers(whole.Operation), "") {
		original, err := b.original(&store.Message{Process: process, Arrived: b.now()}, identity, p.whole.lasting)
		switch found = found || original.ID != 0; {
		case err != nil:
			return false, err
		case original.ID != 0 && process != "":
			p.outcome.Copies = append(p.outcome.Copies, Copy{Process: process, Receipt: receiptOf(original)})
		case original.Fate == Dead:
			p.outcome.Dead = formatID(original.ID)
		}
	}
	return found, nil
}

// receipt speaks for the whole publication, where there is room for only one.
func (p Publication) receipt() Receipt {
	if p.Dead != "" {
		return Receipt{Message: p.Dead, Fate: Dead}
	}
	for _, c := range p.Copies {
		if c.Fate == Consumed || c.Fate == Held {
			return c.Receipt
		}
	}
	if len(p.Copies) == 0 {
		return Receipt{}
	}
	return p.Copies[0].Receipt
}
