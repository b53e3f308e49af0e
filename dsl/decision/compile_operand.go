package decision

import (
	"cmp"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/segno/segno/expr"
)

var otherQuotes = regexp.MustCompile(`^['“„‘«].*['“”’»]$`)

// operand reads one value of a cell.
func (r *cellReader) operand(text string, lone bool) (*operand, bool) {
	switch {
	case text == "":
		return nil, r.refuse("a value is missing in "+quote(r.node.Text), `for a range with one end, write a comparison, such as ">= 100"`)
	case text[0] == '"':
		unquoted, err := strconv.Unquote(text)
		return &operand{value: unquoted}, err == nil || r.refuse("the quotes in "+quote(text)+" must go around one whole text", `write \" for a quote within it`)
	case otherQuotes.MatchString(text):
		return nil, r.refuse("these quotes would be part of the text "+quote(text), `inner quotes are straight double ones: '"a"'`)
	case strings.Contains(text, "${"):
		return r.holes(text)
	case r.declared[text] && (r.node.Plain || !lone):
		return nil, r.refuse(quote(text)+" is text here, but is also a name in the table",
			`write ${`+text+`} for a constant's value, or '"`+text+`"' for the text; compare two inputs in a condition`)
	}
	if !lone {
		if value, err := expr.ParseJSON([]byte(text)); err == nil {
			return &operand{value: value}, true
		}
	}
	if !lone && strings.ContainsAny(text, "()") {
		return nil, r.refuse(quote(text)+" has brackets, but a cell is no expression", `put an expression over constants in ${…}, and text in inner quotes`)
	}
	o := r.value(text)
	o.word = text
	return o, true
}

// value takes text that reads as a time or a duration for one.
func (r *cellReader) value(v expr.Value) *operand {
	if text, ok := v.(string); ok {
		if t, err := expr.AsTime(text, r.context.Zone); err == nil {
			return &operand{value: t, word: text}
		}
		if d, err := expr.ParseDuration(text); err == nil && strings.ContainsFunc(text, unicode.IsLetter) { // a bare 0 reads as one too
			return &operand{value: d, word: text}
		}
	}
	return &operand{value: v}
}

func (r *cellReader) holes(text string) (*operand, bool) {
	template, err := expr.CompileText(text, r.context)
	if err != nil {
		mistakes, _ := errors.AsType[expr.CompileErrors](err)
		for _, m := range mistakes {
			m.Offset += strings.Index(r.node.Text, text)
		}
		r.file.ReportCompile(r.node, err, r.names)
		return nil, false
	}
	value, ok := r.computeNow(template, r.node.Pos, "a cell")
	return r.value(value), ok
}

// end reads an end of a range. Text needs quotes there, so that a mistyped number is not compared as text.
func (r *cellReader) end(text string, open bool) (*operand, bool) {
	o, ok := r.operand(text, false)
	if !ok {
		return nil, false
	}
	if !isOrdered(o.value) || o.word != "" && expr.TypeName(o.value) == textType {
		return nil, r.refuse("cannot compare with "+quote(text)+": it is not a number, a time, a duration or text in quotes",
			`write one as 1000.5, 2030-01-31, 3d or "M", and two comparisons as a range, "[1..5)"`)
	}
	return &operand{value: o.value, open: open}, true
}

func (t test) operands() []*operand {
	switch {
	case t.equal != nil:
		return []*operand{t.equal}
	case t.low != nil && t.high != nil:
		return []*operand{t.low, t.high}
	}
	return []*operand{cmp.Or(t.low, t.high)}
}

// settleType gives an input the type that most of its cells' values have, and returns the cells that keep to it.
func (c *compiler) settleType(in *input, cells []*writtenCell, unsound map[*rule]bool) []*writtenCell {
	certain, words := map[string]int{}, map[string]bool{}
	for _, w := range cells {
		for _, t := range w.tests {
			for _, o := range t.operands() {
				if kind := expr.TypeName(o.value); o.word != "" && kind != textType {
					words[kind] = true
				} else if o.value != nil {
					if certain[kind]++; certain[kind] > certain[in.kind] {
						in.kind = kind
					}
				}
			}
		}
	}
	switch {
	case in.kind != "":
	case words[timeType] && words[durationType]:
		in.kind = textType
	case words[timeType]:
		in.kind = timeType
	case words[durationType]:
		in.kind = durationType
	}
	var good []*writtenCell
	for _, w := range cells {
		if stray := w.conform(in.kind); stray != nil {
			c.file.Errorf(w.pos, "%s is %s, but elsewhere %s is compared with %s", show(stray), expr.TypeName(stray), in.name, in.kind).
				Suggestion = `an input has one type: write a number or a boolean without quotes, and digits that are text as "7"`
			unsound[w.rule] = true
		} else {
			good = append(good, w)
		}
	}
	return good
}

// conform makes text of the words if that is the type, and returns a value of another type, or nil.
func (w *writtenCell) conform(kind string) expr.Value {
	for _, t := range w.tests {
		for _, o := range t.operands() {
			if kind == textType && o.word != "" {
				o.value = o.word
			}
			if o.value != nil && expr.TypeName(o.value) != kind {
				return o.value
			}
		}
	}
	return nil
}
