package expr

import (
	"strings"

	"github.com/segno/segno/expr/xmltree"
)

// XMLField returns the attribute or child element that has a local name, or nil. It is trimmed text, unless
// it is an element and is not the last step of a path. If more than one has the name, the fault is invalidMessage.
func XMLField(n *xmltree.Node, name string, last bool) (Value, error) {
	found := 0
	for i := 1; i < n.End(0); i = n.End(i) {
		if kind := n.Kind(i); kind != xmltree.Element && kind != xmltree.Attribute || n.Name(i).Local != name {
			continue
		}
		if found != 0 {
			return nil, Faultf(InvalidMessage, "the message has more than one %s: choose one with xpath()", name)
		}
		found = i
	}
	switch {
	case found == 0:
		return nil, nil
	case !last && n.Kind(found) == xmltree.Element:
		return n.Detach(found)[0], nil
	}
	return strings.TrimSpace(n.TextAt(found)), nil
}
