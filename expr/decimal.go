package expr

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/cockroachdb/apd/v3"
)

const (
	maxMagnitude = 6144   // the largest power of ten, either way: that of IEEE 754's decimal128
	maxDigits    = 10_000 // arithmetic on longer numbers would not take linear time
	maxPadding   = 64     // a number that needs more zeros than this prints with an exponent
)

// Decimal is any number that is not a plain int: 10.50, 4711.0, 1e400.
// It is kept as it prints, so a number that only passes through costs nothing and loses nothing.
type Decimal struct{ text string }

// String returns the number with all its digits, as ParseNumber reads it.
func (d Decimal) String() string {
	if d.text == "" {
		return "0"
	}
	return d.text
}

// MarshalJSON writes d as a JSON number.
func (d Decimal) MarshalJSON() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalJSON reads a JSON number, with all its digits.
func (d *Decimal) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	v, ok := ParseNumber(string(data))
	if !ok {
		return fmt.Errorf("%s is not a number", abridged(string(data), 40))
	}
	d.text = Text(v)
	return nil
}

// ParseNumber reads a number in JSON's grammar as an int or a Decimal.
// It refuses one beyond 1e±6144 or longer than 10,000 digits.
func ParseNumber(text string) (Value, bool) {
	n, ok := scanNumeral(text)
	if !ok || len(n.whole)+len(n.fraction) > maxDigits {
		return nil, false
	}
	if !n.scientific && len(text) <= maxPadding {
		if n.fraction == "" {
			if i, err := strconv.Atoi(text); err == nil {
				return i, true
			}
		}
		if n.whole != "0" || strings.Trim(n.fraction, "0") != "" {
			return Decimal{text}, true
		}
	}
	return fromDigits(n.negative, n.whole+n.fraction, n.exponent-len(n.fraction))
}

// A numeral is a written number, taken apart.
type numeral struct {
	negative, scientific bool
	whole, fraction      string
	exponent             int
}

func scanNumeral(text string) (n numeral, ok bool) {
	text, n.negative = strings.CutPrefix(text, "-")
	n.whole, text = cutDigits(text)
	if n.whole == "" || len(n.whole) > 1 && n.whole[0] == '0' {
		return n, false
	}
	if rest, found := strings.CutPrefix(text, "."); found {
		if n.fraction, text = cutDigits(rest); n.fraction == "" {
			return n, false
		}
	}
	if text == "" {
		return n, true
	}
	if text[0] != 'e' && text[0] != 'E' {
		return n, false
	}
	exponent, err := strconv.ParseInt(text[1:], 10, 24)
	n.scientific, n.exponent = true, int(exponent)
	return n, err == nil
}

func cutDigits(text string) (digits, rest string) {
	i := 0
	for i < len(text) && '0' <= text[i] && text[i] <= '9' {
		i++
	}
	return text[:i], text[i:]
}

// fromDigits returns digits × 10^exponent in the one form that it has as a Value.
func fromDigits(negative bool, digits string, exponent int) (Value, bool) {
	sign := ""
	if digits = strings.TrimLeft(digits, "0"); digits == "" {
		digits, exponent = "0", max(min(exponent, 0), -maxPadding)
	} else if negative {
		sign = "-"
	}
	point := len(digits) + exponent
	switch {
	case point-1 > maxMagnitude || point-1 < -maxMagnitude:
		return nil, false
	case exponent > maxPadding || -point > maxPadding:
		mantissa := strings.TrimSuffix(digits[:1]+"."+digits[1:], ".")
		return Decimal{fmt.Sprintf("%s%se%+d", sign, mantissa, point-1)}, true
	case exponent >= 0:
		text := sign + digits + strings.Repeat("0", exponent)
		if i, err := strconv.Atoi(text); err == nil {
			return i, true
		}
		return Decimal{text}, true
	case point > 0:
		return Decimal{sign + digits[:point] + "." + digits[point:]}, true
	}
	return Decimal{sign + "0." + strings.Repeat("0", -point) + digits}, true
}

// fromSignificantDigits is fromDigits without trailing zeros.
func fromSignificantDigits(negative bool, digits string, exponent int) (Value, bool) {
	significant := strings.TrimRight(digits, "0")
	if significant == "" {
		return 0, true
	}
	return fromDigits(negative, significant, exponent+len(digits)-len(significant))
}

// shortest returns the same number without trailing zeros.
func (d Decimal) shortest() Value {
	n, _ := scanNumeral(d.String())
	v, _ := fromSignificantDigits(n.negative, n.whole+n.fraction, n.exponent-len(n.fraction))
	return v
}

// fromFloat returns the shortest decimal that reads back as f.
func fromFloat(f float64) (Value, error) {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return nil, Faultf(SubLanguageExecutionFault, "the result is %v, which is not a number", f)
	}
	if f == math.Trunc(f) && math.Abs(f) <= math.MaxInt32 {
		return int(f), nil
	}
	v, _ := ParseNumber(strconv.FormatFloat(f, 'e', -1, 64))
	return v, nil
}

// Int returns v if it is a whole number that fits an int, however it is written.
func Int(v Value) (int, bool) {
	if d, ok := v.(Decimal); ok {
		v = d.shortest()
	}
	i, ok := v.(int)
	return i, ok
}

// Float returns the float64 nearest to v, if v is a number within its range.
func Float(v Value) (float64, bool) {
	switch v := v.(type) {
	case int:
		return float64(v), true
	case Decimal:
		f, err := strconv.ParseFloat(v.String(), 64)
		return f, err == nil
	}
	return 0, false
}

func isNumeric(v Value) bool {
	switch v.(type) {
	case int, Decimal:
		return true
	}
	return false
}

// setDecimal sets to to the number v, and returns it.
func setDecimal(to *apd.Decimal, v Value) *apd.Decimal {
	if f, ok := asFixed(v); ok {
		return to.SetFinite(f.units, int32(-f.places))
	}
	n, _ := scanNumeral(v.(Decimal).String())
	to.Coeff.SetString(n.whole+n.fraction, 10)
	to.Form, to.Negative, to.Exponent = apd.Finite, n.negative, int32(n.exponent-len(n.fraction))
	return to
}

// orderNumbers compares two numbers by value.
func orderNumbers(a, b Value) int {
	if x, y, ok := aligned(a, b); ok {
		return cmp.Compare(x.units, y.units)
	}
	var x, y apd.Decimal
	return setDecimal(&x, a).Cmp(setDecimal(&y, b))
}
