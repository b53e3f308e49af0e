package segnotest

import (
	"fmt"
	"slices"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/interp"
)

// Scenario is what a test of a process puts it through, and its always, for those who play it in other orders.
type Scenario struct {
	// Processes has the file's process, and then those that it uses.
	Processes []*segno.Process
	Start     time.Time
	Input     expr.Value
	// Answers is by PARTNER.OP.
	Answers map[string][]Answer
	Acts    []Act

	always []condition
}

// Answer is an answer of a stand-in.
type Answer struct {
	dsl.Answer
	Source *source.Node
}

// Act is a step that does something to the engine. It has an Operation, a Command or a Verb.
type Act struct {
	Source *source.Node
	// Time is when the test takes it.
	Time time.Time
	// Process is that of a message, and is empty if that is published.
	Process, Operation string
	Command            interp.Command
	Verb               interp.TaskVerb
	Task               string
	By                 interp.Person
	// Instance is empty, and With and Variables are nil, if the step leaves them out.
	Instance        string
	With, Variables *expr.Template
}

// Scenario returns that of one of the file's tests. It leaves out the commands and task steps that the test expects to be refused.
func (f *File) Scenario(t *Test) (*Scenario, error) {
	s := &Scenario{Processes: f.processes(), Answers: t.Answers(), always: slices.Concat(f.always, t.always)}
	p := &player{zone: f.zone, people: t.people}
	err := p.startClock(t)
	s.Start, s.Input = p.now(), p.compute(t.input)
	for i := 0; i < len(t.steps) && err == nil; i++ {
		var act Act
		switch step := t.steps[i].(type) {
		case *advanceStep:
			by, mistake := asDuration(p.compute(step.by))
			err = p.refuse(step.by, mistake)
			p.setClock(by.After(p.now(), p.zone))
			continue
		case *sendStep:
			act = Act{Process: step.process, Operation: step.operation, Instance: step.instance, With: step.with.orNil()}
		case *commandStep:
			act = Act{Command: step.command, Instance: step.instance, With: step.with.orNil(), Variables: step.variables.orNil()}
		case *taskStep:
			act = Act{Verb: step.verb, Task: step.task, By: p.person(step.by), Instance: step.instance, With: step.with.orNil()}
		default:
			continue
		}
		act.Source, act.Time = t.Source.Get("steps").Items[i], p.now()
		if refused := act.Source.Get("refused"); act.Operation != "" || refused == nil || refused.Text == "false" {
			s.Acts = append(s.Acts, act)
		}
	}
	if len(p.failures) > 0 {
		return nil, fmt.Errorf("%s: %s", p.failures[0].Pos, p.failures[0].Message)
	}
	return s, nil
}

func (v *value) orNil() *expr.Template {
	if v == nil {
		return nil
	}
	return v.template
}

// Answers returns those of the test's stand-ins, by PARTNER.OP.
func (t *Test) Answers() map[string][]Answer {
	all := map[string][]Answer{}
	for name, script := range t.partners {
		for i, answer := range script.answers {
			written := script.written
			if written.Kind == source.List {
				written = written.Items[i]
			}
			all[name] = append(all[name], Answer{answer, written})
		}
	}
	return all
}

// Counts reports whether an always may ask how often a PARTNER.OP succeeded.
func (s *Scenario) Counts(callee string) bool {
	return slices.ContainsFunc(s.always, func(c condition) bool { return c.countsAny || slices.Contains(c.counted, callee) })
}

// Check returns the failure of the first always that does not hold of an ending, or nil.
func (s *Scenario) Check(e Ending) *Failure {
	for _, c := range s.always {
		if failure := c.check(e); failure != nil {
			return new(failure.printable())
		}
	}
	return nil
}
