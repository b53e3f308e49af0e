package interp

import (
	"time"

	"github.com/segno/segno/correlation"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
)

// Effects is what a step wants done. The engine stores it with the new state, and only then calls and replies.
type Effects struct {
	Calls []Call
	// Abandoned and Unwanted list calls that need not be made if they have not begun. The instance still waits
	// for the Answer of an unwanted one, to undo it if it took effect.
	Abandoned, Unwanted []int
	Replies             []Reply
	// Consumed lists the held messages that the instance took.
	Consumed []int64
	// Claimed and Released list the keys that changed hands in the step, by whether the instance holds them now.
	Claimed, Released []correlation.Key
	History           []Entry

	// Starts and then Signals are carried out in order, in the transaction of the step.
	Starts  []Start
	Signals []Signal
	// Tasks has each task that changed, as it was after each change.
	Tasks      []Task
	Milestones []Milestone
	// Dead has the sends that were given up. The instance keeps each until a Resend.
	Dead []DeadSend
}

// Milestone says that the instance has come so far.
type Milestone struct {
	Name string
	Data expr.Value
}

// DeadSend is the last attempt of a send, and the fault for which it was given up.
type DeadSend struct {
	Call
	Fault *expr.Fault
}

// Call is one attempt of an invoke or a send.
type Call struct {
	// Order identifies the attempt, and places its answer among the events of one instant.
	Order              int
	Partner, Operation string
	Message            expr.Value
	// Key is the idempotency key.
	Key     string
	Attempt int
	Timeout time.Duration
	// At is the address that the process picked, if it did.
	At string
	// Endpoint is the reference that was assigned to the partner, if one was. At has its address.
	Endpoint *xmltree.Node
	// ReplyTo is the address of the service that has the partner's name, if there is one.
	ReplyTo string
	// OneWay is true of a send, whose answer is not read.
	OneWay bool
	// Start is set if the partner is Microflow. The answer is that instance's Outcome.
	Start *Start
}

// Reply answers a request.
type Reply struct {
	Message   int64
	Operation string
	Value     expr.Value
	Fault     *expr.Fault
}

// Question is what a step must know to go on. It has exactly one of its fields.
type Question struct {
	// Keys asks which of these keys another instance holds. Answer with Step.Taken.
	Keys []correlation.Key
	// Selectors asks, for each, for the oldest message held for this instance that it accepts and that
	// the step has not consumed. Answer with Step.Offer.
	Selectors []correlation.Selector
	// Decision asks for the newest table of this name. Answer with Step.Decide.
	Decision string
	// Process asks for the id of a new instance of this process. Answer with Step.Allot.
	Process string
}
