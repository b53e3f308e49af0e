package segnotest

import (
	"errors"
	"fmt"
	"slices"

	"github.com/segno/segno"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/trace"
)

// taskStep is a person's claim, release or completion of a task. With no by, a release is an operator's.
type taskStep struct {
	refusable
	verb               interp.TaskVerb
	task, by, instance string
	with               *value
}

func (s *taskStep) take(p *player) error {
	data := p.compute(s.with)
	if err := p.verdict(); err != nil {
		return err
	}
	var refusal error
	p.trail.note(p.now(), s.pos, func() string {
		text := fmt.Sprintf("%s %s", s.verb, s.task)
		if s.by != "" {
			text += " by " + s.by
		}
		if s.with != nil {
			text += " " + trace.Value(data, itemWidth)
		}
		if refusal != nil {
			text += ": refused: " + refusal.Error()
		}
		return text
	})
	// As for a message, to be refused is an outcome, whose effect is for the test to expect.
	judge := func(outcome error) error {
		if s.checks() || !isRefusal(outcome) {
			return s.judge("step", outcome)
		}
		refusal = outcome
		return nil
	}
	open, err := p.openTasks(segno.TaskFilter{Name: s.task, Instance: s.instance})
	if err != nil {
		return err
	}
	if len(open) == 0 {
		closed, err := p.engine.Tasks(p.ctx, segno.TaskFilter{Name: s.task, Instance: s.instance, Limit: 1})
		if err != nil {
			return err
		}
		none := fmt.Errorf("to %s the task %s is %w: none is open", s.verb, s.task, segno.ErrNotAllowed)
		if len(closed) == 0 {
			return s.judge("step", none)
		}
		return judge(none)
	}
	act := Act{Verb: s.verb, By: p.person(s.by)}
	rank := func(t segno.Task) int { return act.Rank(t.Candidates, t.Excluded, t.Assignee) }
	task := slices.MinFunc(open, func(a, b segno.Task) int { return rank(a) - rank(b) })
	return p.act(func() (err error) {
		switch person := p.person(s.by); {
		case s.verb == interp.Claim:
			_, err = p.engine.Claim(p.ctx, task.ID, person)
		case s.verb == interp.Complete:
			_, err = p.engine.Complete(p.ctx, task.ID, person, data)
		case s.by == "":
			_, err = p.engine.Release(p.ctx, task.ID, nil)
		default:
			_, err = p.engine.Release(p.ctx, task.ID, &person)
		}
		if errors.Is(err, segno.ErrNotFound) {
			err = fmt.Errorf("to %s the task %s is %w: its candidates are %q, it excludes %q, and %s has the groups %q",
				s.verb, s.task, segno.ErrNotAllowed, task.Candidates, task.Excluded, s.by, p.people[s.by])
		}
		return judge(err)
	})
}

// Rank is lowest for the open tasks that a person's act most plainly means.
func (a Act) Rank(candidates, excluded []string, assignee string) int {
	among := func(list []string) bool {
		return slices.ContainsFunc(list, func(name string) bool { return name == a.By.Name || slices.Contains(a.By.Groups, name) })
	}
	switch claimed := assignee != ""; {
	case claimed && (assignee == a.By.Name || a.By.Name == "") && a.Verb != interp.Claim:
		return 0
	case claimed || among(excluded):
		return 3
	case len(candidates) == 0 || among(candidates):
		return 1
	}
	return 2
}

// person takes anybody for a candidate, unless the test says who is in which group.
func (p *player) person(name string) segno.Person {
	return segno.Person{Name: name, Groups: p.people[name], AnyTask: p.people == nil}
}

// openTasks lists the oldest first.
func (p *player) openTasks(filter segno.TaskFilter) ([]segno.Task, error) {
	filter.Pending = true
	tasks, err := p.engine.Tasks(p.ctx, filter)
	slices.SortStableFunc(tasks, func(a, b segno.Task) int { return a.Created.Compare(b.Created) })
	return tasks, err
}
