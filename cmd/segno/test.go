package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/segnotest"
	"github.com/segno/segno/trace"
)

type testFlags struct {
	junit, pattern string
	cover, verbose bool
	limits         limits
}

func testCommand(c *console) *cobra.Command {
	var f testFlags
	cmd := &cobra.Command{
		Use:   "test [PATH...]",
		Short: "Run test files, on a virtual clock and with stand-in partners",
		Long: `Test runs test files, on a virtual clock and with stand-in partners.

A folder is searched for *.test.yaml, with all below it. The default is the current one.`,
		Example:           "  segno test\n  segno test order.test.yaml --run declined -v\n  segno test --cover --junit report.xml",
		ValidArgsFunction: completeYAML,
		RunE: func(cmd *cobra.Command, paths []string) error {
			return f.run(cmd.Context(), c, paths)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.junit, "junit", "", "write a JUnit report to `FILE`")
	flags.BoolVar(&f.cover, "cover", false, "show how many activities the tests reach, and those that they do not")
	flags.StringVar(&f.pattern, "run", "", "run only the tests whose name matches `REGEXP`")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "print a line for each test")
	f.limits.offer(cmd, f.limits.ofFiles(), f.limits.ofEngine())
	return cmd
}

// testRun is one call of segno test.
type testRun struct {
	*testFlags
	out    *stream
	wanted *regexp.Regexp

	results        []*segnotest.Result
	broken         map[string]error
	passed, failed int
}

func (f *testFlags) run(ctx context.Context, c *console, paths []string) error {
	chosen, err := chooseTests(paths, f.pattern, f.limits.files)
	if err != nil {
		return err
	}
	r := &testRun{testFlags: f, out: c.stdout, wanted: chosen.wanted, broken: map[string]error{}}
	for _, name := range chosen.files {
		r.playFile(ctx, name)
	}
	if r.passed+r.failed == 0 {
		return chosen.noneMatches()
	}
	if f.cover {
		r.printCoverage()
	}
	tally := green
	if r.failed > 0 {
		tally = red
	}
	r.out.printf("%s\n", r.out.paint(tally, fmt.Sprintf("%d passed, %d failed", r.passed, r.failed)))
	if err := r.writeJUnit(); err != nil {
		return fmt.Errorf("--junit: %w", err)
	}
	if r.failed > 0 {
		return errReported
	}
	return nil
}

func (r *testRun) playFile(ctx context.Context, name string) {
	file, err := segnotest.Loader{Files: r.limits.files, Engine: r.limits.engine}.Load(name)
	if err != nil {
		r.printBroken(name, err)
		return
	}
	var results []*segnotest.Result
	failed := 0
	for _, test := range file.Tests {
		if r.wanted.MatchString(test.Name) {
			result := file.Play(ctx, test)
			results, failed = append(results, result), failed+min(len(result.Failures), 1)
		}
	}
	r.results, r.passed, r.failed = append(r.results, results...), r.passed+len(results)-failed, r.failed+failed
	switch {
	case failed > 0:
		r.printVerdict("", false, fmt.Sprintf("%s (%d of %s failed)", name, failed, count(len(results), "test")))
	case len(results) > 0:
		r.printVerdict("", true, fmt.Sprintf("%s (%s)", name, count(len(results), "test")))
	}
	for _, result := range results {
		if r.verbose {
			r.printVerdict("      ", len(result.Failures) == 0, result.Test.Name)
		}
	}
	for _, result := range results {
		if len(result.Failures) > 0 {
			r.out.printf("\n%s\n%s", r.out.paint(bold, "--- "+trace.Printable(result.Test.Name)), result.Report())
		}
	}
	if failed > 0 {
		r.out.printf("\n")
	}
}

func (r *testRun) printBroken(name string, err error) {
	r.broken[name] = err
	r.failed++
	r.printVerdict("", false, name+" (it does not load)")
	if mistakes, ok := errors.AsType[source.Errors](err); ok {
		r.out.render(mistakes)
	} else {
		r.out.printf("%s\n", trace.Printable(describe(err)))
	}
	r.out.printf("\n")
}

func (r *testRun) printVerdict(indent string, ok bool, what string) {
	verdict := r.out.paint(red, "FAIL")
	if ok {
		verdict = r.out.paint(green, "ok  ")
	}
	r.out.printf("%s%s  %s\n", indent, verdict, trace.Printable(what))
}

func (r *testRun) printCoverage() {
	for _, c := range segnotest.Cover(r.results) {
		// Rounding down keeps 100% for when nothing is missed.
		percent := 100
		if c.Total > 0 {
			percent = 100 * c.Reached / c.Total
		}
		line := fmt.Sprintf("%s: %d%% of the activities of %s reached (%d of %d)", c.Process.File, percent, c.Process.Name, c.Reached, c.Total)
		r.out.printf("cover %s\n", trace.Printable(line))
		for _, missed := range c.Missed {
			r.out.printf("      %s\n", trace.Printable(fmt.Sprintf("%s: never reached: %s", missed.Pos, missed.Label)))
		}
	}
}

func (r *testRun) writeJUnit() error {
	if r.junit == "" {
		return nil
	}
	var report bytes.Buffer
	if err := segnotest.WriteJUnit(&report, r.results, r.broken); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(r.junit), 0o777); err != nil {
		return err
	}
	return os.WriteFile(r.junit, report.Bytes(), 0o666)
}
