package dsl

import (
	"fmt"
	"slices"

	"github.com/segno/segno/dsl/source"
)

// synonyms are words of other languages, and what this one says instead.
var synonyms = map[string][]string{
	"steps": {"do"}, "then": {"do"}, "body": {"do"}, "activities": {"do"},
	"vars": {"variables"}, "version": {"segno"}, "name": {"process"},
	"if": {"switch", "when"}, "condition": {"when"}, "case": {"when"}, "else": {"otherwise"}, "default": {"otherwise"},
	"parallel": {"flow"}, "fork": {"flow"}, "for": {"forEach"}, "until": {"repeatUntil"},
	"sleep": {"wait"}, "delay": {"wait"}, "set": {"assign"}, "raise": {"throw"}, "print": {"log"},
	"terminate": {"exit"}, "noop": {"empty"}, "compensateScope": {"compensate"}, "try": {"scope"},
	"input": {"with"}, "args": {"with"}, "data": {"with"}, "output": {"into"}, "result": {"into"},
	"retries": {"retry", "attempts"}, "maxAttempts": {"attempts"}, "backoff": {"factor"}, "every": {"repeatEvery"},
	"undo": {"compensationHandler"}, "compensation": {"compensationHandler"}, "onError": {"faultHandlers"},
	"correlations": {"correlate"}, "dependsOn": {"after"}, "needs": {"after"},
	"subprocess": {"call"}, "humanTask": {"task"}, "userTask": {"task"}, "decision": {"decide"}, "assignee": {"candidates"}, "async": {"detach"},
}

// twins are keys that mean the same in a pick and in eventHandlers.
var twins = map[string]string{"onEvent": "onMessage", "onMessage": "onEvent"}

// meant returns the choice that word is a misspelling or a synonym of.
func meant(word string, choices []string) (string, bool) {
	for _, synonym := range append(slices.Clone(synonyms[word]), twins[word]) {
		if slices.Contains(choices, synonym) {
			return synonym, true
		}
	}
	if len(homes(word)) > 0 {
		return "", false
	}
	return source.Nearest(word, choices)
}

// homes says where a key may stand.
func homes(name string) []string {
	var places []string
	common := slices.ContainsFunc(commonKeys, func(k key) bool { return k.name == name })
	if common {
		places = append(places, "any activity")
	}
	for _, f := range allForms {
		if f.key(name) == nil {
			continue
		}
		switch isActivity := slices.Contains(activityForms, f); {
		case isActivity && f.head() == name:
			places = append(places, "its own in a list of activities, such as do")
		case !isActivity || !common:
			places = append(places, f.what)
		}
	}
	return places
}

// strayKey reports a key that its form does not have, and returns the key that was probably meant, or nil.
func (c *compiler) strayKey(n *source.Node, in *fields) *key {
	f, word := in.form, shorten(n.Text)
	name, ok := meant(word, f.names())
	places := homes(word)
	var message string
	// A form that was guessed from this very key is no help in saying where the key stands.
	switch guessed := name == f.head() && !in.has(name) && isHeaded(f); {
	case len(places) > 0 && guessed:
		message = fmt.Sprintf("%q cannot stand here: it may stand on %s", word, list(places, "or"))
	case len(places) > 0:
		message = fmt.Sprintf("%q cannot stand on %s: it may stand on %s", word, f.what, list(places, "or"))
	case guessed && slices.Contains(activityForms, f):
		message = fmt.Sprintf("unknown activity %q", word)
	case guessed:
		message = fmt.Sprintf("unknown key %q", word)
	default:
		message = fmt.Sprintf("unknown key %q in %s", word, f.what)
	}
	switch {
	case ok:
		c.errorf(n.Pos, "%s; did you mean %q?", message, name).Suggestion = "write " + name
		if !in.has(name) {
			return f.key(name)
		}
	case len(places) > 0:
		c.errorf(n.Pos, "%s", message).Suggestion = advice(word, f)
	default:
		c.errorf(n.Pos, "%s, whose keys are %s", message, list(f.names(), "and"))
	}
	return nil
}

func advice(word string, f *form) string {
	switch {
	case word == "repeatEvery":
		return "only an event handler repeats: under eventHandlers, write onAlarm: {repeatEvery: 1h}"
	case slices.Contains(activityForms, f) && activityNamed("scope").key(word) != nil:
		return fmt.Sprintf("put the %s in a scope that has %s", f.head(), word)
	}
	return "the keys here are " + list(f.names(), "and")
}

// intendedForm returns the form whose first key is misspelt in n, or nil.
func intendedForm(n *source.Node, forms []*form) *form {
	names := heads(forms)
	for i, e := range n.Entries {
		word := e.Key.Text
		if i > 0 && len(homes(word)) > 0 {
			continue
		}
		if name, ok := meant(word, names); ok {
			if f := forms[slices.Index(names, name)]; f.key(word) == nil {
				return f
			}
		}
	}
	return nil
}

// formless reports a map that has none of the keys that would say what it is.
func (c *compiler) formless(n *source.Node, what string, forms []*form) {
	needs := fmt.Sprintf("%s needs exactly one of the keys %s", what, list(heads(forms), "or"))
	for _, e := range n.Entries {
		word := shorten(e.Key.Text)
		if slices.ContainsFunc(forms, func(f *form) bool { return f.key(word) != nil }) {
			continue
		}
		if places := homes(word); len(places) > 0 {
			c.errorf(e.Key.Pos, "%q cannot stand here: it may stand on %s; %s", word, list(places, "or"), needs)
		} else {
			c.errorf(e.Key.Pos, "unknown key %q: %s", word, needs)
		}
		return
	}
	if len(n.Entries) == 0 {
		c.errorf(n.Pos, "%s", needs)
		return
	}
	var words []string
	for _, e := range n.Entries {
		words = append(words, e.Key.Text)
	}
	c.errorf(n.Pos, "%s, but this has only %s", needs, list(words, "and")).
		Suggestion = `if this belongs to the entry above, remove its "- "`
}

// lost remembers the names in what the parser refused. That one of them is unknown or unused is then no news.
type lost struct {
	words, variables map[string]bool
}

func (l lost) add(e source.Entry) {
	l.words[e.Key.Text] = true
	if slices.Contains([]string{"into", "forEach", "variables", "types", "constants"}, e.Key.Text) {
		l.addVariables(e.Value)
	}
	l.addNode(e.Value)
}

func (l lost) addVariables(n *source.Node) {
	if n.Text != "" {
		l.variables[n.Text] = true
	}
	for _, item := range n.Items {
		l.addVariables(item)
	}
	for _, e := range n.Entries {
		l.variables[e.Key.Text] = true
	}
}

func (l lost) addNode(n *source.Node) {
	if n.Text != "" {
		l.words[n.Text] = true
	}
	for _, item := range n.Items {
		l.addNode(item)
	}
	for _, e := range n.Entries {
		l.add(e)
	}
}
