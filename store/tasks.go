package store

import (
	"cmp"
	"time"
)

// Task is work that an instance has given to people.
type Task struct {
	Instance int64
	// Number tells it from the instance's other tasks. It is not negative.
	Number        int
	Process, Name string
	Status        string
	// Candidates are who may take it, and Assignee who has.
	Candidates []string
	Assignee   string
	// Closed is zero while it is open.
	Created, Closed time.Time
	Data            []byte
}

// ID returns the task's place among all tasks.
func (t Task) ID() TaskID { return TaskID{t.Instance, t.Number} }

// TaskID names a task.
type TaskID struct {
	Instance int64
	Number   int
}

// Compare orders tasks by instance and then number.
func (id TaskID) Compare(other TaskID) int {
	return cmp.Or(cmp.Compare(id.Instance, other.Instance), cmp.Compare(id.Number, other.Number))
}

// TaskQuery selects the tasks that match all its fields. A field that is zero selects all.
type TaskQuery struct {
	Process, Name, Status string
	Instance              int64
	// Candidates selects the tasks that have any of them, and so none if it is empty but not nil.
	Candidates []string
	Assignee   string
	// Open selects those whose Closed is zero.
	Open  bool
	After TaskID
	Limit int
}
