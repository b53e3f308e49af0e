package decision

import (
	"slices"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

// settings reads the keys that mean what they do in a process.
func (c *compiler) settings(root *source.Node) {
	c.context = &expr.Context{Declared: func(name string) bool { return c.declared[name] }}
	if n := root.Get("language"); n != nil && c.choice(n, "language", languages) == "xpath" {
		c.context.Language = expr.LanguageXPath
	}
	if n := root.Get("timeZone"); n != nil {
		var err error
		if c.context.Zone, err = expr.LoadZone(n.Text); err != nil {
			c.file.Errorf(n.Pos, "timeZone must be an IANA zone, such as Europe/Berlin or UTC, not %s", describe(n))
		}
	}
	c.context.Namespaces = c.file.Namespaces(c.entries(root.Get("namespaces"), "namespaces", "prefix to URI"))
	c.constants(root.Get("constants"))
}

func (c *compiler) constants(n *source.Node) {
	c.table.constants = map[string]expr.Value{}
	room := source.ConstantBytes
	for _, e := range c.entries(n, "constants", "name to value") {
		before := c.file.Reports()
		template := c.file.Template(e.Value, c.context, c.names)
		c.declare(e.Key, "a constant")
		if c.file.Reports() > before || room < 0 {
			continue
		}
		value, ok := c.computeNow(template, e.Value.Pos, "a constant")
		if !ok {
			continue
		}
		size, ok := expr.Size(value, room)
		if room -= size; !ok {
			c.file.Errorf(e.Key.Pos, "the constant %s is too large or too deep: the limit for all constants is %d MiB", quote(e.Key.Text), source.ConstantBytes>>20)
			room = -1
			continue
		}
		c.table.constants[e.Key.Text] = value
	}
}

// declare makes a name visible to the expressions that follow.
func (c *compiler) declare(n *source.Node, what string) {
	name := n.Text
	taken := c.declared[name] || name == "input"
	c.declared[name], c.names = true, append(c.names, name)
	reference := name
	if c.context.Language == expr.LanguageXPath {
		reference = "$" + name
	}
	if taken {
		c.file.Errorf(n.Pos, "%s cannot be named %s: the table already has that name", what, quote(name))
	} else if p, err := expr.Compile(reference, c.context); err != nil || !slices.Equal(p.Variables(), []string{name}) {
		c.file.Errorf(n.Pos, "%s cannot be the name of %s: a name has only letters, digits and _, starts with no digit, and is no reserved word",
			quote(name), what)
	}
}

// computeNow computes a value from the constants alone.
func (c *compiler) computeNow(template *expr.Template, pos source.Pos, what string) (expr.Value, bool) {
	const advice = "compare with it in a condition, under when or and"
	env := &source.ConstantEnv{Values: c.table.constants}
	value, err := template.Eval(env)
	_, isInput := c.columns[env.Missing]
	switch {
	case isInput || env.Missing == "input":
		c.file.Errorf(pos, "%s cannot use %s: it is computed when the file is checked, from constants", what, env.Missing).Suggestion = advice
	case env.Missing != "": // a constant that has been refused
	case env.Clock:
		c.file.Errorf(pos, "%s cannot use now(): it is computed when the file is checked", what).Suggestion = "use it in an input or a condition"
	case err != nil:
		c.file.Errorf(pos, "%s cannot be computed: %v", what, err)
	default:
		return value, true
	}
	return nil, false
}
