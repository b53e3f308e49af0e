package expr

import (
	"slices"

	"github.com/segno/segno/expr/xmltree"
)

// maxXMLParts bounds memory where maxTextBytes cannot: a part takes many times the bytes of <a/>.
const maxXMLParts = 10_000_000

var errHugeXML = failf("the XML would be larger than %d MiB, or have more than %d nodes", maxTextBytes>>20, maxXMLParts)

// xmlRoom is how much more may be put into a tree. It is checked before anything is copied.
type xmlRoom struct{ bytes, parts int }

func roomIn(tree *xmltree.Node) xmlRoom {
	return xmlRoom{maxTextBytes - tree.Size(), maxXMLParts - tree.Len()}
}

func (r *xmlRoom) take(bytes, parts int) error {
	r.bytes -= bytes
	r.parts -= parts
	if r.bytes < 0 || r.parts < 0 {
		return errHugeXML
	}
	return nil
}

// fill appends v to pieces. Where there may be elements, XML and lists that hold XML, or nothing, are nodes.
// All else is text.
func (r *xmlRoom) fill(pieces []xmltree.Piece, v Value, elements bool) (_ []xmltree.Piece, err error) {
	switch v := v.(type) {
	case *xmltree.Node:
		if elements {
			return append(pieces, xmltree.Piece{Element: v}), r.take(v.Size(), v.Len())
		}
	case []any:
		if elements && (len(v) == 0 || slices.ContainsFunc(v, isXMLValue)) {
			for i := 0; i < len(v) && err == nil; i++ {
				pieces, err = r.fill(pieces, v[i], true)
			}
			return pieces, err
		}
	}
	size, ok := printedSize(v, max(0, r.bytes))
	if !ok {
		return nil, errHugeXML
	}
	return append(pieces, xmltree.Piece{Text: Text(v)}), r.take(size, 0)
}

func isXMLValue(v Value) bool {
	_, ok := v.(*xmltree.Node)
	return ok
}

func builtXML(tree *xmltree.Node, err error) (Value, error) {
	if err != nil {
		return nil, asFailure(err)
	}
	return tree, nil
}
