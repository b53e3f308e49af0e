package interp

import (
	"errors"
	"slices"
	"time"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
)

// Task is work that an instance has asked a person for.
type Task struct {
	// Number counts the instance's tasks from 1, and ID is INSTANCE-NUMBER.
	Number   int
	ID, Name string
	Activity *dsl.Activity
	Status   TaskStatus
	Data     expr.Value
	// Candidates and Exclude have names of people and groups. With no Candidates, anybody is one.
	Candidates, Exclude []string
	// Assignee is who has claimed or completed it.
	Assignee string
	// Due is when it expires, or zero.
	Created, Due, Closed time.Time
	// Result is the data with which it was completed.
	Result expr.Value
}

// TaskStatus is where a task stands.
type TaskStatus string

// The statuses. An expired task has outlasted its timeout, and a withdrawn one its scope.
const (
	TaskOpen      TaskStatus = "open"
	TaskClaimed   TaskStatus = "claimed"
	TaskCompleted TaskStatus = "completed"
	TaskExpired   TaskStatus = "expired"
	TaskWithdrawn TaskStatus = "withdrawn"
)

// Person is somebody who does tasks.
type Person struct {
	Name   string
	Groups []string
	// AnyTask makes the person a candidate for every task, unless excluded.
	AnyTask bool
}

func (p Person) among(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return name == p.Name || slices.Contains(p.Groups, name) })
}

// Admits reports whether a person is a candidate, and is not excluded.
func (t Task) Admits(p Person) bool {
	return p.Name != "" && !p.among(t.Exclude) && (p.AnyTask || len(t.Candidates) == 0 || p.among(t.Candidates))
}

// TaskAction is what a person does with a task. It is an Event; one that CheckTask refuses changes nothing.
type TaskAction struct {
	// Task is the task's Number.
	Task int
	Verb TaskVerb
	// By has no Name for an operator, who can only release.
	By   Person
	Data expr.Value
}

// TaskVerb is a kind of TaskAction.
type TaskVerb string

// The verbs.
const (
	Claim    TaskVerb = "claim"
	Release  TaskVerb = "release"
	Complete TaskVerb = "complete"
)

// The reasons for which CheckTask refuses. CheckRepair also gives the last.
var (
	ErrTaskClosed   = errors.New("the task is not open")
	ErrNotCandidate = errors.New("the task is not for this person")
	ErrClaimed      = errors.New("the task is claimed")
	ErrInvalidData  = errors.New("the data is not valid")
)
