package segno

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/segno/segno/correlation"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/store"
)

// ErrTooManyHeld means that a message was not accepted, because its operation has as many held as it may.
var ErrTooManyHeld = errors.New("too many messages are held")

// Receipt says what has become of a message so far.
type Receipt struct {
	// Message is its id, and Instance that of the instance that took it or that it is held for, if any.
	Message, Instance string
	Fate              Fate
}

// Reply is the answer to a request: a value or a fault.
type Reply struct {
	// Message is the request's id.
	Message            string
	Process, Operation string
	Value              Value
	Fault              *Fault
}

// SendOption changes how a message is sent.
type SendOption func(*arrival)

// To addresses a message to an instance by its id, so that it needs no correlation key to get there.
func To(instance string) SendOption {
	return func(a *arrival) {
		a.message.Instance, a.message.Address = parseID(instance), string(correlation.Address(instance))
	}
}

// Send gives a message to a process, and returns once it is stored. It does not wait for a reply.
// If the message is refused, the error is a *Fault: invalidMessage, duplicate or noInstance.
func (e *Engine) Send(ctx context.Context, process, operation string, message any, options ...SendOption) (Receipt, error) {
	a, err := e.prepare(process, operation, message, options)
	if err != nil {
		return Receipt{}, err
	}
	if err := e.do(ctx, a.accept); err != nil {
		return Receipt{}, err
	}
	return a.receipt(), a.refusal
}

// Request sends a message and waits for its reply. A refusal or a reply with a fault is a *Fault. If the
// context ends while it waits, the request has been accepted and still runs.
func (e *Engine) Request(ctx context.Context, process, operation string, message any, options ...SendOption) (Value, error) {
	a, err := e.prepare(process, operation, message, options)
	if err != nil {
		return Value{}, err
	}
	if !a.operation.Request {
		return Value{}, fmt.Errorf("the process %s does not reply to %s, so use Send", process, operation)
	}
	var replies <-chan Reply
	stopWaiting := func() {}
	defer func() { stopWaiting() }()
	err = e.do(ctx, func(b *batch) error {
		err := a.accept(b)
		replies, stopWaiting = e.replies.add(a.message.ID)
		return err
	})
	if err := cmp.Or(err, a.refusal); err != nil {
		return Value{}, err
	}
	reply, err := await(ctx, e, replies)
	if reply.Fault != nil {
		return Value{}, reply.Fault
	}
	return reply.Value, err
}

// arrival is a message on its way in.
type arrival struct {
	process   *deployment
	operation *dsl.Operation
	body      expr.Value
	message   store.Message
	unwanted  bool
	identity  string
	invalid   *Fault
	// refusal is what to tell the sender, if the message is not accepted.
	refusal error
}

// prepare does on the sender's goroutine all that needs no store, which for a large message is most of the work.
func (e *Engine) prepare(process, operation string, message any, options []SendOption) (*arrival, error) {
	d, err := e.process(process)
	if err != nil {
		return nil, err
	}
	a := &arrival{process: d, operation: d.Operations[operation], message: store.Message{Process: process, Operation: operation}}
	if a.operation == nil {
		return nil, fmt.Errorf("the operation %q was %w; the process %s has %s", operation, ErrNotFound, process, names(d.Operations))
	}
	for _, option := range options {
		option(a)
	}
	if a.body, err = fromGo(message); err != nil {
		a.invalid = expr.Faultf(expr.InvalidMessage, "the message cannot be carried: %v", err)
	} else if a.invalid = e.config.Limits.checkSize(a.body, "the message"); a.invalid == nil {
		a.message.Body = payload{value: a.body}.encode()
		a.examine(&correlation.Subject{Process: d.Process, Body: a.body, Time: e.now()})
	}
	return a, nil
}

func (a *arrival) examine(subject *correlation.Subject) {
	var wanted bool
	if wanted, a.identity, a.invalid = subject.Screen(a.operation); !wanted {
		a.unwanted = a.invalid == nil
		return
	}
	var keys []correlation.Key
	keys, a.invalid = subject.Admit(a.operation, a.message.Address != "")
	a.message.Keys = convertKeys[string](keys)
}

// accept gives the message its fate.
func (a *arrival) accept(b *batch) error {
	m := &a.message
	m.Arrived = b.now()
	m.ID = b.messages.next(m.Arrived)
	if ignored, err := a.ignore(b); ignored || err != nil {
		return err
	}
	r := routing{route: correlation.ToRefusal, reason: a.invalid}
	if a.invalid == nil {
		var err error
		if r, err = b.decide(a.process, m, false); err != nil {
			return err
		}
	}
	if full, err := b.full(m, r); full || err != nil {
		a.refusal = fmt.Errorf("%w for %s", ErrTooManyHeld, m.Operation)
		return err
	}
	if r.route == correlation.ToRefusal {
		a.refusal = r.reason
	} else {
		m.Identity = a.identity
	}
	b.arriving.id, b.arriving.body = m.ID, a.body
	return b.followToRest(a.process, m, r)
}

// followToRest follows a route, and updates the message with where that has left it.
func (b *batch) followToRest(d *deployment, m *store.Message, r routing) (err error) {
	if err := b.follow(d, m, r); err != nil || r.route != correlation.ToHolder {
		return err
	}
	if err := b.rerouteLeftovers(); err != nil {
		return err
	}
	*m, err = b.tx.Message(m.ID)
	return err
}

// ignore ignores the message if it is unwanted or a repeat.
func (a *arrival) ignore(b *batch) (bool, error) {
	m := &a.message
	if a.unwanted {
		if m.Fate = store.Ignored; a.operation.Request {
			return true, b.answer(m, payload{})
		}
		return true, b.tx.PutMessage(*m)
	}
	if a.identity == "" {
		return false, nil
	}
	original, err := b.tx.Original(m.Process, a.identity)
	if err != nil || original.ID == 0 || original.Fate == store.Refused || m.Arrived.Sub(original.Arrived) > correlation.RepeatWindow {
		return false, err
	}
	return true, b.ignoreRepeat(a.process, m, &original)
}

// full reports whether a message would be held when its operation has no room for another.
func (b *batch) full(m *store.Message, r routing) (bool, error) {
	takenAtOnce := r.awaited && Status(r.holder.row.Status) != Suspended
	if takenAtOnce || r.route != correlation.ToHolder && r.route != correlation.ToAwaitHolder {
		return false, nil
	}
	held, err := b.tx.CountHeld(m.Process, m.Operation)
	return held >= b.config.Limits.HeldMessages, err
}

func (a *arrival) receipt() Receipt {
	if a.message.Fate == "" {
		return Receipt{}
	}
	return receiptOf(a.message)
}

func receiptOf(m store.Message) Receipt {
	return Receipt{Message: formatID(m.ID), Instance: formatID(max(m.Instance, 0)), Fate: m.Fate}
}
