package segnotest

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"
)

func loop(t testing.TB, body, advance string) *File {
	return load(t, fmt.Sprintf(`
process: {segno: 1, process: p, partners: {p: }, do: [%s]}
tests: [{steps: [advance: %s], expect: {fault: null}}]`, body, advance))
}

func TestEndlessLoopsFail(t *testing.T) {
	small := limits{entriesAtOnce: 5000, entries: 20_000, moments: 1000, patience: time.Hour}
	for name, c := range map[string]struct{ body, advance, want string }{
		"busy":            {`{while: true, do: [empty]}`, "0s", "without the clock moving"},
		"with no history": {`{while: true, do: []}`, "0s", "without the clock moving"},
		"calling":         {`{while: true, do: [invoke: p.a]}`, "0s", "without the clock moving"},
		"waiting no time": {`{while: true, do: [wait: 0s]}`, "0s", "without the clock moving"},
		"after a while":   {`wait: 1h, {while: true, do: [empty]}`, "1d", "without the clock moving"},
		"waking":          {`{while: true, do: [wait: 1ms]}`, "1d", "woke more than 1000 times"},
		"waking to work":  {`{while: true, do: [wait: 1ms, {forEach: i, from: 1, to: 100, do: [empty]}]}`, "1d", "in all"},
		"long but finite": {`{forEach: i, from: 1, to: 1000, do: [wait: 1s, invoke: p.a]}`, "1d", ""},
	} {
		t.Run(name, func(t *testing.T) {
			f := loop(t, c.body, c.advance)
			f.limits = small
			result := f.Play(t.Context(), f.Tests[0])
			if c.want == "" {
				if len(result.Failures) > 0 || result.Trace != nil {
					t.Fatal(result.Report())
				}
				return
			}
			if len(result.Failures) != 1 || !strings.Contains(result.Failures[0].Message, c.want) {
				t.Fatalf("got %v, want %q", result.Failures, c.want)
			}
			if len(result.Trace) > trailHead+1+trailTail {
				t.Errorf("the trace has %d lines", len(result.Trace))
			}
		})
	}
}

func TestPatienceEndsASlowLoop(t *testing.T) {
	f := loop(t, `{while: true, do: [empty]}`, "0s")
	f.limits.patience = -1
	if report := f.Play(t.Context(), f.Tests[0]).Report(); !strings.Contains(report, "of real time") {
		t.Errorf("got %q", report)
	}
}

func TestEndedContextFailsTheTest(t *testing.T) {
	f := loop(t, "empty", "0s")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if report := f.Play(ctx, f.Tests[0]).Report(); !strings.Contains(report, "context canceled") {
		t.Errorf("got %q", report)
	}
}

func BenchmarkPlay(b *testing.B) {
	for _, c := range []struct{ name, body, advance string }{
		{"one call", `invoke: p.a`, "0s"},
		{"50000 calls", `{forEach: i, from: 1, to: 50000, do: [invoke: p.a]}`, "0s"},
		{"500000 calls", `{forEach: i, from: 1, to: 500000, do: [invoke: p.a]}`, "0s"},
		{"an alarm each second for a week", `{scope: s, eventHandlers: [{onAlarm: {repeatEvery: 1s}, do: [invoke: p.a]}], do: [wait: 7d]}`, "7d"},
	} {
		b.Run(c.name, func(b *testing.B) {
			f := loop(b, c.body, c.advance)
			for b.Loop() {
				if report := f.Play(b.Context(), f.Tests[0]).Report(); report != "" {
					b.Fatal(report)
				}
			}
		})
	}
}
