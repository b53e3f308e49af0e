package segno

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/store"
)

// Claim reserves a task for a person, so that nobody else can complete it. To claim it again changes nothing.
// Like Release and Complete, it returns ErrNotFound if the task is not for that person, and ErrNotAllowed if it
// is closed or another has claimed it.
func (e *Engine) Claim(ctx context.Context, id string, by Person) (Task, error) {
	return e.workOn(ctx, id, interp.Claim, &by, nil)
}

// Release gives a claimed task back to its candidates. by is the person who has it, or nil for an operator, who may release anybody's.
func (e *Engine) Release(ctx context.Context, id string, by *Person) (Task, error) {
	return e.workOn(ctx, id, interp.Release, by, nil)
}

// Complete ends a task, claimed or not, and gives its instance {by, data}. If the data does not fit the task's
// schema, the error is the *Fault invalidMessage and the task stays as it is.
func (e *Engine) Complete(ctx context.Context, id string, by Person, data any) (Task, error) {
	task, err := e.Task(ctx, id, &by)
	if err != nil {
		return Task{}, err
	}
	if err := task.allows(interp.Complete, &by); err != nil {
		return Task{}, about("task", id, err)
	}
	result, err := e.admitResult(ctx, task, data)
	if err != nil {
		return Task{}, err
	}
	return e.workOn(ctx, id, interp.Complete, &by, result)
}

func (e *Engine) admitResult(ctx context.Context, task Task, data any) (expr.Value, error) {
	result, unfit := e.config.Limits.carry(data, "the data")
	if unfit != nil {
		return nil, unfit
	}
	process, err := e.Version(ctx, task.Version)
	if err != nil {
		return nil, err
	}
	schema := process.Activities[task.Activity].Kind.(*dsl.Task).Schema
	if schema == nil {
		return result, nil
	}
	switch violation, err := e.validate(ctx, schema, result); {
	case err != nil:
		return nil, fmt.Errorf("%w against the schema of the task %s: %w", ErrNotValidated, task.Name, err)
	case violation != nil:
		return nil, expr.Faultf(expr.InvalidMessage, "the data does not fit the schema of the task %s: %v", task.Name, violation)
	}
	return result, nil
}

func (t Task) allows(verb interp.TaskVerb, by *Person) error {
	switch {
	case !t.Closed.IsZero():
		return fmt.Errorf("to %s it is %w: it is %s", verb, ErrNotAllowed, t.Status)
	case by != nil && t.Assignee != "" && t.Assignee != by.Name:
		return fmt.Errorf("to %s it is %w: %s has claimed it", verb, ErrNotAllowed, t.Assignee)
	}
	return nil
}

// workOn does something to a task that a person, or an operator if that is nil, may work on, and returns it as it then is.
func (e *Engine) workOn(ctx context.Context, id string, verb interp.TaskVerb, by *Person, data expr.Value) (task Task, _ error) {
	var refusal error
	taskID := parseTaskID(id)
	action := interp.TaskAction{Task: taskID.Number, Verb: verb, By: *cmp.Or(by, &Person{}), Data: data}
	err := e.do(ctx, func(b *batch) error {
		a, err := b.load(taskID.Instance)
		if err == nil {
			// A timeout or an escalation that is due comes first.
			err = b.fireTimers(a, b.now())
		}
		if err == nil {
			task, err = readTask(b.tx, taskID, by)
		}
		if refusal = cmp.Or(err, task.allows(verb, by)); errors.Is(err, ErrNotFound) {
			return nil
		} else if refusal != nil || verb == interp.Claim && task.Status == TaskClaimed || verb == interp.Release && task.Status == TaskOpen {
			return err
		}
		if refusal = b.checkTask(a, action); refusal == nil {
			err = b.step(a, action)
		}
		if err == nil {
			task, err = readTask(b.tx, taskID, nil)
		}
		return err
	}, store.Need{Instances: []int64{taskID.Instance}})
	if err = cmp.Or(err, about("task", id, refusal)); err != nil {
		return Task{}, err
	}
	return task, nil
}

func (b *batch) checkTask(a *active, action interp.TaskAction) error {
	if a.instance == nil {
		return fmt.Errorf("to %s it is %w, as its instance is suspended: %s", action.Verb, ErrNotAllowed, a.row.Reason)
	}
	switch err := a.instance.CheckTask(action, b.now()); {
	case errors.Is(err, interp.ErrInvalidData):
		return expr.Faultf(expr.InvalidMessage, "%v", err)
	case err != nil:
		return fmt.Errorf("to %s it is %w: %w", action.Verb, ErrNotAllowed, err)
	}
	return nil
}

// withdrawTasks closes the tasks of an instance that ends without its state.
func (b *batch) withdrawTasks(instance int64) error {
	rows, err := b.tx.Tasks(store.TaskQuery{Instance: instance, Open: true})
	for i := 0; i < len(rows) && err == nil; i++ {
		row := rows[i]
		row.Status, row.Closed = string(TaskWithdrawn), b.now()
		err = b.tx.PutTask(row)
	}
	return err
}

// fireTimers fires those of an instance's timers that are due by a time, or as many as a batch has room for.
func (b *batch) fireTimers(a *active, by time.Time) error {
	for ticks := batchSize; ticks > 0 && !a.row.Wake.IsZero() && !a.row.Wake.After(by); ticks-- {
		if err := b.step(a, interp.Tick{}); err != nil {
			return err
		}
	}
	return nil
}
