// Package interp is the step machine: an instance and an event go in, and the instance's next state and a
// list of effects come out. It does no I/O, starts no goroutine and reads no clock, and an instance is
// plain data that can be encoded after any step.
package interp

import (
	"cmp"
	"strconv"
	"time"

	"github.com/segno/segno/correlation"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/internal/heap"
	"github.com/segno/segno/scopes"
)

// Status is where an instance stands.
type Status string

// The statuses. A running instance has work that it can do now; a waiting one has none.
const (
	Running    Status = "running"
	Waiting    Status = "waiting"
	Suspended  Status = "suspended"
	Completed  Status = "completed"
	Faulted    Status = "faulted"
	Exited     Status = "exited"
	Cancelled  Status = "cancelled"
	Terminated Status = "terminated"
)

// Ended reports whether an instance with this status has done its work. It may still owe sends, and a child may be compensated.
func (s Status) Ended() bool { return s != Running && s != Waiting && s != Suspended }

// Moment is a time, and a place among the things that are due at that time. Orders rise as things are
// scheduled, within an instance and, as the engine passes the highest on, between instances.
type Moment struct {
	Time  time.Time
	Order int
}

// Compare orders two moments.
func (m Moment) Compare(other Moment) int {
	if c := m.Time.Compare(other.Time); c != 0 {
		return c
	}
	return cmp.Compare(m.Order, other.Order)
}

// Instance is one run of a process.
type Instance struct {
	// Addresses is set by the engine before each step, and before it asks for Calls. It is never stored.
	Addresses *Addresses

	process *dsl.Process
	header
	root   *frame
	scopes scopes.Tree
	// stack has the frames that can run, the next one last.
	stack []*frame
	// dead has the sends that were given up, by their keys.
	dead map[int]*outgoing
	// deeds has what the transactions have done so far.
	deeds []deed

	// These are indexes over the frames and scopes, which Decode builds again.
	agenda  heap.Heap[*frame]
	calls   map[int]*frame
	callsTo []callCount
	held    map[correlation.Key]int
	mailbox mailbox
	linked  map[linkRef][]*frame
	turn    turn
	callees map[string]*frame
	tasks   map[int]*frame
	// lastDeed has the number of the latest deed about a subject, counted from 1.
	lastDeed map[subject]int

	changes changes
}

// header is the part of the state that belongs to no frame or scope.
type header struct {
	id string
	// serial numbers frames, scopes and completions.
	serial int
	order  int
	// now is the time of the last step. An instance's time never goes back.
	now    time.Time
	ending Status
	output expr.Value
	fault  *expr.Fault
	// suspension is the reason for which the instance is suspended, and failed the frame, if any, at which.
	suspension string
	failed     *frame
	// cancellable is true if that frame is no failed undo.
	cancellable bool
	// starter is the message that started the instance, until a start activity takes it.
	starter *Message
	// unborn is true until that message has been offered. Event handlers wait for it.
	unborn bool
	// addressed is true once a message has been sent to the instance's id.
	addressed bool
	// pause is set while a frame needs the result of an xslt(), and mailKept once Mail has come during one, or during a transaction.
	pause    *pause
	mailKept bool
	// transactions has the atomic scopes whose bodies are running, the innermost last.
	transactions []transaction
	// lines is the outbox.
	lines       []line
	tasksOpened int
	caller      Caller
	// recalled is true of a suspended child whose caller has cancelled it.
	recalled bool
	// keptReply is the answer that a microflow gives when it ends.
	keptReply *Reply
	// doubts is set at the end of an instance whose caller may call again.
	doubts Doubts
}

// New returns an instance that has done nothing yet. It runs at its first Tick. If a message starts it,
// input is that message's body.
func New(process *dsl.Process, id string, now time.Time, input expr.Value, starter *Message) *Instance {
	in := &Instance{process: process, header: header{id: id, now: now, starter: starter, unborn: starter != nil}}
	in.root = in.newFrame(nil, doing, process.Root, nil)
	in.root.own = in.scopes.Open(in.nextSerial(), process.Root, nil)
	if starter != nil {
		// One that does not fit raises its fault where it is received.
		input, _, _ = process.Operations[starter.Operation].Input.Incoming(input)
	}
	in.root.own.Set(0, input)
	in.root.scheduled = true
	in.stack = append(in.stack, in.root)
	return in
}

// Status returns the instance's status.
func (in *Instance) Status() Status {
	switch {
	case in.ending != "":
		return in.ending
	case in.suspension != "":
		return Suspended
	case len(in.stack) > 0:
		return Running
	}
	return Waiting
}

// Output returns the output of a completed instance.
func (in *Instance) Output() expr.Value { return in.output }

// Fault returns the fault that ended the instance, or at which it is suspended.
func (in *Instance) Fault() *expr.Fault {
	if in.failed != nil {
		return in.failed.escaped.fault
	}
	return in.fault
}

// Suspension says why the instance is suspended.
func (in *Instance) Suspension() string { return in.suspension }

// Variables returns those of the process's own variables that have a value.
func (in *Instance) Variables() map[string]expr.Value {
	values := in.scopes.Root().Values()
	in.hideDeeds(values)
	return values
}

// Order returns the highest order that the instance has given out.
func (in *Instance) Order() int { return in.order }

// Wake returns the moment at which the instance wants its next Tick, if it wants one.
func (in *Instance) Wake() (Moment, bool) {
	wake, wakes := in.wakeForWork()
	for _, l := range in.lines {
		if l.order == 0 && (!wakes || l.due.Compare(wake) < 0) {
			wake, wakes = l.due, true
		}
	}
	return wake, wakes
}

func (in *Instance) wakeForWork() (Moment, bool) {
	status := in.Status()
	if status != Running && status != Waiting || in.paused() {
		return Moment{}, false
	}
	// Unfinished work comes before all else that is due at its instant, so a yield changes no order.
	unfinished := Moment{Time: in.now}
	if len(in.agenda) > 0 && (status == Waiting || in.agenda[0].due.Compare(unfinished) < 0) {
		return in.agenda[0].due, true
	}
	return unfinished, status == Running
}

// name returns the idempotency key, or the id of the task, that has a number.
func (in *Instance) name(number int) string { return in.id + "-" + strconv.Itoa(number) }

func (in *Instance) nextSerial() int {
	in.serial++
	return in.serial
}

func (in *Instance) nextOrder() int {
	in.order++
	return in.order
}
