package bpel

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/segno/segno/bpel/document"
	"github.com/segno/segno/bpel/layout"
	"github.com/segno/segno/expr"
)

var (
	stringLiteral  = regexp.MustCompile(`^('[^']*'|"[^"]*")$`)
	schemaDuration = regexp.MustCompile(`^-?P(\d+Y)?(\d+M)?(\d+D)?(T(\d+H)?(\d+M)?(\d+(\.\d+)?S)?)?$`)
)

// constantText returns the text of an expression that is one string literal.
func constantText(xpath string) (string, bool) {
	if !stringLiteral.MatchString(xpath) {
		return "", false
	}
	return xpath[1 : len(xpath)-1], true
}

func hole(xpath string) *layout.Node { return layout.Text("${" + xpath + "}") }

// value is the value of an expression, which needs no hole if it is constant.
func value(xpath string) *layout.Node {
	if text, ok := constantText(xpath); ok {
		return plainText(text)
	}
	switch {
	case wholeNumber.MatchString(xpath):
		return layout.Bare(xpath)
	case xpath == "true()" || xpath == "false()":
		return boolean(xpath == "true()")
	}
	return hole(xpath)
}

// scalar is a hole for a count, a duration or a time. WS-BPEL converts a node-set for those by its first node.
func scalar(xpath string) *layout.Node {
	if strings.HasPrefix(xpath, "$") && strings.ContainsAny(xpath, "/[") {
		return hole("string(" + xpath + ")")
	}
	return hole(xpath)
}

// count translates an unsigned integer. A constant that is none stays in a hole, so that it faults when it is reached.
func (t *translator) count(e *document.Element) *layout.Node {
	xpath := t.expression(e)
	if n, err := strconv.ParseUint(xpath, 10, 32); err == nil {
		return layout.Bare(strconv.FormatUint(n, 10))
	}
	return scalar(xpath)
}

// moment translates the for, until and repeatEvery of a wait or an alarm.
func (t *translator) moment(e *document.Element) *layout.Node {
	n := layout.Map()
	if length := e.Child("for"); length != nil {
		n.Set("for", t.duration(length))
	}
	if deadline := e.Child("until"); deadline != nil {
		n.Set("until", t.deadline(deadline))
	}
	if period := e.Child("repeatEvery"); period != nil {
		n.Set("repeatEvery", t.duration(period))
	}
	switch {
	case n.IfAny() == nil:
		return hole(opaqueCall)
	case len(n.Keys()) == 1 && n.Get("for") != nil:
		return n.Get("for")
	}
	return n
}

func (t *translator) duration(e *document.Element) *layout.Node {
	xpath := t.expression(e)
	text, ok := constantText(xpath)
	if !ok {
		return scalar(xpath)
	}
	text = strings.TrimSpace(text)
	length, err := expr.ParseDuration(strings.TrimPrefix(text, "-"))
	negative := strings.HasPrefix(text, "-")
	switch {
	case err != nil || !schemaDuration.MatchString(text):
		return hole(t.fails(e.Pos, expr.InvalidExpressionValue, "%q is not a duration, such as PT30S", text))
	case e.Is("repeatEvery") && (negative || length == expr.Duration{}):
		return hole(t.fails(e.Pos, expr.InvalidExpressionValue, "repeatEvery must be longer than zero, not %q", text))
	case negative:
		return layout.Text("PT0S")
	}
	return layout.Text(text)
}

func (t *translator) deadline(e *document.Element) *layout.Node {
	xpath := t.expression(e)
	text, ok := constantText(xpath)
	if !ok {
		return scalar(xpath)
	}
	text = strings.TrimSpace(text)
	if _, ok := expr.ReadSchemaTime(text, time.UTC); !ok {
		return hole(t.fails(e.Pos, expr.InvalidExpressionValue, "%q is not a date or a time, such as 2030-01-31T09:00:00Z", text))
	}
	if _, err := expr.AsTime(text, time.UTC); err != nil {
		return hole(xpath) // only XML Schema writes a time so, as with 24:00:00
	}
	return layout.Text(text)
}
