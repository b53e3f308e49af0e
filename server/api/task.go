package api

import (
	"encoding/json"
	"time"
)

// Task is work that an instance has given to people.
type Task struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Status   string `json:"status"`
	Process  string `json:"process"`
	Instance string `json:"instance"`
	// Candidates and Exclude are names of people and groups. With no candidates, it is for anybody who is not excluded.
	Candidates []string `json:"candidates"`
	Exclude    []string `json:"exclude"`
	// Assignee is who has claimed or completed it.
	Assignee string `json:"assignee,omitempty"`
	// Data is the task's with, and Result what it was completed with. Of people, only the Assignee is shown that.
	Data   json.RawMessage `json:"data"`
	Result json.RawMessage `json:"result,omitempty"`
	// Schema is the JSON Schema of the Result. Only a task that is asked for by its id has it.
	Schema  any       `json:"schema,omitempty"`
	Created time.Time `json:"created"`
	Due     time.Time `json:"due,omitzero"`
	Closed  time.Time `json:"closed,omitzero"`
}

// Tasks is a page of tasks, by the age of their instances and then by their own.
type Tasks struct {
	Tasks []Task `json:"tasks"`
	// Next is the after of the next page, if there is one.
	Next string `json:"next,omitempty"`
}

// The roles of Me.
const (
	RoleOperator = "operator"
	RolePerson   = "person"
)

// Me says whom the server takes a client for.
type Me struct {
	Role string `json:"role"`
	// Name and Groups are a person's.
	Name   string   `json:"name,omitempty"`
	Groups []string `json:"groups,omitempty"`
}
