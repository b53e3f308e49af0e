package decision

import (
	"regexp"
	"strings"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

// writtenCell matches a value that passes one of its tests, or if negated none.
type writtenCell struct {
	rule    *rule
	pos     source.Pos
	negated bool
	tests   []test
}

// test is equality with a value, or else a range, of which a comparison has only one end.
type test struct{ equal, low, high *operand }

type operand struct {
	value expr.Value
	// open says that an end of a range is not part of it.
	open bool
	// word is the value as written, if it is unquoted text, a time or a duration. Among text, 3d is text too.
	word string
}

// maxValues bounds what the cells of a table come to, since each can name a constant that is a long list.
const maxValues = 1_000_000

var (
	negation   = regexp.MustCompile(`(?is)^not\s*\((.*)\)$`)
	comparison = regexp.MustCompile(`(?s)^([<>=!]*[<>=]|[≤≥≠])\s*(.*)$`)
	operators  = map[string]string{"=<": "<=", "≤": "<=", "=>": ">=", "≥": ">=", "<>": "!=", "≠": "!="}
)

// cellReader reads one cell. Its methods return false after a mistake.
type cellReader struct {
	*compiler
	cell *writtenCell
	// node is the cell, or the item of its list that is being read.
	node *source.Node
}

func (c *compiler) cell(n *source.Node) (*writtenCell, bool) {
	r := &cellReader{c, &writtenCell{pos: n.Pos}, n}
	if n.Kind != source.List {
		return r.cell, r.scalar(true)
	}
	ok := len(n.Items) > 0 || r.refuse("an empty list matches nothing", `for any value, write "-"`)
	for _, r.node = range n.Items {
		ok = r.scalar(false) && ok
	}
	return r.cell, ok
}

func (r *cellReader) refuse(message, suggestion string) bool {
	r.file.Errorf(r.node.Pos, "%s", message).Suggestion = suggestion
	return false
}

// scalar reads the node, which is the whole cell or an item.
func (r *cellReader) scalar(whole bool) bool {
	n := r.node
	text := strings.TrimSpace(n.Text)
	switch {
	case n.Kind == source.List || n.Kind == source.Map:
		return r.refuse("expected a value, a comparison or a range, not "+n.Kind.String(), "put it in quotes")
	case text == "":
		return r.refuse("the cell is empty", `write "-" for any value, null for null or '""' for empty text, and put a comparison in quotes`)
	case n.Kind != source.Text:
		value, _ := r.file.Template(n, nil, nil).Literal()
		return (value != nil || n.Kind == source.Null) && r.add(test{equal: &operand{value: value}})
	}
	parts := split(text, ",")
	inner := negation.FindStringSubmatch(text)
	if rest, ok := strings.CutPrefix(text, "!="); ok && len(parts) == 1 {
		inner = []string{text, rest}
	}
	if inner == nil || !whole {
		if len(parts) > 1 {
			return r.refuse(quote(text)+" has a comma, and may be one value or several",
				`write several as a list, [a, b]; text in inner quotes, '"a, b"'; and a number as 1000.5`)
		}
		return r.test(text, true)
	}
	r.cell.negated = true
	ok := true
	for _, part := range split(inner[1], ",") {
		ok = r.test(part, false) && ok
	}
	return ok
}

// test reads a comparison, a range or a value. A lone value is all of a YAML scalar, which has found it to be text.
func (r *cellReader) test(text string, lone bool) bool {
	if negation.MatchString(text) || strings.HasPrefix(text, "!=") {
		return r.refuse("a negation must be the whole cell", "write not(a, b) for neither a nor b")
	}
	if strings.Trim(text, "-–—") == "" {
		return r.refuse("expected a value, not "+quote(text), `for any value, the whole cell is "-"`)
	}
	if m := comparison.FindStringSubmatch(text); m != nil {
		return r.comparison(m[1], m[2])
	}
	if ends := split(text, ".."); len(ends) > 1 || strings.ContainsAny(text[:1], "[]()") {
		return r.interval(text, ends)
	}
	o, ok := r.operand(text, lone)
	return ok && r.equal(o)
}

func (r *cellReader) comparison(operator, text string) bool {
	switch operator {
	case "=", "==":
		o, ok := r.operand(text, false)
		return ok && r.equal(o)
	case "<", "<=":
		high, ok := r.end(text, operator == "<")
		return ok && r.add(test{high: high})
	case ">", ">=":
		low, ok := r.end(text, operator == ">")
		return ok && r.add(test{low: low})
	}
	suggestion := "the comparisons are <, <=, >, >=, = and !="
	if meant, ok := operators[operator]; ok {
		suggestion = "write " + meant
	}
	return r.refuse("unknown comparison "+quote(operator), suggestion)
}

// interval takes one without brackets as closed, since that is what YAML leaves of an unquoted [1..5].
func (r *cellReader) interval(text string, ends []string) bool {
	opening, closing := text[:1], text[len(text)-1:]
	bracketed := strings.Contains("[(]", opening)
	if len(ends) != 2 || bracketed != strings.Contains("])[", closing) {
		return r.refuse(quote(text)+" is not a range", `write a range as "[100..500)", and text in inner quotes, '"(a)"'`)
	}
	if bracketed {
		ends[0], ends[1] = ends[0][1:], ends[1][:len(ends[1])-1]
	}
	low, lowOK := r.end(strings.TrimSpace(ends[0]), bracketed && opening != "[")
	high, highOK := r.end(strings.TrimSpace(ends[1]), bracketed && closing != "]")
	return lowOK && highOK && r.add(test{low: low, high: high})
}

// equal adds a test for a value, or for each item of a list that came out of a hole.
func (r *cellReader) equal(o *operand) bool {
	items, isList := o.value.([]any)
	if !isList {
		return r.add(test{equal: o})
	}
	for _, item := range items {
		if !r.add(test{equal: r.value(item)}) {
			return false
		}
	}
	return true
}

func (r *cellReader) add(t test) bool {
	if r.values++; r.values > maxValues {
		return r.values == maxValues+1 && r.refuse("the table is too large: the limit is a million values in its cells", "test a long list in an input, with in")
	}
	if o := t.equal; o != nil && o.value != nil && !isOrdered(o.value) && expr.TypeName(o.value) != booleanType {
		return r.refuse("a cell cannot hold "+expr.TypeName(o.value), "compare with it in a condition")
	}
	r.cell.tests = append(r.cell.tests, t)
	return true
}

// split cuts text at each separator that is outside quotes and holes, and trims the parts.
func split(text, separator string) []string {
	var parts []string
	start, braces := 0, 0
	var inQuote byte
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case inQuote != 0 && c == '\\':
			i++
		case inQuote != 0:
			if c == inQuote {
				inQuote = 0
			}
		case c == '"' || braces > 0 && (c == '\'' || c == '`'):
			inQuote = c
		case c == '{' && (braces > 0 || i > 0 && text[i-1] == '$'):
			braces++
		case c == '}' && braces > 0:
			braces--
		case braces == 0 && i >= start && strings.HasPrefix(text[i:], separator):
			parts, start = append(parts, strings.TrimSpace(text[start:i])), i+len(separator)
		}
	}
	return append(parts, strings.TrimSpace(text[start:]))
}
