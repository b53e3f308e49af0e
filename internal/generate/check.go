package generate

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/segno/segno/dsl"
)

var (
	casesFlag = flag.Int("cases", 0, "how many cases each property test plays, in place of its own number")
	seedFlag  = flag.Uint64("seed", 0, "the seed of each property test's first case")
)

const (
	// casesPerProcess share a process, as parsing it costs more than a run.
	casesPerProcess = 4
	// enoughFailures are gathered before the shortest of each kind is shown.
	enoughFailures = 200
)

// Case is one run of a generated process.
type Case struct {
	*Events
	Process  *Process
	Compiled *dsl.Process

	seed    uint64
	notes   []func() string
	reached map[string]bool
	// kind is what failures of one kind have in common.
	failure, kind string
}

// abandoned is the panic that ends a case that has failed.
type abandoned struct{}

// Notef adds a line to the story that a failure tells. The arguments must not change afterwards.
func (c *Case) Notef(format string, args ...any) {
	c.notes = append(c.notes, func() string { return fmt.Sprintf(format, args...) })
}

// Failf ends the case as a failure.
func (c *Case) Failf(format string, args ...any) {
	c.failure, c.kind = fmt.Sprintf(format, args...), format
	panic(abandoned{})
}

// Must fails the case if there is an error.
func (c *Case) Must(err error) {
	if err != nil {
		c.Failf("%v", err)
	}
}

// Reach records that the case has come to a situation.
func (c *Case) Reach(situation string) { c.reached[situation] = true }

// Check plays cases, each with a seed of its own, and shows the shortest that fail. It also fails the
// test unless each of the situations was reached in one case out of 500, so that it cannot pass by doing nothing.
func Check(t *testing.T, cases int, situations []string, play func(*Case)) {
	t.Helper()
	check(t, false, cases, situations, play)
}

// CheckBusiness is Check with processes that use the business extensions too.
func CheckBusiness(t *testing.T, cases int, situations []string, play func(*Case)) {
	t.Helper()
	check(t, true, cases, situations, play)
}

func check(t *testing.T, extended bool, cases int, situations []string, play func(*Case)) {
	t.Helper()
	wanted := cases
	if *casesFlag > 0 {
		cases = *casesFlag
	}
	failed, shortest := 0, map[string]string{}
	counts := map[string]int{}
	var last *Case
	for seed := *seedFlag; seed < *seedFlag+uint64(cases) && failed < enoughFailures; seed++ {
		last = newCase(seed, last, extended)
		if last.run(play); last.failure != "" {
			failed++
			if report, other := last.report(t.Name()), shortest[last.kind]; other == "" || len(report) < len(other) {
				shortest[last.kind] = report
			}
		}
		for situation := range last.reached {
			counts[situation]++
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(shortest)) {
		t.Error(shortest[kind])
	}
	if failed > 0 {
		t.Fatalf("%d cases failed", failed)
	}
	for _, situation := range slices.Sorted(maps.Keys(counts)) {
		t.Logf("%7d %s", counts[situation], situation)
	}
	for _, situation := range situations {
		if cases >= wanted && counts[situation]*500 < cases {
			t.Errorf("only %d of %d cases reached this: %s", counts[situation], cases, situation)
		}
	}
}

func newCase(seed uint64, last *Case, extended bool) *Case {
	c := &Case{Events: NewEvents(rand.New(rand.NewPCG(seed, 1))), seed: seed, reached: map[string]bool{}}
	if last != nil && seed%casesPerProcess != 0 {
		c.Process, c.Compiled = last.Process, last.Compiled
	} else {
		c.Process = newProcess(rand.New(rand.NewPCG(seed/casesPerProcess, 0)), extended)
	}
	return c
}

func (c *Case) run(play func(*Case)) {
	defer func() {
		if cause := recover(); cause != nil && c.failure == "" {
			c.failure = fmt.Sprintf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	if c.Compiled == nil {
		var err error
		c.Compiled, err = dsl.Parse(Name+".yaml", []byte(c.Process.YAML), dsl.Options{})
		c.Must(err)
	}
	play(c)
}

func (c *Case) report(test string) string {
	var text strings.Builder
	// The failure comes first, as a log may cut a long story short.
	fmt.Fprintf(&text, "%s\nto play this again: -run '%s$' -seed %d -cases 1\n\n", c.failure, test, c.seed)
	for i, line := range strings.Split(c.Process.YAML, "\n") {
		fmt.Fprintf(&text, "%3d  %s\n", i+1, line)
	}
	for _, note := range c.notes {
		text.WriteString(note() + "\n")
	}
	return text.String()
}
