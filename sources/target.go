package sources

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/segno/segno/correlation"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/source"
)

// target is where a source's messages go. With no operation, each is the input of a new instance; with no process, it is published.
type target struct{ process, operation string }

func (t target) String() string {
	switch {
	case t.operation == "":
		return t.process
	case t.process == "":
		return "*." + t.operation
	}
	return t.process + "." + t.operation
}

// resolve finds what a source's `to` names. Of two processes with one name it takes the first.
func resolve(s *dsl.Source, processes []*dsl.Process) (target, *source.Error) {
	if s.Publish != "" {
		return resolveSubscribers(s, processes)
	}
	var names []string
	for _, p := range processes {
		if p.Name == s.To {
			return resolveStart(s, p)
		}
		names = append(names, p.Name)
	}
	for _, p := range processes {
		if operation, ok := strings.CutPrefix(s.To, p.Name+"."); ok {
			return resolveOperation(s, p, operation)
		}
	}
	name, _, _ := strings.Cut(s.To, ".")
	return target{}, &source.Error{Pos: s.ToPos, Message: fmt.Sprintf("there is no process %q", name), Suggestion: suggest(name, "processes", names)}
}

func resolveSubscribers(s *dsl.Source, processes []*dsl.Process) (target, *source.Error) {
	var operations []string
	for _, p := range processes {
		operations = append(operations, received(p)...)
	}
	if slices.Contains(operations, s.Publish) {
		return target{operation: s.Publish}, nil
	}
	return target{}, &source.Error{Pos: s.ToPos, Message: fmt.Sprintf("no process receives %q", s.Publish), Suggestion: suggest(s.Publish, "operations", operations)}
}

func resolveStart(s *dsl.Source, p *dsl.Process) (target, *source.Error) {
	starts := slices.DeleteFunc(received(p), func(op string) bool { return !correlation.Starts(p.Operations[op]) })
	switch len(starts) {
	case 0:
		return target{process: p.Name}, nil
	case 1:
		return target{p.Name, starts[0]}, nil
	}
	return target{}, &source.Error{
		Pos: s.ToPos, Message: fmt.Sprintf("the process %s is started by more than one operation", p.Name),
		Suggestion: "write " + p.Name + "." + strings.Join(starts, " or "+p.Name+"."),
	}
}

func resolveOperation(s *dsl.Source, p *dsl.Process, operation string) (target, *source.Error) {
	operations := received(p)
	if slices.Contains(operations, operation) {
		return target{p.Name, operation}, nil
	}
	mistake := &source.Error{
		Pos: s.ToPos, Message: fmt.Sprintf("the process %s does not receive %q", p.Name, operation),
		Suggestion: suggest(operation, "operations", operations),
	}
	if len(operations) == 0 {
		mistake.Suggestion = fmt.Sprintf("write to: %s, which starts it with the message as its input", p.Name)
	}
	return target{}, mistake
}

func received(p *dsl.Process) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.Operations)), func(op string) bool { return len(p.Operations[op].Receivers) == 0 })
}

func suggest(word, what string, choices []string) string {
	choices = slices.Compact(slices.Sorted(slices.Values(choices)))
	if meant, near := source.Nearest(word, choices); near {
		return fmt.Sprintf("did you mean %q?", meant)
	}
	const most = 10
	if len(choices) == 0 || len(choices) > most {
		return ""
	}
	return fmt.Sprintf("the %s are: %s", what, strings.Join(choices, ", "))
}
