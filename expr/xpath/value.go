package xpath

import (
	"math"
	"strconv"
	"strings"

	"github.com/segno/segno/expr/xmltree"
)

type valueType uint8

const (
	anyType valueType = iota // not known before evaluation
	booleanType
	numberType
	stringType
	nodeSetType
)

func (t valueType) String() string {
	return [...]string{"a value", "a boolean", "a number", "a string", "a node-set"}[t]
}

func typeOf(v Value) valueType {
	switch v.(type) {
	case bool:
		return booleanType
	case float64:
		return numberType
	case string:
		return stringType
	}
	return nodeSetType
}

// TypeName returns the name of a value's type, with its article.
func TypeName(v Value) string { return typeOf(v).String() }

// Boolean is XPath's boolean().
func Boolean(v Value) bool {
	switch v := v.(type) {
	case bool:
		return v
	case float64:
		return v != 0 && !math.IsNaN(v)
	case string:
		return v != ""
	}
	return len(v.(NodeSet)) > 0
}

func (e *evaluation) number(v Value) float64 {
	switch v := v.(type) {
	case float64:
		return v
	case bool:
		if v {
			return 1
		}
		return 0
	}
	return parseNumber(e.string(v))
}

func (e *evaluation) string(v Value) string {
	switch v := v.(type) {
	case string:
		e.spend(len(v) / bytesPerStep)
		return v
	case float64:
		return FormatNumber(v)
	case bool:
		return strconv.FormatBool(v)
	}
	if nodes := v.(NodeSet); len(nodes) > 0 {
		return e.text(nodes[0])
	}
	return ""
}

// text is Node.Text, accounted for.
func (e *evaluation) text(n Node) string {
	steps := 1
	if kind := n.Kind(); kind == RootNode || kind == xmltree.Element {
		at := max(0, int(n.at))
		steps = n.doc.tree.End(at) - at
	}
	if !e.spend(steps) {
		return ""
	}
	text := n.Text()
	e.spend(len(text) / bytesPerStep)
	return text
}

func parseNumber(text string) float64 {
	text = strings.Trim(text, whitespace)
	if digits := strings.TrimPrefix(text, "-"); digits == "" || numberLength(digits) < len(digits) {
		return math.NaN()
	}
	f, _ := strconv.ParseFloat(text, 64) // too large a number is an infinity, as IEEE 754 rounds it
	return f
}

// FormatNumber is XPath's string() of a number.
func FormatNumber(f float64) string {
	switch {
	case f == 0:
		return "0"
	case math.IsInf(f, 1):
		return "Infinity"
	case math.IsInf(f, -1):
		return "-Infinity"
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}
