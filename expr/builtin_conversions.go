package expr

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/cockroachdb/apd/v3"

	"github.com/segno/segno/expr/xmltree"
)

var conversionBuiltins = map[string]builtin{
	"number": {"a", func(_ *evaluation, args []Value) (Value, error) { return toNumber("number", args[0]) }},
	"float":  {"a", func(_ *evaluation, args []Value) (Value, error) { return toNumber("float", args[0]) }},
	"int": {"a", func(_ *evaluation, args []Value) (Value, error) {
		n, err := toNumber("int", args[0])
		if err != nil {
			return nil, err
		}
		return roundNumber(n, 0, apd.RoundDown)
	}},
	"string":     {"a", func(e *evaluation, args []Value) (Value, error) { return e.text(args[0]) }},
	"type":       {"a", func(_ *evaluation, args []Value) (Value, error) { return typeWord(args[0]), nil }},
	"toJSON":     {"a", toJSON},
	"fromJSON":   {"s", fromJSON},
	"toBase64":   {"s", toBase64},
	"fromBase64": {"s", fromBase64},
}

func toNumber(function string, v Value) (Value, error) {
	switch v.(type) {
	case int, Decimal:
		return v, nil
	case string, *xmltree.Node:
		text := Text(v)
		if n, ok := looseNumber(strings.TrimSpace(text)); ok {
			return n, nil
		}
		return nil, failf("%s is not a number", culprit(text))
	}
	return nil, needs(function, "a number or text", v)
}

// typeWord returns expr-lang's name for the type of v.
func typeWord(v Value) string {
	switch v := v.(type) {
	case nil:
		return "nil"
	case bool:
		return "bool"
	case int:
		return "int"
	case Decimal:
		if strings.ContainsAny(v.text, ".e") {
			return "float"
		}
		return "int"
	case string:
		return "string"
	case []any:
		return "array"
	case map[string]any:
		return "map"
	case time.Time:
		return "time.Time"
	case Duration:
		return "time.Duration"
	}
	return "xml"
}

func toJSON(e *evaluation, args []Value) (Value, error) {
	if err := e.reservePrint(args[0]); err != nil {
		return nil, err
	}
	compact := JSON(args[0])
	if err := e.reserveText(len(compact) + indentationBytes(args[0], 1)); err != nil {
		return nil, err
	}
	var indented bytes.Buffer
	if err := json.Indent(&indented, compact, "", "  "); err != nil {
		return nil, asFailure(err)
	}
	return indented.String(), nil
}

// indentationBytes is about what indenting adds to the JSON of v: for a deep value, most of it.
func indentationBytes(v Value, depth int) (n int) {
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			n += indentationBytes(item, depth+1)
		}
		n += 2 * depth
	case map[string]any:
		for _, item := range v {
			n += indentationBytes(item, depth+1)
		}
		n += 2 * depth
	}
	return n + 2*depth
}

func fromJSON(e *evaluation, args []Value) (Value, error) {
	text := args[0].(string)
	if err := e.spend(len(text), itemCost/2); err != nil {
		return nil, err
	}
	v, err := ParseJSON([]byte(text))
	if err != nil {
		return nil, asFailure(err)
	}
	return v, nil
}

func toBase64(e *evaluation, args []Value) (Value, error) {
	text := args[0].(string)
	if err := e.reserveText(base64.StdEncoding.EncodedLen(len(text))); err != nil {
		return nil, err
	}
	return base64.StdEncoding.EncodeToString([]byte(text)), nil
}

func fromBase64(e *evaluation, args []Value) (Value, error) {
	text := args[0].(string)
	if err := e.reserveText(len(text)); err != nil {
		return nil, err
	}
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return nil, failf("%s is not base64", culprit(text))
	}
	if !utf8.Valid(data) {
		return nil, failf("%s decodes to bytes that are not UTF-8 text", culprit(text))
	}
	return string(data), nil
}
