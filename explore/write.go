package explore

import (
	"bytes"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

// The test of a run has its order only in its times, and expects only what the search checks. So it still means
// something once the process is mended, and makes other calls.

// Heading is how the test of a run begins.
const Heading = "# The shortest run that segno explore found"

// aftermath is the least that a test goes on after its run, so that a mended process can finish.
const aftermath = micros(time.Hour / time.Microsecond)

// compose writes the run as a test file that has a name.
func (r *Run) compose(name string) ([]byte, error) {
	file, test := r.model.file.Source, r.model.test.Source
	process, err := r.processFrom(name)
	if err != nil {
		return nil, err
	}
	written := mapOf("name", quoted(r.model.test.Name+", but "+r.reason))
	carry(written, test, "now", "input", "people", "always")
	if partners := r.partners(); len(partners.Content) > 0 {
		put(written, "partners", partners)
	}
	put(written, "steps", r.steps())
	put(written, "expect", nothingUncaught())

	root := mapOf("process", process)
	carry(root, file, "people", "always")
	put(root, "tests", &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{written}})

	var text bytes.Buffer
	text.WriteString(Heading + " in which " + r.reason + ":\n")
	for _, line := range r.story {
		text.WriteString("#   " + line.text + "\n")
	}
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := encoder.Encode(root); err != nil {
		return nil, err
	}
	err = encoder.Close()
	return text.Bytes(), err
}

// processFrom returns the process as a test file in another folder names it.
func (r *Run) processFrom(name string) (*yaml.Node, error) {
	process := r.model.file.Source.Get("process")
	if process.Kind == source.Map {
		return nodeOf(process), nil
	}
	folder, err := filepath.Abs(filepath.Dir(name))
	if err != nil {
		return nil, err
	}
	path, err := filepath.Abs(r.model.file.Process.File)
	if relative, unrelated := filepath.Rel(folder, path); unrelated == nil {
		path = relative
	}
	return quoted(filepath.ToSlash(path)), err
}

// partners lists an answer for each call of the run, with the time that it takes, and then the test's that are left.
func (r *Run) partners() *yaml.Node {
	answers := map[string][]*yaml.Node{}
	for _, t := range r.turns {
		for _, p := range t.started {
			answer := r.answerTo(p)
			if length, heldUp := r.times.out(p); heldUp {
				put(answer, "heldUp", bare(r.spell(length)))
			} else if length > 0 {
				put(answer, "takes", bare(r.spell(length)))
			}
			answers[p.call.name()] = append(answers[p.call.name()], answer)
		}
	}
	for name := range answers {
		if r.model.Answers[name] == nil {
			answers[name] = append(answers[name], mapOf("reply", bare("null")))
		}
	}
	for i, name := range r.model.scripted {
		left := r.last().scripts[i]
		for position, answer := range r.model.Answers[name] {
			if position >= left.next || slices.Contains(left.unused, position) {
				answers[name] = append(answers[name], nodeOf(answer.Source))
			}
		}
	}
	partners := emptyMap()
	for _, name := range slices.Sorted(maps.Keys(answers)) {
		list := answers[name]
		// The last answer repeats.
		for len(list) > 1 && sameYAML(list[len(list)-2], list[len(list)-1]) {
			list = list[:len(list)-1]
		}
		for _, answer := range list {
			inOneLine(answer)
		}
		if len(list) > 1 || r.model.Answers[name] != nil {
			put(partners, name, &yaml.Node{Kind: yaml.SequenceNode, Content: list})
		}
	}
	return partners
}

func (r *Run) answerTo(p pending) *yaml.Node {
	for _, t := range r.turns {
		if f := t.move.fault; f != nil && t.came().order == p.order {
			if f.Source == nil {
				return mapOf("fault", quoted(f.Fault))
			}
			return nodeOf(without(f.Source, "takes", "heldUp"))
		}
	}
	switch answers := r.model.Answers[p.call.name()]; {
	case p.call.overruns:
		return mapOf("fault", bare(expr.Timeout))
	case answers != nil:
		return nodeOf(without(answers[p.call.position].Source, "takes", "heldUp"))
	}
	return mapOf("reply", bare("null"))
}

// steps has the run's acts at their times, and then the messages that it did not need.
func (r *Run) steps() *yaml.Node {
	steps := &yaml.Node{Kind: yaml.SequenceNode}
	add := func(step *yaml.Node) {
		if len(step.Content) > 2 {
			inOneLine(step)
		}
		steps.Content = append(steps.Content, step)
	}
	var now micros
	advanceTo := func(at micros) {
		if at > now {
			add(mapOf("advance", bare(r.spell(at-now))))
			now = at
		}
	}
	for _, t := range r.turns {
		act, at := t.acted(), r.times.events[t.events]
		if act == nil {
			continue
		}
		advanceTo(at)
		step := nodeOf(without(act.Source, "description", "refused"))
		if act.Instance == "" && t.target != 0 && t.lastID > 1 {
			put(step, "instance", bare(strconv.Itoa(t.target)))
		}
		add(step)
	}
	end := r.times.events[r.last().events]
	for kind, alike := range r.model.acts {
		for _, act := range alike[r.last().played[kind]:] {
			if act.Operation != "" {
				advanceTo(end)
				add(nodeOf(without(act.Source, "description", "refused")))
			}
		}
	}
	advanceTo(now + (end-now+2*aftermath-1)/aftermath*aftermath)
	return steps
}

// spell writes a length of time in days only where those all have 24 hours.
func (r *Run) spell(length micros) string {
	if slices.ContainsFunc(r.model.Processes, func(p *dsl.Process) bool { return p.Zone != time.UTC }) {
		return expr.Duration{Clock: time.Duration(length) * time.Microsecond}.String()
	}
	return length.duration().String()
}

func nothingUncaught() *yaml.Node {
	expect := mapOf("uncaught", &yaml.Node{Kind: yaml.SequenceNode})
	inOneLine(expect)
	return expect
}
