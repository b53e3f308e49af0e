package expr

import (
	"math"
	"strconv"
)

// A fixed is units ÷ 10^places. Nearly every amount of money fits one, and is added, multiplied
// and compared several times faster this way than as an apd.Decimal.
type fixed struct {
	units  int64
	places int
}

const maxFixedDigits = 18

func asFixed(v Value) (f fixed, ok bool) {
	d, ok := v.(Decimal)
	if !ok {
		i, ok := v.(int)
		return fixed{units: int64(i)}, ok
	}
	if len(d.text) > maxFixedDigits {
		return f, false
	}
	sign := int64(1)
	for i := range len(d.text) {
		switch c := d.text[i]; c {
		case '-':
			sign = -1
		case '.':
			f.places = len(d.text) - i - 1
		case 'e':
			return f, false
		default:
			f.units = f.units*10 + sign*int64(c-'0')
		}
	}
	return f, true
}

// aligned returns two numbers as counts of one unit, if they fit.
func aligned(a, b Value) (x, y fixed, ok bool) {
	if x, ok = asFixed(a); ok {
		y, ok = asFixed(b)
	}
	for ; ok && x.places < y.places; x.places++ {
		x.units, ok = multiplyInts(10, x.units)
	}
	for ; ok && y.places < x.places; y.places++ {
		y.units, ok = multiplyInts(10, y.units)
	}
	return x, y, ok
}

// calculateFixed applies one of + - * / % if it can do so exactly.
func calculateFixed(operator byte, a, b Value) (Value, bool) {
	x, y, ok := aligned(a, b)
	if !ok {
		return nil, false
	}
	result := fixed{places: x.places}
	switch operator {
	case '+':
		result.units, ok = addInts(x.units, y.units)
	case '-':
		result.units = x.units - y.units
		ok = (result.units < x.units) == (y.units > 0)
	case '*':
		result.places *= 2
		result.units, ok = multiplyInts(x.units, y.units)
	case '/':
		if ok = y.units > 0 && x.units%y.units == 0; ok {
			result = fixed{units: x.units / y.units}
		}
	case '%':
		if ok = y.units > 0; ok {
			result.units = x.units % y.units
		}
	}
	if !ok {
		return nil, false
	}
	return result.value(), true
}

// value returns f in its shortest form.
func (f fixed) value() Value {
	for f.places > 0 && f.units%10 == 0 {
		f.units, f.places = f.units/10, f.places-1
	}
	if f.places == 0 {
		if i := int(f.units); int64(i) == f.units {
			return i
		}
		return Decimal{strconv.FormatInt(f.units, 10)}
	}
	var buffer [2*maxFixedDigits + len("-0.")]byte
	at, rest := len(buffer), uint64(f.units)
	if f.units < 0 {
		rest = -rest
	}
	for written := 0; rest > 0 || written <= f.places; written, rest = written+1, rest/10 {
		if written == f.places {
			at--
			buffer[at] = '.'
		}
		at--
		buffer[at] = '0' + byte(rest%10)
	}
	if f.units < 0 {
		at--
		buffer[at] = '-'
	}
	return Decimal{string(buffer[at:])}
}

func addInts(a, b int64) (int64, bool) {
	sum := a + b
	return sum, (sum > a) == (b > 0)
}

func multiplyInts(a, b int64) (int64, bool) {
	product := a * b
	return product, a == 0 || product/a == b && (a != -1 || b != math.MinInt64)
}
