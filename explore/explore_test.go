package explore

import (
	"context"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/segno/segno"
	"github.com/segno/segno/segnotest"
	"github.com/segno/segno/xmltool/xmltooltest"
)

func TestPlantedMistakesAreFoundAndPassOnceMended(t *testing.T) {
	for name, story := range map[string]string{
		"refund":     "card.charge succeeded; depot.ship failed with unavailable; the instance ended as faulted",
		"unwritten":  "addresses.check succeeded, before rates.quote had answered; invoke printer.label (line 10) raised uninitializedVariable",
		"unanswered": "hall.reserve failed with soldOut; the handler at line 9 caught soldOut; process booking (line 3) raised missingReply",
		"overtaken":  "card.charge was held up, by other calls or an outage, so its timeout did not begin; the alarm of process order (line 3) fired, before card.charge had answered; card.charge succeeded",
		"race":       `pay {"id":7} arrived; the alarm of scope payment (line 9) fired, before bank.capture had answered; bank.capture succeeded`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			folder := t.TempDir()
			must(t, os.CopyFS(folder, os.DirFS("testdata/mistakes")))
			happy, found := filepath.Join(folder, name+".test.yaml"), filepath.Join(folder, "found", "it.test.yaml")
			segnotest.Run(t, happy)

			file := load(t, happy)
			bad := explored(t, file, file.Tests[0], Options{Faults: 2}).Bad
			if bad == nil {
				t.Fatal("the mistake was not found")
			}
			var lines []string
			for _, line := range bad.story {
				lines = append(lines, line.text)
			}
			if told := strings.Join(lines, "; "); !strings.Contains(told, story) {
				t.Errorf("the story is %q, and lacks %q", told, story)
			}
			data, err := bad.TestFile(found)
			must(t, err)
			must(t, os.Mkdir(filepath.Dir(found), 0o777))
			must(t, os.WriteFile(found, data, 0o666))
			if written := load(t, found); len(written.Play(t.Context(), written.Tests[0]).Failures) == 0 {
				t.Errorf("the written test passes:\n%s", data)
			}

			must(t, os.Rename(filepath.Join(folder, name+".mended.yaml"), filepath.Join(folder, name+".yaml")))
			segnotest.Run(t, happy, found)
			file = load(t, happy)
			if result := explored(t, file, file.Tests[0], Options{Faults: 2}); verdictOf(result) != "passes" || result.Ended == 0 {
				t.Errorf("once mended, with %d endings: %s", result.Ended, verdictOf(result))
			}
		})
	}
}

func TestCases(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/cases.txt")
	must(t, err)
	for _, c := range archive.Files {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			file, err := segnotest.Loader{Engine: segno.Limits{StateBytes: 1 << 20}}.Parse("testdata/case.test.yaml", c.Data)
			must(t, err)
			want, _, _ := strings.Cut(strings.TrimPrefix(string(c.Data), "# "), "\n")
			result := explored(t, file, file.Tests[0], Options{Faults: 2, MaxStates: 2000})
			if got := verdictOf(result); !strings.Contains(got, want) || want == "passes" && result.Ended == 0 {
				t.Errorf("want %q, but with %d endings got:\n%s", want, result.Ended, got)
			}
		})
	}
}

func TestEverySampleIsExploredCompletely(t *testing.T) {
	names, err := segnotest.Find("../samples")
	must(t, err)
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			file, tests := load(t, name), 0
			if file.Process == nil {
				return
			}
			if usesPrograms(file.Process) {
				xmltooltest.Need(t)
			}
			for _, test := range file.Tests {
				if test.Unexplored {
					continue
				}
				tests++
				if verdict := verdictOf(explored(t, file, test, Options{Faults: 2})); verdict != "passes" {
					t.Errorf("%s:\n%s", test.Name, verdict)
				}
			}
			if 2*tests <= len(file.Tests) {
				t.Errorf("only %d of its %d tests are explored", tests, len(file.Tests))
			}
		})
	}
}

func usesPrograms(p *segno.Process) bool {
	for _, op := range p.Operations {
		if op.Schema != nil && op.Schema.XSD != nil {
			return true
		}
	}
	return p.Validates || len(p.Sheets) > 0
}

func TestStylesheetsAndSchemasAreRun(t *testing.T) {
	xmltooltest.Need(t)
	file := load(t, "testdata/xml/report.test.yaml")
	if got := verdictOf(explored(t, file, file.Tests[0], Options{})); got != "passes" {
		t.Errorf("with no faults:\n%s", got)
	}
	if got := verdictOf(explored(t, file, file.Tests[0], Options{Faults: 1})); !strings.Contains(got, "nothing catches invalidVariables") {
		t.Errorf("with a fault:\n%s", got)
	}
}

const twoCallsInEachOfFour = `
process:
  segno: 1
  process: p
  partners: {p: }
  do: [{forEach: i, from: 1, to: 4, parallel: true, do: [{invoke: p.a, retry: {attempts: 2}}, invoke: p.b]}]
tests: [always: status == "completed"]`

func TestStatesAreMergedWhateverTheWayToThem(t *testing.T) {
	file := parse(t, twoCallsInEachOfFour)
	// Each of the four is at its first call, at its second, or done.
	if result := explored(t, file, file.Tests[0], Options{}); result.States != 3*3*3*3 || verdictOf(result) != "passes" {
		t.Errorf("%d states: %s", result.States, verdictOf(result))
	}
}

func TestACallThatIsOvertakenIsNotWaitingForEver(t *testing.T) {
	file := parse(t, `
process: {segno: 1, process: p, partners: {p: }, do: [flow: [wait: 5m, invoke: p.a]]}
tests: [always: "true"]`)
	if result := explored(t, file, file.Tests[0], Options{}); result.Waiting != 0 || verdictOf(result) != "passes" {
		t.Errorf("got %+v", result)
	}
}

func TestTheRunIsTheShortestAndHasNoNeedlessFault(t *testing.T) {
	file := parse(t, twoCallsInEachOfFour)
	bad := explored(t, file, file.Tests[0], Options{Faults: 3}).Bad
	if bad == nil || bad.Events != 2 || strings.Count(bad.Report(), " failed with ") != 1 {
		t.Errorf("want p.a to succeed and p.b to fail, got %+v", bad)
	}
}

func TestOfTwoRunsAsShortTheOneWithNoHoldUpIsTold(t *testing.T) {
	// The search comes first to the alarm of an hour.
	file := parse(t, `
process:
  segno: 1
  process: p
  partners: {p: }
  variables: {late: false, limit: }
  output: ${late}
  do:
    - pick:
        - {onMessage: slow, do: [assign: {limit: 1h}]}
        - {onMessage: quick, do: [assign: {limit: 1m}]}
    - scope: s
      eventHandlers: [{onAlarm: "${limit}", do: [assign: {late: true}]}]
      do: [invoke: p.a]
tests: [{steps: [{send: slow, instance: 1}, {send: quick, instance: 1}], always: output != true}]`)
	bad := explored(t, file, file.Tests[0], Options{}).Bad
	if bad == nil {
		t.Fatal("no bad run was found")
	}
	if report := bad.Report(); bad.Events != 3 || !strings.Contains(report, "quick arrived") || strings.Contains(report, "held up") {
		t.Errorf("got:\n%s", report)
	}
}

func TestTheRoundsOfALoopAreToldOnce(t *testing.T) {
	file := parse(t, `
process:
  segno: 1
  process: p
  partners: {p: }
  do:
    - {forEach: i, from: 1, to: 3, do: [invoke: p.a]}
    - {forEach: i, from: 1, to: 50, do: [invoke: p.b]}
    - {forEach: i, from: 1, to: 10, do: [invoke: p.c, wait: 1h]}
tests: [always: "false"]`)
	const want = `    the instance started
    p.a succeeded
    p.a succeeded
    p.a succeeded
    p.b succeeded
    that had happened 50 times
    p.c succeeded
  after 1h:
    wait 1h (line 9) was over
  after 10h:
    the last 2 lines had happened 10 times
    the instance ended as completed
`
	if got := verdictOf(explored(t, file, file.Tests[0], Options{})); !strings.HasPrefix(got, want) {
		t.Errorf("got:\n%s", got)
	}
}

func TestRunsThatComeToRestAreCounted(t *testing.T) {
	file := parse(t, `
process: {segno: 1, process: p, partners: {p: }, do: [{invoke: p.a, onFault: suspend}, receive: m]}
tests: [always: "false"]`)
	result := explored(t, file, file.Tests[0], Options{Faults: 1})
	if result.Suspended != 2 || result.Waiting != 1 || result.Ended != 0 || verdictOf(result) != "passes" {
		t.Errorf("want a suspension for each of two faults and one wait, got %+v", result)
	}
}

func TestEachBoundCutsTheSearchShort(t *testing.T) {
	file := parse(t, `
process: {segno: 1, process: p, variables: {n: 0}, do: [{while: "true", do: [wait: 1s, assign: {n: "${n + 1}"}]}]}
tests: [always: "false"]`)
	// Each search has only the one bound that it could reach, however quick the machine.
	for want, o := range map[string]Options{
		"limit of 10 states": {MaxStates: 10},
		"limit of 1ms":       {MaxStates: math.MaxInt, MaxTime: time.Millisecond},
		"of memory":          {MaxStates: math.MaxInt, MaxMemory: 1},
	} {
		if got := explored(t, file, file.Tests[0], o).CutShort; !strings.Contains(got, want) {
			t.Errorf("want %q, got %q", want, got)
		}
	}
	ctx, interrupt := context.WithCancel(t.Context())
	result, err := Test(ctx, file, file.Tests[0], Options{MaxStates: math.MaxInt, MaxTime: time.Hour, Progress: func(int) { interrupt() }})
	if must(t, err); result.CutShort != "it was interrupted" {
		t.Errorf("got %+v", result)
	}
}

func TestAnAnswerThatCannotBeComputedIsAnError(t *testing.T) {
	file := parse(t, `
process: {segno: 1, process: p, partners: {p: }, do: [{invoke: p.a, faultHandlers: [catchAll: []]}]}
tests: [{partners: {p.a: [reply: "${message.x}"]}, always: "true"}]`)
	if _, err := Test(t.Context(), file, file.Tests[0], Options{MaxTime: time.Hour}); err == nil || !strings.Contains(err.Error(), "the answer to p.a cannot be computed") {
		t.Errorf("got %v", err)
	}
}
