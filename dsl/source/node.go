package source

import (
	"regexp"
	"slices"
	"strings"
)

// Kind is the type of a node.
type Kind uint8

// The kinds of node.
const (
	Null Kind = iota
	Bool
	Number
	Text
	List
	Map
)

// String names the kind as a message would: "a list".
func (k Kind) String() string {
	return [...]string{"nothing", "a boolean", "a number", "text", "a list", "a map"}[k]
}

// Node is a YAML value, with aliases and merges resolved. An alias is the very node of its anchor, so nodes
// must not be changed.
type Node struct {
	Kind Kind
	Pos  Pos
	// Text is a scalar as written: "" for a value that was left out, "null" for one that says so. A boolean
	// that is not a key is "true" or "false".
	Text string
	// Plain is true of a scalar without quotes.
	Plain bool
	Items []*Node
	// Entries are in written order. Each key is a scalar, and no two have the same Text.
	Entries []Entry

	style   rune // the quote around a scalar, '|' for either kind of block, or 0
	inFlow  bool // it stands inside {} or []
	noColon bool // it is the null of a key that stands alone inside {}
}

// Entry is a key of a map, and its value.
type Entry struct{ Key, Value *Node }

// Get returns the value of a key, or nil if n is nil, is not a map or has no such key.
func (n *Node) Get(key string) *Node {
	if n == nil {
		return nil
	}
	for _, entry := range n.Entries {
		if entry.Key.Text == key {
			return entry.Value
		}
	}
	return nil
}

var jsonNumber = regexp.MustCompile(`^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?$`)

// plainKind applies YAML 1.2's core schema, with JSON's numbers in place of its own.
func plainKind(text string) Kind {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return Null
	case "true", "True", "TRUE", "false", "False", "FALSE":
		return Bool
	}
	if jsonNumber.MatchString(text) {
		return Number
	}
	return Text
}

// Fields reports n if it is not a map, and each key of it that is not allowed; what names n in the messages.
// It returns whether n is a map, so that the caller goes on to the keys that it knows.
func (f *File) Fields(n *Node, what string, allowed ...string) bool {
	if n == nil {
		return false
	}
	keys := strings.Join(allowed, ", ")
	if n.Kind != Map {
		f.Errorf(n.Pos, "%s must be a map, not %s", what, n.Kind).Suggestion = "its keys are " + keys
		return false
	}
	for _, entry := range n.Entries {
		key := entry.Key
		if slices.Contains(allowed, key.Text) {
			continue
		}
		written := shorten(key.Text, maxQuoted)
		if name, _, ok := strings.Cut(key.Text, ":"); ok && slices.Contains(allowed, name) {
			f.Errorf(key.Pos, "unknown key %q in %s; put a space after %q", written, what, name+":")
		} else if nearest, ok := Nearest(key.Text, allowed); ok {
			f.Errorf(key.Pos, "unknown key %q in %s; did you mean %q?", written, what, nearest).Suggestion = "its keys are " + keys
		} else {
			f.Errorf(key.Pos, "unknown key %q in %s; its keys are %s", written, what, keys)
		}
	}
	return true
}
