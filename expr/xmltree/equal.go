package xmltree

import "strings"

// Equal reports whether two elements say the same. Prefixes, unused declarations, the order of attributes,
// comments and processing instructions make no difference; white space does.
func Equal(a, b *Node) bool {
	if a == b || a == nil || b == nil {
		return a == b
	}
	return equalElements(a, 0, b, 0)
}

func equalElements(a *Node, i int, b *Node, j int) bool {
	if a.expanded(i) != b.expanded(j) || !equalAttributes(a, i, b, j) {
		return false
	}
	endA, endB := a.End(i), b.End(j)
	for i, j = a.Content(i), b.Content(j); ; i, j = a.End(i), b.End(j) {
		var textA, textB string
		textA, i = a.textBeforeElement(i, endA)
		textB, j = b.textBeforeElement(j, endB)
		if textA != textB {
			return false
		}
		if i == endA || j == endB {
			return i == endA && j == endB
		}
		if !equalElements(a, i, b, j) {
			return false
		}
	}
}

func (n *Node) expanded(at int) Name {
	name := n.Name(at)
	name.Prefix = ""
	return name
}

func equalAttributes(a *Node, i int, b *Node, j int) bool {
	count := a.Content(i) - i - 1
	if count != b.Content(j)-j-1 {
		return false
	}
	values := map[Name]string{}
	for k := 1; k <= count; k++ {
		values[a.expanded(i+k)] = a.parts[i+k].data
	}
	for k := 1; k <= count; k++ {
		if value, ok := values[b.expanded(j+k)]; !ok || value != b.parts[j+k].data {
			return false
		}
	}
	return true
}

// textBeforeElement returns the text from a position up to the next element or to end, and where it stops.
func (n *Node) textBeforeElement(at, end int) (string, int) {
	var pieces []string
	for ; at < end && n.Kind(at) != Element; at++ {
		if n.Kind(at) == Text {
			pieces = append(pieces, n.parts[at].data)
		}
	}
	return strings.Join(pieces, ""), at
}
