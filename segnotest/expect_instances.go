package segnotest

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/trace"
)

// take checks every key, so that one run shows all that is wrong at this point.
func (e *expectation) take(p *player) error {
	p.trail.note(p.now(), e.pos, func() string { return "expect" })
	err := errors.Join(p.checkOnly(e.only), p.checkInstances(e.instances))
	p.checkMessages(e.calls, callKind, p.calls)
	p.checkMessages(e.replies, replyKind, p.replies)
	p.checkFacts(e.decisions, "decision", p.decisions)
	p.checkFacts(e.uncaught, "uncaught fault", p.uncaught.faults)
	return errors.Join(err, p.checkUnconsumed(e.unconsumed), p.checkTasks(e.tasks), p.checkMilestones(e.milestones), p.verdict())
}

func (p *player) checkOnly(want *instancePattern) error {
	if want == nil {
		return nil
	}
	all, err := p.uncalled()
	if err != nil {
		return err
	}
	if len(all) == 1 {
		return p.checkInstance(want, all[0].ID, "")
	}
	message := "no instance has started"
	if len(all) > 1 {
		message = fmt.Sprintf("there are %d instances, so list what is expected of each under instances", len(all))
	}
	p.fail(Failure{Pos: want.pos, Message: message, Expected: "1 instance", Actual: showInstances(all)})
	return nil
}

func (p *player) checkInstances(want *listPattern[*instancePattern]) error {
	if want == nil {
		return nil
	}
	all, err := p.uncalled()
	if err != nil {
		return err
	}
	if len(all) != len(want.items) {
		p.fail(Failure{Pos: want.pos, Message: "the number of instances differs", Expected: counted(len(want.items), "instance"), Actual: showInstances(all)})
		return nil
	}
	for i := 0; i < len(all) && len(p.failures) < listWindow; i++ {
		if err := p.checkInstance(want.items[i], all[i].ID, "instance "+all[i].ID+": "); err != nil {
			return err
		}
	}
	return nil
}

func (p *player) checkInstance(want *instancePattern, id, prefix string) error {
	in, err := p.instance(id)
	if err != nil {
		return err
	}
	if want.process != "" && want.process != in.Process {
		p.fail(Failure{Pos: want.pos, Message: prefix + "process differs", Expected: want.process, Actual: in.Process})
		return nil
	}
	if want.status != "" && want.status != in.Status {
		// The other keys would only say the same.
		p.fail(Failure{Pos: want.statusPos, Message: prefix + "status differs", Expected: string(want.status), Actual: standing(in)})
		return nil
	}
	if want.fault != nil {
		if expected := p.computeFault(want.fault); expected.differs(in.Fault) != "" {
			actual := trace.Fault(in.Fault)
			if in.Fault == nil {
				actual += "; the instance is " + standing(in)
			}
			p.fail(Failure{Pos: want.fault.pos, Message: prefix + expected.differs(in.Fault), Expected: expected.String(), Actual: actual})
		}
	}
	p.checkOutput(want.output, in, prefix)
	p.checkElapsed(want.elapsed, in, prefix)
	return nil
}

func (p *player) checkOutput(want *value, in *segno.Instance, prefix string) {
	if want == nil {
		return
	}
	expected, actual := p.compute(want), in.Output.Raw()
	if in.Status != segno.Completed {
		message := prefix + "there is no output, because the instance has not completed"
		p.fail(Failure{Pos: want.pos, Message: message, Expected: trace.Value(expected, valueWidth), Actual: standing(in)})
	} else if d := compare(expected, actual, p.zone); d != nil {
		p.fail(Failure{Pos: want.pos, Message: prefix + d.of("output"), Expected: trace.Value(expected, valueWidth), Actual: trace.Value(actual, valueWidth)})
	}
}

// checkElapsed takes days both ways, as a test may count them on the calendar or in hours.
func (p *player) checkElapsed(want *value, in *segno.Instance, prefix string) {
	if want == nil {
		return
	}
	expected, err := asDuration(p.compute(want))
	switch {
	case err != nil:
		_ = p.refuse(want, err)
	case !in.Status.Ended():
		message := prefix + "there is no elapsed time, because the instance has not ended"
		p.fail(Failure{Pos: want.pos, Message: message, Expected: expected.String(), Actual: standing(in)})
	case !expected.After(in.Started, p.zone).Equal(in.Ended) && !expected.After(in.Started, time.UTC).Equal(in.Ended):
		p.fail(Failure{Pos: want.pos, Message: prefix + "elapsed differs", Expected: expected.String(), Actual: between(in.Started, in.Ended).String()})
	}
}

// standing is an instance's status, and why it has it.
func standing(in *segno.Instance) string {
	const waitsShown = 3
	switch {
	case in.Status == segno.Suspended:
		return "suspended: " + in.Reason
	case in.Fault != nil:
		return string(in.Status) + " with " + trace.Fault(in.Fault)
	case len(in.WaitingFor) == 0:
		return string(in.Status)
	}
	var waits []string
	for _, wait := range in.WaitingFor[:min(len(in.WaitingFor), waitsShown)] {
		waits = append(waits, fmt.Sprintf("%s (line %d)", wait, wait.Activity.Pos.Line))
	}
	if len(in.WaitingFor) > waitsShown {
		waits = append(waits, "more")
	}
	return string(in.Status) + " for " + strings.Join(waits, " and ")
}

func showInstances(all []segno.Summary) string {
	if len(all) == 0 {
		return "no instance"
	}
	return counted(len(all), "instance") + ": " + showList(len(all), 0, func(i int) string { return string(all[i].Status) })
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
