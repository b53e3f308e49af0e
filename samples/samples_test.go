// Package samples_test plays the samples' test files, and runs the commands that they tell their readers to run.
package samples_test

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/segno/segno/internal/programtest"
	"github.com/segno/segno/segnotest"
)

func TestFilesPassAndReachEveryActivity(t *testing.T) {
	names, err := segnotest.Find(".")
	if err != nil {
		t.Fatal(err)
	}
	var results []*segnotest.Result
	for _, name := range names {
		file, err := segnotest.Load(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, test := range file.Tests {
			result := file.Play(t.Context(), test)
			if len(result.Failures) > 0 {
				t.Error(result.Report())
			}
			results = append(results, result)
		}
	}
	coverage := segnotest.Cover(results)
	if samples := processFiles(t); len(coverage) != len(samples) {
		t.Errorf("%d processes have tests, but the samples are %q", len(coverage), samples)
	}
	for _, c := range coverage {
		for _, missed := range c.Missed {
			t.Errorf("%s: no test reaches %s", missed.Pos, missed.Label)
		}
	}
}

// outcome is what a command does: its exit code, its output, and a pattern for its trace.
type outcome struct {
	code          int
	output, trace string
}

// outcomes are by the last path in each command.
var outcomes = map[string]outcome{
	"trip/trip.yaml": {output: `{"car":"Compact, booking C-88","flight":"SG 214, booking K7Q2",` +
		`"hotel":"Lisbon Harbour Hotel, booking H-5531","paid":632.34,"trip":"3 nights in Lisbon from 2030-05-06"}`},
	"trip/oslo.json": {output: `{"car":"Compact, booking C-88","flight":"SG 214, booking K7Q2",` +
		`"hotel":"Oslo Harbour Hotel, booking H-5531","paid":927.24,"trip":"5 nights in Oslo from 2030-06-20"}`},
	"trip/no-cars.bindings.yaml":          {code: 1, trace: `(?s)soldOut.*hotels\.cancel.*airline\.cancel`},
	"purchase-order/invoice.json":         {output: `{"amount":1479.48,"invoice":"INV-9120","order":"PO-2207","ships":"2030-02-11"}`},
	"energy-usage/within-limit.xml":       {output: `<e:verdict xmlns:e="urn:example:energy" site="north-depot" kWh="4327.25" limit="5000">within</e:verdict>`},
	"energy-usage/over-limit.xml":         {output: `<e:verdict xmlns:e="urn:example:energy" site="south-depot" kWh="5622.4" limit="5000">exceeded</e:verdict>`},
	"order-payment/payment.json":          {output: `{"order":1001,"outcome":"shipped"}`},
	"order-payment/order.json":            {output: `{"order":1001,"outcome":"expired"}`},
	"payment/succeeded.json":              {output: `{"order":1001,"outcome":"shipped","tracking":"T-1001"}`},
	"aggregator/download.json":            {output: `{"account":"A-17","events":2,"units":42.5}`},
	"expense-approval/lunch.json":         {output: `{"approvers":[],"expense":1,"outcome":"paid"}`, trace: `decide approvals.*row 1 \(petty\)`},
	"expense-approval/conference.json":    {output: `{"approvers":[],"expense":2,"outcome":"lapsed"}`, trace: `(?s)opened.*mail\.remind.*escalated.*expired`},
	"payment-broker/wages.json":           {output: `{"batch":"wages-03","sent":2}`, trace: `(?s)completed with.*is delivered.*is delivered`},
	"package-trip/lisbon.json":            {output: `{"flights":["SG-Lisbon","SG-Berlin"],"hotel":"H-5531","paid":717.48}`},
	"package-trip/declined.bindings.yaml": {code: 1, trace: `(?s)declined.*airline\.cancel → "SG-Berlin".*airline\.cancel → "SG-Lisbon".*hotels\.cancel`},
	"embed": {output: "3 × mug: paid 59.97; 2 in stock\n" +
		"2 × mug: declined (the card has expired); 2 in stock\n" +
		"4 × mug: outOfStock (only 2 left); 2 in stock"},
}

func TestCommands(t *testing.T) {
	commands := commandsIn(t, "README.md")
	if inSamples := commandsIn(t, processFiles(t)...); !slices.Equal(commands, inSamples) {
		t.Errorf("README.md has the commands\n%s\nbut the samples have\n%s", strings.Join(commands, "\n"), strings.Join(inSamples, "\n"))
	}
	unused := maps.Clone(outcomes)
	for _, command := range commands {
		name := strings.Fields(command[strings.LastIndex(command, "samples/")+len("samples/"):])[0]
		want, known := unused[name]
		if delete(unused, name); !known {
			t.Errorf("no outcome is written down for %s", command)
			continue
		}
		words := strings.Fields(strings.TrimPrefix(command, "go run "))
		t.Run(name, func(t *testing.T) { want.check(t, programtest.Build(t, words[0]), words[1:]) })
	}
	for name := range unused {
		t.Errorf("no command has %s", name)
	}
}

func (want outcome) check(t *testing.T, program string, args []string) {
	var output, trace strings.Builder
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = "..", &output, &trace
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != want.code {
		t.Fatalf("got %v, want the exit code %d\n%s", err, want.code, &trace)
	}
	if got := strings.TrimSpace(output.String()); got != want.output {
		t.Errorf("the output is\n%s\nwant\n%s", got, want.output)
	}
	if !regexp.MustCompile(want.trace).MatchString(trace.String()) {
		t.Errorf("the trace does not match %s:\n%s", want.trace, &trace)
	}
}

var (
	continuation = regexp.MustCompile(`\\\r?\n#? *`)
	commandLine  = regexp.MustCompile(`(?m)^(?:# +)?(go run [^\r\n]*)`)
)

// commandsIn returns the commands that stand on lines of their own in the files, sorted. Those that need a server are left out.
func commandsIn(t *testing.T, files ...string) (commands []string) {
	for _, file := range files {
		text, _, _ := strings.Cut(read(t, file), "## With real partners")
		for _, match := range commandLine.FindAllStringSubmatch(continuation.ReplaceAllString(text, ""), -1) {
			commands = append(commands, match[1])
		}
	}
	slices.Sort(commands)
	return commands
}

func processFiles(t *testing.T) []string {
	files, err := filepath.Glob("*/*.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(files, func(file string) bool { return !strings.Contains(read(t, file), "\nsegno: 1\nprocess:") })
}

func read(t *testing.T, file string) string {
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
