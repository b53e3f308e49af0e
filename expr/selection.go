package expr

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/expr-lang/expr/ast"

	"github.com/segno/segno/expr/xmltree"
)

// A tolerance says which steps of a chain such as a.b[i].c give null, not selectionFailure, when
// they find nothing.
type tolerance uint8

const (
	strict    tolerance = iota
	lastStep            // the chain stands before ?.
	everyStep           // the chain stands left of ??
)

// step compiles what a step is taken from, and reports whether that step may find nothing.
func (c *compiler) step(from ast.Node, optional bool, missing tolerance) (base evaluator, tolerant bool) {
	tolerant = missing != strict || optional || followsOptional(from)
	switch {
	case missing == everyStep:
		return c.compileWith(from, everyStep), tolerant
	case optional:
		return c.compileWith(from, lastStep), tolerant
	}
	return c.compile(from), tolerant
}

// followsOptional reports whether there is a ?. in the chain that ends with node.
func followsOptional(node ast.Node) bool {
	for {
		switch n := node.(type) {
		case *ast.ChainNode:
			return true
		case *ast.MemberNode:
			if node = n.Node; n.Optional {
				return true
			}
		case *ast.SliceNode:
			if node = n.Node; n.Optional {
				return true
			}
		case *ast.CallNode:
			node = n.Callee
		default:
			return false
		}
	}
}

func (c *compiler) member(node *ast.MemberNode, missing tolerance) evaluator {
	if name, ok := node.Property.(*ast.StringNode); ok && isEnv(node.Node) {
		return c.name(name, name.Value)
	}
	last := c.selectedFrom != ast.Node(node)
	c.selectedFrom = node.Node
	base, tolerant := c.step(node.Node, node.Optional, missing)
	if !tolerant {
		c.checkKey(node)
	}
	isPart := c.declared(node) != nil
	property, s, xmlFields := c.compile(node.Property), c.syntax, c.context.XMLFields
	return func(e *evaluation) (Value, error) {
		from, err := base(e)
		if err != nil || from == nil && tolerant {
			return nil, err
		}
		key, err := property(e)
		if err != nil {
			return nil, err
		}
		v, found, err := e.lookUp(from, key)
		if element, isXML := from.(*xmltree.Node); isXML && xmlFields {
			if v, err = XMLField(element, Text(key), last); v == nil && err == nil && !tolerant {
				err = selectionFailuref("%s has no attribute or child element %s", cmp.Or(s.path(node.Node), "the XML"), abridged(Text(key), 40))
			}
			return v, err
		}
		if err != nil || found || tolerant {
			return v, err
		}
		if isPart {
			return nil, noValueIn(s.path(node.Node), Text(key))
		}
		return nil, notFound(s.path(node.Node), from, key)
	}
}

// declared returns the type of a node that is a variable or a part that has one, and otherwise nil.
func (c *compiler) declared(node ast.Node) *Type {
	switch node := node.(type) {
	case *ast.IdentifierNode:
		if _, hidden := slotOf(c.locals, node.Value); !hidden {
			return c.context.typeOf(node.Value)
		}
	case *ast.MemberNode:
		_, ofVariable := node.Node.(*ast.IdentifierNode)
		if part, ok := node.Property.(*ast.StringNode); ok && ofVariable {
			return c.declared(node.Node).part(part.Value)
		}
	}
	return nil
}

// checkKey reports a key that is written out, and that its variable is known not to have.
func (c *compiler) checkKey(node *ast.MemberNode) {
	variable, isName := node.Node.(*ast.IdentifierNode)
	key, isText := node.Property.(*ast.StringNode)
	if !isName || !isText {
		return
	}
	if _, hidden := slotOf(c.locals, variable.Value); hidden {
		return
	}
	if err := c.context.missingKey(variable.Value, key.Value); err != nil {
		c.report(key, err)
	}
}

// lookUp finds a key of a map, an item of a list or a character of text. A negative index counts from the end.
func (e *evaluation) lookUp(from, key Value) (v Value, found bool, err error) {
	switch from := from.(type) {
	case map[string]any:
		if key == nil {
			return nil, false, nil
		}
		name, err := mapKey(key)
		if err != nil {
			return nil, false, err
		}
		v, found = from[name]
		return v, found, nil
	case []any:
		if i, ok := indexIn(len(from), key); ok {
			return from[i], true, nil
		}
	case string:
		if i, ok := indexIn(utf8.RuneCountInString(from), key); ok {
			v, found = characters(from, i, i+1), true
		}
		return v, found, e.spend(len(from)/scanBytes, 1)
	}
	return nil, false, nil
}

func indexIn(length int, key Value) (int, bool) {
	i, ok := Int(key)
	if i < 0 {
		i += length
	}
	return i, ok && 0 <= i && i < length
}

// mapKey returns v as the key of a map, which is always text.
func mapKey(v Value) (string, error) {
	if key, ok := v.(string); ok {
		return key, nil
	}
	key, ok := KeyText(v)
	if !ok {
		return "", failf("%s cannot be a key", TypeName(v))
	}
	return key, nil
}

// notFound explains why key is not in from, which was written as path.
func notFound(path string, from, key Value) error {
	shown := TypeName(key)
	if _, scalar := KeyText(key); scalar {
		shown = abridged(string(JSON(key)), 40)
	}
	switch from := from.(type) {
	case map[string]any:
		return selectionFailuref("%s has no key %s (%s)", cmp.Or(path, "the map"), shown, describeKeys(from))
	case []any:
		if isNumeric(key) {
			return selectionFailuref("%s has no index %s (its length is %d)", cmp.Or(path, "the list"), shown, len(from))
		}
	case *xmltree.Node:
		return selectionFailuref("%s is XML and has no key %s: select from it with xpath()", cmp.Or(path, "the value"), shown)
	}
	what := "key"
	if isNumeric(key) {
		what = "index"
	}
	return selectionFailuref("%s is %s and has no %s %s", cmp.Or(path, "the value"), TypeName(from), what, shown)
}

func describeKeys(m map[string]any) string {
	switch {
	case len(m) == 0:
		return "it is empty"
	case len(m) > 50:
		return "it has " + strconv.Itoa(len(m)) + " others"
	}
	return "it has " + abridged(strings.Join(orderedKeys(m), ", "), 200)
}

func (c *compiler) slice(node *ast.SliceNode, missing tolerance) evaluator {
	base, tolerant := c.step(node.Node, node.Optional, missing)
	start, end := always(0), always(math.MaxInt)
	if node.From != nil {
		start = c.compile(node.From)
	}
	if node.To != nil {
		end = c.compile(node.To)
	}
	return func(e *evaluation) (Value, error) {
		from, err := base(e)
		if err != nil || from == nil && tolerant {
			return nil, err
		}
		a, b, err := e.both(start, end)
		if err != nil {
			return nil, err
		}
		i, j, err := wholeNumbers("a slice", a, b)
		if err != nil {
			return nil, err
		}
		switch from := from.(type) {
		case []any:
			i, j = clampSlice(len(from), i, j)
			return from[i:j:j], nil
		case string:
			i, j = clampSlice(utf8.RuneCountInString(from), i, j)
			return characters(from, i, j), e.spend(len(from)/scanBytes, 1)
		}
		return nil, failf("only a list or text can be sliced, not %s", culprit(from))
	}
}

func wholeNumbers(user string, a, b Value) (i, j int, err error) {
	i, ok := Int(a)
	if ok {
		a = b
		j, ok = Int(b)
	}
	if !ok {
		return 0, 0, failf("%s needs whole numbers, not %s", user, culprit(a))
	}
	return i, j, nil
}

func clampSlice(length, start, end int) (int, int) {
	clamp := func(i int) int {
		if i < 0 {
			i += length
		}
		return max(0, min(i, length))
	}
	return min(clamp(start), clamp(end)), clamp(end)
}

// characters returns text from one character up to another.
func characters(text string, start, end int) string {
	offset := func(text string, count int) int {
		for i := range text {
			if count == 0 {
				return i
			}
			count--
		}
		return len(text)
	}
	text = text[offset(text, start):]
	return text[:offset(text, end-start)]
}
