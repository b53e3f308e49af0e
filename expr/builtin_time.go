package expr

import (
	"math/big"
	"time"

	"github.com/cockroachdb/apd/v3"
)

var timeBuiltins = map[string]builtin{
	"now":  {"", func(e *evaluation, _ []Value) (Value, error) { return timeValue(e.env.Now().In(e.zone)) }},
	"date": {"s?ss", parseDate},
	"time": {"a", func(e *evaluation, args []Value) (Value, error) {
		t, err := AsTime(args[0], e.zone)
		if err != nil {
			return nil, asFailure(err)
		}
		return timeValue(t)
	}},
	"duration": {"a", func(_ *evaluation, args []Value) (Value, error) {
		d, err := AsDuration(args[0])
		if err != nil {
			return nil, asFailure(err)
		}
		return d, nil
	}},
	// A zone is not a value of its own: it is its name.
	"timezone": {"s", func(_ *evaluation, args []Value) (Value, error) {
		if _, err := LoadZone(args[0].(string)); err != nil {
			return nil, asFailure(err)
		}
		return args[0], nil
	}},
}

var dateLayouts = []string{time.TimeOnly, time.RFC822, time.RFC850, time.RFC1123, time.RFC1123Z, time.RFC822Z}

func parseDate(e *evaluation, args []Value) (_ Value, err error) {
	text, layouts, zone := args[0].(string), dateLayouts, e.zone
	if len(args) > 2 {
		if zone, err = LoadZone(args[2].(string)); err != nil {
			return nil, asFailure(err)
		}
	}
	if len(args) > 1 {
		layouts = []string{args[1].(string)}
	} else if t, ok := readTime(text, zone); ok {
		return timeValue(t)
	}
	for _, layout := range layouts {
		t, err := time.ParseInLocation(layout, text, zone)
		if err != nil {
			continue
		}
		// Go takes an abbreviation that the zone does not use for UTC.
		if name, offset := t.Zone(); offset == 0 && t.Location() != zone && name != "" && name != "UTC" && name != "GMT" {
			return nil, failf("the zone %s in %s is not one of %s", name, culprit(text), zone)
		}
		return timeValue(t)
	}
	if len(args) > 1 {
		return nil, failf("%s does not fit the layout %q", culprit(text), abridged(layouts[0], 40))
	}
	return nil, failf("%s is not a date: write one as 2031-05-06, or give a layout", culprit(text))
}

// A method is a builtin with a receiver, which its signature leaves out.
type method[T any] struct {
	signature string
	run       func(e *evaluation, self T, args []Value) (Value, error)
}

// timeMethods are those of Go's time.Time that mean something for an instant and an offset.
var timeMethods = map[string]method[time.Time]{
	"Year":       property(time.Time.Year),
	"Month":      property(func(t time.Time) int { return int(t.Month()) }),
	"Day":        property(time.Time.Day),
	"Hour":       property(time.Time.Hour),
	"Minute":     property(time.Time.Minute),
	"Second":     property(time.Time.Second),
	"Nanosecond": property(time.Time.Nanosecond),
	"Weekday":    property(func(t time.Time) int { return int(t.Weekday()) }),
	"YearDay":    property(time.Time.YearDay),
	"IsZero":     property(time.Time.IsZero),
	"UTC":        property(time.Time.UTC),
	"String":     property(func(t time.Time) string { return Text(t) }),
	"Unix":       sinceEpoch(time.Second),
	"UnixMilli":  sinceEpoch(time.Millisecond),
	"UnixMicro":  sinceEpoch(time.Microsecond),
	"UnixNano":   sinceEpoch(time.Nanosecond),
	"Before":     withTime(time.Time.Before),
	"After":      withTime(time.Time.After),
	"Equal":      withTime(time.Time.Equal),
	"Compare":    withTime(time.Time.Compare),
	"Sub":        {"t", func(e *evaluation, t time.Time, args []Value) (Value, error) { return minus(e, t, args[0]) }},
	"Truncate":   onGrid(time.Time.Truncate),
	"Round":      onGrid(time.Time.Round),
	"AddDate":    {"iii", addDate},
	"Add": {"d", func(e *evaluation, t time.Time, args []Value) (Value, error) {
		return shiftTime(t, args[0].(Duration), e.zone)
	}},
	"Local": {"", func(e *evaluation, t time.Time, _ []Value) (Value, error) { return timeValue(t.In(e.zone)) }},
	"In": {"s", func(_ *evaluation, t time.Time, args []Value) (Value, error) {
		zone, err := LoadZone(args[0].(string))
		if err != nil {
			return nil, asFailure(err)
		}
		return timeValue(t.In(zone))
	}},
	"Format": {"s", func(e *evaluation, t time.Time, args []Value) (Value, error) {
		layout := args[0].(string)
		if err := e.reserveText(2 * len(layout)); err != nil {
			return nil, err
		}
		return t.Format(layout), nil
	}},
}

var durationMethods = map[string]method[Duration]{
	"Hours":        measuredIn(time.Hour),
	"Minutes":      measuredIn(time.Minute),
	"Seconds":      measuredIn(time.Second),
	"Milliseconds": countedIn(time.Millisecond),
	"Microseconds": countedIn(time.Microsecond),
	"Nanoseconds":  countedIn(time.Nanosecond),
	"String":       property(Duration.String),
	"Truncate":     multipleOf(apd.RoundDown),
	"Round":        multipleOf(apd.RoundHalfUp),
	"Abs":          {"", func(e *evaluation, d Duration, _ []Value) (Value, error) { return absolute(e, []Value{d}) }},
}

func property[T, R any](get func(T) R) method[T] {
	return method[T]{"", func(_ *evaluation, self T, _ []Value) (Value, error) { return get(self), nil }}
}

func withTime[R any](apply func(a, b time.Time) R) method[time.Time] {
	return method[time.Time]{"t", func(_ *evaluation, t time.Time, args []Value) (Value, error) {
		return apply(t, args[0].(time.Time)), nil
	}}
}

func sinceEpoch(unit time.Duration) method[time.Time] {
	return method[time.Time]{"", func(_ *evaluation, t time.Time, _ []Value) (Value, error) {
		n := big.NewInt(t.Unix())
		n.Mul(n, big.NewInt(int64(time.Second/unit)))
		return fromBig(n.Add(n, big.NewInt(int64(t.Nanosecond())/int64(unit))))
	}}
}

func addDate(e *evaluation, t time.Time, args []Value) (Value, error) {
	part := func(i int) int64 { return int64(max(-2*maxDays, min(args[i].(int), 2*maxDays))) }
	d, err := durationOf(part(0)*12+part(1), part(2), 0)
	if err != nil {
		return durationResult(d, err)
	}
	return shiftTime(t, d, e.zone)
}

// onGrid rounds a time as its own clock shows it, so that a grid of 1d falls on midnight.
func onGrid(round func(time.Time, time.Duration) time.Time) method[time.Time] {
	return method[time.Time]{"d", func(e *evaluation, t time.Time, args []Value) (Value, error) {
		d := args[0].(Duration)
		seconds, nanoseconds := d.nominal()
		if d.Months != 0 || orderDurations(d, Duration{}) <= 0 || seconds > 366*secondsPerDay {
			return nil, failf("a time is rounded to a duration from 1ns to 366d, without months, not to %s", d)
		}
		_, offset := t.Zone()
		wall := t.UTC().Add(time.Duration(offset) * time.Second)
		rounded := round(wall, time.Duration(seconds*1e9+nanoseconds))
		if _, local := t.In(e.zone).Zone(); local == offset && d.Days != 0 {
			return timeValue(onWallClock(rounded, e.zone))
		}
		return shiftTime(t, Duration{Clock: rounded.Sub(wall)}, e.zone)
	}}
}

func measuredIn(unit time.Duration) method[Duration] {
	return method[Duration]{"", func(_ *evaluation, d Duration, _ []Value) (Value, error) {
		return d.in(Duration{Clock: unit})
	}}
}

func countedIn(unit time.Duration) method[Duration] {
	return method[Duration]{"", func(_ *evaluation, d Duration, _ []Value) (Value, error) {
		return d.count(Duration{Clock: unit}, apd.RoundDown)
	}}
}

func multipleOf(rounding apd.Rounder) method[Duration] {
	return method[Duration]{"d", func(_ *evaluation, d Duration, args []Value) (Value, error) {
		unit := args[0].(Duration)
		n, err := d.count(unit, rounding)
		if err != nil {
			return nil, err
		}
		return durationResult(unit.scaled(n, 1))
	}}
}

// count returns the nominal length of d as a whole number of units.
func (d Duration) count(unit Duration, rounding apd.Rounder) (Value, error) {
	n, err := d.in(unit)
	if err != nil {
		return nil, err
	}
	return roundNumber(n, 0, rounding)
}
