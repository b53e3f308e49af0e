package interp

import "github.com/segno/segno/expr"

// A called process is an instance of its own. All that passes between it and its caller is a Start, then Signals:
// a Recall from the caller, and a Report each time that the called instance ends.

// Microflow is the partner of a Call that runs a microflow, which no process can declare.
const Microflow = "segno.microflow"

// Callee answers the question which instance a call is to start.
type Callee struct {
	// ID is an id that no instance has. It is empty if the process cannot be called, and Refusal then says why.
	ID, Refusal string
	// Microflow is true if the process is one.
	Microflow bool
}

// Start asks for an instance of the newest version of a process. NewCalled makes it.
type Start struct {
	ID, Process string
	Input       expr.Value
	Caller      Caller
	// Doubts are those of the instance that this call started before, if it is made again.
	Doubts Doubts
}

// Caller is what a called instance knows of the call.
type Caller struct {
	// ID is that of the calling instance.
	ID string
	// Depth counts the calls that led to the instance.
	Depth int
	// Reports is true if the caller is sent a Report, and Child unless the instance is a peer.
	Reports, Child bool
	// Repeats is true if the call may be made again, so that the caller wants the Doubts.
	Repeats bool
	// Loops is true if that may be in another round of a loop, so that its own calls are known by what they send.
	Loops bool
}

// Signal is an event for another instance: a Recall or a Report.
type Signal struct {
	To    string
	Event Event
}

// Recall is a caller's word to its child. It is an Event that starts no activity; the child goes on at its next Tick.
type Recall string

// The recalls.
const (
	// RecallCancel cancels a child that has not ended. One that is suspended keeps it for when it goes on.
	RecallCancel Recall = "cancel"
	// RecallCompensate has a completed child run again, to undo its work and end as cancelled.
	RecallCompensate Recall = "compensate"
	// RecallTerminate terminates a child that has not ended.
	RecallTerminate Recall = "terminate"
)

// Report tells a caller that an instance has ended. It is an Event; one that the caller does not wait for changes nothing.
type Report struct {
	From   string
	Status Status
	Output expr.Value
	Fault  *expr.Fault
	// Undoable is true of a completed child that has something to compensate.
	Undoable bool
	// Doubts is nil if they are not wanted, or not known.
	Doubts Doubts
}
