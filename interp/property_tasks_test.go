package interp_test

import (
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/segno/segno/internal/generate"
	"github.com/segno/segno/interp"
)

// tasks keeps the rows of the tasks, and plays the people. It checks that the rows follow the instance,
// so that none is open after the end; that a closed task stays so; and that only who may completes one, in time.
type tasks struct {
	*generate.Case
	open, closed map[string]interp.Task
}

var people = []interp.Person{
	{Name: "ann", Groups: []string{generate.Clerks}}, {Name: "bob", Groups: []string{generate.Clerks}},
	{Name: generate.Excluded, Groups: []string{generate.Clerks}}, {Name: generate.Boss}, {},
}

// event returns an action, which may well be refused, or nil.
func (p *tasks) event() interp.Event {
	if len(p.open) == 0 {
		return nil
	}
	return interp.TaskAction{
		Task: p.open[pick(p.Case, p.open)].Number, By: people[p.IntN(len(people))], Data: p.Message(ownKey),
		Verb: []interp.TaskVerb{interp.Claim, interp.Release, interp.Complete, interp.Complete}[p.IntN(4)],
	}
}

func (p *tasks) observe(in *interp.Instance, effects interp.Effects, now time.Time, succeeded map[int]*generate.Site) {
	for _, t := range effects.Tasks {
		before := p.open[t.ID]
		due := !t.Due.IsZero() && !now.Before(t.Due)
		if _, closed := p.closed[t.ID]; closed {
			p.Failf("the task %s changes after it was closed", t.ID)
		}
		p.Reach("a task " + string(t.Status))
		switch t.Status {
		case interp.TaskOpen, interp.TaskClaimed:
			p.open[t.ID] = t
			continue
		case interp.TaskCompleted:
			succeeded[generate.Token(t.Result)] = p.Process.Sites[t.Name]
			outsider := t.Assignee == generate.Boss && !slices.Contains(t.Candidates, generate.Boss)
			if due || outsider || t.Assignee == generate.Excluded || t.Assignee == "" || before.Assignee != "" && before.Assignee != t.Assignee {
				p.Failf("%+v became %+v", before, t)
			}
		case interp.TaskExpired:
			if !due {
				p.Failf("%+v expires early", t)
			}
		}
		delete(p.open, t.ID)
		p.closed[t.ID] = t
	}
	rows := slices.SortedFunc(maps.Values(p.open), func(a, b interp.Task) int { return a.Number - b.Number })
	if !reflect.DeepEqual(rows, in.Tasks()) || in.Status().Ended() && rows != nil {
		p.Failf("the rows are %+v, but the instance is %s and has %+v", rows, in.Status(), in.Tasks())
	}
}
