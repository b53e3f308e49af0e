package expr

import (
	"reflect"
	"strconv"
	"strings"

	"github.com/segno/segno/expr/xmltree"
)

// Size returns about how many bytes v takes as JSON or XML, and never more than the shortest text in UTF-8
// that gives v. It gives up, with ok false, as soon as that passes limit or v nests deeper than MaxDepth.
func Size(v Value, limit int) (bytes int, ok bool) {
	return measurer{left: limit, deepest: MaxDepth, terse: true}.size(v)
}

// printedSize is Size with numbers as long as they print: 1e60 has 61 digits.
func printedSize(v Value, limit int) (bytes int, ok bool) {
	return measurer{left: limit, deepest: MaxDepth}.size(v)
}

func (m measurer) size(v Value) (bytes int, ok bool) {
	limit := m.left
	if _, ok := m.measure(v, 0); !ok {
		return limit, false
	}
	return limit - m.left, true
}

// A few shared lists can stand for an exponential value, so large parts are measured only once.
const worthRemembering = 4096

// identity tells a list or a map from all others that are alive.
type identity struct {
	address uintptr
	length  int
}

func identityOf(container Value) identity {
	v := reflect.ValueOf(container)
	return identity{v.Pointer(), v.Len()}
}

type measurement struct{ bytes, height int }

type measurer struct {
	left, deepest int
	// terse counts a number as if an exponent stood for its padding of zeros.
	terse bool
	seen  map[identity]measurement
}

func (m *measurer) take(bytes int) bool {
	m.left -= bytes
	return m.left >= 0
}

func (m *measurer) takeNumber(text string) bool {
	if !m.terse || len(text) <= len("1e3") {
		return m.take(len(text))
	}
	digits, _, _ := strings.Cut(text, "e")
	if strings.Contains(digits, ".") {
		digits = strings.TrimLeft(digits, "-0.") // zeros at the end of a fraction are part of the value
	} else {
		digits = strings.TrimRight(digits, "0")
	}
	return m.take(min(len(text), len(digits)-strings.Count(digits, ".")+len("e3")))
}

// measure returns how deeply v nests.
func (m *measurer) measure(v Value, depth int) (height int, ok bool) {
	switch x := v.(type) {
	case []any, map[string]any:
		return m.measureContainer(v, depth)
	case string:
		return 0, m.take(len(x) + 2)
	case int:
		var digits [len("-9223372036854775808")]byte
		return 0, m.takeNumber(string(strconv.AppendInt(digits[:0], int64(x), 10)))
	case Decimal:
		return 0, m.takeNumber(x.text)
	case nil, bool:
		return 0, m.take(len("null"))
	case *xmltree.Node:
		return 0, m.take(x.Size())
	}
	return 0, m.take(len(Text(v)) + 2)
}

func (m *measurer) measureContainer(v Value, depth int) (height int, ok bool) {
	if m.seen != nil {
		if known, ok := m.seen[identityOf(v)]; ok {
			return known.height, depth+known.height <= m.deepest && m.take(known.bytes)
		}
	}
	before := m.left
	if depth >= m.deepest || !m.take(len("[]")) {
		return 0, false
	}
	comma := 0
	part := func(v Value, label int) bool {
		h, ok := m.measure(v, depth+1)
		ok = ok && m.take(comma+label)
		height, comma = max(height, h), len(",")
		return ok
	}
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			if !part(item, 0) {
				return 0, false
			}
		}
	case map[string]any:
		for key, item := range v {
			if !part(item, len(key)+len(`"":`)) {
				return 0, false
			}
		}
	}
	if bytes := before - m.left; bytes >= worthRemembering && depth > 0 {
		if m.seen == nil {
			m.seen = map[identity]measurement{}
		}
		m.seen[identityOf(v)] = measurement{bytes, height + 1}
	}
	return height + 1, true
}
