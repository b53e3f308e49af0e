package expr

import (
	"cmp"
	"math"
	"time"

	"github.com/cockroachdb/apd/v3"
)

func (d Duration) plus(e Duration) (Duration, error) {
	clock, ok := addInts(int64(d.Clock), int64(e.Clock))
	if !ok {
		return d, errLongDuration
	}
	return durationOf(int64(d.Months+e.Months), int64(d.Days+e.Days), clock)
}

func durationOf(months, days, clock int64) (Duration, error) {
	if months > maxMonths || months < -maxMonths || days > maxDays || days < -maxDays || clock == math.MinInt64 {
		return Duration{}, errLongDuration
	}
	return Duration{int(months), int(days), time.Duration(clock)}, nil
}

// scaled returns d × by ÷ over, to the nanosecond. A fraction of a day becomes hours.
func (d Duration) scaled(by, over Value) (Duration, error) {
	if n, ok := by.(int); ok && over == 1 && n >= -100_000 && n <= 100_000 && d.Clock.Abs() <= dayLength {
		return durationOf(int64(d.Months)*int64(n), int64(d.Days)*int64(n), int64(d.Clock)*int64(n))
	}
	var multiplier, divisor, months, days, clock, fraction apd.Decimal
	setDecimal(&multiplier, by)
	setDecimal(&divisor, over)
	calc := apd.MakeErrDecimal(computing)
	scale := func(to *apd.Decimal, part int64) {
		calc.Quo(to, calc.Mul(to, to.SetInt64(part), &multiplier), &divisor)
	}
	scale(&months, int64(d.Months))
	scale(&days, int64(d.Days))
	scale(&clock, int64(d.Clock))
	var wholeMonths, wholeDays apd.Decimal
	if months.Modf(&wholeMonths, &fraction); !fraction.IsZero() {
		return d, errPartialMonth
	}
	days.Modf(&wholeDays, &fraction)
	calc.Add(&clock, &clock, calc.Mul(&fraction, &fraction, apd.New(int64(dayLength), 0)))
	calc.RoundToIntegralValue(&clock, &clock)
	m, n, c := calc.Int64(&wholeMonths), calc.Int64(&wholeDays), calc.Int64(&clock)
	if calc.Err() != nil {
		return d, errLongDuration
	}
	return durationOf(m, n, c)
}

// nominal measures d with days of 24 hours and average months. The nanoseconds are never negative.
func (d Duration) nominal() (seconds, nanoseconds int64) {
	seconds = int64(d.Months)*secondsPerMonth + int64(d.Days)*secondsPerDay + int64(d.Clock/time.Second)
	if nanoseconds = int64(d.Clock % time.Second); nanoseconds < 0 {
		return seconds - 1, nanoseconds + 1e9
	}
	return seconds, nanoseconds
}

// in returns the nominal length of d as a number of units.
func (d Duration) in(unit Duration) (Value, error) {
	length := func(d Duration) *apd.Decimal {
		seconds, nanoseconds := d.nominal()
		n := apd.New(seconds, 9)
		_, _ = computing.Add(n, n, apd.New(nanoseconds, 0)) // 22 digits at most: always exact
		return n
	}
	divisor := length(unit)
	if divisor.IsZero() {
		return nil, errDivisionByZero
	}
	var quotient apd.Decimal
	_, err := computing.Quo(&quotient, length(d), divisor)
	return fromComputed(&quotient, err)
}

func orderDurations(a, b Duration) int {
	aSeconds, aNanoseconds := a.nominal()
	bSeconds, bNanoseconds := b.nominal()
	return cmp.Or(cmp.Compare(aSeconds, bSeconds), cmp.Compare(aNanoseconds, bNanoseconds))
}

// timeBetween returns the time that passes from start to end: hours, unless a clock cannot hold so many.
func timeBetween(start, end time.Time, zone *time.Location) Duration {
	if clock := end.Sub(start); clock.Abs() < math.MaxInt64 {
		return Duration{Clock: clock}
	}
	d := Duration{Days: int((end.Unix() - start.Unix()) / secondsPerDay)}
	d.Clock = end.Sub(d.After(start, zone))
	return d
}
