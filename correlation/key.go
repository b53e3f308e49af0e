// Package correlation computes the keys of messages, and holds the rules that decide a message's fate.
package correlation

import (
	"slices"
	"strings"
	"time"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
)

// Key is a value of a correlation set, as "set=part,part". Held messages wait under their keys and not
// under an instance, so a backlog passes from one holder of a key to the next without being touched.
type Key string

var escaper = strings.NewReplacer(`\`, `\\`, `,`, `\,`, `=`, `\=`)

// Address returns the key that an instance holds for its whole life, for messages sent to its id.
func Address(instance string) Key { return Key("=" + instance) }

// NewKey returns the key of a set that has these parts.
func NewKey(set string, parts ...string) Key {
	var key strings.Builder
	key.WriteString(escaper.Replace(set))
	separator := byte('=')
	for _, part := range parts {
		key.WriteByte(separator)
		key.WriteString(escaper.Replace(part))
		separator = ','
	}
	return Key(key.String())
}

// Spellings returns the keys of a set that a person may mean by some text: a value, or its parts with commas between.
// The set's name may come first. What looks like a number may be one, or text.
func Spellings(set, text string) []Key {
	parts := strings.Split(text, ",")
	keys := []Key{NewKey(set, text), NewKey(set, parts...), NewKey(set, asNumbers(parts)...)}
	name := string(NewKey(set, ""))
	if value, named := strings.CutPrefix(text, name); named {
		keys = append(keys, Key(name+strings.Join(asNumbers(strings.Split(value, ",")), ",")))
	}
	return keys
}

// asNumbers writes the parts that are numbers as a key has them.
func asNumbers(parts []string) []string {
	parts = slices.Clone(parts)
	for i, part := range parts {
		if number, ok := expr.ParseNumber(part); ok {
			parts[i], _ = expr.KeyText(number)
		}
	}
	return parts
}

// Of reports whether the key is one of this set's.
func (k Key) Of(set *dsl.CorrelationSet) bool {
	return strings.HasPrefix(string(k), escaper.Replace(set.ID)+"=")
}

// Subject is a message as keys and an operation's id and when see it.
type Subject struct {
	Process *dsl.Process
	Body    expr.Value
	Time    time.Time
}

// Variable implements expr.Env.
func (m *Subject) Variable(name string) (expr.Value, error) {
	if name == "message" {
		return m.Body, nil
	}
	if value, ok := m.Process.Constants[name]; ok {
		return value, nil
	}
	return nil, expr.Faultf(expr.SubLanguageExecutionFault, "there is no variable %s here", name)
}

// Now implements expr.Env.
func (m *Subject) Now() time.Time { return m.Time.In(m.Process.Zone) }

// Key computes the message's key in one set.
func (m *Subject) Key(set *dsl.CorrelationSet, parts []*expr.Program) (Key, error) {
	texts := make([]string, len(parts))
	for i, part := range parts {
		var err error
		if texts[i], err = m.text(part); err != nil {
			return "", err
		}
	}
	return NewKey(set.ID, texts...), nil
}

func (m *Subject) text(part *expr.Program) (string, error) {
	value, err := part.Eval(m)
	if err != nil {
		return "", err
	}
	text, ok := expr.KeyText(value)
	if !ok {
		return "", expr.Faultf(expr.InvalidExpressionValue, "%s is %s, which cannot be a key", part, expr.TypeName(value))
	}
	return text, nil
}

// Selector describes the messages that a waiting activity would take.
type Selector struct {
	Operation string
	// Under lists the keys to look under.
	Under []Key
	// Required lists the keys that the message must all have.
	Required []Key
}

// Accepts reports whether a message that was found under one of the selector's keys will do.
func (s Selector) Accepts(keys []Key) bool {
	for _, required := range s.Required {
		if !slices.Contains(keys, required) {
			return false
		}
	}
	return true
}
