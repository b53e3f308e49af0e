package expr

import (
	"maps"
	"slices"
)

// Template is a value with holes in it. It is safe for concurrent use.
type Template struct {
	value    Value
	eval     func(Env) (Value, error) // nil if there are no holes
	xpath    *xpathProgram            // if the template is one hole of XPath and nothing else
	declared *Type
	// segments and their programs are kept if the template is text made of several.
	segments []segment
	programs []*Program
}

// Constant returns the template that is always v.
func Constant(v Value) *Template { return &Template{value: v} }

func computed(eval func(Env) (Value, error)) *Template { return &Template{eval: eval} }

// Eval fills the holes. A nil template gives null.
func (t *Template) Eval(env Env) (Value, error) {
	if v, ok := t.Literal(); ok {
		return v, nil
	}
	return t.eval(env)
}

// Literal returns the template's value, if it has no holes.
func (t *Template) Literal() (Value, bool) {
	if t == nil {
		return nil, true
	}
	return t.value, t.eval == nil
}

// Type returns the type of a template that is just a variable or a part that has one, and otherwise nil.
func (t *Template) Type() *Type {
	if t == nil {
		return nil
	}
	return t.declared
}

// AsList returns t for a place that takes a list. If t is one hole of XPath, the nodes that it selects are
// then a list, however many they are.
func (t *Template) AsList() *Template {
	if t == nil || t.xpath == nil {
		return t
	}
	return computed(t.xpath.list)
}

// ListOf returns the template of a list of those items.
func ListOf(items []*Template) *Template {
	items = slices.Clone(items)
	return folded(items, func(env Env) (Value, error) {
		list := make([]any, len(items))
		for i, item := range items {
			v, err := item.Eval(env)
			if err != nil {
				return nil, err
			}
			list[i] = v
		}
		return list, nil
	})
}

// MapOf returns the template of a map of those entries, which are evaluated in the order of their keys.
func MapOf(entries map[string]*Template) *Template {
	keys := slices.Sorted(maps.Keys(entries))
	parts := make([]*Template, len(keys))
	for i, key := range keys {
		parts[i] = entries[key]
	}
	return folded(parts, func(env Env) (Value, error) {
		m := make(map[string]any, len(keys))
		for i, part := range parts {
			v, err := part.Eval(env)
			if err != nil {
				return nil, err
			}
			m[keys[i]] = v
		}
		return m, nil
	})
}

// folded returns the template that eval builds from parts, as a constant if they all are.
func folded(parts []*Template, eval func(Env) (Value, error)) *Template {
	for _, part := range parts {
		if _, ok := part.Literal(); !ok {
			return computed(eval)
		}
	}
	v, _ := eval(nil) // constants cannot fail
	return Constant(v)
}
