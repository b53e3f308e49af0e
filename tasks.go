package segno

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/codec"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/store"
)

// Person is somebody who works on tasks. The engine takes the caller's word for who it is.
// With AnyTask they are a candidate of every task, and can only be excluded.
type Person = interp.Person

// TaskStatus is where a task stands.
type TaskStatus = interp.TaskStatus

// The statuses of a task. It is expired after its timeout, and withdrawn if its scope or its instance is stopped.
const (
	TaskOpen      = interp.TaskOpen
	TaskClaimed   = interp.TaskClaimed
	TaskCompleted = interp.TaskCompleted
	TaskExpired   = interp.TaskExpired
	TaskWithdrawn = interp.TaskWithdrawn
)

// Task is work that an instance has given to people.
type Task struct {
	ID, Instance  string
	Process, Name string
	Status        TaskStatus
	// Candidates and Excluded are names of people and groups. With no candidates, it is for anybody who is not excluded.
	Candidates, Excluded []string
	// Assignee is who has claimed or completed it.
	Assignee string
	// Input is its with, and Result the data that it was completed with. Of people, only the Assignee is shown that.
	Input, Result Value
	// Due is when it times out, or zero. Closed is zero while it is open or claimed.
	Created, Due, Closed time.Time
	// Version and Activity are the hash of its process's version, and the ID there of its activity, which has its schema.
	Version  string
	Activity int
}

// TaskFilter selects tasks. A field that is zero selects all.
type TaskFilter struct {
	// For selects those that a person may work on: those of which they are a candidate, and not excluded.
	For                     *Person
	Process, Name, Instance string
	// Pending selects those that are open or claimed.
	Pending  bool
	Status   TaskStatus
	Assignee string
	// After is the id of the last task of the page before.
	After string
	Limit int
}

// Tasks lists tasks by the age of their instances, and then by their own.
func (e *Engine) Tasks(ctx context.Context, f TaskFilter) (tasks []Task, _ error) {
	query := store.TaskQuery{
		Process: f.Process, Name: f.Name, Status: string(f.Status), Assignee: f.Assignee, After: parseTaskID(f.After), Limit: f.Limit,
		Open: f.Pending || f.Status == TaskOpen || f.Status == TaskClaimed,
	}
	if f.Instance != "" {
		query.Instance = parseID(f.Instance)
	}
	if f.For != nil && !f.For.AnyTask {
		query.Candidates = append(slices.Clip(f.For.Groups), f.For.Name, anybody)
	}
	err := e.view(ctx, func(r store.Reader) error {
		for {
			rows, err := r.Tasks(query)
			for i := 0; i < len(rows) && err == nil && (len(tasks) < f.Limit || f.Limit <= 0); i++ {
				var task Task
				if task, err = describeTask(rows[i]); task.showTo(f.For) {
					tasks = append(tasks, task)
				}
				query.After = rows[i].ID()
			}
			if err != nil || f.Limit <= 0 || len(rows) < f.Limit || len(tasks) == f.Limit {
				return err
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return tasks, nil
}

// Task looks a task up by its id, for a person or, if that is nil, for an operator. One that is not for that person is ErrNotFound.
func (e *Engine) Task(ctx context.Context, id string, viewer *Person) (task Task, err error) {
	err = e.view(ctx, func(r store.Reader) (err error) {
		task, err = readTask(r, parseTaskID(id), viewer)
		return err
	})
	return task, about("task", id, err)
}

func readTask(r store.Reader, id store.TaskID, viewer *Person) (Task, error) {
	row, err := r.Task(id.Instance, id.Number)
	if err != nil {
		return Task{}, err
	}
	task, err := describeTask(row)
	if err == nil && !task.showTo(viewer) {
		return Task{}, ErrNotFound
	}
	return task, err
}

// anybody is the one candidate in the store of a task that has none. Nobody has that name, so it says nothing else.
const anybody = ""

// showTo reports whether a task is for a person, and removes what they may not see. All are for an operator.
func (t *Task) showTo(p *Person) bool {
	if p == nil {
		return true
	}
	if t.Assignee != p.Name {
		t.Result = Value{}
	}
	return p.Name != "" && interp.Task{Candidates: t.Candidates, Exclude: t.Excluded}.Admits(*p)
}

// taskData is the stored form of what the store does not find tasks by.
type taskData struct {
	version       string
	activity      int
	excluded      []string
	input, result expr.Value
	due           time.Time
}

func (d *taskData) code(c *codec.Coder) {
	codec.String(c, 1, &d.version)
	codec.Int(c, 2, &d.activity)
	codec.List(c, 3, &d.excluded, func(c *codec.Coder, name *string) { codec.String(c, 1, name) })
	c.Value(4, &d.input)
	c.Value(5, &d.result)
	c.Time(6, &d.due)
	c.End()
}

// taskRow cannot fail, as the task's values have been measured with the step that made them.
func taskRow(in store.Instance, t interp.Task) store.Task {
	row := store.Task{
		Instance: in.ID, Number: t.Number, Process: in.Process, Name: t.Name, Status: string(t.Status),
		Candidates: slices.Clone(t.Candidates), Assignee: t.Assignee, Created: t.Created, Closed: t.Closed,
	}
	if len(row.Candidates) == 0 {
		row.Candidates = []string{anybody}
	}
	c := codec.Writer(math.MaxInt)
	(&taskData{in.Version, t.Activity.ID, t.Exclude, t.Data, t.Result, t.Due}).code(c)
	row.Data, _ = c.Bytes()
	return row
}

func describeTask(row store.Task) (Task, error) {
	var d taskData
	c := codec.Reader(row.Data)
	d.code(c)
	task := Task{
		ID: fmt.Sprintf("%d-%d", row.Instance, row.Number), Instance: formatID(row.Instance), Process: row.Process, Name: row.Name,
		Status: TaskStatus(row.Status), Excluded: d.excluded, Assignee: row.Assignee, Input: Value{d.input}, Result: Value{d.result},
		Created: row.Created, Due: d.due, Closed: row.Closed, Version: d.version, Activity: d.activity,
	}
	if !slices.Equal(row.Candidates, []string{anybody}) {
		task.Candidates = slices.Clone(row.Candidates)
	}
	return task, c.Err()
}

// parseTaskID returns an id that nothing has, and that comes before all, for what is not one.
func parseTaskID(text string) store.TaskID {
	instance, rest, _ := strings.Cut(text, "-")
	number, err := strconv.Atoi(rest)
	if err != nil || number < 0 || strconv.Itoa(number) != rest {
		return store.TaskID{Instance: -1}
	}
	return store.TaskID{Instance: parseID(instance), Number: number}
}
