package segnotest

import (
	"fmt"
	"maps"
	"slices"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/trace"
)

// fact is a task, a milestone or a decision, by the keys with which a test expects it.
type fact = map[string]any

// factPattern is an item of tasks, milestones or decisions.
type factPattern struct {
	pos    source.Pos
	name   string
	fields map[string]*value
}

// factKeys has the keys of each kind of fact, besides its name.
var factKeys = map[string][]string{
	"task":      {"with", "candidates", "assignee"},
	"milestone": {"with"},
	"decision":  {"output", "rows", "fault"},
}

func (r *reader) facts(expect *source.Node, kind string) *listPattern[*factPattern] {
	return readList(r, expect, kind+"s", func(n *source.Node) *factPattern {
		if n.Kind != source.Map {
			return &factPattern{pos: n.Pos, name: r.written(n, kind)}
		}
		r.Fields(n, "a "+kind, append([]string{"name"}, factKeys[kind]...)...)
		p := &factPattern{pos: n.Pos, fields: map[string]*value{}}
		if name := n.Get("name"); name != nil {
			p.name = r.written(name, kind)
		} else if !mentions(n, "name") {
			r.Errorf(n.Pos, "a %s needs its name", kind)
		}
		for _, key := range factKeys[kind] {
			if field := r.value(n.Get(key)); field != nil {
				p.fields[key] = field
			}
		}
		return p
	})
}

func (p *player) checkTasks(want *listPattern[*factPattern]) error {
	if want == nil {
		return nil
	}
	tasks, err := p.openTasks(segno.TaskFilter{})
	facts := make([]fact, len(tasks))
	for i, t := range tasks {
		candidates := make([]any, len(t.Candidates))
		for j, name := range t.Candidates {
			candidates[j] = name
		}
		if facts[i] = (fact{"name": t.Name, "with": t.Input.Raw(), "candidates": candidates}); t.Assignee != "" {
			facts[i]["assignee"] = t.Assignee
		}
	}
	p.checkFacts(want, "task", facts)
	return err
}

func (p *player) checkMilestones(want *listPattern[*factPattern]) error {
	if want == nil {
		return nil
	}
	milestones, err := p.engine.Milestones(p.ctx, segno.MilestoneFilter{Limit: len(want.items) + listWindow})
	facts := make([]fact, len(milestones))
	for i, m := range milestones {
		facts[i] = fact{"name": m.Name, "with": m.Data.Raw()}
	}
	p.checkFacts(want, "milestone", facts)
	return err
}

func decisionOf(e segno.Entry) fact {
	decided, _ := e.Value.Raw().(map[string]any)
	rows, _ := decided["rows"].([]any)
	f := fact{"name": e.Text, "output": decided["output"], "rows": append([]any{}, rows...)}
	if e.Fault != nil {
		f["fault"] = e.Fault.Name
	}
	return f
}

// checkFacts reports the first item that differs.
func (p *player) checkFacts(want *listPattern[*factPattern], kind string, actual []fact) {
	if want == nil {
		return
	}
	expected := make([]fact, len(want.items))
	for i, item := range want.items {
		expected[i] = fact{"name": item.name}
		for _, key := range slices.Sorted(maps.Keys(item.fields)) {
			expected[i][key] = p.compute(item.fields[key])
		}
	}
	// seen is as much of a fact as is expected of it.
	seen := func(i int) fact {
		f := fact{"name": actual[i]["name"]}
		if i < len(expected) {
			for key := range expected[i] {
				f[key] = actual[i][key]
			}
		}
		return f
	}
	for i := range max(len(expected), len(actual)) {
		pos, problem := want.pos, ""
		switch name := fmt.Sprintf("%s %d", kind, i+1); {
		case i == len(expected):
			problem = name + " was not expected: " + showFact(actual[i])
		case i == len(actual):
			pos, problem = want.items[i].pos, name+" is missing: "+showFact(expected[i])
		default:
			d := compare(expected[i], seen(i), p.zone)
			if d == nil {
				continue
			}
			pos, problem = want.items[i].pos, name+" differs at "+d.path[1:]+": "+d.problem
		}
		p.fail(Failure{
			Pos: pos, Message: problem,
			Expected: showList(len(expected), i, func(j int) string { return showFact(expected[j]) }),
			Actual:   showList(len(actual), i, func(j int) string { return showFact(seen(j)) }),
		})
		return
	}
}

func showFact(f fact) string {
	if len(f) == 1 {
		return fmt.Sprint(f["name"])
	}
	return trace.Value(f, itemWidth)
}
