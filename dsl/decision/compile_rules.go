package decision

import (
	"slices"
	"strings"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

// rules compiles the rules, and returns those of which it is certain what they match.
func (c *compiler) rules(n *source.Node) []*rule {
	if n == nil {
		return nil
	}
	if len(n.Items) == 0 {
		c.file.Errorf(n.Pos, "rules must be a list of at least one rule").Suggestion = `write each as - {when: {amount: "> 100"}, then: manager}`
	}
	written := make([][]*writtenCell, len(c.table.inputs))
	unsound, rowNamed := map[*rule]bool{}, map[string]int{}
	for i, item := range n.Items {
		r := &rule{row: i + 1, pos: item.Pos}
		before := c.file.Reports()
		if !c.fields(item, "a rule", ruleKeys) {
			continue
		}
		c.table.rules = append(c.table.rules, r)
		whole := c.when(r, item, written)
		unsound[r] = !whole || c.file.Reports() > before
		c.description(item)
		if name := item.Get("name"); name != nil {
			r.name = c.name(name, "a rule")
			if row := rowNamed[r.name]; row > 0 && r.name != "" {
				c.file.Errorf(name.Pos, "row %d is already named %s", row, quote(r.name))
			}
			rowNamed[r.name] = r.row
		}
		c.then(r, item.Get("then"))
	}
	for column, in := range c.table.inputs {
		good := c.settleType(in, written[column], unsound)
		in.cut(good)
		for _, w := range good {
			places := in.places(w)
			if len(places) == 0 {
				c.file.Errorf(w.pos, "no value of %s matches this cell", in.name).Suggestion = "a range goes from its lower end to its higher"
				unsound[w.rule] = true
			}
			w.rule.cells = append(w.rule.cells, cell{column, places})
		}
	}
	return slices.DeleteFunc(slices.Clone(c.table.rules), func(r *rule) bool { return unsound[r] })
}

// when reads a rule's condition, and adds its cells to their columns. It returns whether all could be read.
func (c *compiler) when(r *rule, item *source.Node, written [][]*writtenCell) bool {
	when, and := item.Get("when"), item.Get("and")
	r.condition = c.file.Program(and, c.context, c.names)
	switch {
	case when == nil || when.Text == "-":
		return true
	case when.Kind == source.List || when.Kind == source.Null:
		c.file.Errorf(when.Pos, "when must be a map from input to cell, or a condition, not %s", when.Kind).
			Suggestion = "for a rule that always matches, leave when out"
		return false
	case when.Kind != source.Map:
		if and != nil {
			c.file.Errorf(and.Pos, "and goes with cells, but when is a condition already").Suggestion = "make one condition of the two"
		}
		r.condition = c.file.Program(when, c.context, c.names)
		return true
	}
	whole := true
	for _, e := range when.Entries {
		column, known := c.columns[e.Key.Text]
		if !known {
			c.unknownInput(e.Key)
		} else if e.Value.Text != "-" {
			w, ok := c.cell(e.Value)
			if ok {
				w.rule = r
				written[column] = append(written[column], w)
			}
			whole = whole && ok
		}
	}
	return whole
}

func (c *compiler) unknownInput(n *source.Node) {
	const suggested = 100
	names := c.inputNames[:min(len(c.inputNames), suggested)]
	if nearest, ok := source.Nearest(n.Text, names); ok {
		c.file.Errorf(n.Pos, "unknown input %s; did you mean %q?", quote(n.Text), nearest).Suggestion = "the inputs are " + strings.Join(names, ", ")
		return
	}
	c.file.Errorf(n.Pos, "unknown input %s", quote(n.Text)).Suggestion = "declare it under inputs; if it is part of a cell with a comma, put the cell in quotes"
}

func (c *compiler) then(r *rule, n *source.Node) {
	before := c.file.Reports()
	r.then = c.file.Template(n, c.context, c.names)
	if value, literal := r.then.Literal(); literal && n != nil && c.file.Reports() == before {
		if wants := c.table.aggregateWants(value); wants != "" {
			c.file.Errorf(n.Pos, "%s needs %s, not %s", c.table.aggregate, wants, expr.TypeName(value)).
				Suggestion = `write a duration as ${duration("3d")}`
		}
	}
}
