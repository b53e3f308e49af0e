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
	return e.workOn(ctx, id, "claim", &by, func(b *batch, a *active, row store.Task) error {
		if row.Assignee == by.Name {
			return nil
		}
		row.Status, row.Assignee = string(TaskClaimed), by.Name
		return b.tx.PutTask(row)
	})
}

// Release gives a claimed task back to its candidates. by is the person who has it, or nil for an operator, who may release anybody's.
func (e *Engine) Release(ctx context.Context, id string, by *Person) (Task, error) {
	return e.workOn(ctx, id, "release", by, func(b *batch, a *active, row store.Task) error {
		if row.Assignee == "" {
			return nil
		}
		row.Status, row.Assignee = string(TaskOpen), ""
		return b.tx.PutTask(row)
	})
}

// Complete ends a task, claimed or not, and gives its instance {by, data}. If the data does not fit the task's
// schema, the error is the *Fault invalidMessage and the task stays as it is.
func (e *Engine) Complete(ctx context.Context, id string, by Person, data any) (Task, error) {
	task, err := e.Task(ctx, id, &by)
	if err != nil {
		return Task{}, err
	}
	if err := task.allows("complete", &by); err != nil {
		return Task{}, about("task", id, err)
	}
	result, err := e.admitResult(ctx, task, data)
	if err != nil {
		return Task{}, err
	}
	return e.workOn(ctx, id, "complete", &by, func(b *batch, a *active, row store.Task) error {
		stored, _ := decodeTask(row)
		stored.result = result
		row.Status, row.Assignee, row.Closed, row.Data = string(TaskCompleted), by.Name, b.now(), stored.encode()
		return b.tx.PutTask(row)
	})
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

func (t Task) allows(verb string, by *Person) error {
	switch {
	case !t.Closed.IsZero():
		return fmt.Errorf("to %s it is %w: it is %s", verb, ErrNotAllowed, t.Status)
	case by != nil && t.Assignee != "" && t.Assignee != by.Name:
		return fmt.Errorf("to %s it is %w: %s has claimed it", verb, ErrNotAllowed, t.Assignee)
	}
	return nil
}

// workOn does something to a task that a person, or an operator if that is nil, may work on, and returns it as it then is.
func (e *Engine) workOn(ctx context.Context, id, verb string, by *Person, work func(*batch, *active, store.Task) error) (task Task, _ error) {
	var refusal error
	taskID := parseTaskID(id)
	err := e.do(ctx, func(b *batch) error {
		a, err := b.load(taskID.Instance)
		if err == nil {
			// A timeout or an escalation that is due comes first.
			err = b.fireTimers(a, b.now())
		}
		var row store.Task
		if err == nil {
			row, task, err = readTask(b.tx, taskID, by)
		}
		if refusal = cmp.Or(err, task.allows(verb, by)); errors.Is(err, ErrNotFound) {
			return nil
		} else if refusal != nil {
			return err
		}
		if a.instance == nil {
			refusal = fmt.Errorf("to %s it is %w, as its instance is suspended: %s", verb, ErrNotAllowed, a.row.Reason)
			return nil
		}
		if err := work(b, a, row); err != nil {
			return err
		}
		_, task, err = readTask(b.tx, taskID, nil)
		return err
	}, store.Need{Instances: []int64{taskID.Instance}})
	if err = cmp.Or(err, about("task", id, refusal)); err != nil {
		return Task{}, err
	}
	return task, nil
}

// fireTimers fires those of an instance's timers that were due before a time, or as many as a batch has room for.
func (b *batch) fireTimers(a *active, before time.Time) error {
	for ticks := batchSize; ticks > 0 && !a.row.Wake.IsZero() && a.row.Wake.Before(before); ticks-- {
		if err := b.step(a, interp.Tick{}); err != nil {
			return err
		}
	}
	return nil
}
