package interp

import (
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/codec"
)

// Entry is one line of an instance's history.
type Entry struct {
	Kind EntryKind
	// Activity is the ID of the activity that it is about; that of the process's own scope if it is about the instance.
	Activity int
	Text     string
	Value    expr.Value
	Fault    *expr.Fault
}

// EntryKind says what an entry records. The numbers are stored.
type EntryKind uint8

// The kinds, with what each has in Text, Value and Fault.
const (
	EntryStarted EntryKind = iota + 1
	EntryCompleted
	EntrySkipped // a false join, or an operator's skip
	EntryFaulted // the fault
	EntryTerminated
	EntryReceived     // the operation and the message
	EntryReplied      // the operation, and the reply or the fault
	EntryCalled       // the address if the process picked one, and the message
	EntryAnswered     // the answer or the fault
	EntryWaiting      // the time waited for
	EntryRetrying     // the time of the next attempt, and the fault
	EntryCaught       // the fault; the activity is the handler
	EntryCompensating // the activity is the scope whose handler starts
	EntryLogged       // the value
	EntryCommanded    // the command, and the {variables} or {with} of a Repair
	EntrySuspended    // the reason
	EntryEnded        // the status, and the output or the fault

	EntrySent       // PARTNER.OP and the message, as it enters the outbox. Each attempt is then called and answered
	EntryDead       // PARTNER.OP, and the fault for which the send was given up
	EntryResent     // PARTNER.OP
	EntryRolledBack // the activity is the atomic scope
	EntrySpawned    // the id of the called instance, and its input
	EntryReturned   // the id of the called instance, and its output or fault
	EntryRecalled   // the Recall that came from the caller
	EntryRecalling  // the id of the child, and the Recall that is sent to it
	EntryTask       // the task's id, and {change, by, candidates, data}
	EntryDecided    // the table's name, {version, rows, names, output}, and the fault if there is one
	EntryMilestone  // the name and the data
)

var entryKindNames = [...]string{
	"", "started", "completed", "skipped", "faulted", "terminated", "received", "replied", "called", "answered",
	"waiting", "retrying", "caught", "compensating", "logged", "commanded", "suspended", "ended",
	"sent", "dead", "resent", "rolledBack", "spawned", "returned", "recalled", "recalling", "task", "decided", "milestone",
}

func (k EntryKind) String() string {
	if int(k) >= len(entryKindNames) {
		return "unknown"
	}
	return entryKindNames[k]
}

// Code writes or reads the entry's fields.
func (e *Entry) Code(c *codec.Coder) {
	codec.Int(c, 1, &e.Kind)
	codec.Int(c, 2, &e.Activity)
	codec.String(c, 3, &e.Text)
	c.Value(4, &e.Value)
	c.Fault(5, &e.Fault)
}

func (s *Step) record(activity *dsl.Activity, e Entry) {
	e.Activity = activity.ID
	s.History = append(s.History, e)
}

// recordActivity records what became of a frame, if it is an activity that the file shows.
func (s *Step) recordActivity(f *frame, kind EntryKind) {
	if f.job == doing && f.shown() {
		s.record(f.activity, Entry{Kind: kind})
	}
}

// shown is true of a written activity. The scope around an invoke stands for it until it is past its join.
func (f *frame) shown() bool {
	return f.parent != nil && (!f.activity.Implicit || f.phase == pending && f.hasRole(dsl.InvokeScope))
}
