package decision

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

// compiler goes on after a mistake, so that all are reported at once.
type compiler struct {
	file    *source.File
	table   *Table
	context *expr.Context
	// declared has the names that expressions can see so far, and names has them in order.
	declared map[string]bool
	names    []string
	// columns has the index of each input, and inputNames their names in order.
	columns    map[string]int
	inputNames []string
	// values counts the values in all cells so far.
	values int
}

// Compile checks and compiles the table at root, which is all or part of f.
// It records mistakes in f, and returns nil if f then has any.
func Compile(f *source.File, root *source.Node) *Table {
	t := &Table{File: f.Name, Source: f.Data, Version: fmt.Sprintf("%x", sha256.Sum256(f.Data))}
	c := &compiler{file: f, table: t, declared: map[string]bool{}, columns: map[string]int{}}
	if !c.fields(root, "a decision table", tableKeys) {
		return nil
	}
	if n := root.Get("segno"); n != nil && (n.Kind != source.Number || n.Text != "1") {
		f.Errorf(n.Pos, "segno must be the language version, 1")
	}
	if n := root.Get("decision"); n != nil {
		t.Name, t.Pos = c.name(n, "a decision table"), n.Pos
	}
	t.Description = c.description(root)
	c.policy(root)
	c.settings(root)
	c.inputs(root.Get("inputs"))
	sound := c.rules(root.Get("rules"))
	if n := root.Get("default"); n != nil {
		t.fallback = f.Template(n, c.context, c.names)
	}
	c.checkRules(sound)
	if f.Err() != nil {
		return nil
	}
	return t
}

// fields reports the keys of n that are unknown or missing, and returns whether n is a map.
func (c *compiler) fields(n *source.Node, what string, keys []key) bool {
	names := make([]string, len(keys))
	for i, k := range keys {
		names[i] = k.name
	}
	if !c.file.Fields(n, what, names...) {
		return false
	}
	for _, k := range keys {
		misspelt := func(e source.Entry) bool {
			nearest, _ := source.Nearest(e.Key.Text, names)
			return nearest == k.name && !slices.Contains(names, e.Key.Text)
		}
		if k.required && n.Get(k.name) == nil && !slices.ContainsFunc(n.Entries, misspelt) {
			c.file.Errorf(n.Pos, "%s needs %s", what, k.name).Suggestion = k.name + ": " + k.help
		}
	}
	return true
}

func (c *compiler) policy(root *source.Node) {
	t := c.table
	t.policy = unique
	if n := root.Get("hitPolicy"); n != nil {
		t.policy = c.choice(n, "hitPolicy", policies)
	}
	if n := root.Get("aggregate"); n != nil {
		t.aggregate = c.choice(n, "aggregate", aggregates)
		if t.policy == unique || t.policy == first {
			c.file.Errorf(n.Pos, "aggregate needs the results of several rules, and %s gives one", t.policy).Suggestion = "write hitPolicy: collect"
			t.policy = ""
		}
	}
}

// choice returns the word at n, or "" if it is not one of the choices.
func (c *compiler) choice(n *source.Node, key string, choices []string) string {
	if slices.Contains(choices, n.Text) {
		return n.Text
	}
	e := c.file.Errorf(n.Pos, "%s must be %s, not %s", key, list(choices, "or"), describe(n))
	if nearest, ok := source.Nearest(strings.ToLower(n.Text), choices); ok {
		e.Suggestion = "write " + nearest
	}
	return ""
}

// name returns the name that n gives to something, or "" if it is refused.
func (c *compiler) name(n *source.Node, what string) string {
	switch {
	case n.Kind == source.Null || strings.TrimSpace(n.Text) == "":
		c.file.Errorf(n.Pos, "the name of %s must be text, not %s", what, describe(n))
	case strings.Contains(n.Text, "${"):
		c.file.Errorf(n.Pos, "the name of %s cannot be computed: write it as it is, without ${…}", what)
	case strings.ContainsFunc(n.Text, unicode.IsControl):
		c.file.Errorf(n.Pos, "the name of %s must be one line, without control characters", what)
	default:
		return n.Text
	}
	return ""
}

func (c *compiler) description(of *source.Node) string {
	n := of.Get("description")
	if n == nil || n.Kind == source.Null {
		return ""
	}
	if n.Kind == source.List || n.Kind == source.Map {
		c.file.Errorf(n.Pos, "description must be text, not %s", n.Kind).Suggestion = "put it in quotes"
	}
	return n.Text
}

// entries returns those of a map that may be absent or empty.
func (c *compiler) entries(n *source.Node, key, from string) []source.Entry {
	if n == nil || n.Kind == source.Null {
		return nil
	}
	if n.Kind != source.Map {
		c.file.Errorf(n.Pos, "%s must be a map from %s, not %s", key, from, n.Kind)
	}
	return n.Entries
}

func (c *compiler) inputs(n *source.Node) {
	c.declared["input"], c.names = true, append(c.names, "input")
	for _, e := range c.entries(n, "inputs", "name to expression, such as {amount: input.amount}") {
		in := &input{name: e.Key.Text, program: c.file.Program(e.Value, c.context, c.names)}
		c.declare(e.Key, "an input")
		c.columns[in.name], c.inputNames = len(c.table.inputs), append(c.inputNames, in.name)
		c.table.inputs = append(c.table.inputs, in)
	}
}
