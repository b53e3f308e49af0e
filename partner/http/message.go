package http

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
)

const (
	formType = "application/x-www-form-urlencoded"
	// longestFieldName bounds a name that has others nested in it, since it is written anew for each of them.
	longestFieldName = 4 << 10
)

// message is a call's message, and what the holes in its URL have left of it.
type message struct {
	whole, rest expr.Value
	used        bool
}

func (m *message) nothingLeft() bool {
	entries, isMap := m.rest.(map[string]any)
	return m.rest == nil || isMap && len(entries) == 0
}

// fill returns a path or a query with its holes filled.
func (m *message) fill(parts []URLPart, isPath bool) (string, error) {
	var b strings.Builder
	for _, part := range parts {
		if part.Field == nil {
			b.WriteString(escapeStray(part.Text))
			continue
		}
		name := strings.Join(part.Field, ".")
		value, err := field(m.whole, part.Field)
		if err != nil {
			return "", fmt.Errorf("{%s} in the URL is ambiguous: more than one attribute or child element has such a name", name)
		}
		switch value.(type) {
		case nil:
			return "", fmt.Errorf("the URL needs its field %s, which is missing or null", name)
		case []any, map[string]any:
			return "", fmt.Errorf("the URL needs one value for {%s}, not %s", name, expr.TypeName(value))
		}
		text := expr.Text(value)
		if isPath && (text == "" || isDots(text)) {
			return "", fmt.Errorf("its field %s is %q, which would lead to another path", name, text)
		}
		b.WriteString(Escape(text))
		m.rest, m.used = without(m.rest, part.Field), true
	}
	return b.String(), nil
}

// field returns nil for one that is missing.
func field(v expr.Value, keys []string) (_ expr.Value, err error) {
	for i := 0; i < len(keys) && err == nil; i++ {
		if element, ok := v.(*xmltree.Node); ok {
			v, err = expr.XMLField(element, keys[i], i == len(keys)-1)
		} else {
			entries, _ := v.(map[string]any)
			v = entries[keys[i]]
		}
	}
	return v, err
}

// without returns a map less a field, and less the maps that held only that.
func without(v expr.Value, keys []string) expr.Value {
	entries, ok := v.(map[string]any)
	if !ok {
		return v
	}
	entries = maps.Clone(entries)
	inner, present := entries[keys[0]]
	delete(entries, keys[0])
	if present && len(keys) > 1 {
		inner = without(inner, keys[1:])
		if left, isMap := inner.(map[string]any); !isMap || len(left) > 0 {
			entries[keys[0]] = inner
		}
	}
	return entries
}

// fields writes a map as a form or a query. What is nested has brackets, a[b][0]=c, and a null is left out.
type fields struct {
	strings.Builder
	// inQuery writes a list of plain values under the list's own name, a=1&a=2, and a space as %20.
	inQuery bool
	limit   int
}

func encodeFields(message expr.Value, inQuery bool, messageLimit int) (string, error) {
	entries, ok := message.(map[string]any)
	if !ok && message != nil {
		return "", fmt.Errorf("it must be a map to be sent as a query or a form, not %s", expr.TypeName(message))
	}
	f := fields{inQuery: inQuery, limit: messageLimit}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if err := f.add(key, entries[key]); err != nil {
			return "", err
		}
	}
	return f.String(), nil
}

func (f *fields) add(name string, v expr.Value) error {
	switch v := v.(type) {
	case nil:
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if key == "" || strings.ContainsAny(key, "[]") {
				return fmt.Errorf("the key %.80q in %.80q is empty or has a bracket, and would be read as another", key, name)
			}
			if err := f.addNested(name, key, v[key]); err != nil {
				return err
			}
		}
	case []any:
		repeat := f.inQuery && !slices.ContainsFunc(v, isNested)
		for i, item := range v {
			var err error
			if repeat {
				err = f.add(name, item)
			} else {
				err = f.addNested(name, strconv.Itoa(i), item)
			}
			if err != nil {
				return err
			}
		}
	default:
		return f.write(name, v)
	}
	return nil
}

func (f *fields) addNested(name, key string, v expr.Value) error {
	if len(name)+len(key) > longestFieldName {
		return fmt.Errorf("the name of the field %.80q is longer than %d bytes", name, longestFieldName)
	}
	return f.add(name+"["+key+"]", v)
}

func (f *fields) write(name string, v expr.Value) error {
	text := expr.Text(v)
	if element, ok := v.(*xmltree.Node); ok && element.HasElements(0) {
		text = element.String()
	}
	if f.Len() > 0 {
		f.WriteByte('&')
	}
	escape := url.QueryEscape
	if f.inQuery {
		escape = Escape
	}
	f.WriteString(escape(name) + "=" + escape(text))
	if f.Len()/4 > f.limit { // escaping alone can triple a message
		return errors.New("as a query or a form it is too large")
	}
	return nil
}

func isNested(v expr.Value) bool {
	switch v.(type) {
	case []any, map[string]any:
		return true
	}
	return false
}
