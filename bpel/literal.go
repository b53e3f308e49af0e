package bpel

import (
	"regexp"
	"strings"

	"github.com/segno/segno/bpel/document"
	"github.com/segno/segno/bpel/layout"
	"github.com/segno/segno/expr/xmltree"
)

var (
	// wholeNumber is the same text as a number, also in XPath.
	wholeNumber = regexp.MustCompile(`^(0|-?[1-9]\d{0,14})$`)
	// likeExpression is text that check would take for a forgotten ${…}, unless it has quotes.
	likeExpression = regexp.MustCompile(`\$|^[A-Za-z][\w-]*\(`)
	prefixInText   = regexp.MustCompile(`([\pL_][\pL\pN_.-]*):`)
)

// plainText is a value that is exactly that text.
func plainText(text string) *layout.Node {
	if text = strings.ReplaceAll(text, "${", "$${"); likeExpression.MatchString(text) {
		return layout.Quoted(text)
	}
	return layout.Text(text)
}

// literal translates <literal>. The white space around text is dropped if its destination ignores it.
func (t *translator) literal(e *document.Element, collapses bool) *layout.Node {
	if len(e.Children) > 0 {
		return layout.Map().Set("$xml", layout.Text(t.xml(e.Children[0].Node())))
	}
	text := e.Text()
	if collapses {
		text = e.Expression()
	}
	if wholeNumber.MatchString(text) {
		return layout.Bare(text)
	}
	return plainText(text)
}

// xml writes an element without the declarations that it merely inherited from the process and does not need.
func (t *translator) xml(element *xmltree.Node) string {
	named, mentioned := prefixesIn(element)
	text := withoutDeclarations(element, func(ns xmltree.Namespace) bool {
		if ns.Prefix == "" {
			return named[ns] || ns.URI != t.root.Name.URI
		}
		return mentioned[ns.Prefix] || named[ns] && !t.prefixes.adopt(ns)
	})
	return strings.ReplaceAll(text, "${", "$${")
}

// withoutDeclarations writes an element, whose own tag declares only the namespaces to keep. keep may be nil.
func withoutDeclarations(element *xmltree.Node, keep func(xmltree.Namespace) bool) string {
	tag, content, _ := strings.Cut(element.String(), ">")
	for _, ns := range element.Namespaces(0) {
		if keep == nil || !keep(ns) {
			before, rest, _ := strings.Cut(tag, strings.TrimSuffix(" xmlns:"+ns.Prefix, ":")+`="`)
			_, after, _ := strings.Cut(rest, `"`)
			tag = before + after
		}
	}
	return tag + ">" + content
}

// prefixesIn finds the namespaces of an element's names, and the prefixes that its text may use, as that of xsi:type does.
func prefixesIn(element *xmltree.Node) (named map[xmltree.Namespace]bool, mentioned map[string]bool) {
	named, mentioned = map[xmltree.Namespace]bool{}, map[string]bool{}
	for at := range element.Len() {
		kind, name := element.Kind(at), element.Name(at)
		named[xmltree.Namespace{Prefix: name.Prefix, URI: name.URI}] = true
		if kind == xmltree.Attribute || kind == xmltree.Text {
			for _, match := range prefixInText.FindAllStringSubmatch(element.TextAt(at), -1) {
				mentioned[match[1]] = true
			}
		}
	}
	return named, mentioned
}
