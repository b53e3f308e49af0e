package segnotest

import (
	"slices"
	"strings"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/interp"
)

var stepKinds = []string{"send", "advance", "command", "expect", "complete", "claim", "release", "publish"}

const stepForms = "a step is send: OPERATION, advance: DURATION, command: COMMAND, complete: TASK or expect: {…}"

// step returns nil after some errors.
func (r *reader) step(n *source.Node) step {
	if n.Kind != source.Map {
		r.Errorf(n.Pos, "a step must be a map, not %s", describe(n)).Suggestion = stepForms
		return nil
	}
	var kinds []string
	for _, entry := range n.Entries {
		if slices.Contains(stepKinds, entry.Key.Text) {
			kinds = append(kinds, entry.Key.Text)
		}
	}
	switch len(kinds) {
	case 0:
		before := r.Reports()
		r.Fields(n, "a step", slices.Concat(stepKinds, []string{"with", "by", "instance", "variables", "refused", "description"})...)
		if r.Reports() == before {
			r.Errorf(n.Pos, "the step does nothing").Suggestion = stepForms
		}
		return nil
	case 1:
		return r.stepOfKind(n, kinds[0])
	}
	r.Errorf(n.Pos, "a step does one thing, but this one has %s", strings.Join(kinds, " and ")).Suggestion = "start each step with a dash of its own"
	return nil
}

func (r *reader) stepOfKind(n *source.Node, kind string) step {
	head, at := n.Get(kind), located{n.Pos}
	switch kind {
	case "send":
		r.Fields(n, "a send step", "send", "with", "instance", "refused", "description")
		s := &sendStep{refusable: r.refusable(n), with: r.value(n.Get("with")), instance: r.instance(n.Get("instance"))}
		s.process, s.operation = r.receiver(head)
		return s
	case "publish":
		r.Fields(n, "a publish step", "publish", "with", "description")
		return &sendStep{refusable: refusable{located: at}, operation: r.operation(head), with: r.value(n.Get("with"))}
	case "advance":
		r.Fields(n, "an advance step", "advance", "description")
		return &advanceStep{located: at, by: r.duration(head)}
	case "command":
		return r.commandStep(n)
	case "expect":
		r.Fields(n, "an expect step", "expect", "description")
		return r.expectation(head)
	}
	return r.taskStep(n, interp.TaskVerb(kind))
}

func (r *reader) commandStep(n *source.Node) step {
	r.Fields(n, "a command step", "command", "instance", "variables", "with", "refused", "description")
	s := &commandStep{
		refusable: r.refusable(n), command: oneOf(r, n.Get("command"), "command", append(slices.Clip(interp.Commands), Resend)),
		instance: r.instance(n.Get("instance")),
	}
	variables, with := n.Get("variables"), n.Get("with")
	if s.command == interp.Retry && variables == nil {
		// A retry has nothing else that with could mean.
		variables, with = with, nil
	}
	switch {
	case variables != nil && s.command != interp.Retry:
		r.Errorf(variables.Pos, "only retry takes variables")
	case variables != nil && variables.Kind != source.Map:
		r.Errorf(variables.Pos, "a retry's variables must be a map from their names to their new values, not %s", describe(variables))
	case with != nil && s.command != interp.Skip:
		r.Errorf(with.Pos, "only skip takes with, the result that stands in for the failed activity's")
	}
	s.variables, s.with = r.value(variables), r.value(with)
	return s
}
