package segnotest

import (
	"fmt"
	"strings"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/trace"
)

// Result is how a test went. It passed if it has no Failures.
type Result struct {
	File     *File
	Test     *Test
	Failures []Failure
	// Trace has what happened in a test that failed, without the middle if that is long.
	Trace []string
	// Took is in real time.
	Took time.Duration
	// Reached says, by their IDs, which activities started: those of the process, and of each that it uses.
	Reached map[*segno.Process][]bool

	start time.Time
}

// Failure is one thing that was not as a test expects. Its texts are single lines that are safe to print.
type Failure struct {
	Pos     source.Pos
	Message string
	// Expected and Actual are empty if there was nothing to compare.
	Expected, Actual string
}

func (f Failure) printable() Failure {
	return Failure{Pos: f.Pos, Message: trace.Printable(f.Message), Expected: trace.Printable(f.Expected), Actual: trace.Printable(f.Actual)}
}

// Report describes each failure, with its position and what was expected and found, and then the trace.
// Each line ends in a line break. It is empty for a test that passed.
func (r *Result) Report() string {
	var b strings.Builder
	for _, f := range r.Failures {
		fmt.Fprintf(&b, "%s: %s\n", trace.Printable(f.Pos.String()), f.Message)
		if f.Expected != "" || f.Actual != "" {
			fmt.Fprintf(&b, "  expected: %s\n  actual:   %s\n", f.Expected, f.Actual)
		}
	}
	if len(r.Trace) > 0 {
		fmt.Fprintf(&b, "trace, from %s:\n", r.start.Format(time.RFC3339Nano))
	}
	for _, line := range r.Trace {
		fmt.Fprintf(&b, "  %s\n", line)
	}
	return b.String()
}
