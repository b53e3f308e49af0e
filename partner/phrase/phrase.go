// Package phrase fills text that takes values from a call's message, such as an argument or a file's name.
package phrase

import (
	"fmt"
	"strings"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/partner"
)

// Phrase is text with holes.
type Phrase []Part

// Part is an expression over message, or else text.
type Part struct {
	Text string
	Hole *expr.Program
}

// Check says why a value, written as text, cannot stand after the text before it, or returns "".
type Check func(before string, value expr.Value, text string) (problem string)

// Fill returns the text for a call. A value that is null, has a NUL or fails the check is the fault
// invalidMessage, which names the place and the hole.
func (p Phrase) Fill(call partner.Call, place string, check Check) (string, error) {
	env := expr.Variables{Values: map[string]expr.Value{"message": call.Message}, Time: call.Time}
	var filled strings.Builder
	for _, part := range p {
		if part.Hole == nil {
			filled.WriteString(part.Text)
			continue
		}
		value, err := part.Hole.Eval(env)
		if err != nil {
			return "", err
		}
		text, problem := textOf(value)
		if problem == "" && check != nil {
			problem = check(filled.String(), value, text)
		}
		if problem != "" {
			return "", expr.Faultf(expr.InvalidMessage, "${%s} cannot go in %s of %s.%s: it %s", part.Hole, place, call.Partner, call.Operation, problem)
		}
		filled.WriteString(text)
	}
	return filled.String(), nil
}

// longestValue is more than any system takes in an argument or a name.
const longestValue = 1 << 20

func textOf(value expr.Value) (text, problem string) {
	if value == nil {
		return "", "is null"
	}
	if _, ok := expr.Size(value, longestValue); !ok {
		return "", fmt.Sprintf("is larger than %d bytes", longestValue)
	}
	if text = expr.Text(value); strings.Contains(text, "\x00") {
		return "", "holds a NUL character"
	}
	return text, ""
}

// Fixed returns the text of a phrase that has no holes.
func (p Phrase) Fixed() (string, bool) {
	var text strings.Builder
	for _, part := range p {
		if part.Hole != nil {
			return "", false
		}
		text.WriteString(part.Text)
	}
	return text.String(), true
}
