package expr

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // zones must work on a machine that has no database of them

	"github.com/segno/segno/expr/xmltree"
)

var (
	zoneName = regexp.MustCompile(`^[A-Z][\w+-]*(/[A-Z][\w+-]*)*$`)
	zones    sync.Map // by name
)

// LoadZone returns the IANA zone of that name. It refuses the names of the machine's own zone.
func LoadZone(name string) (*time.Location, error) {
	if zone, ok := zones.Load(name); ok {
		return zone.(*time.Location), nil
	}
	if name != "Local" && zoneName.MatchString(name) {
		if zone, err := time.LoadLocation(name); err == nil {
			zones.Store(name, zone)
			return zone, nil
		}
	}
	return nil, fmt.Errorf("%q is not an IANA time zone, such as Europe/Berlin or UTC", abridged(name, 40))
}

func orUTC(zone *time.Location) *time.Location {
	if zone == nil {
		return time.UTC
	}
	return zone
}

// pinned reduces t to what is stored and printed of it: an instant, and an offset in whole minutes.
func pinned(t time.Time) time.Time {
	_, offset := t.Zone()
	if offset -= offset % 60; offset == 0 {
		return t.UTC()
	}
	return t.In(time.FixedZone("", offset))
}

// timeValue returns t as a Value, if RFC 3339 can write it.
func timeValue(t time.Time) (Value, error) {
	t = pinned(t)
	if year := t.Year(); year < 0 || year > 9999 {
		return nil, failf("the year %d is out of range", year)
	}
	return t, nil
}

// shiftTime returns the time d after t. A time at zone's offset follows that zone into summer
// time; any other keeps its own offset.
func shiftTime(t time.Time, d Duration, zone *time.Location) (Value, error) {
	_, own := t.Zone()
	_, local := t.In(zone).Zone()
	if own/60 == local/60 {
		return timeValue(d.After(t.In(zone), zone))
	}
	return timeValue(d.After(pinned(t), zone))
}

// onWallClock returns the instant at which zone's clocks show what wall shows in UTC. Go leaves
// the odd cases open: here a time that comes twice is the first, and a skipped one moves forward.
func onWallClock(wall time.Time, zone *time.Location) time.Time {
	try := func(near time.Duration) (time.Time, bool) {
		_, offset := wall.Add(near).In(zone).Zone()
		t := wall.Add(-time.Duration(offset) * time.Second).In(zone)
		_, actual := t.Zone()
		return t, actual == offset
	}
	earlier, ok := try(-dayLength)
	if !ok {
		if later, ok := try(dayLength); ok {
			return later
		}
	}
	return earlier
}

// AsTime returns v as a time, reading it if it is text or XML. Text is RFC 3339; without an
// offset, or as a bare date, it is in zone (UTC if nil).
func AsTime(v Value, zone *time.Location) (time.Time, error) {
	switch v := v.(type) {
	case time.Time:
		return v, nil
	case string, *xmltree.Node:
		if t, ok := readTime(Text(v), orUTC(zone)); ok {
			return pinned(t), nil
		}
	}
	return time.Time{}, Faultf(InvalidExpressionValue,
		"%s is not a time: write one as 2031-05-06T09:30:00Z or 2031-05-06", culprit(v))
}

func readTime(text string, zone *time.Location) (time.Time, bool) {
	text = strings.Replace(strings.ToUpper(strings.TrimSpace(text)), " ", "T", 1)
	for _, layout := range [...]string{"2006-01-02T15:04:05", time.DateOnly, "2006-01-02T15:04"} {
		if t, err := time.ParseInLocation(layout+"Z07:00", text, time.UTC); err == nil {
			return t, true
		}
		if wall, err := time.ParseInLocation(layout, text, time.UTC); err == nil {
			return onWallClock(wall, zone), true
		}
	}
	return time.Time{}, false
}
