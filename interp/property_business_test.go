package interp_test

import (
	"testing"
	"time"

	"github.com/segno/segno/dsl/decision"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/internal/generate"
	"github.com/segno/segno/interp"
)

// TestBusinessProperties adds the business extensions: see property_sends_test.go, property_callees_test.go and property_tasks_test.go.
func TestBusinessProperties(t *testing.T) {
	t.Parallel()
	generate.CheckBusiness(t, 1200, append([]string{
		"a send retried", "a dead send resent", "a send delivered after the end", "a send delivered while suspended",
		"an atomic scope committed", "an atomic scope aborted", "an event inside an atomic scope", "losers that run on",
		"a child told to cancel", "a child told to compensate", "a child told to terminate", "an owed undo of a child", "doubts inherited",
		"a child that completes as it is cancelled", "compensated by its caller", "cancelled by its caller while suspended",
		"a task claimed", "a task completed", "a task expired", "a task withdrawn", "suspended by onFault",
	}, situations[:12]...), func(c *generate.Case) { newWorld(c).play() })
}

// serve has a partner of the outbox, a callee or a person act, and reports whether there was one.
func (w *world) serve() bool {
	in, first := w.instance(), w.IntN(3)
	events := []func() interp.Event{
		func() interp.Event { return w.sends.event(in, w.now) },
		func() interp.Event { return w.callees.event(in, w.calls.succeeded) },
		w.tasks.event,
	}
	for i := range events {
		if event := events[(first+i)%len(events)](); event != nil {
			w.step(event)
			return true
		}
	}
	return false
}

func (w *world) recall() {
	w.now = w.now.Add(time.Millisecond)
	if w.instance().Status() == interp.Suspended {
		w.Reach("cancelled by its caller while suspended")
	}
	w.step(interp.RecallCancel)
	w.recalled = true
}

// answerQuestions answers each twin alike.
func (w *world) answerQuestions(s *interp.Step) (questions []interp.Question) {
	for s.Question != nil {
		questions = append(questions, *s.Question)
		switch {
		case s.Question.Process != "":
			s.Allot(w.callees.allot(s.Question.Process, len(questions)))
		case s.Question.Decision != "":
			s.Decide(table)
		default:
			w.mail.answer(s)
		}
	}
	w.asked = len(questions)
	return questions
}

var table, _ = decision.Parse("table.yaml", []byte(generate.Table), source.Limits{})
