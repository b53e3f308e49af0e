package dsl

import (
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

// MockBinding has a partner's answers, by operation.
type MockBinding map[string][]Answer

var mockBinding = connector{
	name: "mock",
	keys: object{"mock": object{
		"type":                 []any{"object", "null"},
		"description":          "Each operation's answers in order, the last one repeating. Other operations answer null.",
		"additionalProperties": object{"anyOf": []any{answerSchema, object{"type": "array", "minItems": 1, "items": answerSchema}}},
	}},
	read: func(f *source.File, n *source.Node, c *expr.Context) any {
		answers := MockBinding{}
		for _, entry := range bindingEntries(f, n.Get("mock"), "mock", "an operation to its answers") {
			answers[entry.Key.Text] = ReadAnswers(f, entry.Value, c)
		}
		return answers
	},
}

var answerSchema = object{
	"type":                 "object",
	"additionalProperties": false,
	"properties": object{
		"reply":   object{"description": "The value to answer with. It sees message."},
		"fault":   object{"type": "string", "description": "The fault to answer with."},
		"with":    object{"description": "The fault's data. It sees message."},
		"message": object{"description": "The fault's text. It sees message."},
		"takes":   object{"type": "string", "description": "How long the answer takes, such as 2s."},
		"heldUp":  object{"type": "string", "description": "How long the call is held up before its timeout and takes begin, such as 1h."},
	},
	"not":  object{"required": []any{"reply", "fault"}},
	"if":   object{"anyOf": []any{object{"required": []any{"with"}}, object{"required": []any{"message"}}}},
	"then": object{"required": []any{"fault"}},
}

// Answer is what a mock does for one call: it fails if Fault is set, and else replies. Its templates see
// message, and any of them may be nil.
type Answer struct {
	Reply *expr.Template
	Fault string
	// With is the fault's data, and Message its text.
	With, Message *expr.Template
	HeldUp, Takes expr.Duration
}

// ReadAnswers reads the answers of one operation, a list or a single one, and records their errors in f.
// c gives their language, namespaces and zone, and may be nil; only message is in scope.
func ReadAnswers(f *source.File, n *source.Node, c *expr.Context) []Answer {
	if n == nil {
		return nil
	}
	var context expr.Context
	if c != nil {
		context = *c
	}
	context.Declared = func(name string) bool { return name == "message" }
	items := []*source.Node{n}
	if n.Kind == source.List {
		if items = n.Items; len(items) == 0 {
			f.Errorf(n.Pos, "expected at least one answer, such as {reply: VALUE} or {fault: NAME}")
		}
	}
	answers := make([]Answer, len(items))
	for i, item := range items {
		answers[i] = readMockAnswer(f, item, &context)
	}
	return answers
}

func readMockAnswer(f *source.File, n *source.Node, c *expr.Context) Answer {
	if n.Kind != source.Map {
		f.Errorf(n.Pos, "an answer must be a map, {reply: VALUE} or {fault: NAME}, not %s", n.Kind)
		return Answer{}
	}
	before := f.Reports()
	f.Fields(n, "an answer", "reply", "fault", "with", "message", "takes", "heldUp")
	misspelt := f.Reports() > before
	var a Answer
	fault := n.Get("fault")
	for _, entry := range n.Entries {
		switch key := entry.Key.Text; {
		case key == "reply" && fault != nil:
			f.Errorf(entry.Key.Pos, "an answer has either reply or fault, not both")
		case (key == "with" || key == "message") && fault == nil && !misspelt:
			f.Errorf(entry.Key.Pos, "%s belongs to an answer with a fault; the value of a reply goes under reply", key)
		case key == "reply":
			a.Reply = f.Template(entry.Value, c, []string{"message"})
		case key == "with":
			a.With = f.Template(entry.Value, c, []string{"message"})
		case key == "message":
			a.Message = f.Template(entry.Value, c, []string{"message"})
		case key == "fault":
			a.Fault = readBindingFaultName(f, fault)
		case key == "takes":
			a.Takes = readDelay(f, entry)
		case key == "heldUp":
			a.HeldUp = readDelay(f, entry)
		}
	}
	return a
}

func readDelay(f *source.File, entry source.Entry) expr.Duration {
	d, err := expr.ParseDuration(entry.Value.Text)
	if err != nil || d.Months < 0 || d.Days < 0 || d.Clock < 0 {
		f.Errorf(entry.Value.Pos, "%s must be a duration that is not negative, such as 100ms, 2s or 3d", entry.Key.Text)
	}
	return d
}
