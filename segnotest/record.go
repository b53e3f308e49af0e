package segnotest

import (
	"slices"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/interp"
)

// record is what has happened in a test so far.
type record struct {
	trail          trail
	calls, replies messageLog
	// decisions has the first of them, up to decisionRoom.
	decisions    []fact
	decisionRoom int
	// reached is by activity ID.
	reached map[*segno.Process][]bool
	family
	uncaught uncaught

	always []condition
	// successes counts, by live instance and then PARTNER.OP, the answers without a fault that it and its children took.
	successes map[string]map[string]int
	ended     int
	// broken is the first failure found while the engine ran.
	broken *Failure
}

// message is a call, a reply or a message sent to the process.
type message struct {
	to   string
	with expr.Value
	// fault is a call's outcome, which comes at due; a reply's fault; or why a message is refused or dead.
	fault *expr.Fault
	due   time.Time
	fate  segno.Fate
}

// messageLog counts all messages, but keeps only as many as the test could compare or show.
type messageLog struct {
	kept        []message
	count, room int
}

func (l *messageLog) add(m message) {
	if l.count++; len(l.kept) < l.room {
		l.kept = append(l.kept, m)
	}
}

func (l *messageLog) makeRoomFor(expected *listPattern[*messagePattern]) {
	if expected != nil {
		l.room = max(l.room, len(expected.items)+listWindow)
	}
}

func newRecord(f *File, t *Test) record {
	r := record{
		reached: map[*segno.Process][]bool{}, family: family{heads: map[string]string{}},
		always: slices.Concat(f.always, t.always), successes: map[string]map[string]int{},
	}
	for _, process := range f.processes() {
		r.reached[process] = make([]bool, len(process.Activities))
	}
	for _, s := range t.steps {
		if e, ok := s.(*expectation); ok {
			r.calls.makeRoomFor(e.calls)
			r.replies.makeRoomFor(e.replies)
			if e.decisions != nil {
				r.decisionRoom = max(r.decisionRoom, len(e.decisions.items)+listWindow)
			}
		}
	}
	return r
}

func (p *player) onHistory(e segno.Entry) {
	// The engine runs on a little after it is told to stop, and the trace should end at the cause.
	if p.ctx.Err() != nil {
		return
	}
	p.meter.countEntry()
	p.trail.add(event{entry: e})
	process, head := p.processOf(e.Activity), p.headOf(e.Instance)
	p.follow(process, e)
	p.uncaught.follow(e)
	switch {
	case e.Kind == interp.EntryStarted:
		p.reached[process][e.Activity.ID] = true
	case e.Kind == interp.EntryDecided && len(p.decisions) < p.decisionRoom:
		p.decisions = append(p.decisions, decisionOf(e))
	case e.Kind == interp.EntryAnswered && e.Fault == nil && len(p.always) > 0:
		if p.successes[head] == nil {
			p.successes[head] = map[string]int{}
		}
		p.successes[head][Callee(e.Activity)]++
	case e.Kind == interp.EntryEnded && process == p.process && !p.isCalled(e.Instance):
		p.ended++
		for _, c := range p.always {
			p.breakOff(c.check(Ending{e.Instance, e.Time, segno.Status(e.Text), e.Value.Raw(), e.Fault, p.successes[e.Instance]}))
		}
		delete(p.successes, e.Instance)
	}
}

// Callee returns the PARTNER.OP of an invoke or a send, and else "".
func Callee(a *dsl.Activity) string {
	switch kind := a.Kind.(type) {
	case *dsl.Invoke:
		return kind.Partner + "." + kind.Operation
	case *dsl.Send:
		return kind.Partner + "." + kind.Operation
	}
	return ""
}

func (p *player) onReply(r segno.Reply) {
	p.replies.add(message{to: r.Operation, with: r.Value.Raw(), fault: r.Fault})
}

// breakOff ends the test with a failure found on the engine's goroutine, if it is one.
func (p *player) breakOff(f *Failure) {
	if f != nil && p.broken == nil {
		p.broken = f
		p.stop(errFailed)
	}
}
