package expr

import (
	"reflect"

	"github.com/segno/segno/expr/xmltree"
)

// Size returns about how many bytes v takes as JSON or XML. It gives up, with ok false, as soon
// as that passes limit or v nests deeper than MaxDepth.
func Size(v Value, limit int) (bytes int, ok bool) {
	m := measurer{left: limit, deepest: MaxDepth}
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
	seen          map[identity]measurement
}

func (m *measurer) take(bytes int) bool {
	m.left -= bytes
	return m.left >= 0
}

// measure returns how deeply v nests.
func (m *measurer) measure(v Value, depth int) (height int, ok bool) {
	switch x := v.(type) {
	case []any, map[string]any:
		return m.measureContainer(v, depth)
	case string:
		return 0, m.take(len(x) + 2)
	case int:
		digits := 1
		for x /= 10; x != 0; x /= 10 {
			digits++
		}
		return 0, m.take(digits)
	case Decimal:
		return 0, m.take(len(x.text))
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
	part := func(v Value, punctuation int) bool {
		h, ok := m.measure(v, depth+1)
		height = max(height, h)
		return ok && m.take(punctuation)
	}
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			if !part(item, len(",")) {
				return 0, false
			}
		}
	case map[string]any:
		for key, item := range v {
			if !part(item, len(key)+len(`"":,`)) {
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
