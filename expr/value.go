// Package expr holds the values of a process, and evaluates the expressions, templates and
// assignment targets that compute them, in either of its languages: expr and XPath.
//
// The expr language is read by expr-lang's parser and evaluated here, because exact numbers,
// missing keys that fault and repeatable results change nearly every operator and function.
package expr

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/segno/segno/expr/xmltree"
)

// Value is one of nil, bool, int, Decimal, string, []any, map[string]any, time.Time, Duration
// and *xmltree.Node. A value is never changed, so values share their parts freely.
type Value = any

// MaxDepth is how deeply lists and maps may nest.
const MaxDepth = 256

// Text returns v as it is interpolated: null, lists and maps as JSON, XML as its text.
func Text(v Value) string {
	switch v := v.(type) {
	case string:
		return v
	case int:
		return strconv.Itoa(v)
	case Decimal:
		return v.String()
	case time.Time:
		return pinned(v).Format(time.RFC3339Nano)
	case Duration:
		return v.String()
	case *xmltree.Node:
		return v.Text()
	}
	return string(JSON(v))
}

// KeyText returns v as a correlation key, in which equal numbers and equal times read alike.
// Null, lists and maps are not keys.
func KeyText(v Value) (string, bool) {
	switch v := v.(type) {
	case nil, []any, map[string]any:
		return "", false
	case Decimal:
		return Text(v.shortest()), true
	case time.Time:
		return Text(v.UTC()), true
	}
	return Text(v), true
}

// TypeName names the type of v for a message: "text", "a number".
func TypeName(v Value) string {
	switch v.(type) {
	case nil:
		return "null"
	case bool:
		return "a boolean"
	case int, Decimal:
		return "a number"
	case string:
		return "text"
	case []any:
		return "a list"
	case map[string]any:
		return "a map"
	case time.Time:
		return "a time"
	case Duration:
		return "a duration"
	case *xmltree.Node:
		return "XML"
	}
	return fmt.Sprintf("a Go %T", v)
}

// culprit shows v in a message: a scalar with its value, anything else by its type.
func culprit(v Value) string {
	switch v := v.(type) {
	case bool:
		return strconv.FormatBool(v)
	case string:
		return "the text " + strconv.Quote(abridged(v, 40))
	case int, Decimal, time.Time, Duration:
		return "the" + strings.TrimPrefix(TypeName(v), "a") + " " + abridged(Text(v), 40)
	}
	return TypeName(v)
}

// abridged cuts text to at most limit characters, and marks the cut.
func abridged(text string, limit int) string {
	for i := range text {
		if limit == 0 {
			return text[:i] + "…"
		}
		limit--
	}
	return text
}
