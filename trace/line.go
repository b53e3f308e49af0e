// Package trace says how an instance's history reads to people. All that it returns is one line that is
// safe to print on a terminal.
package trace

import (
	"fmt"
	"strings"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/interp"
)

// The most characters that a line shows of a value, and of a fault's message or a reason.
const (
	valueWidth  = 120
	reasonWidth = 300
)

// Line describes an entry, without its time or instance. shown is false if a trace is better without
// it, because the entries around it say as much.
func Line(e segno.Entry) (text string, shown bool) {
	if e.Dropped > 0 {
		return fmt.Sprintf("… %d of the entries dropped", e.Dropped), true
	}
	if e.Activity == nil {
		return e.Kind.String(), false
	}
	return Printable(describe(e)), informs(e)
}

func describe(e segno.Entry) string {
	label := e.Activity.Label
	switch e.Kind {
	case interp.EntryStarted:
		return label
	case interp.EntryFaulted:
		return faulted(e)
	case interp.EntryReceived:
		return "receive " + e.Text + " ← " + outcome(e)
	case interp.EntryReplied:
		return "reply " + e.Text + " → " + outcome(e)
	case interp.EntryCalled:
		if e.Text != "" {
			label += " at " + cut(e.Text, reasonWidth)
		}
		return label + " → " + outcome(e)
	case interp.EntryAnswered:
		if _, sends := e.Activity.Kind.(*dsl.Send); sends && e.Fault == nil {
			return label + " is delivered"
		}
		return label + " ← " + outcome(e)
	case interp.EntryWaiting:
		return waiting(e)
	case interp.EntryRetrying:
		return label + " will be tried again at " + moment(e.Value.Raw())
	case interp.EntryCaught:
		// The rest of the label is the faults that it catches, of which only this one matters.
		keyword, _, _ := strings.Cut(label, " ")
		return keyword + " " + Fault(e.Fault)
	case interp.EntryCompensating:
		return "compensating " + label
	case interp.EntryLogged:
		if text, ok := e.Value.Raw().(string); ok {
			return "log " + cut(text, reasonWidth)
		}
		return "log " + Value(e.Value.Raw(), reasonWidth)
	case interp.EntryCommanded:
		if e.Value.Raw() != nil {
			return "command " + e.Text + " " + Value(e.Value.Raw(), reasonWidth)
		}
		return "command " + e.Text
	case interp.EntrySuspended:
		return "suspended: " + cut(e.Text, reasonWidth)
	case interp.EntryEnded:
		return ended(e)
	}
	return describeBusiness(e)
}

// informs leaves out the start of an activity that has a line of its own, and the end of all but a scope.
func informs(e segno.Entry) bool {
	switch e.Kind {
	case interp.EntryCompleted:
		_, scope := e.Activity.Kind.(*dsl.Scope)
		return scope
	case interp.EntryStarted:
		switch e.Activity.Kind.(type) {
		case *dsl.Invoke, *dsl.Receive, *dsl.Reply, *dsl.Wait, *dsl.Log, *dsl.Throw, *dsl.Rethrow, *dsl.Sequence,
			*dsl.Send, *dsl.Call, *dsl.Task, *dsl.Decide, *dsl.Milestone:
			return false
		}
	}
	return true
}

func outcome(e segno.Entry) string {
	if e.Fault != nil {
		return "fault " + Fault(e.Fault)
	}
	return Value(e.Value.Raw(), valueWidth)
}

func faulted(e segno.Entry) string {
	switch kind := e.Activity.Kind.(type) {
	case *dsl.Rethrow:
		return "rethrow " + Fault(e.Fault)
	case *dsl.Throw:
		// Any other fault came of computing its data.
		if e.Fault != nil && e.Fault.Name == kind.Fault {
			return "throw " + Fault(e.Fault)
		}
	}
	return e.Activity.Label + " failed with " + Fault(e.Fault)
}

func waiting(e segno.Entry) string {
	until := "until " + moment(e.Value.Raw())
	if wait, ok := e.Activity.Kind.(*dsl.Wait); ok && wait.When.Until != nil {
		return "wait " + until
	}
	return e.Activity.Label + ", " + until
}

func ended(e segno.Entry) string {
	switch {
	case e.Fault != nil:
		return e.Text + " with " + Fault(e.Fault)
	case e.Value.Raw() != nil:
		return e.Text + " with " + Value(e.Value.Raw(), valueWidth)
	}
	return e.Text
}

// moment shows a time to the millisecond.
func moment(v expr.Value) string {
	if t, ok := v.(time.Time); ok {
		v = t.Truncate(time.Millisecond)
	}
	return expr.Text(v)
}
