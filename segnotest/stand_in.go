package segnotest

import (
	"fmt"
	"slices"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/bindings"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/partner"
)

// standIn is a mock of one operation that records its calls.
type standIn struct {
	partner.HeldUp
	player *player
	name   string
	script script
	calls  int
}

// standIns binds every operation that the processes invoke, so that their own bindings are never built.
func (p *player) standIns(scripts map[string]script) segno.Partners {
	partners := segno.Partners{}
	for _, process := range slices.Backward(p.processes) {
		for _, declared := range process.Partners {
			for _, operation := range declared.Operations {
				name := declared.Name + "." + operation
				mock := bindings.Mock(map[string][]dsl.Answer{operation: scripts[name].answers}, process.Zone)
				partners[name] = &standIn{HeldUp: mock, player: p, name: name, script: scripts[name]}
			}
		}
	}
	return partners
}

// HoldUp gives a call that a restart repeats all the time that it had left, which may be more than its timeout.
func (s *standIn) HoldUp(call partner.Call) time.Duration {
	if first, again := s.player.restarts.recall(call); again {
		return first.due.Sub(call.Time)
	}
	return s.HeldUp.HoldUp(call)
}

func (s *standIn) Script(call partner.Call) (expr.Value, time.Duration, error) {
	if first, again := s.player.restarts.recall(call); again {
		return first.answer, 0, first.err
	}
	begins := call.Time.Add(s.HoldUp(call))
	answer, takes, err := s.HeldUp.Script(call)
	s.player.restarts.remember(call, begins, answer, takes, err)
	s.calls++
	made := message{to: s.name, with: call.Message, due: begins.Add(takes)}
	if err != nil {
		fault := *expr.AsFault(err, expr.Unavailable)
		s.checkWritten(&fault)
		fault.Name = s.player.process.FaultName(fault.Name)
		made.fault = &fault
	}
	if takes >= call.Timeout {
		made.fault, made.due = &expr.Fault{Name: expr.Timeout}, begins.Add(call.Timeout)
	}
	s.player.calls.add(made)
	return answer, takes, err
}

// checkWritten fails the test at a fault that came of computing an answer. The process might catch it,
// and the test then pass for the wrong reason.
func (s *standIn) checkWritten(fault *expr.Fault) {
	answers := s.script.answers
	if written := answers[min(s.calls, len(answers))-1]; fault.Name != written.Fault {
		message := fmt.Sprintf("the answer to call %d of %s cannot be computed: %s", s.calls, s.name, fault.Message)
		s.player.breakOff(&Failure{Pos: s.script.pos, Message: message})
	}
}
