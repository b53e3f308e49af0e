package segnotest

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/trace"
)

const (
	// maxChoices is the longest list of names that still helps.
	maxChoices = 20
	// maxCompared bounds the search for suggestions in a file with thousands of both names and mistakes.
	maxCompared = 1 << 20
)

// word returns a scalar's text, or "" after an error.
func (r *reader) word(n *source.Node, what string) string {
	if n.Kind == source.Null || n.Text == "" {
		r.Errorf(n.Pos, "expected %s, not %s", what, describe(n))
		return ""
	}
	return n.Text
}

func describe(n *source.Node) string {
	if n.Kind == source.Text {
		return "the text " + quote(n.Text)
	}
	return n.Kind.String()
}

func quote(text string) string { return trace.Value(text, 80) }

func (r *reader) nearest(word string, choices []string) (string, bool) {
	if r.compared += len(choices); r.compared > maxCompared {
		return "", false
	}
	return source.Nearest(word, choices)
}

// unknown reports a name that is none of the choices. The message ends with that name.
func (r *reader) unknown(pos source.Pos, message, name string, choices []string) {
	message += " " + quote(name)
	if nearest, ok := r.nearest(name, choices); ok {
		message += "; did you mean " + quote(nearest) + "?"
	}
	e := r.Errorf(pos, "%s", message)
	if len(choices) > 0 && len(choices) <= maxChoices {
		e.Suggestion = "the choices are " + strings.Join(choices, ", ")
	}
}

// oneOf reads one of a fixed set of words.
func oneOf[Word ~string](r *reader, n *source.Node, what string, words []Word) Word {
	word := r.word(n, "a "+what)
	if word != "" && !slices.Contains(words, Word(word)) {
		r.unknown(n.Pos, "unknown "+what, word, texts(words))
	}
	return Word(word)
}

func texts[Word ~string](words []Word) []string {
	all := make([]string, len(words))
	for i, word := range words {
		all[i] = string(word)
	}
	return all
}

// receiver reads the name of an operation, and finds the process that has it: the file's own before those that it uses.
// PROCESS.OP names one of those.
func (r *reader) receiver(n *source.Node) (process, operation string) {
	name := r.word(n, "the name of an operation")
	for _, p := range r.processes {
		if p.Operations[name] != nil {
			return p.Name, name
		}
	}
	var choices []string
	for _, p := range r.processes {
		if operation, ok := strings.CutPrefix(name, p.Name+"."); ok && p.Operations[operation] != nil {
			return p.Name, operation
		}
		if r.compared <= maxCompared {
			choices = slices.AppendSeq(choices, maps.Keys(p.Operations))
		}
	}
	if slices.Sort(choices); name != "" && r.process != nil {
		r.unknown(n.Pos, "the process has no operation", name, slices.Compact(choices))
	}
	return "", name
}

// operation reads the name of an operation of the process, or of one that it uses.
func (r *reader) operation(n *source.Node) string {
	_, name := r.receiver(n)
	return name
}

// unconsumed also takes a PARTNER.OP, as a send that is given up is a dead message.
func (r *reader) unconsumed(n *source.Node) string {
	if _, found := slices.BinarySearch(r.invoked, n.Text); found {
		return n.Text
	}
	return r.operation(n)
}

// request reads the name of an operation that has a reply.
func (r *reader) request(n *source.Node) string {
	process, name := r.receiver(n)
	if process != "" && !slices.ContainsFunc(r.processes, func(p *segno.Process) bool { return p.Operations[name] != nil && p.Operations[name].Request }) {
		r.Errorf(n.Pos, "the process never replies to %s, which is one-way", name)
	}
	return name
}

// written reads the name of a task, a milestone, a decision or a process, which one of the processes must have.
func (r *reader) written(n *source.Node, kind string) string {
	name := r.word(n, "the name of a "+kind)
	if _, found := slices.BinarySearch(r.names[kind], name); !found && name != "" && r.process != nil {
		r.unknown(n.Pos, "there is no "+kind, name, r.names[kind])
	}
	return name
}

// gatherNames finds all that a test may name in the process and in those that it uses.
func (r *reader) gatherNames() {
	r.processes, r.names = withUsed(r.process), map[string][]string{}
	add := func(kind, name string) { r.names[kind] = append(r.names[kind], name) }
	for _, p := range r.processes {
		add("process", p.Name)
		for name, partner := range p.Partners {
			for _, operation := range partner.Operations {
				r.invoked = append(r.invoked, name+"."+operation)
			}
		}
		for _, activity := range p.Activities {
			switch kind := activity.Kind.(type) {
			case *dsl.Task:
				add("task", kind.Name)
			case *dsl.Milestone:
				add("milestone", kind.Name)
			case *dsl.Decide:
				add("decision", kind.Decision)
			}
		}
	}
	slices.Sort(r.invoked)
	r.invoked = slices.Compact(r.invoked)
	for kind, names := range r.names {
		slices.Sort(names)
		r.names[kind] = slices.Compact(names)
	}
}

// callee reads a PARTNER.OP that the process invokes.
func (r *reader) callee(n *source.Node) string {
	name := r.word(n, "a partner's operation, PARTNER.OP")
	if name != "" {
		r.checkInvoked(n.Pos, name)
	}
	return name
}

func (r *reader) checkInvoked(pos source.Pos, name string) {
	if _, found := slices.BinarySearch(r.invoked, name); !found && r.process != nil {
		r.unknown(pos, "the process never invokes", name, r.invoked)
	}
}

// instance reads the id of an instance, which may be omitted.
func (r *reader) instance(n *source.Node) string {
	if n == nil {
		return ""
	}
	if id, err := strconv.Atoi(n.Text); err != nil || id < 1 || strconv.Itoa(id) != n.Text {
		r.Errorf(n.Pos, "instance must be an instance's id: 1 for the first to start, 2 for the second, and so on")
	}
	return n.Text
}

// faultName reads a fault's name as the process has it. It is "" for null, which means no fault.
func (r *reader) faultName(n *source.Node) string {
	if n.Kind == source.Null {
		return ""
	}
	name := r.word(n, "the name of a fault, or null for none")
	if r.process == nil {
		return name
	}
	return r.process.FaultName(name)
}
