package analysis

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/segno/segno/bpel/document"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr/xmltree"
)

func formOf(e *document.Element) *form {
	if e.Parent != nil {
		if f := forms[e.Parent.Kind+"/"+e.Kind]; f != nil {
			return f
		}
	}
	return forms[e.Kind]
}

// shape checks what the schema of WS-BPEL demands.
func (c *checker) shape() {
	for _, e := range c.elements {
		f := formOf(e)
		if f == nil {
			continue // an extension, or a mistake that is reported with its parent
		}
		c.attributes(e, f)
		c.children(e, f)
		if !f.text && e.Expression() != "" {
			c.error(0, e, "<%s> cannot hold text, as it does with %.40q", e.Kind, e.Expression())
		}
	}
	for _, e := range c.all("onAlarm") {
		if e.Parent.Is("eventHandlers") && e.Child("for") == nil && e.Child("until") == nil && e.Child("repeatEvery") == nil {
			c.lacks(0, e, "<onAlarm> needs <for>, <until> or <repeatEvery>")
		}
	}
	for _, e := range c.all("extensionActivity") {
		if n := len(e.All("")); n != 1 {
			c.error(0, e, "<extensionActivity> holds one element of another namespace, not %d", n)
		}
	}
}

// shapeRule returns the rule that an attribute or child breaks if the element cannot have it.
func shapeRule(e *document.Element) Rule {
	if e.Is("from", "to") {
		return 32
	}
	return 0
}

func suggestion(word string, choices []string) string {
	if nearest, ok := source.Nearest(word, choices); ok && nearest != word {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return ""
}

func (c *checker) attributes(e *document.Element, f *form) {
	for _, a := range e.Attributes {
		name := a.Name.Local
		switch kind, known := f.attributes[name]; {
		case a.Name.URI == c.Root.Name.URI:
			c.add(Finding{Pos: a.Pos, Element: e}, "the attribute %s is written without a prefix", []any{a.Name})
		case a.Name.URI != "":
		case !known:
			c.errorAt(shapeRule(e), e, name, "<%s> has no attribute %q%s", e.Kind, name, suggestion(name, slices.Collect(maps.Keys(f.attributes))))
		case abstractOnly[name] && !c.Abstract:
			c.errorAt(shapeRule(e), e, name, "only an abstract process can have the attribute %s", name)
		case !e.IsOpaque(name):
			c.value(e, name, kind)
		}
	}
	for _, name := range f.required {
		if !e.Has(name) {
			c.lacks(0, e, "<%s> needs the attribute %s", e.Kind, name)
		}
	}
}

func (c *checker) value(e *document.Element, attribute string, kind valueKind) {
	value := e.Attr(attribute)
	if words := choices[kind]; words != nil {
		if !slices.Contains(words, value) {
			c.errorAt(shapeRule(e), e, attribute, "%s must be %s, not %.40q", attribute, either("%q", words), value)
		}
		return
	}
	names := []string{value}
	if (kind == "names" || kind == "qnames") && value != "" {
		names = strings.Fields(value)
	}
	for _, name := range names {
		prefix, local, prefixed := strings.Cut(name, ":")
		switch qualified := kind == "qname" || kind == "qnames"; {
		case kind == "uri" || xmltree.IsNCName(name):
		case !qualified || !prefixed || !xmltree.IsNCName(prefix) || !xmltree.IsNCName(local):
			c.errorAt(0, e, attribute, "%s must be an XML name, not %.40q", attribute, name)
		case e.Expand(name).Local == "":
			c.errorAt(prefixRule(attribute), e, attribute, "the prefix of %q is not declared", name)
		}
	}
}

// prefixRule returns the rule that an attribute breaks if its name is in no known namespace.
func prefixRule(attribute string) Rule {
	if attribute == "faultName" {
		return 0 // a fault needs no definition
	}
	return 10
}

// either lists alternatives, each in a format.
func either(format string, words []string) string {
	var list strings.Builder
	for i, word := range words {
		if i > 0 && i == len(words)-1 {
			list.WriteString(" or ")
		} else if i > 0 {
			list.WriteString(", ")
		}
		fmt.Fprintf(&list, format, word)
	}
	return list.String()
}

func (s slot) takes(e *document.Element) bool {
	return e.Is(s.kinds...) || s.kinds[0] == "activity" && e.IsActivity()
}

func (s slot) String() string {
	if s.kinds[0] == "activity" {
		return "activity"
	}
	return either("<%s>", slices.DeleteFunc(slices.Clone(s.kinds), func(kind string) bool { return abstractOnly[kind] }))
}

func (c *checker) children(e *document.Element, f *form) {
	filled := make([]*document.Element, len(f.slots))
	furthest := 0
	for _, child := range e.Children {
		if child.Kind == "" {
			continue
		}
		i := slices.IndexFunc(f.slots, func(s slot) bool { return s.takes(child) })
		switch {
		case forms[child.Kind] == nil:
			c.error(shapeRule(e), child, "WS-BPEL 2.0 has no element <%s>%s", child.Kind, suggestion(child.Kind, slices.Collect(maps.Keys(forms))))
		case i < 0:
			c.error(shapeRule(e), child, "<%s> cannot stand in <%s>", child.Kind, e.Kind)
		case abstractOnly[child.Kind] && !c.Abstract:
			c.error(0, child, "only an abstract process can have <%s>", child.Kind)
		case filled[i] != nil && !f.slots[i].repeated && f.slots[i].kinds[0] == "activity":
			c.error(0, child, "<%s> holds one activity, and has that at line %d; put several in a <sequence> or a <flow>", e.Kind, filled[i].Pos.Line)
		case filled[i] != nil && !f.slots[i].repeated:
			c.error(shapeRule(e), child, "<%s> holds one %s, and has that at line %d", e.Kind, f.slots[i], filled[i].Pos.Line)
		case i < furthest:
			// Its meaning is plain, and other servers ran such files.
			c.warn(0, child, "the schema has <%s> before <%s>", child.Kind, filled[furthest].Kind)
		}
		if i >= 0 && filled[i] == nil {
			filled[i], furthest = child, max(furthest, i)
		}
	}
	for i, s := range f.slots {
		if s.needed && filled[i] == nil {
			c.lacks(0, e, "<%s> has no %s", e.Kind, s)
		}
	}
}
