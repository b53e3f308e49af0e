package interp

import (
	"time"

	"github.com/segno/segno/correlation"
	"github.com/segno/segno/expr"
)

// Event is something that happens to an instance: a Tick, an Answer, Mail, a Command, a Repair,
// a TaskAction, a Report, a Recall, a Resend or a Halt.
type Event interface{ apply(s *Step) }

// Tick lets the instance do what its Wake was for, if that is due.
type Tick struct{}

func (Tick) apply(s *Step) {
	if wake, ok := s.in.Wake(); ok && !wake.Time.After(s.in.now) {
		s.horizon = wake
		s.retrySends()
	}
	s.floor = len(s.in.stack)
	if !s.in.paused() && !s.in.transacting() {
		s.mailFirst, s.in.mailKept = s.in.mailKept, false
	}
}

// Answer is the outcome of a call. One for a call that the instance no longer waits for changes nothing.
type Answer struct {
	// Call is the call's Order.
	Call  int
	Value expr.Value
	Fault *expr.Fault
	// RetryAfter is the least that the partner wants a retry to wait.
	RetryAfter time.Duration
	// Doubts are those of a microflow, as in a Report.
	Doubts Doubts
}

func (a Answer) apply(s *Step) {
	if s.in.paused() && a.Call == s.in.pause.order {
		s.takeResult(a)
		return
	}
	f := s.in.calls[a.Call]
	if f == nil {
		s.answerSend(a)
		return
	}
	s.in.forgetCall(f)
	f.call.answer, f.call.fault, f.call.retryAfter = a.Value, a.Fault, a.RetryAfter
	f.call.learn(a.Doubts)
	s.answer(f)
}

// Mail says that a message is now held for the instance. The instance asks for it when an activity can take it.
type Mail struct {
	Operation string
	Keys      []correlation.Key
	Addressed bool
}

func (m Mail) apply(s *Step) {
	s.in.addressed = s.in.addressed || m.Addressed
	for _, f := range s.in.listenersFor(m) {
		s.in.recheck(f)
	}
	s.in.mailKept = s.in.mailKept || s.in.paused() || s.in.transacting()
	s.floor, s.mailFirst = len(s.in.stack), true
}

// Halt suspends the instance for a reason of the engine's. As it may have missed Mail, it will look for messages again.
// A microflow cannot be suspended, and ends as faulted.
type Halt struct{ Reason string }

func (h Halt) apply(s *Step) {
	if s.in.process.Microflow {
		s.end(Faulted, &expr.Fault{Name: expr.Unavailable, Message: h.Reason})
		return
	}
	if s.in.failed == nil {
		s.suspend(h.Reason)
	}
	s.in.addressed = true
	s.in.root.walk(func(f *frame) bool {
		if f.job == listening && f.phase != begun {
			s.in.recheck(f)
		}
		return true
	})
}

// catchUp lets the step do all that has come due.
func (s *Step) catchUp() { s.horizon = Moment{s.in.now, s.in.order} }

// Message is a message as an instance takes it.
type Message struct {
	// ID rises with the order of arrival.
	ID        int64
	Operation string
	Body      expr.Value
	Keys      []correlation.Key
	Addressed bool
	Arrived   time.Time
}
