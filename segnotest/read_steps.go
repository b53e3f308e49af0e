package segnotest

import (
	"slices"
	"strings"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/interp"
)

var stepKinds = []string{"send", "advance", "command", "expect", "complete"}

const stepForms = "a step is send: OPERATION, advance: DURATION, command: COMMAND or expect: {…}"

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
		r.Fields(n, "a step", "send", "advance", "command", "expect", "with", "instance", "description")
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
		r.Fields(n, "a send step", "send", "with", "instance", "description")
		return &sendStep{located: at, operation: r.operation(head), with: r.value(n.Get("with")), instance: r.instance(n.Get("instance"))}
	case "advance":
		r.Fields(n, "an advance step", "advance", "description")
		return &advanceStep{located: at, by: r.duration(head)}
	case "command":
		r.Fields(n, "a command step", "command", "instance", "description")
		return &commandStep{located: at, command: oneOf(r, head, "command", interp.Commands), instance: r.instance(n.Get("instance"))}
	case "expect":
		r.Fields(n, "an expect step", "expect", "description")
		return r.expectation(head)
	}
	r.Errorf(n.Pos, "complete is not supported by this version, which has no tasks")
	return nil
}
