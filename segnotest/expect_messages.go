package segnotest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/trace"
)

// messageKind is the name of an item of calls, replies or unconsumed.
type messageKind string

const (
	callKind       messageKind = "call"
	replyKind      messageKind = "reply"
	unconsumedKind messageKind = "unconsumed message"
)

func (p *player) checkUnconsumed(want *listPattern[*messagePattern]) error {
	if want == nil {
		return nil
	}
	var all []segno.Message
	for _, fate := range unconsumedFates {
		some, err := p.engine.Messages(p.ctx, segno.MessageFilter{Fate: fate})
		if err != nil {
			return err
		}
		all = append(all, some...)
	}
	slices.SortFunc(all, func(a, b segno.Message) int { return compareIDs(a.ID, b.ID) })
	var log messageLog
	log.makeRoomFor(want)
	for _, m := range all {
		log.add(message{to: m.Operation, with: m.Body.Raw(), fault: m.Reason, fate: m.Fate})
	}
	p.checkMessages(want, unconsumedKind, log)
	return nil
}

// checkMessages reports the first item that differs.
func (p *player) checkMessages(want *listPattern[*messagePattern], kind messageKind, log messageLog) {
	if want == nil {
		return
	}
	expected := make([]expectedMessage, len(want.items))
	for i, item := range want.items {
		expected[i] = expectedMessage{messagePattern: item, with: p.compute(item.with), fault: p.computeFault(item.fault)}
		for _, process := range p.processes {
			expected[i].conform(process, kind)
		}
	}
	actual := func(i int) message {
		m := log.kept[i]
		if m.fault != nil && m.due.After(p.now()) {
			m.fault = nil
		}
		return m
	}
	for i := range max(len(expected), log.count) {
		pos, problem := want.pos, ""
		switch {
		case i == len(expected):
			problem = " was not expected: " + actual(i).show(kind, true)
		case i == log.count:
			pos, problem = expected[i].pos, " is missing: "+expected[i].String()
		default:
			if pos, problem = expected[i].pos, expected[i].differs(actual(i), kind, p.zone); problem == "" {
				continue
			}
			problem = ": " + problem
		}
		p.fail(Failure{
			Pos: pos, Message: fmt.Sprintf("%s %d%s", kind, i+1, problem),
			Expected: showList(len(expected), i, func(j int) string { return expected[j].String() }),
			Actual: showList(log.count, i, func(j int) string {
				return actual(j).show(kind, j < len(expected) && expected[j].detailed())
			}),
		})
		return
	}
}

// expectedMessage is a pattern with its values computed.
type expectedMessage struct {
	*messagePattern
	with  expr.Value
	fault *expectedFault
}

// conform lets a test write a message that has a type in any way that a sender could.
func (e *expectedMessage) conform(process *segno.Process, kind messageKind) {
	name, operation, _ := strings.Cut(e.to, ".")
	switch op := process.Operations[e.to]; {
	case kind == callKind && process.Partners[name] != nil:
		e.with = asMessage(process.Partners[name].Signatures[operation].Input, e.with)
	case kind != replyKind || op == nil:
	case e.fault == nil:
		e.with = asMessage(op.Output, e.with)
	default:
		t := op.Answer(e.fault.name)
		e.with = asMessage(t, e.with)
		if data, ok := e.fault.parts["data"]; ok {
			e.fault.parts["data"] = asMessage(t, data)
		}
	}
}

// asMessage leaves what is no such message as it is, for the comparison to show.
func asMessage(t *expr.Type, written expr.Value) expr.Value {
	if message, _, err := t.Incoming(written); err == nil {
		return message
	}
	return written
}

func (e expectedMessage) hasWith() bool  { return e.messagePattern.with != nil }
func (e expectedMessage) detailed() bool { return e.hasWith() || e.fault != nil }

// differs says how a message differs, or returns "".
func (e expectedMessage) differs(m message, kind messageKind, zone *time.Location) string {
	switch {
	case e.to != m.to:
		return fmt.Sprintf("expected %s, but it is %s", e.to, m.to)
	case e.fate != "" && e.fate != m.fate:
		return fmt.Sprintf("expected %s to be %s, but it is %s", e.to, e.fate, m.fate)
	case e.fault != nil && e.fault.differs(m.fault) != "":
		return e.fault.differs(m.fault)
	case !e.hasWith():
		return ""
	case kind == replyKind && m.fault != nil && e.fault == nil:
		return "expected a value, but it is the fault " + trace.Fault(m.fault)
	}
	d := compare(e.with, m.with, zone)
	if e.fault != nil && m.fault != nil && kind != unconsumedKind {
		// Beside a fault, with is its data. A call has a message too, and either may be meant.
		if data := compare(e.with, m.fault.Data, zone); kind == replyKind || data == nil || d != nil && m.fault.Data != nil {
			d = data
		}
	}
	return d.of("with")
}

func (e expectedMessage) String() string {
	var fields []string
	if e.fate != "" {
		fields = append(fields, "fate: "+string(e.fate))
	}
	if e.fault != nil {
		fields = append(fields, "fault: "+cmp.Or(e.fault.name, "null"))
	}
	if e.hasWith() {
		fields = append(fields, "with: "+trace.Value(e.with, itemWidth))
	}
	return showMessage(e.to, fields)
}

// show writes a message as a test would expect it.
func (m message) show(kind messageKind, detailed bool) string {
	var fields []string
	if m.fate != "" {
		fields = append(fields, "fate: "+string(m.fate))
	}
	with := m.with
	if detailed && m.fault != nil {
		fields = append(fields, "fault: "+m.fault.Name)
		if kind == replyKind {
			with = m.fault.Data
		}
	}
	if detailed && (with != nil || m.fault == nil) {
		fields = append(fields, "with: "+trace.Value(with, itemWidth))
	}
	return showMessage(m.to, fields)
}

func showMessage(to string, fields []string) string {
	if len(fields) == 0 {
		return to
	}
	return "{to: " + to + ", " + strings.Join(fields, ", ") + "}"
}

// listWindow is how many items of a list a failure shows.
const listWindow = 12

// showList shows the part of a list that is around an index.
func showList(count, around int, item func(int) string) string {
	from := max(around-listWindow/2, 0)
	to := min(from+listWindow, count)
	var items []string
	if from > 0 {
		items = append(items, fmt.Sprintf("… %d more", from))
	}
	for i := from; i < to; i++ {
		items = append(items, item(i))
	}
	if to < count {
		items = append(items, fmt.Sprintf("… %d more", count-to))
	}
	return "[" + strings.Join(items, ", ") + "]"
}
