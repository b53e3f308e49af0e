package xpath

import (
	"math"
	"slices"
)

// A chain is operands with operators of one precedence between them. It is a list, not a tree, so that its
// length costs no stack.
type chain struct {
	operands  []operand
	operators []string
}

// logic is a chain of "or", which a true operand decides, or of "and", which a false one does.
type logic struct {
	operands []operand
	decisive bool
}

func (l *logic) evaluate(e *evaluation, at focus) Value {
	for _, x := range l.operands {
		if !e.spend(1) || e.boolean(x, at) == l.decisive {
			return l.decisive
		}
	}
	return !l.decisive
}

type arithmetic struct{ chain }

func (a *arithmetic) evaluate(e *evaluation, at focus) Value {
	e.spend(len(a.operands))
	left := e.number(a.operands[0].evaluate(e, at))
	for i, op := range a.operators {
		switch right := e.number(a.operands[i+1].evaluate(e, at)); op {
		case "+":
			left += right
		case "-":
			left -= right
		case "*":
			left *= right
		case "div":
			left /= right
		case "mod":
			left = math.Mod(left, right)
		}
	}
	return left
}

type union struct{ operands []operand }

func (u *union) evaluate(e *evaluation, at focus) Value {
	var all gathering
	for _, x := range u.operands {
		all.add(e, e.nodes(x, at, unionUse))
	}
	return all.nodes.ordered()
}

type comparison struct{ chain }

func (c *comparison) evaluate(e *evaluation, at focus) Value {
	e.spend(len(c.operands))
	left := c.operands[0].evaluate(e, at)
	for i, op := range c.operators {
		left = e.compare(left, op, c.operands[i+1].evaluate(e, at))
	}
	return left
}

// compare is section 3.4, without trying every pair of nodes.
func (e *evaluation) compare(a Value, op string, b Value) bool {
	equality, equal := op == "=" || op == "!=", op == "="
	typeA, typeB := typeOf(a), typeOf(b)
	if typeA == booleanType || typeB == booleanType {
		if equality {
			return (Boolean(a) == Boolean(b)) == equal
		}
		if typeA == nodeSetType || typeB == nodeSetType {
			a, b = Boolean(a), Boolean(b)
		}
	}
	switch op {
	case "<":
		return e.extreme(a, -1) < e.extreme(b, 1)
	case "<=":
		return e.extreme(a, -1) <= e.extreme(b, 1)
	case ">":
		return e.extreme(a, 1) > e.extreme(b, -1)
	case ">=":
		return e.extreme(a, 1) >= e.extreme(b, -1)
	}

	if typeB == nodeSetType {
		a, b, typeA, typeB = b, a, typeB, typeA
	}
	nodes, _ := a.(NodeSet)
	switch {
	case typeB == nodeSetType:
		return e.compareSets(nodes, b.(NodeSet), equal)
	case typeA == nodeSetType && typeB == numberType:
		return slices.ContainsFunc(nodes, func(n Node) bool { return (parseNumber(e.text(n)) == b.(float64)) == equal })
	case typeA == nodeSetType:
		return e.compareTexts(nodes, b.(string), equal)
	case typeA == numberType || typeB == numberType:
		return (e.number(a) == e.number(b)) == equal
	}
	return (e.string(a) == e.string(b)) == equal
}

// extreme returns the greatest (sign 1) or least (sign -1) number in a node-set, or NaN if it has none. Any
// other value is its own number.
func (e *evaluation) extreme(v Value, sign float64) float64 {
	nodes, ok := v.(NodeSet)
	if !ok {
		return e.number(v)
	}
	best := math.NaN()
	for _, n := range nodes {
		if f := parseNumber(e.text(n)); math.IsNaN(best) || f*sign > best*sign {
			best = f
		}
	}
	return best
}

func (e *evaluation) compareTexts(nodes NodeSet, text string, equal bool) bool {
	return slices.ContainsFunc(nodes, func(n Node) bool { return (e.text(n) == text) == equal })
}

func (e *evaluation) compareSets(few, many NodeSet, equal bool) bool {
	if len(few) > len(many) {
		few, many = many, few
	}
	switch {
	case len(few) == 0:
		return false
	case len(few) == 1:
		return e.compareTexts(many, e.text(few[0]), equal)
	case !equal: // some pair differs unless all are alike
		first := e.text(few[0])
		return e.compareTexts(few, first, false) || e.compareTexts(many, first, false)
	}
	texts := make(map[string]bool, len(few))
	for _, n := range few {
		texts[e.text(n)] = true
	}
	return slices.ContainsFunc(many, func(n Node) bool { return texts[e.text(n)] })
}
