package expr

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/segno/segno/expr/xmltree"
)

// JSON writes v with its keys sorted, and its times, durations and XML as strings.
//
// Shared lists can stand for more than any memory holds. In place of such a value JSON writes a
// string that says so; where that will not do, as in a message, ask Size first.
func JSON(v Value) []byte {
	size, ok := writtenSize(v)
	if !ok {
		return appendJSONString(nil, "("+errUnwritable.Error()+")")
	}
	return appendJSON(make([]byte, 0, size), v)
}

var errUnwritable = errors.New("a value too large or too deeply nested to write")

// writtenSize is Size with limits far beyond those of any message or state.
func writtenSize(v Value) (int, bool) {
	const limit = math.MaxInt32
	m := measurer{left: limit, deepest: 8 * MaxDepth}
	_, ok := m.measure(v, 0)
	return limit - m.left, ok
}

func appendJSON(out []byte, v Value) []byte {
	switch x := v.(type) {
	case nil:
		return append(out, "null"...)
	case bool:
		return strconv.AppendBool(out, x)
	case int:
		return strconv.AppendInt(out, int64(x), 10)
	case Decimal:
		return append(out, x.String()...)
	case string:
		return appendJSONString(out, x)
	case time.Time, Duration:
		return appendJSONString(out, Text(v))
	case *xmltree.Node:
		return appendJSONString(out, x.String())
	case []any:
		out = append(out, '[')
		for i, item := range x {
			if i > 0 {
				out = append(out, ',')
			}
			out = appendJSON(out, item)
		}
		return append(out, ']')
	case map[string]any:
		out = append(out, '{')
		for i, key := range orderedKeys(x) {
			if i > 0 {
				out = append(out, ',')
			}
			out = appendJSON(append(appendJSONString(out, key), ':'), x[key])
		}
		return append(out, '}')
	}
	return appendJSONString(out, fmt.Sprint(v))
}

func appendJSONString(out []byte, text string) []byte {
	const hex = "0123456789abcdef"
	out = append(out, '"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case r >= ' ':
			out = utf8.AppendRune(out, r)
		case r == '\n':
			out = append(out, `\n`...)
		case r == '\r':
			out = append(out, `\r`...)
		case r == '\t':
			out = append(out, `\t`...)
		default:
			out = append(out, '\\', 'u', '0', '0', hex[r>>4], hex[r&15])
		}
	}
	return append(out, '"')
}

func orderedKeys(m map[string]any) []string {
	keys := make([]string, 0, len(m))
	for key := range m {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	return keys
}
