package bpel

import (
	"regexp"
	"slices"
	"strings"

	"github.com/segno/segno/bpel/document"
	"github.com/segno/segno/bpel/layout"
	"github.com/segno/segno/expr/xmltree"
)

// notes are what the author wrote for people. Each is handed out once.
type notes struct {
	comments, documentation map[*document.Element][]string
}

// prologItem is a comment or an instruction before the root element, which the tree does not have.
var prologItem = regexp.MustCompile(`(?s)^[^<]*(?:<\?.*?\?>|<!--(.*?)-->)`)

func gatherNotes(p *document.Process) notes {
	n := notes{map[*document.Element][]string{}, map[*document.Element][]string{}}
	for text := p.Source(); prologItem.MatchString(text); {
		item := prologItem.FindStringSubmatch(text)
		n.comments[p.Root], text = appendProse(n.comments[p.Root], item[1]), text[len(item[0]):]
	}
	n.gather(p.Root, p.Root.Node(), 0)
	return n
}

// gather gives each XML comment to the element after it, or else to the one around it.
func (n notes) gather(e *document.Element, tree *xmltree.Node, at int) {
	var pending []string
	children := e.Children
	for i := tree.Content(at); i < tree.End(at); i = tree.End(i) {
		switch {
		case tree.Kind(i) == xmltree.Comment:
			pending = appendProse(pending, tree.TextAt(i))
		case tree.Kind(i) != xmltree.Element || len(children) == 0:
		case children[0].Is("documentation"):
			n.documentation[e], children = appendProse(n.documentation[e], tree.TextAt(i)), children[1:]
		default:
			child := children[0]
			n.comments[child], pending, children = pending, nil, children[1:]
			if !child.Is("", "literal", "extensionActivity") {
				n.gather(child, tree, i)
			}
			if child.Is("extensionActivity") {
				for _, inner := range child.All("documentation") {
					n.documentation[child] = appendProse(n.documentation[child], inner.Node().Text())
				}
			}
		}
	}
	n.comments[e] = append(n.comments[e], pending...)
}

// appendProse adds text without the indentation that it had in the XML.
func appendProse(all []string, text string) []string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	if lines[0] == "" {
		return all
	}
	return append(all, strings.Join(lines, "\n"))
}

// description takes the documentation of some elements, or returns nil.
func (n notes) description(of ...*document.Element) *layout.Node {
	var all []string
	for _, e := range of {
		all = append(all, n.documentation[e]...)
		delete(n.documentation, e)
	}
	if all == nil {
		return nil
	}
	return layout.Text(strings.Join(all, "\n\n"))
}

// on takes the notes on an element itself.
func (n notes) on(e *document.Element) []string {
	all := slices.Concat(n.comments[e], n.documentation[e])
	delete(n.comments, e)
	delete(n.documentation, e)
	return all
}

// within takes the notes on and in an element that have found no better place.
func (n notes) within(e *document.Element) (all []string) {
	for inner := range e.Walk() {
		all = append(all, n.on(inner)...)
	}
	return all
}
