package expr

import (
	"math/big"
	"strings"

	"github.com/cockroachdb/apd/v3"
)

var numberBuiltins = map[string]builtin{
	"abs":    {"a", absolute},
	"ceil":   {"n?i", rounder(apd.RoundCeiling)},
	"floor":  {"n?i", rounder(apd.RoundFloor)},
	"round":  {"n?i", rounder(apd.RoundHalfUp)},
	"fixed":  {"ni", withPlaces},
	"log2":   {"n", log2},
	"max":    {"a*", extreme(1)},
	"min":    {"a*", extreme(-1)},
	"mean":   {"a*", mean},
	"median": {"a*", median},

	"bitand":  bitwise(func(x, y int) int { return x & y }),
	"bitor":   bitwise(func(x, y int) int { return x | y }),
	"bitxor":  bitwise(func(x, y int) int { return x ^ y }),
	"bitnand": bitwise(func(x, y int) int { return x &^ y }),
	"bitnot":  {"i", func(_ *evaluation, args []Value) (Value, error) { return ^args[0].(int), nil }},
	"bitshl":  shift("bitshl", shiftLeft),
	"bitshr":  shift("bitshr", func(x, n int) (Value, error) { return x >> n, nil }),
	"bitushr": shift("bitushr", func(x, n int) (Value, error) { return fromBig(new(big.Int).SetUint64(uint64(x) >> n)) }),
}

func absolute(e *evaluation, args []Value) (Value, error) {
	zero := Value(0)
	if _, ok := args[0].(Duration); ok {
		zero = Duration{}
	}
	sign, err := orderValues(args[0], zero)
	if err != nil {
		return nil, needs("abs", "a number or a duration", args[0])
	}
	return times(e, args[0], sign)
}

func rounder(rounding apd.Rounder) func(*evaluation, []Value) (Value, error) {
	return func(_ *evaluation, args []Value) (Value, error) {
		return roundNumber(args[0], optional(args, 1, 0), rounding)
	}
}

// withPlaces gives a number with exactly so many decimal places, which it keeps as it is passed on. Money is shown so.
func withPlaces(_ *evaluation, args []Value) (Value, error) {
	places := args[1].(int)
	if places < 0 || places > maxFixedPlaces {
		return nil, needs("fixed", "from 0 to 34 places", places)
	}
	rounded, err := roundNumber(args[0], places, apd.RoundHalfUp)
	if err != nil || places == 0 {
		return rounded, err
	}
	var x apd.Decimal
	whole, fraction, _ := strings.Cut(setDecimal(&x, rounded).Text('f'), ".")
	if padded, ok := ParseNumber(whole + "." + fraction + strings.Repeat("0", places-len(fraction))); ok {
		return padded, nil
	}
	return nil, errNumberRange
}

const maxFixedPlaces = 34

func log2(e *evaluation, args []Value) (Value, error) {
	var x, two apd.Decimal
	if setDecimal(&x, args[0]).Sign() <= 0 {
		return nil, needs("log2", "a number above zero", args[0])
	}
	if err := e.spend(1, seriesCost); err != nil {
		return nil, err
	}
	calc := apd.MakeErrDecimal(guarded)
	calc.Quo(&x, calc.Ln(&x, calc.Round(&x, &x)), calc.Ln(&two, two.SetInt64(2)))
	if calc.Err() != nil {
		return nil, errNumberRange
	}
	_, err := computing.Round(&x, &x)
	return fromComputed(&x, err)
}

// extreme gives max or min, of anything that has an order; of nothing, null.
func extreme(sign int) func(*evaluation, []Value) (Value, error) {
	return func(e *evaluation, args []Value) (Value, error) {
		items, err := e.flattened(args)
		if err != nil || len(items) == 0 {
			return nil, err
		}
		best := items[0]
		for _, item := range items[min(1, len(items)-1):] {
			order, err := orderValues(best, item)
			if err != nil {
				return nil, err
			}
			if order*sign < 0 {
				best = item
			}
		}
		return best, nil
	}
}

func (e *evaluation) flattenedNumbers(function string, args []Value) ([]any, error) {
	items, err := e.flattened(args)
	for _, item := range items {
		if !isNumeric(item) {
			return nil, needs(function, "numbers", item)
		}
	}
	return items, err
}

func mean(e *evaluation, args []Value) (Value, error) {
	numbers, err := e.flattenedNumbers("mean", args)
	if err != nil {
		return nil, err
	}
	return average(numbers)
}

func median(e *evaluation, args []Value) (Value, error) {
	numbers, err := e.flattenedNumbers("median", args)
	if err == nil {
		numbers, err = e.sorted("median", numbers, numbers, "asc")
	}
	if err != nil {
		return nil, err
	}
	if n := len(numbers); n > 2 {
		numbers = numbers[(n-1)/2 : n/2+1]
	}
	return average(numbers)
}

func average(numbers []any) (total Value, err error) {
	total = 0
	for _, n := range numbers {
		if total, err = calculate('+', total, n); err != nil {
			return nil, err
		}
	}
	return calculate('/', total, max(len(numbers), 1))
}

func bitwise(apply func(x, y int) int) builtin {
	return builtin{"ii", func(_ *evaluation, args []Value) (Value, error) {
		return apply(args[0].(int), args[1].(int)), nil
	}}
}

func shift(function string, apply func(x, n int) (Value, error)) builtin {
	return builtin{"ii", func(_ *evaluation, args []Value) (Value, error) {
		if args[1].(int) < 0 {
			return nil, needs(function, "a count that is not negative", args[1])
		}
		return apply(args[0].(int), args[1].(int))
	}}
}

// shiftLeft multiplies: no bit falls off the end.
func shiftLeft(x, n int) (Value, error) {
	return fromBig(new(big.Int).Lsh(big.NewInt(int64(x)), uint(min(n, 4*maxMagnitude))))
}

func fromBig(n *big.Int) (Value, error) {
	v, ok := ParseNumber(n.String())
	if !ok {
		return nil, errNumberRange
	}
	return v, nil
}
