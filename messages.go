package segno

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/segno/segno/correlation"
	"github.com/segno/segno/store"
)

// Fate is what became of a message.
type Fate = store.Fate

// The fates.
const (
	Consumed = store.Consumed
	Held     = store.Held
	Dead     = store.Dead
	Refused  = store.Refused
	Ignored  = store.Ignored
)

// Message is a message that was sent to a process, and its fate. A start with an IdempotencyKey is kept as one with no Operation,
// and a publication that nobody took as one with no Process.
type Message struct {
	ID                 string
	Process, Operation string
	// Outbound is true if it is instead one that Instance sent to a partner, and gave up on. Operation is then PARTNER.OP.
	Outbound bool
	Body     Value
	Arrived  time.Time
	// Since is when it got its Fate.
	Fate  Fate
	Since time.Time
	// Instance is the one that took it, or that it is addressed to or was first held for.
	Instance string
	// Original is the id of the message that it repeats, if it is ignored for that.
	Original string
	// Reason says why it is refused or dead.
	Reason *Fault
}

// MessageFilter selects messages. A field that is zero selects all.
type MessageFilter struct {
	Process string
	Fate    Fate
	// After is the id of the last message of the page before.
	After string
	Limit int
}

// Message looks a message up by its id.
func (e *Engine) Message(ctx context.Context, id string) (message Message, err error) {
	err = e.view(ctx, func(r store.Reader) error {
		m, err := r.Message(parseID(id))
		if err == nil {
			message, err = describeMessage(m)
		}
		return err
	})
	return message, about("message", id, err)
}

// Messages lists messages in the order of their arrival.
func (e *Engine) Messages(ctx context.Context, filter MessageFilter) (messages []Message, err error) {
	err = e.view(ctx, func(r store.Reader) error {
		rows, err := r.Messages(store.MessageQuery{Process: filter.Process, Fate: filter.Fate, After: parseID(filter.After), Limit: filter.Limit})
		messages = make([]Message, len(rows))
		for i := 0; i < len(rows) && err == nil; i++ {
			messages[i], err = describeMessage(rows[i])
		}
		return err
	})
	return messages, err
}

func describeMessage(m store.Message) (Message, error) {
	body, err := decodePayload(m.Body)
	message := Message{
		ID: formatID(m.ID), Process: m.Process, Operation: m.Operation, Outbound: m.Outbound, Body: Value{body.value},
		Arrived: m.Arrived, Fate: m.Fate, Since: m.Since, Instance: receiptOf(m).Instance, Original: formatID(m.Original),
	}
	if err == nil && (m.Fate == Refused || m.Fate == Dead) {
		body, err = decodePayload(m.Outcome)
		message.Reason = body.fault
	}
	return message, err
}

// Resend sends a dead message again, under the same id. If it would be refused, it stays dead, and the error is the *Fault.
// A publication is published again. An Outbound one goes back to the end of its instance's outbox, with the idempotency key that it had.
func (e *Engine) Resend(ctx context.Context, id string) (Receipt, error) {
	a := &arrival{validate: e.validator(ctx)}
	err := e.view(ctx, func(r store.Reader) (err error) {
		a.message, err = r.Message(parseID(id))
		return err
	})
	if err == nil {
		err = a.reopen(e)
	}
	switch {
	case err != nil:
		return Receipt{}, about("message", id, err)
	case a.message.Outbound:
		return e.resendOutbound(ctx, a.message)
	case a.message.Process == "":
		return a.republish(ctx, e)
	}
	return a.run(ctx, e, a.resend)
}

// reopen prepares a stored message as one that arrives.
func (a *arrival) reopen(e *Engine) error {
	m := &a.message
	if err := deadOnly(m); err != nil {
		return err
	}
	if m.Body == nil {
		return fmt.Errorf("to send the message again is %w: it was too large to keep", ErrNotAllowed)
	}
	body, err := decodePayload(m.Body)
	if a.body = body.value; err == nil && m.Operation != "" && m.Process != "" && !m.Outbound {
		a.consult(e.catalog.Load())
	}
	return cmp.Or(err, a.refusal)
}

func (a *arrival) republish(ctx context.Context, e *Engine) (Receipt, error) {
	publication, err := (&publishing{whole: *a}).run(ctx, e)
	if err != nil {
		return receiptOf(a.message), err
	}
	return Receipt{Message: formatID(a.message.ID), Instance: publication.receipt().Instance, Fate: Consumed}, nil
}

func deadOnly(m *store.Message) error {
	if m.Fate != Dead {
		return fmt.Errorf("to send the message again is %w: it is %s, not dead", ErrNotAllowed, m.Fate)
	}
	return nil
}

func (a *arrival) resend(b *batch) error {
	// Somebody else may have sent it meanwhile.
	stored, err := b.tx.Message(a.message.ID)
	if errors.Is(err, ErrNotFound) {
		a.refusal = err
		return nil
	}
	if a.refusal = deadOnly(&stored); err != nil || stored.Fate != Dead {
		return err
	}
	if stored.Operation == "" {
		return a.start(b)
	}
	holder, err := a.locate(b)
	if err != nil || a.again != nil {
		return err
	}
	r := a.decide(b, holder)
	if r.route == correlation.ToRefusal {
		a.refusal = r.reason
		return nil
	}
	return b.followToRest(&a.message, r)
}
