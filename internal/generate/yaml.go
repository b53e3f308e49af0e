package generate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// object is a YAML map in written order. Its values are scalars, lists, objects and activities.
type object struct {
	keys   []string
	values map[string]any
}

// fields makes an object of keys and values in turn.
func fields(pairs ...any) *object {
	o := &object{values: map[string]any{}}
	for pair := range slices.Chunk(pairs, 2) {
		o.set(pair[0].(string), pair[1])
	}
	return o
}

func (o *object) get(key string) any { return o.values[key] }

func (o *object) set(key string, value any) *object {
	if _, present := o.values[key]; !present {
		o.keys = append(o.keys, key)
	}
	o.values[key] = value
	return o
}

// child returns the object under a key, which it adds if need be.
func (o *object) child(key string) *object {
	if o.get(key) == nil {
		o.set(key, fields())
	}
	return o.get(key).(*object)
}

// push adds to the list under a key, and returns the list.
func (o *object) push(key string, item any) []any {
	list, _ := o.get(key).([]any)
	list = append(list, item)
	o.set(key, list)
	return list
}

func asObject(value any) *object {
	if a, ok := value.(*activity); ok {
		return a.object
	}
	o, _ := value.(*object)
	return o
}

// blank is true of an object that has only blank objects in it, such as a correlation set that nothing uses.
func (o *object) blank() bool {
	return o != nil && !slices.ContainsFunc(o.keys, func(key string) bool { return !asObject(o.values[key]).blank() })
}

// write writes the object as a block. Its first line begins with lead, and the others with indent.
func (o *object) write(text *strings.Builder, lead, indent string) {
	for _, key := range o.keys {
		value := o.values[key]
		if asObject(value).blank() {
			continue
		}
		text.WriteString(lead + key + ":")
		lead = indent
		list, _ := value.([]any)
		if !slices.ContainsFunc(list, func(item any) bool { return asObject(item) != nil }) {
			text.WriteString(" " + inline(value) + "\n")
			continue
		}
		text.WriteString("\n")
		for _, item := range list {
			if inner := asObject(item); inner != nil {
				inner.write(text, indent+"  - ", indent+"    ")
			} else {
				text.WriteString(indent + "  - " + inline(item) + "\n")
			}
		}
	}
}

func inline(value any) string {
	var items []string
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		if value == "" || strings.ContainsAny(value, "{?") {
			return strconv.Quote(value)
		}
	case []any:
		for _, item := range value {
			items = append(items, inline(item))
		}
		return "[" + strings.Join(items, ", ") + "]"
	case *object:
		for _, key := range value.keys {
			items = append(items, key+": "+inline(value.values[key]))
		}
		return "{" + strings.Join(items, ", ") + "}"
	}
	return fmt.Sprint(value)
}
