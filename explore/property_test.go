package explore

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/internal/generate"
	"github.com/segno/segno/segnotest"
)

const (
	// A process is small if it has no more activities than this, and its search no more states.
	smallActivities, smallStates = 110, 600
	randomRuns                   = 12
)

var situations = []string{"completed", "faulted", "several endings", "a second instance", "a failed call", "a call held up past its timeout", "a bad run repeated"}

// TestEveryEndingOfRandomRunsIsReached runs generated processes on the real engine, with random faults, delays,
// hold-ups and orders of messages. The search must have seen each way in which an instance ends there. Told that one of those is
// wrong, it must come up with a test that the engine fails.
func TestEveryEndingOfRandomRunsIsReached(t *testing.T) {
	t.Parallel()
	generate.Check(t, 60, situations, func(c *generate.Case) { compareWithEngine(t, c) })
}

func TestEveryEndingOfRandomBusinessRunsIsReached(t *testing.T) {
	t.Parallel()
	generate.CheckBusiness(t, 60, situations, func(c *generate.Case) { compareWithEngine(t, c) })
}

var used = map[string]string{
	"callee.yaml": `{segno: 1, process: callee, partners: {p: }, output: "${input}", do: [
  {invoke: p.inner, with: "${input}", compensationHandler: [{invoke: p.undo, with: "${input}"}]}, wait: 1s]}`,
	"micro.yaml": `{segno: 1, process: micro, durable: false, partners: {p: }, output: "${input}", do: [{invoke: p.inner, with: "${input}"}]}`,
	"table.yaml": generate.Table,
}

func compareWithEngine(t *testing.T, c *generate.Case) {
	if len(c.Compiled.Activities) > smallActivities {
		return
	}
	folder := t.TempDir()
	for name, text := range used {
		c.Must(os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666))
	}
	c.Must(os.WriteFile(filepath.Join(folder, "generated.yaml"), []byte(withShortTimeouts(c)+"\nuses: [callee.yaml, micro.yaml, table.yaml]\n"), 0o666))
	test := randomTest(c)
	parse := func(always string) *segnotest.File {
		file, err := segnotest.Loader{}.Parse(filepath.Join(folder, "generated.test.yaml"), []byte("always: '"+always+"'\n"+test))
		c.Must(err)
		return file
	}
	// A computed name makes the search count the successes of every operation.
	file := parse(`true || succeeded("p." + "inner") == 0`)
	s, err := newSearch(t.Context(), file, file.Tests[0], Options{Faults: c.IntN(3), MaxStates: smallStates})
	c.Must(err)
	c.Notef("with %d faults:\n%s", s.faults, test)
	reached := map[string]bool{}
	s.judge = func(t *turn) bool {
		for _, e := range t.endings {
			reached[describe(e.Ending)] = true
		}
		return false
	}
	if err = s.run(nil); s.result.States > smallStates {
		return
	}
	c.Must(err)

	var endings []segnotest.Ending
	for range randomRuns {
		run := &randomRun{Case: c, model: s.model, faultsLeft: s.faults}
		for _, e := range run.play(t.Context()) {
			if endings = append(endings, e); !reached[describe(e)] {
				c.Failf("the search missed %s\nafter %s\nIt has:\n%s", describe(e), strings.Join(run.story, "\n"), strings.Join(slices.Sorted(maps.Keys(reached)), "\n"))
			}
			if c.Reach(string(e.Status)); e.Instance != "1" {
				c.Reach("a second instance")
			}
			if describe(e) != describe(endings[0]) {
				c.Reach("several endings")
			}
		}
	}
	if len(endings) == 0 {
		return
	}
	e := endings[c.IntN(len(endings))]
	always := fmt.Sprintf("status != %q || output != %s", e.Status, strings.Replace(string(expr.JSON(e.Output)), "null", "nil", 1))
	for _, name := range slices.Sorted(maps.Keys(e.Successes)) {
		always += fmt.Sprintf(" || succeeded(%q) != %d", name, e.Successes[name])
	}
	file = parse(always)
	if result := explored(t, file, file.Tests[0], Options{Faults: s.faults}); result.Bad == nil {
		c.Failf("no bad run was found for always: %s (%s)", always, result.CutShort)
	}
	c.Reach("a bad run repeated")
}

// withShortTimeouts gives most invokes a timeout that is shorter than any timer, which then overtakes them only if they are held up.
func withShortTimeouts(c *generate.Case) string {
	var root yaml.Node
	c.Must(yaml.Unmarshal([]byte(c.Process.YAML), &root))
	var shorten func(*yaml.Node)
	shorten = func(n *yaml.Node) {
		has := func(key string) bool {
			return slices.ContainsFunc(n.Content, func(part *yaml.Node) bool { return part.Value == key })
		}
		if n.Kind == yaml.MappingNode && has("invoke") && !has("timeout") && c.Chance(75) {
			put(n, "timeout", bare("300ms"))
		}
		// Left blank between brackets, it would be written as empty text.
		if n.Tag == "!!null" {
			n.Value = "null"
		}
		for _, part := range n.Content {
			shorten(part)
		}
	}
	shorten(&root)
	data, err := yaml.Marshal(&root)
	c.Must(err)
	c.Notef("with shorter timeouts:\n%s", data)
	return string(data)
}

func describe(e segnotest.Ending) string {
	fault := ""
	if e.Fault != nil {
		fault = e.Fault.Name
	}
	return fmt.Sprint("instance ", e.Instance, " ", e.Status, " ", fault, " ", e.Output, " ", e.Successes)
}

// randomTest has a few messages, perhaps a task's completion and a command, and partners that answer with what they are sent.
func randomTest(c *generate.Case) string {
	var steps, partners []string
	send := func(operation string, id int) {
		message := c.Message(id)
		message["token"], message["wanted"] = 0, true
		step := fmt.Sprintf("{send: %s, with: %s", operation, expr.JSON(message))
		if !slices.Contains(c.Process.Starts, operation) && c.Chance(20) {
			step += ", instance: 1"
		}
		steps = append(steps, step+"}")
	}
	for _, operation := range c.Process.Starts {
		send(operation, 1)
	}
	for n := c.IntN(3); n > 0 && len(c.Process.Operations) > 0; n-- {
		send(c.Process.Operations[c.IntN(len(c.Process.Operations))], 1+c.IntN(4)/3)
	}
	for _, a := range c.Compiled.Activities {
		if task, ok := a.Kind.(*dsl.Task); ok && len(steps) < 4 {
			steps = append(steps, "{complete: "+task.Name+", by: ann, with: {token: 0}, instance: 1}")
		}
	}
	if c.Chance(25) {
		steps = append(steps, "{instance: 1, command: "+[]string{"cancel", "terminate", "retry", "skip", "fail"}[c.IntN(5)]+"}")
	} else if c.Chance(15) {
		steps = append(steps, "{instance: 1, command: suspend}", "{instance: 1, command: resume}")
	}
	for _, operation := range c.Compiled.Partners[generate.Partner].Operations {
		partners = append(partners, "p."+operation+`: [reply: "${message}"]`)
	}
	test := fmt.Sprintf("process: generated.yaml\ntests:\n  - steps: [%s]\n    partners: {%s}\n", strings.Join(steps, ", "), strings.Join(partners, ", "))
	if !c.Compiled.StartsByMessage {
		test += "    input: {id: 1, part: 1, token: 0}\n"
	}
	return test
}
