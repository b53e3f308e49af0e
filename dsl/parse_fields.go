package dsl

import (
	"fmt"
	"slices"

	"github.com/segno/segno/dsl/source"
)

// fields is a map that has been checked against its form. A nil *fields has no keys.
type fields struct {
	form *form
	// at is where errors about the map as a whole go.
	at      source.Pos
	entries []field
}

// field is a key of a form. Its value is nil if it has been refused.
type field struct {
	name  string
	pos   source.Pos
	value *source.Node
}

func (f *fields) find(name string) *field {
	if f == nil {
		return nil
	}
	for i := range f.entries {
		if f.entries[i].name == name {
			return &f.entries[i]
		}
	}
	return nil
}

// has reports whether the key is written, even with a value that was refused.
func (f *fields) has(name string) bool { return f.find(name) != nil }

// get returns the key's value if it has the right shape, and otherwise nil.
func (f *fields) get(name string) *source.Node {
	if e := f.find(name); e != nil {
		return e.value
	}
	return nil
}

// pos returns the position of the key, or else of the map.
func (f *fields) pos(name string) source.Pos {
	if e := f.find(name); e != nil {
		return e.pos
	}
	return f.at
}

func (f *fields) head() *source.Node { return f.get(f.form.head()) }

func (f *fields) isTrue(name string) bool { return isTrue(f.get(name)) }

// isRefused reports whether the key is written but its value is unknown.
func (f *fields) isRefused(name string) bool { return f.has(name) && f.get(name) == nil }

func isTrue(n *source.Node) bool {
	return n != nil && n.Kind == source.Bool && n.Text == "true"
}

func itemsOf(n *source.Node) []*source.Node {
	if n == nil {
		return nil
	}
	return n.Items
}

func entriesOf(n *source.Node) []source.Entry {
	if n == nil {
		return nil
	}
	return n.Entries
}

// fields checks a map against its form. A misspelt key is reported and then read as it was meant.
// Keys that belong to one of the rivals, which the caller has reported, are passed over.
func (c *compiler) fields(n *source.Node, f *form, rivals ...*form) *fields {
	result := &fields{form: f, at: n.Pos}
	var strays []source.Entry
	for _, e := range n.Entries {
		k := f.key(e.Key.Text)
		switch {
		case k != nil:
			result.entries = append(result.entries, field{k.name, e.Key.Pos, c.shaped(e, k, f)})
		case slices.ContainsFunc(rivals, func(r *form) bool { return r.key(e.Key.Text) != nil }):
			c.lost.add(e)
		default:
			strays = append(strays, e)
		}
	}
	for _, e := range strays {
		k := c.strayKey(e.Key, result)
		switch {
		case k == nil:
			c.lost.add(e)
		case k.shape.fits(e.Value):
			result.entries = append(result.entries, field{k.name, e.Key.Pos, e.Value})
		default:
			c.lost.add(e)
			result.entries = append(result.entries, field{k.name, e.Key.Pos, nil})
		}
	}
	if isHeaded(f) {
		result.at = result.pos(f.head())
	}
	for _, k := range f.keys {
		if k.need == must && !result.has(k.name) && len(rivals) == 0 && n.Get(f.head()).Get(k.name) == nil {
			c.errorf(result.at, "%s is missing the required key %q: %s", f.what, k.name, k.shape.wants)
		}
	}
	return result
}

// shaped returns the entry's value if it has the shape that its key wants.
func (c *compiler) shaped(e source.Entry, k *key, f *form) *source.Node {
	if k.shape.fits(e.Value) {
		return e.Value
	}
	c.lost.add(e)
	message := fmt.Sprintf("%s must be %s, not %s", k.name, k.shape.wants, describe(e.Value))
	switch option := slices.IndexFunc(e.Value.Entries, func(inner source.Entry) bool { return f.key(inner.Key.Text) != nil }); {
	case option >= 0 && k.name == f.head():
		c.errorf(e.Key.Pos, "%s: options such as %s stand beside %s, not under it", message, e.Value.Entries[option].Key.Text, k.name).
			Suggestion = "indent them as far as " + k.name
	case e.Value.Kind == source.Map && slices.Contains(k.shape.kinds, source.List):
		c.errorf(e.Key.Pos, "%s", message).Suggestion = `start each entry of the list with "- "`
	default:
		c.errorf(e.Key.Pos, "%s", message)
	}
	return nil
}

// word returns the index of the choice that stands under key. The first is the default.
func (c *compiler) word(f *fields, key string, choices ...string) int {
	n := f.get(key)
	if n == nil {
		return 0
	}
	i := slices.Index(choices, n.Text)
	if i < 0 {
		e := c.errorf(n.Pos, "%s must be %s, not %s", key, list(choices, "or"), describe(n))
		if near, ok := source.Nearest(n.Text, choices); ok {
			e.Suggestion = "write " + near
			return slices.Index(choices, near)
		}
	}
	return max(i, 0)
}

// describe says what a node is, for an error that wanted something else.
func describe(n *source.Node) string {
	switch n.Kind {
	case source.Null:
		return "empty"
	case source.List:
		return "a list"
	case source.Map:
		return "a map"
	case source.Text:
		return fmt.Sprintf("the text %q", shorten(n.Text))
	default:
		return shorten(n.Text)
	}
}

// entry reads a map that takes one of several forms, told apart by their first keys. It returns nil if it fits none.
func (c *compiler) entry(n *source.Node, what string, forms ...*form) *fields {
	if n.Kind != source.Map {
		c.lost.addNode(n)
		c.errorf(n.Pos, "%s must be a map with %s, not %s", what, list(heads(forms), "or"), describe(n))
		return nil
	}
	var found []*form
	for _, e := range n.Entries {
		i := slices.IndexFunc(forms, func(f *form) bool { return f.head() == e.Key.Text })
		if i < 0 {
			continue
		}
		if len(found) > 0 {
			c.errorf(e.Key.Pos, "%s has exactly one key that says what it is, but this has both %q and %q", what, found[0].head(), e.Key.Text).
				Suggestion = fmt.Sprintf(`start a new entry of the list with "- %s"`, e.Key.Text)
		}
		found = append(found, forms[i])
	}
	if len(found) > 0 {
		return c.fields(c.withoutDo(n, found[0]), found[0], found[1:]...)
	}
	if f := intendedForm(n, forms); f != nil {
		return c.fields(n, f)
	}
	c.lost.addNode(n)
	c.formless(n, what, forms)
	return nil
}

// withoutDo reads {catchAll: , do: [..]} as {catchAll: [..]}, with one error instead of two.
func (c *compiler) withoutDo(n *source.Node, f *form) *source.Node {
	do := n.Get("do")
	if do == nil || f.key("do") != nil || f.keys[0].shape.wants != activities.wants || n.Get(f.head()).Kind != source.Null {
		return n
	}
	mended := &source.Node{Kind: source.Map, Pos: n.Pos}
	for _, e := range n.Entries {
		switch e.Key.Text {
		case "do":
			c.errorf(e.Key.Pos, "%q cannot stand on %s: its list of activities goes directly after %s", "do", f.what, f.head())
			continue
		case f.head():
			e.Value = do
		}
		mended.Entries = append(mended.Entries, e)
	}
	return mended
}

func heads(forms []*form) []string {
	names := make([]string, len(forms))
	for i, f := range forms {
		names[i] = f.head()
	}
	return names
}
