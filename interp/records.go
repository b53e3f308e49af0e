package interp

import (
	"github.com/segno/segno/correlation"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/codec"
	"github.com/segno/segno/expr/xmltree"
)

// This file is the stored format of an instance. A tag, once released, keeps its meaning.

// The kinds of record. A later record of a frame, a scope or a send overrides an earlier one.
const (
	headerRecord = iota + 1
	frameRecord
	goneRecord
	scopeRecord
	sendRecord
	deedRecord
)

// storedHeader is a header, with frames by their ids.
type storedHeader struct {
	*header
	failed, pausedAt int
	// The stack is its first keptStack frames as before, then pushed. A frame that has gone is 0.
	keptStack int
	pushed    []int
	// The deeds are the first keptDeeds as before, then those whose records follow.
	keptDeeds int
}

func (h *storedHeader) code(c *codec.Coder) {
	codec.String(c, 1, &h.id)
	codec.Int(c, 2, &h.serial)
	codec.Int(c, 3, &h.order)
	c.Time(4, &h.now)
	codec.String(c, 5, &h.ending)
	c.Value(6, &h.output)
	c.Fault(7, &h.fault)
	codec.String(c, 8, &h.suspension)
	codec.Int(c, 9, &h.failed)
	codec.Optional(c, 10, &h.starter, codeMessage)
	c.Bool(11, &h.unborn)
	c.Bool(12, &h.addressed)
	codec.Int(c, 13, &h.keptStack)
	codec.List(c, 14, &h.pushed, func(c *codec.Coder, id *int) { codec.Int(c, 1, id) })
	codec.Optional(c, 15, &h.pause, codePause)
	codec.Int(c, 16, &h.pausedAt)
	c.Bool(17, &h.mailKept)
	c.Bool(18, &h.cancellable)
	codec.List(c, 19, &h.transactions, codeTransaction)
	codec.Int(c, 20, &h.keptDeeds)
	codec.List(c, 21, &h.lines, codeLine)
	codec.Int(c, 22, &h.tasksOpened)
	codec.String(c, 23, &h.caller.ID)
	codec.Int(c, 24, &h.caller.Depth)
	c.Bool(25, &h.caller.Reports)
	c.Bool(26, &h.caller.Child)
	c.Bool(27, &h.recalled)
	codec.Optional(c, 28, &h.keptReply, codeReply)
	c.Bool(29, &h.caller.Repeats)
	codeDoubts(c, 30, &h.doubts)
	c.Bool(31, &h.caller.Loops)
	c.End()
}

func codePause(c *codec.Coder, p *pause) {
	c.Time(1, &p.began)
	codec.Int(c, 2, &p.results)
	codec.Int(c, 3, &p.order)
	codec.Int(c, 4, &p.budget)
	codec.Int(c, 5, &p.floor)
	c.Time(6, &p.horizon.Time)
	codec.Int(c, 7, &p.horizon.Order)
	c.Bool(8, &p.mailFirst)
}

func codeMessage(c *codec.Coder, m *Message) {
	codec.Int(c, 1, &m.ID)
	codec.String(c, 2, &m.Operation)
	c.Value(3, &m.Body)
	codec.List(c, 4, &m.Keys, func(c *codec.Coder, key *correlation.Key) { codec.String(c, 1, key) })
}

// storedFrame is a frame, with other things by their ids, and only the cells that changed since the record before.
type storedFrame struct {
	*frame
	activity, parent, scope, own, undone int
	awaitedFlow                          int
	cells                                []storedCell
}

type storedCell struct {
	cellKey
	value expr.Value
}

func (f *storedFrame) code(c *codec.Coder) {
	codec.Int(c, 1, &f.id)
	codec.Int(c, 2, &f.job)
	codec.Int(c, 3, &f.activity)
	codec.Int(c, 4, &f.phase)
	codec.Int(c, 5, &f.parent)
	codec.Int(c, 6, &f.scope)
	codec.Int(c, 7, &f.own)
	codec.Int(c, 8, &f.undone)
	codec.Int(c, 9, &f.index)
	codec.Int(c, 10, &f.round)
	c.Time(11, &f.due.Time)
	codec.Int(c, 12, &f.due.Order)
	c.Bool(13, &f.rang)
	c.Bool(14, &f.stopping)
	codec.Int(c, 15, &f.ticket)
	c.Bool(16, &f.locked)
	codec.Optional(c, 17, &f.fault, codeRaised)
	codec.Optional(c, 18, &f.escaped, codeRaised)
	codec.Optional(c, 19, &f.call, codeCall)
	codec.Optional(c, 20, &f.loop, codeLoop)
	codec.Optional(c, 21, &f.period, codePeriod)
	codec.List(c, 22, &f.links, func(c *codec.Coder, state *linkState) { codec.Int(c, 1, state) })
	codec.List(c, 23, &f.cells, func(c *codec.Coder, cell *storedCell) {
		codec.Int(c, 1, &cell.index)
		codec.String(c, 2, &cell.digest)
		c.Value(3, &cell.value)
	})
	codec.Int(c, 24, &f.awaitedFlow)
	codec.Int(c, 25, &f.awaited.index)
	c.Bool(26, &f.repaired)
	codec.Optional(c, 27, &f.task, codeTask)
	c.End()
}

func codeRaised(c *codec.Coder, r *raised) {
	c.Fault(1, &r.fault)
	c.Bool(2, &r.thrown)
	c.Bool(3, &r.forced)
	codec.String(c, 4, &r.message.URI)
	codec.String(c, 5, &r.message.Local)
	c.Bool(6, &r.passed)
}

func codeCall(c *codec.Coder, call *call) {
	c.Value(1, &call.request)
	codec.Int(c, 2, &call.timeout)
	codec.Int(c, 3, &call.key)
	codec.Int(c, 4, &call.order)
	c.Value(5, &call.answer)
	c.Fault(6, &call.fault)
	codec.Int(c, 7, &call.retryAfter)
	codec.String(c, 8, &call.at)
	var endpoint expr.Value
	if call.endpoint != nil {
		endpoint = call.endpoint
	}
	c.Value(9, &endpoint)
	call.endpoint, _ = endpoint.(*xmltree.Node)
	codec.String(c, 10, &call.callee)
	c.Bool(11, &call.overdue)
	c.Bool(12, &call.undoable)
	codec.String(c, 13, &call.inheritedKey)
	codeDoubts(c, 14, &call.doubts)
}

func codeDoubts(c *codec.Coder, tag byte, doubts *Doubts) {
	var value expr.Value
	if *doubts != nil {
		value = *doubts
	}
	c.Value(tag, &value)
	*doubts, _ = value.(Doubts)
}

func codeLoop(c *codec.Coder, l *loop) {
	codec.Int(c, 1, &l.from)
	codec.Int(c, 2, &l.total)
	codec.Int(c, 3, &l.limit)
	codec.Int(c, 4, &l.needed)
	codec.Int(c, 5, &l.successes)
}

func codePeriod(c *codec.Coder, p *period) {
	c.Time(1, &p.first)
	codec.Int(c, 2, &p.every.Months)
	codec.Int(c, 3, &p.every.Days)
	codec.Int(c, 4, &p.every.Clock)
}

func codeGone(c *codec.Coder, id *int) {
	codec.Int(c, 1, id)
	c.End()
}

func codeReply(c *codec.Coder, r *Reply) {
	codec.Int(c, 1, &r.Message)
	codec.String(c, 2, &r.Operation)
	c.Value(3, &r.Value)
	c.Fault(4, &r.Fault)
}

func codeTask(c *codec.Coder, t *task) {
	codeName := func(c *codec.Coder, name *string) { codec.String(c, 1, name) }
	codec.Int(c, 1, &t.number)
	c.Value(2, &t.data)
	codec.List(c, 3, &t.candidates, codeName)
	codec.List(c, 4, &t.exclude, codeName)
	codec.String(c, 5, &t.assignee)
	c.Time(6, &t.created)
	c.Time(7, &t.due)
	codec.List(c, 8, &t.escalateTo, codeName)
	c.Time(9, &t.escalateAt)
}

func codeLine(c *codec.Coder, l *line) {
	codec.String(c, 1, &l.partner)
	codec.Int(c, 2, &l.attempts)
	codec.Int(c, 3, &l.order)
	c.Time(4, &l.due.Time)
	codec.Int(c, 5, &l.due.Order)
}

// storedSend is a send, or only its key once it is delivered.
type storedSend struct {
	key, activity, place int
	call                 *call
}

func (o *storedSend) code(c *codec.Coder) {
	codec.Int(c, 1, &o.key)
	codec.Int(c, 2, &o.activity)
	codec.Int(c, 3, &o.place)
	codec.Optional(c, 4, &o.call, codeCall)
	c.End()
}

func codeTransaction(c *codec.Coder, t *transaction) {
	codec.Int(c, 1, &t.scope)
	codec.Int(c, 2, &t.start)
}

// storedDeed is a deed, with other things by their ids.
type storedDeed struct {
	deed
	scope, activity int
}

func (d *storedDeed) code(c *codec.Coder) {
	codec.Int(c, 1, &d.kind)
	codec.Int(c, 2, &d.scope)
	codec.Int(c, 3, &d.slot)
	codec.Int(c, 4, &d.message)
	c.Value(5, &d.value)
	c.Bool(6, &d.set)
	codec.Int(c, 7, &d.activity)
	codec.Optional(c, 8, &d.call, codeCall)
	c.End()
}
