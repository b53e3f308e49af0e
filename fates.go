package segno

import (
	"cmp"
	"errors"
	"math"
	"time"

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

// body returns a message's body, which for the message in hand needs no decoding.
func (b *batch) body(m *store.Message) (expr.Value, error) {
	if b.arriving.id == m.ID {
		return b.arriving.body, nil
	}
	body, err := decodePayload(m.Body)
	return body.value, err
}

// open returns a message as an instance of a version takes it.
func (b *batch) open(d *deployment, m store.Message) (*interp.Message, error) {
	body, err := b.body(&m)
	return &interp.Message{ID: m.ID, Operation: m.Operation, Body: body, Arrived: m.Since, Keys: b.keysFor(d, &m), Addressed: m.Address != ""}, err
}

// setFate gives a message a fate, which the caller then stores.
func (b *batch) setFate(m *store.Message, fate Fate) {
	m.Fate, m.Since, m.Expires = fate, b.now(), time.Time{}
	if fate != Held {
		process, operation := m.Process, m.Operation
		b.then(func() { b.config.Meter.Message(process, operation, fate) })
	}
}

func (b *batch) consume(id int64, by *active) error {
	m, err := b.tx.Message(id)
	if err != nil {
		return err
	}
	return b.takenBy(&m, by)
}

func (b *batch) takenBy(m *store.Message, a *active) error {
	b.setFate(m, Consumed)
	m.Instance, a.row.Trace = a.row.ID, cmp.Or(m.Trace, a.row.Trace)
	// A request can be left over for a version that does not reply to it.
	if m.Request && !b.catalog.versions[a.row.Version].Operations[m.Operation].Request {
		return b.answer(m, payload{})
	}
	return b.tx.PutMessage(*m)
}

func (b *batch) bury(m *store.Message, reason *Fault) error {
	b.setFate(m, Dead)
	id, process, operation := m.ID, m.Process, m.Operation
	b.then(func() {
		b.config.Logger.Warn("a message is dead", "process", process, "operation", operation, "message", formatID(id), "reason", reason.Message)
	})
	return b.answer(m, payload{fault: reason})
}

func (b *batch) refuse(m *store.Message, reason *Fault) error {
	b.setFate(m, Refused)
	return b.answer(m, payload{fault: reason})
}

func (b *batch) reply(r interp.Reply) error {
	m, err := b.tx.Message(r.Message)
	if errors.Is(err, store.ErrNotFound) {
		// It was one-way when it was accepted, for another version, and has been purged.
		return nil
	}
	if err != nil {
		return err
	}
	return b.answer(&m, payload{r.Value, r.Fault})
}

// answer stores a message with its outcome. Once that is committed, the senders of a request and of its repeats get it.
func (b *batch) answer(m *store.Message, outcome payload) error {
	m.Outcome = outcome.encode()
	if m.Request {
		id, process, operation := m.ID, m.Process, m.Operation
		b.tell(store.News{Messages: []int64{id}})
		b.then(func() {
			b.replies.tell(id, func() *Reply { return outcome.reply(id, process, operation) })
			if b.config.OnReply != nil {
				for _, id := range append([]int64{id}, b.repeats[id]...) {
					b.config.OnReply(*outcome.reply(id, process, operation))
				}
				delete(b.repeats, id)
			}
		})
	}
	return b.tx.PutMessage(*m)
}

func (p payload) reply(id int64, process, operation string) *Reply {
	return &Reply{Message: formatID(id), Process: process, Operation: operation, Value: Value{p.value}, Fault: ownFault(p.fault)}
}

// ignoreRepeat ignores a message that was accepted before. Its reply is that one's.
func (b *batch) ignoreRepeat(m, original *store.Message) error {
	b.setFate(m, Ignored)
	m.Instance, m.Original, m.Request = original.Instance, original.ID, original.Request
	if !m.Request {
		return b.tx.PutMessage(*m)
	}
	if original.Outcome == nil {
		if id, first := m.ID, original.ID; b.config.OnReply != nil {
			b.then(func() { b.repeats[first] = append(b.repeats[first], id) })
		}
		return b.tx.PutMessage(*m)
	}
	outcome, err := decodePayload(original.Outcome)
	if err != nil {
		outcome = payload{fault: expr.Faultf(expr.InvalidMessage, "the reply to the earlier message cannot be read: %v", err)}
	}
	return b.answer(m, outcome)
}
