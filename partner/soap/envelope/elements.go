package envelope

import (
	"encoding/xml"
	"slices"
	"strings"

	"github.com/segno/segno/expr/xmltree"
)

// Name is a qualified name.
type Name struct{ URI, Local string }

// String returns {uri}local, or the local name alone if it is in no namespace.
func (n Name) String() string {
	if n.URI == "" {
		return n.Local
	}
	return "{" + n.URI + "}" + n.Local
}

// written returns the name with a prefix, and the attribute that declares that.
func (n Name) written(prefix string) (name, declaration string) {
	if n.URI == "" {
		return n.Local, ""
	}
	return prefix + ":" + n.Local, " xmlns:" + prefix + `="` + escape(n.URI) + `"`
}

func nameAt(n *xmltree.Node, at int) Name {
	name := n.Name(at)
	return Name{name.URI, name.Local}
}

func children(n *xmltree.Node, at int) (positions []int) {
	for i := n.Content(at); i < n.End(at); i = n.End(i) {
		if n.Kind(i) == xmltree.Element {
			positions = append(positions, i)
		}
	}
	return positions
}

// child returns the first child element with a local name, or 0. Servers differ on the namespace of a fault's fields.
func child(n *xmltree.Node, at int, local string) int {
	for _, i := range children(n, at) {
		if n.Name(i).Local == local {
			return i
		}
	}
	return 0
}

func childText(n *xmltree.Node, at int, local string) string {
	if i := child(n, at, local); i != 0 {
		return strings.TrimSpace(n.TextAt(i))
	}
	return ""
}

// extract returns an element without the declarations that it has only from the elements around it and has no use
// for. One that its text may use, as the value of an xsi:type does, is kept.
func extract(n *xmltree.Node, at int) *xmltree.Node {
	element := n.Detach(at)[0]
	inherited := map[xmltree.Namespace]bool{}
	for _, ns := range n.Namespaces(n.Parent(at)) {
		inherited[ns] = true
	}
	used, declared := prefixesIn(element), element.Namespaces(0)
	kept := slices.DeleteFunc(slices.Clone(declared), func(ns xmltree.Namespace) bool {
		// Any word may be a name in the default namespace, but hardly in that of the envelope.
		ours := ns.URI == V11.namespace() || ns.URI == V12.namespace() || isAddressing(ns.URI)
		return inherited[ns] && !used[ns.Prefix] && (ns.Prefix != "" || ours)
	})
	if len(kept) == len(declared) {
		return element
	}
	// The declarations come first in the start tag, and each has two quotes.
	rest := element.String()
	for range 2 * len(declared) {
		_, rest, _ = strings.Cut(rest, `"`)
	}
	var start strings.Builder
	start.WriteString("<" + element.Name(0).String())
	for _, ns := range kept {
		start.WriteString(" " + strings.TrimSuffix("xmlns:"+ns.Prefix, ":") + `="` + escape(ns.URI) + `"`)
	}
	return mustParse(start.String() + rest)
}

// prefixesIn returns the prefixes of an element's names, and each word before a colon in its text.
func prefixesIn(n *xmltree.Node) map[string]bool {
	used := map[string]bool{}
	for at := range n.Len() {
		kind := n.Kind(at)
		if prefix := n.Name(at).Prefix; prefix != "" || kind == xmltree.Element {
			used[prefix] = true
		}
		if kind != xmltree.Attribute && kind != xmltree.Text {
			continue
		}
		for before, rest, found := strings.Cut(n.TextAt(at), ":"); found; before, rest, found = strings.Cut(rest, ":") {
			if word := before[len(strings.TrimRightFunc(before, xmltree.IsNameCharacter)):]; word != "" {
				used[word] = true
			}
		}
	}
	return used
}

// mustParse reads XML that was put together here from elements and escaped text, no deeper than it was before.
func mustParse(text string) *xmltree.Node {
	n, err := xmltree.ParseText(text)
	if err != nil {
		panic(err)
	}
	return n
}

// escape also replaces the characters that XML cannot hold.
func escape(text string) string {
	var b strings.Builder
	_ = xml.EscapeText(&b, []byte(text))
	return b.String()
}

// tag returns an element as text. Its attributes start with a space, and they and its content are XML already.
func tag(name, attributes string, content ...string) string {
	return "<" + name + attributes + ">" + strings.Join(content, "") + "</" + name + ">"
}
