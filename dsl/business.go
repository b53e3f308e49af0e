package dsl

import "github.com/segno/segno/expr"

type (
	// Send puts a one-way message in the instance's outbox. It is never wrapped in a scope.
	Send struct {
		Partner, Operation string
		With               *expr.Template
		Signature
		// At is nil unless the process picks the address.
		At *expr.Template
		// Timeout is that of one attempt to deliver, and is never nil.
		Timeout      *expr.Template
		Correlations []Correlation
	}

	// Call runs the newest version of another process. A child is always the Body of an implicit InvokeScope, which has
	// its name and links, and whose Compensation, if it has one, replaces the child's own undo. A peer is so only if it has handlers.
	Call struct {
		Process string
		With    *expr.Template
		Into    string
		// Peer is true for autonomy: peer. Only a peer has Detach, and then no Timeout or Retry.
		Peer, Detach bool
		// Timeout is that of each attempt, or nil for none.
		Timeout *expr.Template
		// Retry has, by default, all faults.
		Retry *Retry
	}

	// Task waits for a person. One with handlers, event handlers too, is the Body of an implicit InvokeScope, which has
	// its name and links. The scope of each of those handlers is given the variable task.
	Task struct {
		// Name is the word after task, which need not be the activity's name.
		Name string
		With *expr.Template
		Into string
		// Candidates and Exclude give a name or a list of names.
		Candidates, Exclude *expr.Template
		Escalate            *Escalation
		// Schema is nil if any data will do.
		Schema *Schema
		// Timeout is nil for none.
		Timeout *expr.Template
	}

	// Decide evaluates the newest version of a decision table.
	Decide struct {
		Decision string
		With     *expr.Template
		Into     string
	}

	// Milestone records that the instance has come this far.
	Milestone struct {
		Name string
		With *expr.Template
	}
)

// Escalation adds the candidates To, a name or a list of names, once a task has been open for the duration After.
// Neither is nil.
type Escalation struct {
	After, To *expr.Template
}

// FlowJoin says when the process goes on after a flow.
type FlowJoin uint8

// The joins.
const (
	// JoinAll waits for every branch.
	JoinAll FlowJoin = iota
	// JoinAny goes on with the first branch that completes, while the others run on.
	JoinAny
	// JoinRace goes on with the first branch that completes, once the others have been terminated.
	JoinRace
)

func (*Send) kind()      {}
func (*Call) kind()      {}
func (*Task) kind()      {}
func (*Decide) kind()    {}
func (*Milestone) kind() {}
