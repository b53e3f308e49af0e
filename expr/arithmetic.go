package expr

import (
	"strconv"
	"strings"

	"github.com/cockroachdb/apd/v3"
)

// computing rounds results as IEEE 754's decimal128 does: to 34 digits, halves to even.
var computing = &apd.Context{
	Precision:   34,
	Rounding:    apd.RoundHalfEven,
	MaxExponent: apd.MaxExponent,
	MinExponent: apd.MinExponent,
	Traps:       apd.DefaultTraps,
}

// guarded has digits to spare for results that are approximated, so that 4 ** 0.5 rounds to 2.
var guarded = computing.WithPrecision(60)

var (
	errDivisionByZero = failf("division by zero")
	errNumberRange    = failf("the result is out of range: numbers go from 1e-%d to 1e+%d", maxMagnitude, maxMagnitude)
)

// fromComputed returns the outcome of an apd operation in its shortest form.
func fromComputed(d *apd.Decimal, err error) (Value, error) {
	if err != nil || d.Form != apd.Finite {
		return nil, errNumberRange
	}
	var digits string
	if d.Coeff.IsUint64() {
		digits = strconv.FormatUint(d.Coeff.Uint64(), 10)
	} else {
		digits = d.Coeff.String()
	}
	v, ok := fromSignificantDigits(d.Negative, digits, int(d.Exponent))
	if !ok {
		return nil, errNumberRange
	}
	return v, nil
}

// calculate applies one of + - * / % to two numbers.
func calculate(operator byte, a, b Value) (Value, error) {
	if v, ok := calculateFixed(operator, a, b); ok {
		return v, nil
	}
	var x, y, z apd.Decimal
	setDecimal(&x, a)
	setDecimal(&y, b)
	if y.IsZero() && (operator == '/' || operator == '%') {
		return nil, errDivisionByZero
	}
	var err error
	switch operator {
	case '+':
		_, err = computing.Add(&z, &x, &y)
	case '-':
		_, err = computing.Sub(&z, &x, &y)
	case '*':
		_, err = computing.Mul(&z, &x, &y)
	case '/':
		_, err = computing.Quo(&z, &x, &y)
	case '%':
		// The quotient on the way to a remainder must be exact, however long it is.
		if _, err = computing.WithPrecision(2*(maxMagnitude+maxDigits)).Rem(&z, &x, &y); err == nil {
			_, err = computing.Round(&z, &z)
		}
	}
	return fromComputed(&z, err)
}

// raise returns base to the power of exponent.
func raise(base, exponent Value) (Value, error) {
	var x, y, z, whole, fraction apd.Decimal
	setDecimal(&x, base)
	setDecimal(&y, exponent).Modf(&whole, &fraction)
	switch {
	case y.IsZero():
		return 1, nil
	case x.IsZero() && y.Negative:
		return nil, errDivisionByZero
	case x.IsZero():
		return 0, nil
	case x.Negative && !fraction.IsZero():
		return nil, failf("a negative number has no fractional power")
	}
	if n, err := whole.Int64(); err != nil || n > 1e12 || n < -1e12 {
		return nil, failf("the exponent %s is out of range", abridged(Text(exponent), 40))
	}
	calc := apd.MakeErrDecimal(guarded)
	calc.Pow(&z, calc.Round(&x, &x), calc.Round(&y, &y))
	if calc.Err() != nil {
		return nil, errNumberRange
	}
	_, err := computing.Round(&z, &z)
	return fromComputed(&z, err)
}

// roundNumber keeps that many decimal places of v; negative places round to tens, hundreds and so on.
func roundNumber(v Value, places int, rounding apd.Rounder) (Value, error) {
	var x apd.Decimal
	setDecimal(&x, v)
	places = max(-maxMagnitude-2, min(places, maxMagnitude+maxDigits))
	if dropped := -places - int(x.Exponent); dropped > 0 {
		var unit, rest apd.BigInt
		unit.Exp(apd.NewBigInt(10), apd.NewBigInt(int64(dropped)), nil)
		x.Coeff.QuoRem(&x.Coeff, &unit, &rest)
		x.Exponent = int32(-places)
		if rest.Sign() != 0 && rounding.ShouldAddOne(&x.Coeff, x.Negative, rest.Lsh(&rest, 1).Cmp(&unit)) {
			x.Coeff.Add(&x.Coeff, apd.NewBigInt(1))
		}
	}
	return fromComputed(&x, nil)
}

// looseNumber reads a number as people and XML Schema write it: also +1, 007, .5 and 5. are numbers.
func looseNumber(text string) (Value, bool) {
	sign := ""
	if rest, ok := strings.CutPrefix(text, "-"); ok {
		sign, text = "-", rest
	} else {
		text = strings.TrimPrefix(text, "+")
	}
	whole, rest := cutDigits(text)
	fraction := ""
	if after, ok := strings.CutPrefix(rest, "."); ok {
		fraction, rest = cutDigits(after)
	}
	if whole == "" && fraction == "" || strings.HasPrefix(rest, ".") {
		return nil, false
	}
	if whole = strings.TrimLeft(whole, "0"); whole == "" {
		whole = "0"
	}
	if fraction != "" {
		fraction = "." + fraction
	}
	return ParseNumber(sign + whole + fraction + rest)
}
