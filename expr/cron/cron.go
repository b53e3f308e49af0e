// Package cron reads cron schedules, and says when they tick in a time zone.
package cron

import (
	"errors"
	"fmt"
	"math/bits"
	"sort"
	"strings"
	"time"

	gocron "github.com/netresearch/go-cron"

	"github.com/segno/segno/expr"
)

// Schedule is a series of ticks, each on a whole second.
type Schedule struct {
	text string
	zone *time.Location
	// It has either an interval or fields. These are only ever given wall-clock times dressed as UTC,
	// because the library is wrong about the days on which clocks change.
	every  time.Duration
	fields *gocron.SpecSchedule
}

// searchYears reaches the rarest of days, such as a fifth Monday in February.
const searchYears = 41

var parser = gocron.MustNewParser(gocron.SecondOptional | gocron.Minute | gocron.Hour | gocron.Dom | gocron.Month | gocron.Dow |
	gocron.Descriptor | gocron.Extended | gocron.DowOrDom).WithMaxSearchYears(searchYears)

// Parse reads five fields, six with seconds first, a word such as @daily, or @every DURATION.
func Parse(text string, zone *time.Location) (*Schedule, error) {
	words := strings.Fields(text)
	s := &Schedule{text: strings.Join(words, " "), zone: zone}
	var err error
	switch {
	case strings.Contains(text, "TZ="):
		err = errors.New("its time zone belongs under the key zone")
	case len(words) > 0 && words[0] == "@every":
		s.every, err = parseInterval(strings.Join(words[1:], " "))
	case !strings.HasPrefix(s.text, "@") && len(words) != 5 && len(words) != 6:
		err = fmt.Errorf("it needs five fields (minute, hour, day of month, month, day of week), or six with seconds first, but has %d", len(words))
	default:
		s.fields, err = parseFields(s.text)
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

func parseInterval(text string) (time.Duration, error) {
	const day, longest = 24 * time.Hour, 36500
	d, err := expr.ParseDuration(text)
	every := time.Duration(d.Days)*day + d.Clock
	if err != nil || d.Months != 0 || d.Days < 0 || d.Days > longest || every < time.Second || every%time.Second != 0 {
		return 0, errors.New("@every needs a duration of whole seconds and no months, such as 90s or 1h30m")
	}
	return every, nil
}

func parseFields(text string) (*gocron.SpecSchedule, error) {
	parsed, err := parser.Parse(text)
	fields, ok := parsed.(*gocron.SpecSchedule)
	switch {
	case !ok && strings.HasPrefix(text, "@"):
		return nil, errors.New("the words are @hourly, @daily, @midnight, @weekly, @monthly, @yearly, @annually and @every DURATION")
	case err != nil:
		return nil, err
	}
	fields.Location = time.UTC
	if fields.Second == 0 || fields.Minute == 0 || fields.Hour == 0 || fields.Next(time.Unix(0, 0)).IsZero() {
		return nil, errors.New("there is no such time, so it would never tick")
	}
	return fields, nil
}

// String is the schedule and its zone, however they were spaced.
func (s *Schedule) String() string { return s.text + " " + s.zone.String() }

// Next returns the first tick after a time. An interval counts from that time.
//
// When clocks change, a local time that comes twice ticks the first time only, and all that are skipped tick
// once, at the jump. A schedule for every hour just follows the clock, and one for every minute ticks through
// the repeated hour too.
func (s *Schedule) Next(after time.Time) time.Time {
	if after = after.Truncate(time.Second); s.fields == nil {
		return after.Add(s.every).In(s.zone)
	}
	hourly, minutely := hasAll(s.fields.Hour, 24), hasAll(s.fields.Minute, 60)
	for from := after.Add(time.Second).In(s.zone); ; {
		start, end := from.ZoneBounds()
		offset := offsetAt(from)
		before := offset
		if !start.IsZero() {
			before = offsetAt(start.Add(-time.Second))
		}
		if !hourly && from.Equal(start) && s.first(from, before).Before(start.Add(offset-before)) {
			return from
		}
		if repeatsUntil := start.Add(before - offset); !hourly && !minutely && from.Before(repeatsUntil) {
			from = repeatsUntil
		}
		if !end.IsZero() && !end.After(from) {
			end = from.Add(time.Hour) // ZoneBounds can end a leap year a day early
		}
		if tick := s.first(from, offset); end.IsZero() || tick.Before(end) {
			return tick
		}
		from = end
	}
}

// first returns the first tick at or after a time, on a clock that keeps one offset for ever.
func (s *Schedule) first(from time.Time, offset time.Duration) time.Time {
	return s.fields.Next(from.UTC().Add(offset - time.Second)).Add(-offset).In(s.zone)
}

func offsetAt(t time.Time) time.Duration {
	_, seconds := t.Zone()
	return time.Duration(seconds) * time.Second
}

func hasAll(field uint64, values int) bool { return bits.TrailingZeros64(^field) >= values }

// mostCounted keeps Due quick when a clock has leapt by decades.
const mostCounted = 1_000_000

// Due returns the last tick that is after one time and not after another, and how many came before it, of
// which it counts a million at most. The tick is zero if there is none.
func (s *Schedule) Due(after, now time.Time) (tick time.Time, missed int) {
	if tick = s.Next(after); tick.After(now) {
		return time.Time{}, 0
	}
	if s.fields == nil {
		passed := now.Sub(tick) / s.every
		return tick.Add(passed * s.every), int(min(passed, mostCounted))
	}
	for ; missed < mostCounted; missed++ {
		next := s.Next(tick)
		if next.After(now) {
			return tick, missed
		}
		tick = next
	}
	// The last tick is the first second from which the next is still to come.
	at := func(seconds int) time.Time { return time.Unix(tick.Unix()+int64(seconds), 0).In(s.zone) }
	return at(sort.Search(int(now.Unix()-tick.Unix()), func(seconds int) bool { return s.Next(at(seconds)).After(now) })), missed
}
