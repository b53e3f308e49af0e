package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/explore"
	"github.com/segno/segno/segnotest"
	"github.com/segno/segno/trace"
)

type exploreFlags struct {
	explore.Options
	output, pattern, maxMemory string
	verbose                    bool
	limits                     limits
}

func exploreCommand(c *console) *cobra.Command {
	var f exploreFlags
	cmd := &cobra.Command{
		Use:   "explore [PATH...]",
		Short: "Play each test in every way that it could go, to find a run that goes wrong",
		Long: `Explore plays each test in every way that it could go, ignoring expect: calls
fail, and answers, the test's messages and timers come in every order.

It reports the shortest run in which an always does not hold, or nothing catches
one of WS-BPEL's standard faults. It exits with 0 only if it has seen every state
and found no such run.

A folder is searched for *.test.yaml, with all below it. The default is the current one.`,
		Example:           "  segno explore\n  segno explore order.test.yaml --faults 3 -o found.test.yaml",
		ValidArgsFunction: completeYAML,
		RunE: func(cmd *cobra.Command, paths []string) error {
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			return f.run(ctx, c, paths)
		},
	}
	flags := cmd.Flags()
	flags.IntVar(&f.Faults, "faults", 2, "let up to `N` calls of a run fail")
	flags.StringVarP(&f.output, "output", "o", "", "write the shortest bad run to `FILE`, as a test that fails")
	flags.StringVar(&f.pattern, "run", "", "explore only the tests whose name matches `REGEXP`")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "print a line for each test")
	flags.IntVar(&f.MaxStates, "max-states", explore.DefaultMaxStates, "give up on a test after `N` states")
	flags.DurationVar(&f.MaxTime, "max-time", explore.DefaultMaxTime, "give up on a test after this `DURATION`")
	flags.StringVar(&f.maxMemory, "max-memory", fmt.Sprint(explore.DefaultMaxMemory>>20, "MiB"), "give up on a test whose states take more than `SIZE`")
	f.limits.offer(cmd, f.limits.ofFiles(), f.limits.ofEngine())
	return cmd
}

// exploration is one call of segno explore.
type exploration struct {
	*exploreFlags
	*console
	wanted *regexp.Regexp

	total    tally
	shortest *explore.Run
	// told has the test with which each failure was first reported.
	told map[segnotest.Failure]string
	// read has the test files, processes and tables, which -o must not write over.
	read []string
}

// tally counts tests by how their search went, and its states.
type tally struct{ passed, failed, cutShort, skipped, states, suspended, waiting int }

func (f *exploreFlags) check() (err error) {
	switch {
	case f.Faults < 0:
		return usagef("--faults cannot be negative")
	case f.MaxStates < 1 || f.MaxTime <= 0:
		return usagef("--max-states and --max-time must be above zero")
	}
	if f.MaxMemory, err = parseAmount(f.maxMemory, true); err != nil {
		return usagef("--max-memory: %w", err)
	}
	return nil
}

func (f *exploreFlags) run(ctx context.Context, c *console, paths []string) error {
	if err := f.check(); err != nil {
		return err
	}
	chosen, err := chooseTests(paths, f.pattern, f.limits.files)
	if err != nil {
		return err
	}
	// A search keeps little of what it makes, so it collects less often while there is memory to spare.
	debug.SetGCPercent(800)
	debug.SetMemoryLimit(max(int64(f.MaxMemory), 2*int64(f.MaxMemory), 256<<20))
	e := &exploration{exploreFlags: f, console: c, wanted: chosen.wanted, read: chosen.files, told: map[segnotest.Failure]string{}}
	for _, name := range chosen.files {
		e.exploreFile(ctx, name)
	}
	switch t := e.total; {
	case t.passed+t.failed+t.cutShort > 0:
	case f.pattern != "" && t.skipped == 0:
		return chosen.noneMatches()
	default:
		return errors.New("there is nothing to explore: each test is of a decision table, or says explore: false")
	}
	e.printSummary()
	if err := e.writeShortest(); err != nil {
		return fmt.Errorf("-o: %w", err)
	}
	if e.total.failed+e.total.cutShort > 0 {
		return errReported
	}
	return nil
}

func (e *exploration) exploreFile(ctx context.Context, name string) {
	file, err := segnotest.Loader{Files: e.limits.files, Engine: e.limits.engine}.Load(name)
	if err != nil {
		e.total.failed++
		e.printVerdict(e.stdout, "", false, name+" (it does not load)")
		e.stdout.printf("%s\n", e.explain(err))
		return
	}
	if file.Process == nil {
		return
	}
	e.read = append(e.read, filesOf(file.Process)...)
	before := e.total
	var lines, reports strings.Builder
	for _, test := range file.Tests {
		if e.wanted.MatchString(test.Name) {
			e.exploreTest(ctx, file, test, &lines, &reports)
		}
	}
	bad := e.total.failed + e.total.cutShort - before.failed - before.cutShort
	if tests := bad + e.total.passed - before.passed; tests > 0 {
		e.printVerdict(e.stdout, "", bad == 0, fmt.Sprintf("%s (%s, %s)", name, count(tests, "test"), count(e.total.states-before.states, "state")))
	}
	if e.stdout.printf("%s%s", &lines, &reports); bad > 0 {
		e.stdout.printf("\n")
	}
}

func (e *exploration) exploreTest(ctx context.Context, file *segnotest.File, test *segnotest.Test, lines, reports *strings.Builder) {
	name := trace.Printable(test.Name)
	if test.Unexplored {
		e.total.skipped++
		fmt.Fprintf(lines, "      skip  %s (explore: false)\n", name)
		return
	}
	result, err := e.search(ctx, file, test)
	heading := "\n" + e.stdout.paint(bold, "--- "+name) + "\n"
	if err != nil {
		e.total.failed++
		reports.WriteString(heading + e.explain(err))
		return
	}
	e.total.states += result.States
	e.total.suspended += result.Suspended
	e.total.waiting += result.Waiting
	switch {
	case result.Bad != nil:
		if e.total.failed++; e.shortest == nil || result.Bad.Events < e.shortest.Events {
			e.shortest = result.Bad
		}
		if first, told := e.told[result.Bad.Failure]; told && !e.verbose {
			fmt.Fprintf(reports, "%sgoes wrong as %q does\n", heading, first)
		} else {
			e.told[result.Bad.Failure] = name
			reports.WriteString(heading + result.Bad.Report())
		}
	case result.CutShort != "":
		e.total.cutShort++
		fmt.Fprintf(reports, "%sthe search was cut short after %s, because %s\n", heading, count(result.States, "state"), result.CutShort)
	default:
		if e.total.passed++; result.Ended == 0 {
			fmt.Fprintf(lines, "      note  %s: no instance ends in any run\n", name)
		}
	}
	if e.verbose {
		e.printVerdict(lines, "      ", result.Bad == nil && result.CutShort == "", fmt.Sprintf("%s (%s)", name, count(result.States, "state")))
	}
}

// search shows its progress on a line of the terminal, and clears that at the end.
func (e *exploration) search(ctx context.Context, file *segnotest.File, test *segnotest.Test) (*explore.Result, error) {
	options := e.Options
	if e.stderr.terminal && os.Getenv("TERM") != "dumb" {
		const clearLine, nameWidth = "\r\x1b[K", 40
		options.Progress = func(states int) {
			e.stderr.printf("%sexploring %.*s: %s", clearLine, nameWidth, trace.Printable(test.Name), count(states, "state"))
		}
		defer e.stderr.printf(clearLine)
	}
	return explore.Test(ctx, file, test, options)
}

func (e *exploration) explain(err error) string {
	var text strings.Builder
	if mistakes, ok := errors.AsType[source.Errors](err); ok {
		suggestLimits(mistakes).Render(&text, e.stdout.colour)
		return text.String()
	}
	return trace.Printable(describe(err)) + "\n"
}

func (e *exploration) printVerdict(to io.Writer, indent string, ok bool, what string) {
	verdict := e.stdout.paint(red, "FAIL")
	if ok {
		verdict = e.stdout.paint(green, "ok  ")
	}
	fmt.Fprintf(to, "%s%s  %s\n", indent, verdict, trace.Printable(what))
}

func (e *exploration) printSummary() {
	t := e.total
	if t.suspended+t.waiting > 0 {
		e.stdout.printf("runs come to rest in %s with an instance suspended, and in %d with one that waits for ever\n", count(t.suspended, "state"), t.waiting)
	}
	counts := fmt.Sprintf("%d passed, %d failed", t.passed, t.failed)
	if t.cutShort > 0 {
		counts += fmt.Sprintf(", %d cut short", t.cutShort)
	}
	if t.skipped > 0 {
		counts += fmt.Sprintf(", %d skipped", t.skipped)
	}
	colour, extent := red, "the search stopped at the first bad run of each test that failed"
	switch {
	case t.cutShort > 0:
		extent = "the search was cut short, so a bad run may remain (see --max-states, --max-time and --max-memory)"
	case t.failed == 0:
		colour, extent = green, "the search was complete"
	case e.shortest == nil:
		extent = "not all could be searched"
	}
	e.stdout.printf("%s\n", e.stdout.paint(colour, fmt.Sprintf("%s; %s with up to %s; %s", counts, count(t.states, "state"), count(e.Faults, "fault"), extent)))
}

func (e *exploration) writeShortest() error {
	if e.output == "" || e.shortest == nil {
		return nil
	}
	if e.wouldLoseWork() {
		return fmt.Errorf("%s is one of the files that were explored; choose another name", e.output)
	}
	if err := os.MkdirAll(filepath.Dir(e.output), 0o777); err != nil {
		return err
	}
	data, err := e.shortest.TestFile(e.output)
	if err == nil {
		err = os.WriteFile(e.output, data, 0o666)
	}
	if err == nil {
		e.stdout.printf("the run is written to %s, as a test that fails\n", trace.Printable(e.output))
	}
	return err
}

// filesOf returns the file of a process, and those of the processes and tables that it uses.
func filesOf(p *segno.Process) (files []string) {
	processes, tables := p.Used()
	for _, process := range append(processes, p) {
		files = append(files, process.File)
	}
	for _, table := range tables {
		files = append(files, table.File)
	}
	return files
}

// wouldLoseWork reports whether -o names a file that was read, unless an earlier -o wrote that.
func (e *exploration) wouldLoseWork() bool {
	existing, err := os.Stat(e.output)
	if err != nil || !slices.ContainsFunc(e.read, func(name string) bool {
		read, err := os.Stat(name)
		return err == nil && os.SameFile(read, existing)
	}) {
		return false
	}
	data, _ := os.ReadFile(e.output)
	return !bytes.HasPrefix(data, []byte(explore.Heading))
}
