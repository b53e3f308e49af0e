package segnotest

import (
	"maps"
	"slices"
	"strconv"
	"strings"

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

// operation reads the name of an operation of the process.
func (r *reader) operation(n *source.Node) string {
	name := r.word(n, "the name of an operation")
	if name != "" && r.process != nil && r.process.Operations[name] == nil {
		var choices []string
		if r.compared <= maxCompared {
			choices = slices.Sorted(maps.Keys(r.process.Operations))
		}
		r.unknown(n.Pos, "the process has no operation", name, choices)
	}
	return name
}

// request reads the name of an operation that has a reply.
func (r *reader) request(n *source.Node) string {
	name := r.operation(n)
	if r.process != nil && r.process.Operations[name] != nil && !r.process.Operations[name].Request {
		r.Errorf(n.Pos, "the process never replies to %s, which is one-way", name)
	}
	return name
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
