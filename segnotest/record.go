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
	// reached is by activity ID.
	reached []bool

	always []condition
	// successes counts, by live instance and then PARTNER.OP, the answers without a fault.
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
	r := record{reached: make([]bool, len(f.Process.Activities)), always: slices.Concat(f.always, t.always), successes: map[string]map[string]int{}}
	for _, s := range t.steps {
		if e, ok := s.(*expectation); ok {
			r.calls.makeRoomFor(e.calls)
			r.replies.makeRoomFor(e.replies)
		}
	}
	return r
}

func (r *record) reachedIDs() map[int]bool {
	ids := map[int]bool{}
	for id, reached := range r.reached {
		if reached {
			ids[id] = true
		}
	}
	return ids
}

func (p *player) onHistory(e segno.Entry) {
	// The engine runs on a little after it is told to stop, and the trace should end at the cause.
	if p.ctx.Err() != nil {
		return
	}
	p.meter.countEntry()
	p.trail.add(event{entry: e})
	switch {
	case e.Kind == interp.EntryStarted:
		p.reached[e.Activity.ID] = true
	case e.Kind == interp.EntryAnswered && e.Fault == nil && len(p.always) > 0:
		if p.successes[e.Instance] == nil {
			p.successes[e.Instance] = map[string]int{}
		}
		invoke := e.Activity.Kind.(*dsl.Invoke)
		p.successes[e.Instance][invoke.Partner+"."+invoke.Operation]++
	case e.Kind == interp.EntryEnded:
		p.ended++
		for _, c := range p.always {
			p.breakOff(c.check(e, p.successes[e.Instance]))
		}
		delete(p.successes, e.Instance)
	}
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
