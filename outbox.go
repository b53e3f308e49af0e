package segno

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/store"
)

// A send is kept in its instance's state, and delivered as any call is. One that is given up is also a dead message, by which an operator finds it.

// burySend stores the dead message of a send. One that dies again keeps its id.
func (b *batch) burySend(row store.Instance, send interp.DeadSend) error {
	identity := identityOf("send", send.Key)
	m, err := b.tx.Original(row.Process, identity)
	if err != nil {
		return err
	}
	if m.ID == 0 {
		m = store.Message{
			ID: b.newMessageID(0), Process: row.Process, Operation: send.Partner + "." + send.Operation, Body: payload{value: send.Message}.encode(),
			Outbound: true, Instance: row.ID, Arrived: b.now(), Keying: send.Key, Identities: []string{identity},
		}
	}
	return b.bury(&m, send.Fault)
}

// resendOutbound puts a dead send back in its instance's outbox.
func (e *Engine) resendOutbound(ctx context.Context, dead store.Message) (receipt Receipt, _ error) {
	var refusal error
	err := e.do(ctx, func(b *batch) error {
		a, err := b.load(dead.Instance)
		var m store.Message
		if err == nil {
			m, err = b.tx.Message(dead.ID)
		}
		if refusal = cmp.Or(err, deadOnly(&m)); errors.Is(err, ErrNotFound) {
			return nil
		} else if refusal != nil {
			return err
		}
		if a.instance == nil || !a.instance.HasDead(m.Keying) {
			refusal = fmt.Errorf("to send the message again is %w: the state of its instance cannot be read", ErrNotAllowed)
			return nil
		}
		b.setFate(&m, Consumed)
		m.Outcome, receipt = nil, receiptOf(m)
		if err := b.tx.PutMessage(m); err != nil {
			return err
		}
		return b.step(a, interp.Resend{Key: m.Keying})
	}, store.Need{Instances: []int64{dead.Instance}, Messages: []int64{dead.ID}})
	if err = cmp.Or(err, about("message", formatID(dead.ID), refusal)); err != nil {
		return Receipt{}, err
	}
	return receipt, nil
}

// trouble returns the outcome of a call that the engine could not make. It suspends the instance, but a send may have
// outlived that, and so gets a fault instead.
func (o *outgoing) trouble(faultOfSend, reason string) interp.Event {
	if o.oneWay {
		return o.failure(expr.Faultf(faultOfSend, "%s", reason))
	}
	return interp.Halt{Reason: reason}
}
