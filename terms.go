package segno

import (
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
)

// A milestone is found by a term for each scalar in its data. Terms are digests, so that they take the same room
// however long the path and the value. Text that reads as a number has that number's term, as a search cannot tell them apart.

// dataPath is the digest of a path. The zero dataPath is that of the data itself.
type dataPath [16]byte

func (p dataPath) digest(kind byte, text string) dataPath {
	sum := sha256.Sum256(append(append(p[:], kind), text...))
	return dataPath(sum[:len(p)])
}

func (p dataPath) under(dotted string) dataPath {
	for name := range strings.SplitSeq(dotted, ".") {
		if name != "" {
			p = p.digest('.', name)
		}
	}
	return p
}

func (p dataPath) term(text string) string {
	shortest, _ := shortestForm(text)
	digest := p.digest('=', shortest)
	return string(digest[:])
}

func shortestForm(text string) (_ string, isNumber bool) {
	if number, ok := expr.ParseNumber(text); ok {
		return expr.KeyText(number)
	}
	return text, false
}

// eachScalar visits the scalars in a value, each as text.
func eachScalar(at dataPath, value expr.Value, visit func(at dataPath, text string, isText bool)) {
	switch value := value.(type) {
	case map[string]any:
		for name, part := range value {
			eachScalar(at.under(name), part, visit)
		}
	case []any:
		for _, item := range value {
			eachScalar(at, item, visit)
		}
	case *xmltree.Node:
		eachScalarOfXML(at, value, 0, visit)
	case string:
		visit(at, value, true)
	case nil:
		visit(at, "null", false)
	default:
		text, _ := expr.KeyText(value)
		visit(at, text, false)
	}
}

func termsOf(data expr.Value) (terms []string) {
	eachScalar(dataPath{}, data, func(at dataPath, text string, _ bool) { terms = append(terms, at.term(text)) })
	slices.Sort(terms)
	return slices.Compact(terms)
}

// searchTerms returns the terms of a search, and whether all that has them matches it. If not, hasAll decides.
func searchTerms(wanted map[string]string) (terms []string, exact bool) {
	exact = true
	for path, text := range wanted {
		_, isNumber := shortestForm(text)
		terms, exact = append(terms, dataPath{}.under(path).term(text)), exact && !isNumber
	}
	return terms, exact
}

// hasAll reports whether data has each value at its path: text as it is written, and a number in any form.
func hasAll(data expr.Value, wanted map[string]string) bool {
	for path, text := range wanted {
		place, found := dataPath{}.under(path), false
		shortest, _ := shortestForm(text)
		eachScalar(dataPath{}, data, func(at dataPath, scalar string, isText bool) {
			found = found || at == place && (scalar == text || !isText && scalar == shortest)
		})
		if !found {
			return false
		}
	}
	return true
}

func eachScalarOfXML(at dataPath, tree *xmltree.Node, part int, visit func(dataPath, string, bool)) {
	if !tree.HasElements(part) {
		visit(at, tree.TextAt(part), true)
	}
	for inner := part + 1; inner < tree.End(part); inner = tree.End(inner) {
		switch tree.Kind(inner) {
		case xmltree.Element:
			eachScalarOfXML(at.under(tree.Name(inner).Local), tree, inner, visit)
		case xmltree.Attribute:
			visit(at.under(tree.Name(inner).Local), tree.TextAt(inner), true)
		}
	}
}
