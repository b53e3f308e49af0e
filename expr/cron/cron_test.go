package cron_test

import (
	"strings"
	"testing"
	"time"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/cron"
)

func parse(t *testing.T, text, zoneName string) *cron.Schedule {
	t.Helper()
	zone, err := expr.LoadZone(zoneName)
	if err != nil {
		t.Fatal(err)
	}
	s, err := cron.Parse(text, zone)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func at(t *testing.T, text string) time.Time {
	t.Helper()
	parsed, err := time.Parse(time.RFC3339, text)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestTicks(t *testing.T) {
	const berlin = "Europe/Berlin"
	// The first time is where to begin, and the rest are the ticks.
	for name, c := range map[string]struct{ text, zone, times string }{
		"weekly":       {"0 6 * * MON", berlin, "2026-03-23T06:00:00+01:00 2026-03-30T06:00:00+02:00 2026-04-06T06:00:00+02:00"},
		"seconds":      {"*/20 * * * * *", "UTC", "2026-01-01T00:00:20.5Z 2026-01-01T00:00:40Z 2026-01-01T00:01:00Z"},
		"either day":   {"0 0 13 * FRI", "UTC", "2026-01-08T00:00:00Z 2026-01-09T00:00:00Z 2026-01-13T00:00:00Z 2026-01-16T00:00:00Z"},
		"Sunday as 7":  {"0 0 * * 7", "UTC", "2026-01-01T00:00:00Z 2026-01-04T00:00:00Z"},
		"last day":     {"0 0 L * *", "UTC", "2028-02-01T00:00:00Z 2028-02-29T00:00:00Z 2028-03-31T00:00:00Z"},
		"third Friday": {"0 0 * * FRI#3", "UTC", "2026-01-01T00:00:00Z 2026-01-16T00:00:00Z"},
		"no leap year": {"0 0 29 2 *", berlin, "2096-03-01T00:00:00+01:00 2104-02-29T00:00:00+01:00"},
		"year's end":   {"@daily", berlin, "2040-12-30T12:00:00+01:00 2040-12-31T00:00:00+01:00 2041-01-01T00:00:00+01:00"},
		"interval":     {"@every 1h30m", berlin, "2026-03-29T01:00:07+01:00 2026-03-29T03:30:07+02:00"},
		"days":         {"@every 2d", "UTC", "2026-01-01T09:00:00Z 2026-01-03T09:00:00Z"},

		"twice":             {"30 2 * * *", berlin, "2026-10-25T00:00:00+02:00 2026-10-25T02:30:00+02:00 2026-10-26T02:30:00+01:00"},
		"begun in repeat":   {"30 2 * * *", berlin, "2026-10-25T02:10:00+01:00 2026-10-26T02:30:00+01:00"},
		"after the repeat":  {"0 2,3 * * *", berlin, "2026-10-25T01:00:00+02:00 2026-10-25T02:00:00+02:00 2026-10-25T03:00:00+01:00"},
		"hourly repeats":    {"30 * * * *", berlin, "2026-10-25T02:00:00+02:00 2026-10-25T02:30:00+02:00 2026-10-25T02:30:00+01:00 2026-10-25T03:30:00+01:00"},
		"minutely repeats":  {"* 2 * * *", berlin, "2026-10-25T02:58:00+02:00 2026-10-25T02:59:00+02:00 2026-10-25T02:00:00+01:00"},
		"skipped":           {"15,30 2 * * *", berlin, "2026-03-29T00:00:00+01:00 2026-03-29T03:00:00+02:00 2026-03-30T02:15:00+02:00"},
		"at the jump":       {"30 2 * * *", berlin, "2026-03-29T01:59:59+01:00 2026-03-29T03:00:00+02:00"},
		"skipped and due":   {"0 2,3 * * *", berlin, "2026-03-29T00:00:00+01:00 2026-03-29T03:00:00+02:00 2026-03-30T02:00:00+02:00"},
		"hourly skips":      {"30 * * * *", berlin, "2026-03-29T01:30:00+01:00 2026-03-29T03:30:00+02:00"},
		"skipped midnight":  {"@daily", "America/Sao_Paulo", "2018-11-03T12:00:00-03:00 2018-11-04T01:00:00-02:00 2018-11-05T00:00:00-02:00"},
		"skipped half hour": {"15 2 * * *", "Australia/Lord_Howe", "2026-10-04T00:00:00+10:30 2026-10-04T02:30:00+11:00"},
		"skipped day":       {"0 12 * * *", "Pacific/Apia", "2011-12-29T12:00:00-10:00 2011-12-31T00:00:00+14:00 2011-12-31T12:00:00+14:00"},
	} {
		s, times := parse(t, c.text, c.zone), strings.Fields(c.times)
		for i, want := range times[1:] {
			if got := s.Next(at(t, times[i])).Format(time.RFC3339); got != want {
				t.Errorf("%s: after %s came %s, want %s", name, times[i], got, want)
			}
		}
	}
}

func TestADailyScheduleTicksOnceOnEveryDay(t *testing.T) {
	for _, zone := range []string{"Europe/Berlin", "America/New_York", "America/Santiago", "Australia/Lord_Howe", "Africa/Casablanca"} {
		for _, text := range []string{"0 0 * * *", "30 1 * * *", "0 2 * * *", "59 2 * * *", "30 23 * * *"} {
			s := parse(t, text, zone)
			tick := s.Next(at(t, "2026-01-01T00:00:00Z"))
			for range 3 * 366 {
				year, month, day := tick.Date()
				want := time.Date(year, month, day+1, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
				if tick = s.Next(tick); tick.Format(time.DateOnly) != want {
					t.Fatalf("%s in %s: got %v, want a tick on %s", text, zone, tick, want)
				}
			}
		}
	}
}

func TestDue(t *testing.T) {
	for _, c := range []struct {
		text, now, tick string
		missed          int
	}{
		{"@hourly", "2025-01-01T00:00:00Z", "0001-01-01T00:00:00Z", 0},
		{"@hourly", "2026-01-01T00:59:59.9Z", "0001-01-01T00:00:00Z", 0},
		{"@hourly", "2026-01-01T01:00:00Z", "2026-01-01T01:00:00Z", 0},
		{"@hourly", "2026-01-02T00:30:00Z", "2026-01-02T00:00:00Z", 23},
		{"@every 7m", "2026-01-01T00:30:00Z", "2026-01-01T00:28:00Z", 3},
		{"*/2 * * * * *", "2076-01-01T00:00:03Z", "2076-01-01T00:00:02Z", 1_000_000},
	} {
		tick, missed := parse(t, c.text, "UTC").Due(at(t, "2026-01-01T00:00:00Z"), at(t, c.now))
		if !tick.Equal(at(t, c.tick)) || missed != c.missed {
			t.Errorf("%+v: got %v and %d", c, tick, missed)
		}
	}
}

func TestMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"": "five fields", "0 6 * *": "has 4", "0 0 6 * * * 2030": "has 7", "61 * * * *": "61", "0 6 * * MOND": "MOND",
		"0 0 30 2 *": "never", ", * * * * *": "never", "0 0 * , *": "never", "*/0 * * * *": "step", "TZ=UTC 0 6 * * *": "zone",
		"@reboot": "@hourly", "@manual": "@hourly", "@every": "whole seconds", "@every 1500ms": "whole seconds",
		"@every 0s": "whole seconds", "@every -1h": "whole seconds", "@every P1M": "no months",
	} {
		if _, err := cron.Parse(text, time.UTC); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
