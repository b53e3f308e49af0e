package expr

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/segno/segno/expr/xmltree"
)

const (
	dayLength       = 24 * time.Hour
	secondsPerDay   = 86_400
	secondsPerMonth = 2_629_746 // a twelfth of the Gregorian year
	maxMonths       = 10_000 * 12
	maxDays         = 10_000 * 366
)

// Duration is a length of time. Its months and days are the calendar's, so their length depends
// on where they start.
type Duration struct {
	Months, Days int
	Clock        time.Duration
}

var (
	errNotDuration  = errors.New("is not a duration: write one as 100ms, 90s, 1h30m, 3d or P1M")
	errLongDuration = errors.New("is too long a duration")
	errPartialMonth = errors.New("has a fraction of a month, which has no fixed length")
)

// A durationUnit is one of a list of units that are written from the largest down.
type durationUnit struct {
	name   string
	length Duration
}

var (
	shortUnits = []durationUnit{
		{"w", Duration{Days: 7}}, {"d", Duration{Days: 1}}, {"h", Duration{Clock: time.Hour}},
		{"m", Duration{Clock: time.Minute}}, {"s", Duration{Clock: time.Second}},
		{"ms", Duration{Clock: time.Millisecond}}, {"us", Duration{Clock: time.Microsecond}},
		{"µs", Duration{Clock: time.Microsecond}}, {"ns", Duration{Clock: 1}},
	}
	isoDateUnits = []durationUnit{
		{"Y", Duration{Months: 12}}, {"M", Duration{Months: 1}}, {"W", Duration{Days: 7}}, {"D", Duration{Days: 1}},
	}
	isoClockUnits = []durationUnit{
		{"H", Duration{Clock: time.Hour}}, {"M", Duration{Clock: time.Minute}}, {"S", Duration{Clock: time.Second}},
	}
)

// ParseDuration reads 100ms, 90s, 1h30m, 1.5d, 2w or ISO 8601 (P1M, PT0.5S), with an optional sign.
func ParseDuration(text string) (Duration, error) {
	d, err := readDuration(strings.TrimSpace(text))
	if err != nil {
		return Duration{}, fmt.Errorf("%q %w", abridged(text, 40), err)
	}
	return d, nil
}

func readDuration(text string) (d Duration, err error) {
	text, negative := strings.CutPrefix(text, "-")
	if !negative {
		text = strings.TrimPrefix(text, "+")
	}
	iso, isISO := strings.CutPrefix(text, "P")
	switch {
	case text == "0":
	case iso == "" || strings.HasSuffix(iso, "T") || !isISO && strings.Contains(text, "-"):
		return d, errNotDuration
	case isISO:
		date, clock, _ := strings.Cut(strings.ReplaceAll(iso, ",", "."), "T")
		if d, err = d.plusWritten(date, isoDateUnits); err == nil {
			d, err = d.plusWritten(clock, isoClockUnits)
		}
	default:
		d, err = d.plusWritten(text, shortUnits)
	}
	if negative {
		d = d.Times(-1)
	}
	return d, err
}

// plusWritten adds a run of numbers, each followed by its unit.
func (d Duration) plusWritten(text string, units []durationUnit) (Duration, error) {
	const numeric = "-.0123456789"
	for text != "" {
		rest := strings.TrimLeft(text, numeric)
		count, ok := looseNumber(text[:len(text)-len(rest)])
		end := strings.IndexAny(rest, numeric)
		if end < 0 {
			end = len(rest)
		}
		for len(units) > 0 && units[0].name != rest[:end] {
			units = units[1:]
		}
		if !ok || len(units) == 0 {
			return d, errNotDuration
		}
		part, err := units[0].length.scaled(count, 1)
		if err != nil {
			return d, err
		}
		if d, err = d.plus(part); err != nil {
			return d, err
		}
		text, units = rest[end:], units[1:]
	}
	return d, nil
}

// AsDuration returns v as a duration, reading it if it is text or XML.
func AsDuration(v Value) (Duration, error) {
	switch v := v.(type) {
	case Duration:
		return v, nil
	case string, *xmltree.Node:
		d, err := ParseDuration(Text(v))
		if err != nil {
			return d, AsFault(err, InvalidExpressionValue)
		}
		return d, nil
	}
	return Duration{}, Faultf(InvalidExpressionValue, "%s %v", culprit(v), errNotDuration)
}

// String returns the short form (3d, 1h30m) unless only ISO 8601 can say it (P1M, P1DT-1H).
func (d Duration) String() string {
	switch {
	case d == Duration{}:
		return "0s"
	case d.Months <= 0 && d.Days <= 0 && d.Clock <= 0:
		return "-" + d.Times(-1).String()
	case d.Months == 0 && d.Days == 0 && d.Clock < time.Second:
		return strings.Replace(d.Clock.String(), "µ", "u", 1)
	case d.Months == 0 && d.Days >= 0 && d.Clock >= 0:
		return strings.ToLower(strings.Replace(d.iso()[len("P"):], "T", "", 1))
	}
	return d.iso()
}

func (d Duration) iso() string {
	switch {
	case d == Duration{}:
		return "PT0S"
	case d.Months <= 0 && d.Days <= 0 && d.Clock <= 0:
		return "-" + d.Times(-1).iso()
	}
	part := func(n int, unit string) string {
		if n == 0 {
			return ""
		}
		return strconv.Itoa(n) + unit
	}
	clock := part(int(d.Clock/time.Hour), "H") + part(int(d.Clock%time.Hour/time.Minute), "M")
	if rest := d.Clock % time.Minute; rest != 0 {
		clock += strconv.FormatFloat(float64(rest)/1e9, 'f', -1, 64) + "S"
	}
	date := "P" + part(d.Months/12, "Y") + part(d.Months%12, "M") + part(d.Days, "D")
	return strings.TrimSuffix(date+"T"+clock, "T")
}

// MarshalText writes d as String does.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads d as ParseDuration does.
func (d *Duration) UnmarshalText(text []byte) (err error) {
	*d, err = ParseDuration(string(text))
	return err
}

// After returns the time d after t. Months and then days are counted on the calendar of zone
// (UTC if nil), and a month that is too short ends on its last day.
func (d Duration) After(t time.Time, zone *time.Location) time.Time {
	if d.Months == 0 && d.Days == 0 {
		return t.Add(d.Clock)
	}
	local := t.In(orUTC(zone))
	year, month, day := local.Date()
	month += time.Month(d.Months)
	day = min(day, time.Date(year, month+1, 0, 0, 0, 0, 0, time.UTC).Day())
	hour, minute, second := local.Clock()
	wall := time.Date(year, month, day+d.Days, hour, minute, second, local.Nanosecond(), time.UTC)
	return onWallClock(wall, local.Location()).Add(d.Clock).In(t.Location())
}

// Times returns n times d. A part that would grow too long stops at the longest there is.
func (d Duration) Times(n int) Duration {
	times := func(part, limit int64) int64 {
		if product, ok := multiplyInts(part, int64(n)); ok {
			return max(-limit, min(product, limit))
		}
		if (part < 0) != (n < 0) {
			return -limit
		}
		return limit
	}
	return Duration{
		Months: int(times(int64(d.Months), maxMonths)),
		Days:   int(times(int64(d.Days), maxDays)),
		Clock:  time.Duration(times(int64(d.Clock), math.MaxInt64)),
	}
}
