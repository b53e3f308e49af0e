package interp

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
)

// The outbox belongs to no frame, so it goes on while the instance is suspended and after it has ended.

const (
	firstSendPause   = time.Second
	longestSendPause = 5 * time.Minute
)

// outgoing is a send that has not been delivered.
type outgoing struct {
	call
	activity *dsl.Activity
	// place orders it in its line. It is 0 once the send is dead.
	place                      int
	delivered, changed, stored bool
}

// line has the sends to one partner, of which the first is either in flight or waits for its next attempt.
type line struct {
	partner  string
	attempts int
	// order is that of the attempt in flight. If that is 0, the next is due.
	order int
	due   Moment
	queue []*outgoing
}

func (o *outgoing) send() *dsl.Send { return o.activity.Kind.(*dsl.Send) }

func (o *outgoing) name() string { return o.send().Partner + "." + o.send().Operation }

func (s *Step) runSend(f *frame, send *dsl.Send) error {
	c, err := s.compose(f, &dsl.Invoke{
		Partner: send.Partner, With: send.With, Signature: send.Signature, At: send.At, Timeout: send.Timeout, Correlations: send.Correlations,
	})
	if err != nil {
		return err
	}
	c.key = s.in.nextSerial()
	s.spend(c.request)
	s.perform(deed{activity: f.activity, call: c})
	return s.complete(f)
}

// enqueue puts a send at the end of its line.
func (s *Step) enqueue(o *outgoing) {
	in := s.in
	o.place = in.nextSerial()
	in.touchSend(o)
	l := in.lineTo(o.send().Partner)
	if l == nil {
		in.lines = append(in.lines, line{partner: o.send().Partner})
		l = &in.lines[len(in.lines)-1]
	}
	if l.queue = append(l.queue, o); len(l.queue) == 1 {
		s.attemptSend(l)
	}
}

func (in *Instance) lineTo(partner string) *line {
	if i := slices.IndexFunc(in.lines, func(l line) bool { return l.partner == partner }); i >= 0 {
		return &in.lines[i]
	}
	return nil
}

func (s *Step) attemptSend(l *line) {
	l.attempts++
	l.order, l.due = s.in.nextOrder(), Moment{}
	s.Calls = append(s.Calls, s.in.sendCall(l))
	s.record(l.queue[0].activity, Entry{Kind: EntryCalled, Text: l.queue[0].at, Value: l.queue[0].request})
}

func (in *Instance) sendCall(l *line) Call {
	o := l.queue[0]
	c := in.partnerCall(&o.call, l.partner, o.send().Operation, l.attempts)
	c.Order, c.OneWay = l.order, true
	return c
}

// retrySends makes the attempts that are due by the step's horizon.
func (s *Step) retrySends() {
	for i := range s.in.lines {
		if l := &s.in.lines[i]; l.order == 0 && l.due.Compare(s.horizon) <= 0 {
			s.attemptSend(l)
		}
	}
}

// answerSend takes the outcome of an attempt, if that is what the answer is.
func (s *Step) answerSend(a Answer) {
	in := s.in
	i := slices.IndexFunc(in.lines, func(l line) bool { return l.order == a.Call && l.order != 0 })
	if i < 0 {
		return
	}
	l := &in.lines[i]
	o := l.queue[0]
	s.record(o.activity, Entry{Kind: EntryAnswered, Fault: a.Fault})
	switch {
	case a.Fault == nil:
		o.delivered = true
	case inDoubt(a.Fault):
		const doublings = 16
		wait := max(min(firstSendPause<<min(l.attempts-1, doublings), longestSendPause), a.RetryAfter)
		l.order, l.due = 0, Moment{in.now.Add(wait).UTC(), in.nextOrder()}
		s.record(o.activity, Entry{Kind: EntryRetrying, Value: l.due.Time, Fault: a.Fault})
		return
	default:
		o.place = 0
		in.bury(o)
		s.Dead = append(s.Dead, DeadSend{in.sendCall(l), a.Fault})
		s.record(o.activity, Entry{Kind: EntryDead, Text: o.name(), Fault: a.Fault})
	}
	in.touchSend(o)
	l.queue[0] = nil
	if l.queue, l.attempts = l.queue[1:], 0; len(l.queue) > 0 {
		s.attemptSend(l)
	} else {
		in.lines = slices.Delete(in.lines, i, i+1)
	}
}

// inDoubt is true of the faults after which a call may or may not have taken effect.
func inDoubt(fault *expr.Fault) bool {
	return fault.Name == expr.Timeout || fault.Name == expr.Unavailable
}

func (in *Instance) bury(o *outgoing) {
	if in.dead == nil {
		in.dead = map[int]*outgoing{}
	}
	in.dead[o.key] = o
}

// Resend puts the dead send that has an idempotency key at the end of its line. It is an Event.
type Resend struct{ Key string }

func (r Resend) apply(s *Step) {
	if o := s.in.deadSend(r.Key); o != nil {
		delete(s.in.dead, o.key)
		s.record(o.activity, Entry{Kind: EntryResent, Text: o.name()})
		s.enqueue(o)
	}
}

func (in *Instance) deadSend(key string) *outgoing {
	number, _ := strconv.Atoi(strings.TrimPrefix(key, in.id+"-"))
	if key != in.name(number) {
		return nil
	}
	return in.dead[number]
}

// HasDead reports whether the send that has an idempotency key is dead.
func (in *Instance) HasDead(key string) bool { return in.deadSend(key) != nil }

// Owes reports whether the instance has sends that are not delivered, dead ones too.
func (in *Instance) Owes() bool { return len(in.lines)+len(in.dead) > 0 }
