package api

import (
	"encoding/json"
	"time"
)

// Summary is an instance as a list shows it.
type Summary struct {
	ID      string    `json:"id"`
	Process string    `json:"process"`
	Version string    `json:"version"`
	Status  string    `json:"status"`
	Started time.Time `json:"started"`
	Ended   time.Time `json:"ended,omitzero"`
	// Reason says why it is suspended.
	Reason string `json:"reason,omitempty"`
	// Parent is the instance that called it.
	Parent string `json:"parent,omitempty"`
	// Owes is true while it has sends that are not delivered, which may be after it has ended.
	Owes bool `json:"owes,omitempty"`
}

// Instances is a page of instances, in the order in which they started.
type Instances struct {
	Instances []Summary `json:"instances"`
	// Next is the after of the next page, if there is one.
	Next string `json:"next,omitempty"`
}

// Instance is an instance in full. It is also the answer to a start and to a command.
type Instance struct {
	Summary
	Output json.RawMessage `json:"output"`
	// Fault names the fault that ended it, or at which it is suspended.
	Fault        *string                    `json:"fault"`
	FaultMessage string                     `json:"faultMessage,omitempty"`
	FaultData    json.RawMessage            `json:"faultData,omitempty"`
	Variables    map[string]json.RawMessage `json:"variables"`
	WaitingFor   []Wait                     `json:"waitingFor"`
	Keys         []Key                      `json:"keys"`
	// Children has the first 100 of the instances that it has called.
	Children []Summary `json:"children"`
	// Microflow is true if it is not stored, so that this is all that will be known of it.
	Microflow bool `json:"microflow,omitempty"`
}

// StatusPurged is the Status of Purged.
const StatusPurged = "purged"

// Purged is the answer to the repeat of a start whose instance has ended and is no longer kept.
type Purged struct {
	ID      string `json:"id"`
	Process string `json:"process"`
	Status  string `json:"status"`
}

// Key is a correlation key, written as "set=part,part".
type Key struct {
	Key string `json:"key"`
	// Held is false once the instance has let go of it.
	Held bool `json:"held"`
}

// Place is an activity, and where its process's file has it.
type Place struct {
	// Activity is its label, such as "invoke stock.reserve".
	Activity string `json:"activity,omitempty"`
	File     string `json:"file,omitempty"`
	Line     int    `json:"line,omitempty"`
	Column   int    `json:"column,omitempty"`
}

// The kinds of Wait.
const (
	WaitMessage  = "message"
	WaitAnswer   = "answer"
	WaitTime     = "time"
	WaitTask     = "task"
	WaitInstance = "instance"
	WaitDelivery = "delivery"
)

// Wait is something that an instance waits for.
type Wait struct {
	Kind string `json:"kind"`
	// Text says it for people: "the message pay with the key byOrder=7".
	Text string `json:"text"`
	// Operation is that of a message, which must have all of Keys, or with ByAddress be sent to the instance's id.
	Operation string   `json:"operation,omitempty"`
	Keys      []string `json:"keys,omitempty"`
	ByAddress bool     `json:"byAddress,omitempty"`
	// Task and Instance are the ids of a task and of a called instance.
	Task     string `json:"task,omitempty"`
	Instance string `json:"instance,omitempty"`
	// Call is PARTNER.OP, or the process that is called.
	Call  string    `json:"call,omitempty"`
	Until time.Time `json:"until,omitzero"`
	Place
}

// History is a page of an instance's history, oldest first.
type History struct {
	Entries []Entry `json:"entries"`
	// Next is the after of the next page, if there is one.
	Next string `json:"next,omitempty"`
}

// KindDropped is the Kind of the marker for entries that the limit on a history has removed.
const KindDropped = "dropped"

// Entry is one line of a history.
type Entry struct {
	// Number counts from 0.
	Number int       `json:"number"`
	Time   time.Time `json:"time"`
	Kind   string    `json:"kind"`
	Place
	// At is the address that the process picked for a call.
	At string `json:"at,omitempty"`
	// Text is the operation, command, reason, status, name or id, by Kind.
	Text         string          `json:"text,omitempty"`
	Value        json.RawMessage `json:"value,omitempty"`
	Fault        string          `json:"fault,omitempty"`
	FaultMessage string          `json:"faultMessage,omitempty"`
	FaultData    json.RawMessage `json:"faultData,omitempty"`
	// Dropped is how many entries a marker stands for.
	Dropped int `json:"dropped,omitempty"`
	// Trace is the entry as one line for people, safe to print. Minor is true if a trace reads better without it.
	Trace string `json:"trace"`
	Minor bool   `json:"minor,omitempty"`
}
