package expr

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"reflect"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/segno/segno/expr/xmltree"
)

// FromGo returns x as encoding/json would carry it, with no digit lost and nothing shared with x.
// Decimals, durations, times and XML stay what they are, also inside []any and map[string]any.
func FromGo(x any) (Value, error) { return fromGo(x, 0) }

func fromGo(x any, depth int) (Value, error) {
	switch v := x.(type) {
	case nil, bool, int, Duration:
		return x, nil
	case string:
		if utf8.ValidString(v) {
			return x, nil
		}
	case int64:
		if int64(int(v)) == v {
			return int(v), nil
		}
	case Decimal:
		number, _ := ParseNumber(v.String()) // one that was unmarshalled may hold an int
		return number, nil
	case time.Time:
		return timeValue(v)
	case *xmltree.Node:
		if v == nil {
			return nil, nil
		}
		return x, nil
	case []any:
		return listFromGo(v, depth)
	case map[string]any:
		return mapFromGo(v, depth)
	}
	data, err := json.Marshal(x)
	if err != nil {
		return nil, err
	}
	r := jsonReader{data: data}
	return r.value(depth)
}

func listFromGo(items []any, depth int) (_ Value, err error) {
	if items == nil {
		return nil, nil
	}
	if depth >= MaxDepth {
		return nil, errDeepValue
	}
	list := make([]any, len(items))
	for i, item := range items {
		if list[i], err = fromGo(item, depth+1); err != nil {
			return nil, err
		}
	}
	return list, nil
}

func mapFromGo(entries map[string]any, depth int) (_ Value, err error) {
	if entries == nil {
		return nil, nil
	}
	if depth >= MaxDepth {
		return nil, errDeepValue
	}
	m := make(map[string]any, len(entries))
	for key, item := range entries {
		if !utf8.ValidString(key) {
			return nil, fmt.Errorf("the key %q is not UTF-8", abridged(key, 40))
		}
		if m[key], err = fromGo(item, depth+1); err != nil {
			return nil, err
		}
	}
	return m, nil
}

// ToGo stores v in what into points to, as encoding/json does with UseNumber. XML goes into a
// *xmltree.Node as it is, into a struct through encoding/xml, and into a string as markup.
func ToGo(v Value, into any) error {
	if node, ok := v.(*xmltree.Node); ok {
		if to, ok := into.(**xmltree.Node); ok && to != nil {
			*to = node
			return nil
		}
		if pointsToStruct(reflect.TypeOf(into)) {
			return xml.Unmarshal([]byte(node.String()), into)
		}
	} else if _, ok := into.(**xmltree.Node); ok && v != nil {
		return fmt.Errorf("expected XML, not %s", TypeName(v))
	}
	if storeAs[int](v, into) || storeAs[bool](v, into) {
		return nil
	}
	size, ok := writtenSize(v)
	if !ok {
		return errUnwritable
	}
	d := decoders.Get().(*decoder)
	// A number would end only with the input, after which a decoder is spent.
	d.input.Reset(append(appendJSON(make([]byte, 0, size+1), v), '\n'))
	err := d.Decode(into)
	if err == nil && size <= smallJSON {
		decoders.Put(d)
	}
	return err
}

// storeAs stores a value that already has the type that is wanted, and reports whether it had.
func storeAs[T any](v Value, into any) bool {
	value, is := v.(T)
	to, _ := into.(*T)
	if is && to != nil {
		*to = value
	}
	return is && to != nil
}

// decoder is used again, since making one costs more than decoding a small value.
type decoder struct {
	*json.Decoder
	input bytes.Reader
}

// smallJSON bounds what a decoder that is kept has read, and so its buffer.
const smallJSON = 16 << 10

var decoders = sync.Pool{New: func() any {
	d := new(decoder)
	d.Decoder = json.NewDecoder(&d.input)
	d.UseNumber()
	return d
}}

func pointsToStruct(t reflect.Type) bool {
	for t != nil && t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t != nil && t.Kind() == reflect.Struct
}
