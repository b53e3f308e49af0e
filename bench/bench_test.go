package main

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/segno/segno/store/postgres/pgtest"
)

func TestEveryMeasurementPrintsOneLine(t *testing.T) {
	if _, err := pgtest.Binaries(); err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	for _, c := range []struct {
		options
		lines int
	}{
		{options{only: subject{Concurrency: 2}}, 12},
		{options{only: subject{Engine: "bare"}}, 3},
		{options{only: subject{Engine: "segno", Store: "sqlite"}, extras: true}, 10},
		{options{only: subject{Store: "memory", Concurrency: 1}, extras: true}, 5},
	} {
		c.duration, c.stored, c.timers = 20*time.Millisecond, 200, 200
		var stdout bytes.Buffer
		if err := run(t.Context(), c.options, &stdout, io.Discard); err != nil {
			t.Fatal(err)
		}
		if got := strings.Count(stdout.String(), "\n"); got != c.lines {
			t.Errorf("%+v printed %d lines, want %d:\n%s", c.options, got, c.lines, &stdout)
		}
		for line := range bytes.Lines(stdout.Bytes()) {
			var fields map[string]any
			if err := json.Unmarshal(line, &fields); err != nil {
				t.Fatal(err)
			}
			if got := strings.Join(slices.Sorted(maps.Keys(fields)), " "); got != "concurrency engine p50_ms p99_ms per_second store workload" {
				t.Fatalf("a line has the fields %s", got)
			}
			if p50 := fields["p50_ms"].(float64); fields["per_second"].(float64) <= 0 || p50 <= 0 || fields["p99_ms"].(float64) < p50 {
				t.Errorf("these figures cannot be: %s", line)
			}
		}
	}
}

func TestFlagsThatPickNothingAreAnError(t *testing.T) {
	if err := run(t.Context(), options{only: subject{Engine: "dbos", Store: "memory"}}, io.Discard, io.Discard); err == nil {
		t.Error("there was no error")
	}
}

func TestAWrongOutputFailsTheMeasurement(t *testing.T) {
	wrong := workloads[0]
	wrong.run = func(_ engine, _ context.Context, n int) (int, error) { return n + 4, nil }
	l := lab{options: options{duration: time.Millisecond}}
	if _, err := l.measure(t.Context(), wrong.loop(nil, 2)); err == nil || !strings.Contains(err.Error(), "should be") {
		t.Errorf("the error is %v", err)
	}
}

func TestAnOperationCountsByItsShareOfTheWindow(t *testing.T) {
	for op, want := range map[span]float64{{0, 5}: 0, {5, 15}: 0.5, {12, 14}: 1, {19, 23}: 0.25, {0, 40}: 0.25, {20, 30}: 0} {
		if got := op.shareIn(span{10, 20}); got != want {
			t.Errorf("%v counts %g, want %g", op, got, want)
		}
	}
}

func TestPercentiles(t *testing.T) {
	var times []time.Duration
	for i := 200; i > 0; i-- {
		times = append(times, time.Duration(i)*time.Millisecond)
	}
	if got := figuresOf(1, times); got.P50 != 100 || got.P99 != 198 {
		t.Errorf("got %+v", got)
	}
}

func TestTheSummaryComparesWithTheBetterStore(t *testing.T) {
	var out strings.Builder
	err := summarize(&out, map[subject]float64{
		{"segno", "sqlite", "saga5", 64}: 3300, {"segno", "postgres", "saga5", 64}: 1000, {"dbos", "sqlite", "saga5", 64}: 300, {"dbos", "postgres", "saga5", 64}: 200,
		{"segno", "sqlite", "saga5", 1}: 500, {"dbos", "sqlite", "saga5", 1}: 100,
	})
	const want = "segno on sqlite, saga5 at 64 11.00× dbos on sqlite, saga5 at 64 goal 12× MISSED " +
		"segno on postgres, saga5 at 64 5.00× dbos on postgres, saga5 at 64 goal 5× met"
	if got := strings.Join(strings.Fields(out.String()), " "); got != want || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
}
