package dsl

import (
	"strings"
	"unicode"

	"github.com/segno/segno/dsl/source"
)

// name returns the name that n gives to something, or "" if n is absent or is refused.
func (c *compiler) name(n *source.Node, what string) string {
	switch {
	case n == nil:
	case !aName.fits(n):
		c.errorf(n.Pos, "the name of %s must be text, not %s", what, describe(n))
	case strings.TrimSpace(n.Text) == "":
		c.errorf(n.Pos, "the name of %s cannot be empty", what)
	case strings.Contains(n.Text, "${"):
		c.errorf(n.Pos, "the name of %s cannot be computed: write it as it is, without ${…}", what)
	case strings.ContainsFunc(n.Text, unicode.IsControl):
		c.errorf(n.Pos, "the name of %s must be one line, without control characters", what)
	default:
		return n.Text
	}
	if n != nil {
		c.lost.addNode(n)
	}
	return ""
}

// optionalName is name for a key that may be left empty.
func (c *compiler) optionalName(n *source.Node, what string) string {
	if n == nil || n.Kind == source.Null || n.Text == "" {
		return ""
	}
	return c.name(n, what)
}

// names returns the good names in n, which is one name, a list of them or a map from them.
func (c *compiler) names(n *source.Node, what string) []*source.Node {
	var all []*source.Node
	switch {
	case n == nil || n.Kind == source.Null:
	case n.Kind == source.List:
		all = n.Items
	case n.Kind == source.Map:
		for _, e := range n.Entries {
			all = append(all, e.Key)
		}
	default:
		all = append(all, n)
	}
	var good []*source.Node
	seen := map[string]bool{}
	for _, item := range all {
		name := c.name(item, what)
		if seen[name] {
			c.errorf(item.Pos, "duplicate name %q: %s may be listed only once, not twice", shorten(name), what)
		} else if name != "" {
			seen[name] = true
			good = append(good, item)
		}
	}
	return good
}

// label joins a keyword and the user's words into one short line.
func label(keyword string, words ...string) string {
	line := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, shorten(strings.Join(words, ", ")))
	return strings.TrimSpace(keyword + " " + line)
}

// headLabel is the label made of a map's first key and the scalars after it.
func headLabel(f *fields) string {
	var words []string
	switch n := f.head(); {
	case n == nil || n.Kind == source.Null || f.form.head() == "log":
	case aName.fits(n):
		words = append(words, n.Text)
	case f.form == catchForm || f.form.head() == "validate":
		for _, item := range n.Items {
			words = append(words, item.Text)
		}
	case f.form.head() == "assign":
		for _, m := range append([]*source.Node{n}, n.Items...) {
			for _, e := range m.Entries {
				words = append(words, e.Key.Text)
			}
		}
	default:
		for _, e := range n.Entries {
			words = append(words, e.Key.Text+" "+e.Value.Text)
		}
	}
	return label(f.form.head(), words...)
}
