package expr

import (
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"github.com/expr-lang/expr/ast"
)

type operator func(e *evaluation, a, b Value) (Value, error)

// operators holds those that evaluate both sides and need nothing at compile time.
var operators = map[string]operator{
	"+":          plus,
	"-":          minus,
	"*":          times,
	"/":          dividedBy,
	"%":          remainder,
	"**":         toThePower,
	"^":          toThePower,
	"..":         rangeOf,
	"in":         isIn,
	"==":         equalityOperator(true),
	"!=":         equalityOperator(false),
	"<":          orderOperator(func(order int) bool { return order < 0 }),
	"<=":         orderOperator(func(order int) bool { return order <= 0 }),
	">":          orderOperator(func(order int) bool { return order > 0 }),
	">=":         orderOperator(func(order int) bool { return order >= 0 }),
	"contains":   textOperator("contains", strings.Contains),
	"startsWith": textOperator("startsWith", strings.HasPrefix),
	"endsWith":   textOperator("endsWith", strings.HasSuffix),
}

func (c *compiler) unary(node *ast.UnaryNode) evaluator {
	operand, name := c.compile(node.Node), node.Operator
	if name == "!" || name == "not" {
		return func(e *evaluation) (Value, error) {
			holds, err := e.boolean(operand, name)
			return !holds, err
		}
	}
	sign := 1
	if name == "-" {
		sign = -1
	}
	return func(e *evaluation) (Value, error) {
		v, err := operand(e)
		if err != nil {
			return nil, err
		}
		if _, ok := v.(Duration); !ok && !isNumeric(v) {
			return nil, failf("%s needs a number or a duration, not %s", name, culprit(v))
		}
		return times(e, v, sign)
	}
}

func (c *compiler) binary(node *ast.BinaryNode, missing tolerance) evaluator {
	apply := operators[node.Operator]
	switch node.Operator {
	case "&&", "and", "||", "or":
		return c.logical(node)
	case "??":
		left, right := c.compileWith(node.Left, everyStep), c.compileWith(node.Right, missing)
		return func(e *evaluation) (Value, error) {
			if v, err := left(e); v != nil || err != nil {
				return v, err
			}
			return right(e)
		}
	case "matches":
		apply = c.matches(node.Right)
	case "in":
		if name, ok := node.Left.(*ast.StringNode); ok && isEnv(node.Right) {
			return always(c.context.Declared(name.Value))
		}
	}
	left, right := c.compile(node.Left), c.compile(node.Right)
	return func(e *evaluation) (Value, error) {
		a, b, err := e.both(left, right)
		if err != nil {
			return nil, err
		}
		return apply(e, a, b)
	}
}

func (c *compiler) logical(node *ast.BinaryNode) evaluator {
	left, right, name := c.compile(node.Left), c.compile(node.Right), node.Operator
	decisive := name == "||" || name == "or"
	return func(e *evaluation) (Value, error) {
		holds, err := e.boolean(left, name)
		if err == nil && holds != decisive {
			holds, err = e.boolean(right, name)
		}
		return holds, err
	}
}

func plus(e *evaluation, a, b Value) (Value, error) {
	switch x := a.(type) {
	case int, Decimal:
		if isNumeric(b) {
			return calculate('+', a, b)
		}
	case string:
		if y, ok := b.(string); ok {
			if err := e.reserveText(len(x) + len(y)); err != nil {
				return nil, err
			}
			return x + y, nil
		}
	case time.Time:
		if y, ok := b.(Duration); ok {
			return shiftTime(x, y, e.zone)
		}
	case Duration:
		switch y := b.(type) {
		case Duration:
			return durationResult(x.plus(y))
		case time.Time:
			return shiftTime(y, x, e.zone)
		}
	}
	return nil, cannot("add %s and %s", a, b)
}

func minus(e *evaluation, a, b Value) (Value, error) {
	if isNumeric(a) && isNumeric(b) {
		return calculate('-', a, b)
	}
	switch y := b.(type) {
	case time.Time:
		if x, ok := a.(time.Time); ok {
			return timeBetween(y, x, e.zone), nil
		}
	case Duration:
		switch a.(type) {
		case time.Time, Duration:
			return plus(e, a, y.Times(-1))
		}
	}
	return nil, cannot("subtract %[2]s from %[1]s", a, b)
}

func times(_ *evaluation, a, b Value) (Value, error) {
	if isNumeric(a) && isNumeric(b) {
		return calculate('*', a, b)
	}
	if d, ok := a.(Duration); ok && isNumeric(b) {
		return durationResult(d.scaled(b, 1))
	}
	if d, ok := b.(Duration); ok && isNumeric(a) {
		return durationResult(d.scaled(a, 1))
	}
	return nil, cannot("multiply %s by %s", a, b)
}

func dividedBy(_ *evaluation, a, b Value) (Value, error) {
	if isNumeric(a) && isNumeric(b) {
		return calculate('/', a, b)
	}
	if d, ok := a.(Duration); ok {
		if unit, ok := b.(Duration); ok {
			return d.in(unit)
		}
		if Equal(b, 0) {
			return nil, errDivisionByZero
		}
		if isNumeric(b) {
			return durationResult(d.scaled(1, b))
		}
	}
	return nil, cannot("divide %s by %s", a, b)
}

func remainder(_ *evaluation, a, b Value) (Value, error) {
	if isNumeric(a) && isNumeric(b) {
		return calculate('%', a, b)
	}
	return nil, cannot("divide %s by %s for a remainder", a, b)
}

// seriesCost is the price of a result that takes a series to compute: a logarithm or a root.
const seriesCost = 100_000

func toThePower(e *evaluation, a, b Value) (Value, error) {
	if !isNumeric(a) || !isNumeric(b) {
		return nil, cannot("raise %s to the power of %s", a, b)
	}
	if _, whole := Int(b); !whole {
		if err := e.spend(1, seriesCost); err != nil {
			return nil, err
		}
	}
	return raise(a, b)
}

func durationResult(d Duration, err error) (Value, error) {
	if err != nil {
		return nil, failf("the result %v", err)
	}
	return d, nil
}

func rangeOf(e *evaluation, a, b Value) (Value, error) {
	from, to, err := wholeNumbers("a range", a, b)
	switch {
	case err != nil:
		return nil, err
	case from > to:
		return []any{}, nil
	case uint(to-from) >= maxListItems:
		return nil, errLongList
	}
	if err := e.reserveList(to - from + 1); err != nil {
		return nil, err
	}
	list := make([]any, to-from+1)
	for i := range list {
		list[i] = from + i
	}
	return list, nil
}

// textOperands returns both sides as text. With null on either, the operator is simply false.
func (e *evaluation) textOperands(name string, a, b Value) (x, y string, ok bool, err error) {
	if a == nil || b == nil {
		return "", "", false, nil
	}
	if x, ok = a.(string); ok {
		a = b
		y, ok = b.(string)
	}
	if ok {
		return x, y, true, e.spend(len(x)/scanBytes, 1)
	}
	advice := ""
	if _, isList := a.([]any); isList && name == "contains" {
		advice = " (write item in list)"
	}
	return "", "", false, failf("%s needs text, not %s%s", name, culprit(a), advice)
}

func textOperator(name string, test func(text, part string) bool) operator {
	return func(e *evaluation, a, b Value) (Value, error) {
		text, part, ok, err := e.textOperands(name, a, b)
		return ok && test(text, part), err
	}
}

func (c *compiler) matches(pattern ast.Node) operator {
	var latest atomic.Pointer[regexp.Regexp]
	if literal, ok := pattern.(*ast.StringNode); ok {
		compiled, err := regexp.Compile(literal.Value)
		if err != nil {
			c.errorf(pattern, "%v", err)
		}
		latest.Store(compiled)
	}
	return func(e *evaluation, a, b Value) (Value, error) {
		text, pattern, ok, err := e.textOperands("matches", a, b)
		if err == nil {
			// Matching takes up to the product of the two lengths.
			err = e.spend(len(text)+entryCost, 1+len(pattern)/16)
		}
		if err != nil || !ok {
			return false, err
		}
		compiled := latest.Load()
		if compiled == nil || compiled.String() != pattern {
			if compiled, err = regexp.Compile(pattern); err != nil {
				return nil, asFailure(err)
			}
			latest.Store(compiled)
		}
		return compiled.MatchString(text), nil
	}
}
