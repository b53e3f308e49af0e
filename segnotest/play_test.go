package segnotest

import (
	"strings"
	"testing"
)

func TestAStepThatFailsIsReportedWithAllThatFollowedFromIt(t *testing.T) {
	// The calls take many commits, so the engine is still at work when the message has been accepted.
	f := load(t, `
process:
  segno: 1
  process: p
  partners: {p: }
  output: done
  do: [{receive: m, createInstance: true}, {forEach: i, from: 1, to: 3000, do: [invoke: p.a]}]
tests: [steps: [{send: m, refused: true}]]`)
	result := f.Play(t.Context(), f.Tests[0])
	if report := result.Report(); !strings.Contains(report, "expected to be refused") || !strings.Contains(report, `completed with "done"`) {
		t.Errorf("got:\n%s", report)
	}
}
