package xpath

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/segno/segno/expr/xmltree"
)

// A function is one of section 4's. One that takes none or one argument takes the context node for none.
type function struct {
	arity Arity
	takes []valueType // the last one repeats
	gives valueType
	uses  uses
	run   body
}

// A body gets arguments of the types that its function takes.
type body func(e *evaluation, at focus, args []Value) Value

func (f *function) parameter(i int) valueType {
	if len(f.takes) == 0 {
		return anyType
	}
	return f.takes[min(i, len(f.takes)-1)]
}

var (
	ofBoolean = []valueType{booleanType}
	ofNumber  = []valueType{numberType}
	ofStrings = []valueType{stringType}
	ofNodes   = []valueType{nodeSetType}
)

var library = map[string]*function{
	"last":          {Arity{0, 0}, nil, numberType, usesSize, last},
	"position":      {Arity{0, 0}, nil, numberType, usesPosition, position},
	"count":         {Arity{1, 1}, ofNodes, numberType, 0, unary(func(s NodeSet) float64 { return float64(len(s)) })},
	"id":            {Arity{1, 1}, nil, nodeSetType, usesDocument, id},
	"local-name":    {Arity{0, 1}, ofNodes, stringType, 0, naming(func(n xmltree.Name) string { return n.Local })},
	"namespace-uri": {Arity{0, 1}, ofNodes, stringType, 0, naming(func(n xmltree.Name) string { return n.URI })},
	"name":          {Arity{0, 1}, ofNodes, stringType, 0, naming(xmltree.Name.String)},

	"string":           {Arity{0, 1}, ofStrings, stringType, 0, converted},
	"concat":           {Arity{2, -1}, ofStrings, stringType, 0, concat},
	"starts-with":      {Arity{2, 2}, ofStrings, booleanType, 0, binary(strings.HasPrefix)},
	"contains":         {Arity{2, 2}, ofStrings, booleanType, 0, binary(strings.Contains)},
	"substring-before": {Arity{2, 2}, ofStrings, stringType, 0, binary(substringBefore)},
	"substring-after":  {Arity{2, 2}, ofStrings, stringType, 0, binary(substringAfter)},
	"substring":        {Arity{2, 3}, []valueType{stringType, numberType}, stringType, 0, substring},
	"string-length":    {Arity{0, 1}, ofStrings, numberType, 0, unary(stringLength)},
	"normalize-space":  {Arity{0, 1}, ofStrings, stringType, 0, unary(normalizeSpace)},
	"translate":        {Arity{3, 3}, ofStrings, stringType, 0, translate},

	"boolean": {Arity{1, 1}, ofBoolean, booleanType, 0, converted},
	"not":     {Arity{1, 1}, ofBoolean, booleanType, 0, unary(func(b bool) bool { return !b })},
	"true":    {Arity{0, 0}, nil, booleanType, 0, func(*evaluation, focus, []Value) Value { return true }},
	"false":   {Arity{0, 0}, nil, booleanType, 0, func(*evaluation, focus, []Value) Value { return false }},
	"lang":    {Arity{1, 1}, ofStrings, booleanType, usesNode, lang},

	"number":  {Arity{0, 1}, ofNumber, numberType, 0, converted},
	"sum":     {Arity{1, 1}, ofNodes, numberType, 0, sum},
	"floor":   {Arity{1, 1}, ofNumber, numberType, 0, unary(math.Floor)},
	"ceiling": {Arity{1, 1}, ofNumber, numberType, 0, unary(math.Ceil)},
	"round":   {Arity{1, 1}, ofNumber, numberType, 0, unary(round)},
}

func unary[A, R any](f func(A) R) body {
	return func(_ *evaluation, _ focus, args []Value) Value { return f(args[0].(A)) }
}

func binary[R any](f func(a, b string) R) body {
	return func(_ *evaluation, _ focus, args []Value) Value { return f(args[0].(string), args[1].(string)) }
}

func naming(part func(xmltree.Name) string) body {
	return unary(func(nodes NodeSet) string {
		if len(nodes) == 0 {
			return ""
		}
		return part(nodes[0].name())
	})
}

func converted(_ *evaluation, _ focus, args []Value) Value { return args[0] }

func last(_ *evaluation, at focus, _ []Value) Value { return float64(at.size) }

func position(_ *evaluation, at focus, _ []Value) Value { return float64(at.position) }

func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || r == '\t' || r == '\r' || r == '\n' })
}

// id goes by xml:id: without a DTD, no other attribute is an ID.
func id(e *evaluation, at focus, args []Value) Value {
	wanted := map[string]bool{}
	want := func(text string) {
		for _, word := range words(text) {
			wanted[word] = true
		}
	}
	if nodes, ok := args[0].(NodeSet); ok {
		for _, n := range nodes {
			want(e.text(n))
		}
	} else {
		want(e.string(args[0]))
	}
	var found NodeSet
	doc := at.node.doc
	for i := 0; doc.tree != nil && i < doc.tree.Len() && len(wanted) > 0 && e.spend(1); i++ {
		value, _ := doc.tree.Attribute(i, xmltree.XMLNamespace, "id")
		if value = strings.Trim(value, " "); wanted[value] {
			delete(wanted, value)
			found = append(found, doc.node(i))
		}
	}
	return found
}

func concat(e *evaluation, _ focus, args []Value) Value {
	pieces := make([]string, len(args))
	for i, arg := range args {
		pieces[i] = arg.(string)
		// A step for each byte, so that the limit on work is one on memory too.
		if !e.spend(len(pieces[i])) {
			return ""
		}
	}
	return strings.Join(pieces, "")
}

func substringBefore(text, separator string) string {
	return text[:max(0, strings.Index(text, separator))]
}

func substringAfter(text, separator string) string {
	_, after, _ := strings.Cut(text, separator)
	return after
}

func substring(_ *evaluation, _ focus, args []Value) Value {
	text, first, limit := args[0].(string), round(args[1].(float64)), math.Inf(1)
	if len(args) == 3 {
		limit = first + round(args[2].(float64))
	}
	start, position := -1, 0.0
	for at := range text {
		position++
		if inside := position >= first && position < limit; inside && start < 0 {
			start = at
		} else if !inside && start >= 0 {
			return text[start:at]
		}
	}
	if start < 0 {
		return ""
	}
	return text[start:]
}

func stringLength(text string) float64 { return float64(utf8.RuneCountInString(text)) }

func normalizeSpace(text string) string { return strings.Join(words(text), " ") }

func translate(_ *evaluation, _ focus, args []Value) Value {
	const dropped = -1
	to := []rune(args[2].(string))
	table := map[rune]rune{}
	for i, r := range []rune(args[1].(string)) {
		if _, seen := table[r]; seen {
			continue
		}
		table[r] = dropped
		if i < len(to) {
			table[r] = to[i]
		}
	}
	return strings.Map(func(r rune) rune {
		if other, ok := table[r]; ok {
			return other
		}
		return r
	}, args[0].(string))
}

func lang(e *evaluation, at focus, args []Value) Value {
	wanted := strings.ToLower(args[0].(string))
	for n, ok := at.node, true; ok; n, ok = n.parent() {
		if n.Kind() != xmltree.Element {
			continue
		}
		tree, element := n.Place()
		e.spend(tree.Content(element) - element)
		if language, ok := tree.Attribute(element, xmltree.XMLNamespace, "lang"); ok {
			return strings.HasPrefix(strings.ToLower(e.string(language))+"-", wanted+"-")
		}
	}
	return false
}

func sum(e *evaluation, _ focus, args []Value) Value {
	total := 0.0
	for _, n := range args[0].(NodeSet) {
		total += parseNumber(e.text(n))
	}
	return total
}

// round takes halves towards positive infinity. floor(f + 0.5) would be wrong just below 0.5 and above 2^52.
func round(f float64) float64 {
	whole := math.Floor(f)
	if f-whole >= 0.5 {
		whole++
	}
	return math.Copysign(whole, f)
}
