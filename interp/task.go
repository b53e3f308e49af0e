package interp

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/scopes"
)

// task is the state of an open task. Its lists are replaced, never changed, as effects share them.
type task struct {
	number              int
	data                expr.Value
	candidates, exclude []string
	assignee            string
	created, due        time.Time
	// escalateTo is added to the candidates at escalateAt. It is nil if that is not to come.
	escalateTo []string
	escalateAt time.Time
}

func (s *Step) runTask(f *frame, def *dsl.Task) error {
	switch t := f.task; {
	case f.phase == begun:
		return s.openTask(f, def)
	case !f.rang:
	case f.phase == answered:
		return s.succeed(f, nil)
	case t.escalateTo != nil:
		// A task that is for anybody stays so.
		for _, name := range t.escalateTo {
			if t.candidates != nil && !slices.Contains(t.candidates, name) {
				t.candidates = append(slices.Clip(t.candidates), name)
			}
		}
		t.assignee, t.escalateTo = "", nil
		s.timeTask(f)
		s.tell(f, s.in.taskOf(f), map[string]any{"change": "escalated", "candidates": asList(t.candidates)})
	default:
		s.closeTask(f, TaskExpired, nil)
		f.phase, f.rang = begun, false
		return expr.Faultf(expr.Timeout, "nobody completed the task %s within its timeout", def.Name)
	}
	return nil
}

func (s *Step) openTask(f *frame, def *dsl.Task) error {
	t, err := s.composeTask(f.scope, def)
	if err != nil {
		return err
	}
	// The scope around has taken a number, so that its handlers have one even if the task never opens.
	wrapped := f.parent.hasRole(dsl.InvokeScope)
	if !wrapped || f.repaired {
		s.in.tasksOpened++
		t.number = s.in.tasksOpened
	} else {
		t.number = taskNumber(f.parent.own)
	}
	if wrapped {
		f.parent.own.Set(scopes.TaskSlot, t.number)
	}
	f.task, f.phase = t, offered
	s.in.offer(f)
	s.timeTask(f)
	s.tell(f, s.in.taskOf(f), map[string]any{"change": "opened", "candidates": asList(t.candidates), "data": t.data})
	return nil
}

func (s *Step) composeTask(scope *scopes.Scope, def *dsl.Task) (t *task, err error) {
	t = &task{created: s.in.now.UTC()}
	if t.data, err = def.With.Eval(s.envOf(scope)); err != nil {
		return nil, err
	}
	if t.candidates, err = s.names(scope, def.Candidates, "candidates", true); err != nil {
		return nil, err
	}
	if t.exclude, err = s.names(scope, def.Exclude, "exclude", false); err != nil {
		return nil, err
	}
	if def.Timeout != nil {
		if t.due, err = s.deadline(scope, dsl.When{For: def.Timeout}); err != nil {
			return nil, err
		}
	}
	if def.Escalate != nil {
		if t.escalateAt, err = s.deadline(scope, dsl.When{For: def.Escalate.After}); err != nil {
			return nil, err
		}
		t.escalateTo, err = s.names(scope, def.Escalate.To, "the to of escalate", true)
	}
	t.due, t.escalateAt = t.due.UTC(), t.escalateAt.UTC()
	if !t.due.IsZero() && !t.escalateAt.Before(t.due) {
		t.escalateTo = nil
	}
	return t, err
}

// names computes a name or a list of them. Candidates that come to nothing must not make a task anybody's.
func (s *Step) names(scope *scopes.Scope, t *expr.Template, what string, needed bool) ([]string, error) {
	value, err := t.Eval(s.envOf(scope))
	if err != nil || t == nil {
		return nil, err
	}
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	var names []string
	for _, item := range items {
		if name, ok := expr.KeyText(item); !ok && item != nil {
			return nil, expr.Faultf(expr.InvalidExpressionValue, "%s must be a name or a list of names, but has %s", what, expr.TypeName(item))
		} else if name != "" {
			names = append(names, name)
		}
	}
	if needed && names == nil {
		return nil, expr.Faultf(expr.InvalidExpressionValue, "%s names nobody", what)
	}
	return names, nil
}

func asList(names []string) []any {
	list := make([]any, len(names))
	for i, name := range names {
		list[i] = name
	}
	return list
}

func (s *Step) timeTask(f *frame) {
	s.in.unplan(f)
	if f.task.escalateTo != nil {
		s.in.setTimer(f, f.task.escalateAt)
	} else if !f.task.due.IsZero() {
		s.in.setTimer(f, f.task.due)
	}
}

func (in *Instance) offer(f *frame) {
	if in.tasks == nil {
		in.tasks = map[int]*frame{}
	}
	in.tasks[f.task.number] = f
}

func (s *Step) closeTask(f *frame, status TaskStatus, result expr.Value) {
	t := s.in.taskOf(f)
	t.Status, t.Closed, t.Result = status, s.in.now.UTC(), result
	change := map[string]any{"change": string(status)}
	if status == TaskCompleted {
		change["by"], change["data"] = t.Assignee, result
	}
	s.tell(f, t, change)
	delete(s.in.tasks, t.Number)
	f.task = nil
}

// tell reports a change to a task.
func (s *Step) tell(f *frame, t Task, change map[string]any) {
	s.in.touch(f)
	s.Tasks = append(s.Tasks, t)
	s.record(f.activity, Entry{Kind: EntryTask, Text: t.ID, Value: change})
}

func (in *Instance) taskOf(f *frame) Task {
	t, status := f.task, TaskOpen
	if t.assignee != "" {
		status = TaskClaimed
	}
	return Task{
		Number: t.number, ID: in.name(t.number), Name: f.activity.Kind.(*dsl.Task).Name, Activity: f.activity, Status: status,
		Data: t.data, Candidates: t.candidates, Exclude: t.exclude, Assignee: t.assignee, Created: t.created, Due: t.due,
	}
}

// Tasks returns the open tasks, by number.
func (in *Instance) Tasks() []Task {
	var tasks []Task
	for _, number := range slices.Sorted(maps.Keys(in.tasks)) {
		tasks = append(tasks, in.taskOf(in.tasks[number]))
	}
	return tasks
}

func isAroundTask(def *dsl.Scope) bool {
	_, isTask := def.Body.Kind.(*dsl.Task)
	return isTask && def.Role == dsl.InvokeScope
}

func taskNumber(around *scopes.Scope) int {
	number, _ := around.Get(scopes.TaskSlot)
	return number.(int)
}

// taskValue returns the variable task of a task's handlers.
func (in *Instance) taskValue(around *scopes.Scope) expr.Value {
	id, base := in.name(taskNumber(around)), ""
	if in.Addresses != nil {
		base = in.Addresses.Base
	}
	return map[string]any{"id": id, "url": base + "/#/tasks/" + id}
}

// CheckTask returns the reason, if there is one, why the instance cannot take an action at a time.
func (in *Instance) CheckTask(a TaskAction, now time.Time) error {
	f := in.tasks[a.Task]
	if f == nil {
		return ErrTaskClosed
	}
	t := in.taskOf(f)
	switch {
	case a.Verb != Claim && a.Verb != Release && a.Verb != Complete:
		return fmt.Errorf("a task has no action %q", string(a.Verb))
	case !t.Due.IsZero() && !t.Due.After(now):
		return fmt.Errorf("%w: it has expired", ErrTaskClosed)
	case a.Verb == Release && a.By.Name == "":
		return nil
	case !t.Admits(a.By):
		return ErrNotCandidate
	case t.Assignee != "" && t.Assignee != a.By.Name:
		return fmt.Errorf("%w by %s", ErrClaimed, t.Assignee)
	}
	if schema := f.activity.Kind.(*dsl.Task).Schema; schema != nil && a.Verb == Complete {
		if err := schema.Validate(a.Data); err != nil {
			return fmt.Errorf("%w: %w", ErrInvalidData, err)
		}
	}
	return nil
}

// A completion closes the task at once, and then goes on the agenda, as an answer does.
func (a TaskAction) apply(s *Step) {
	if s.in.CheckTask(a, s.in.now) != nil {
		return
	}
	switch f := s.in.tasks[a.Task]; {
	case a.Verb == Complete:
		f.task.assignee = a.By.Name
		f.call = &call{request: f.task.data, answer: map[string]any{"by": a.By.Name, "data": a.Data}, order: s.in.nextOrder()}
		s.closeTask(f, TaskCompleted, a.Data)
		s.answer(f)
	case a.Verb == Claim && f.task.assignee == "":
		f.task.assignee = a.By.Name
		s.tell(f, s.in.taskOf(f), map[string]any{"change": "claimed", "by": a.By.Name})
	case a.Verb == Release && f.task.assignee != "":
		f.task.assignee = ""
		change := map[string]any{"change": "released"}
		if a.By.Name != "" {
			change["by"] = a.By.Name
		}
		s.tell(f, s.in.taskOf(f), change)
	}
}
