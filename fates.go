package segno

import (
	"math"
	"time"

	"github.com/segno/segno/correlation"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/codec"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/store"
)

// payload is the stored form of a message's body, which is a value, and of its outcome, a value or a fault.
type payload struct {
	value expr.Value
	fault *Fault
}

func (p *payload) code(c *codec.Coder) {
	c.Value(1, &p.value)
	c.Fault(2, &p.fault)
	c.End()
}

// encode cannot fail, as whatever gets here has been measured: a body on arrival, and a reply with its step's history.
func (p payload) encode() []byte {
	c := codec.Writer(math.MaxInt)
	p.code(c)
	data, _ := c.Bytes()
	return data
}

func decodePayload(data []byte) (p payload, err error) {
	if data == nil {
		return p, nil
	}
	c := codec.Reader(data)
	p.code(c)
	return p, c.Err()
}

// open returns a message as an instance takes it.
func (b *batch) open(m store.Message) (*interp.Message, error) {
	var body payload
	var err error
	if b.arriving.id == m.ID {
		body.value = b.arriving.body
	} else {
		body, err = decodePayload(m.Body)
	}
	return &interp.Message{
		ID: m.ID, Operation: m.Operation, Body: body.value, Arrived: m.Arrived,
		Keys: convertKeys[correlation.Key](m.Keys), Addressed: m.Address != "",
	}, err
}

func (b *batch) consume(id, instance int64) error {
	m, err := b.tx.Message(id)
	if err != nil {
		return err
	}
	m.Fate, m.Instance, m.Expires = store.Consumed, instance, time.Time{}
	return b.tx.PutMessage(m)
}

func (b *batch) bury(m *store.Message, reason *Fault) error {
	m.Fate, m.Expires, m.Outcome = store.Dead, time.Time{}, payload{fault: reason}.encode()
	id, process, operation := m.ID, m.Process, m.Operation
	b.then(func() {
		b.config.Logger.Warn("a message is dead", "process", process, "operation", operation, "message", formatID(id), "reason", reason.Message)
	})
	return b.tx.PutMessage(*m)
}

func (b *batch) refuse(d *deployment, m *store.Message, reason *Fault) error {
	m.Fate = store.Refused
	if d.Operations[m.Operation].Request {
		return b.answer(m, payload{fault: reason})
	}
	m.Outcome = payload{fault: reason}.encode()
	return b.tx.PutMessage(*m)
}

func (b *batch) reply(r interp.Reply) error {
	m, err := b.tx.Message(r.Message)
	if err != nil {
		return err
	}
	return b.answer(&m, payload{r.Value, r.Fault})
}

// answer stores the reply to a request and, once that is committed, gives it to its sender and to those who repeated it.
func (b *batch) answer(m *store.Message, outcome payload) error {
	m.Outcome = outcome.encode()
	id, process, operation := m.ID, m.Process, m.Operation
	b.then(func() {
		for _, id := range append([]int64{id}, b.repeats[id]...) {
			reply := func() Reply {
				return Reply{Message: formatID(id), Process: process, Operation: operation, Value: Value{outcome.value}, Fault: ownFault(outcome.fault)}
			}
			if b.config.OnReply != nil {
				b.config.OnReply(reply())
			}
			b.replies.tell(id, reply)
		}
		delete(b.repeats, id)
	})
	return b.tx.PutMessage(*m)
}

// ignoreRepeat ignores a message that was accepted before, and answers it as that one is answered.
func (b *batch) ignoreRepeat(d *deployment, m, original *store.Message) error {
	m.Fate, m.Instance = store.Ignored, original.Instance
	if !d.Operations[m.Operation].Request {
		return b.tx.PutMessage(*m)
	}
	if original.Outcome == nil {
		id, first := m.ID, original.ID
		b.then(func() { b.repeats[first] = append(b.repeats[first], id) })
		return b.tx.PutMessage(*m)
	}
	outcome, err := decodePayload(original.Outcome)
	if err != nil {
		outcome = payload{fault: expr.Faultf(expr.InvalidMessage, "the reply to the earlier message cannot be read: %v", err)}
	}
	return b.answer(m, outcome)
}
