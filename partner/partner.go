// Package partner defines the calls that go out from a process. Each binding has a folder below it.
package partner

import (
	"context"
	"time"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
)

// Call is one attempt of an invoke.
type Call struct {
	Process, Instance  string
	Partner, Operation string
	Message            expr.Value
	// At is the address that the process picked, if it did. It may have come from anybody.
	At string
	// Endpoint is the endpoint reference that the process assigned to the partner, if it did. At has its
	// address, unless that is the binding's own.
	Endpoint *xmltree.Node
	// ReplyTo is the address of the process's service with the partner's name, if it has one.
	ReplyTo string
	// Key is the idempotency key: the same for every attempt of this invoke, and for no other call.
	Key string
	// Attempt counts from 1.
	Attempt int
	// Time is when the attempt began, by the engine's clock, and Timeout how long it may take.
	Time    time.Time
	Timeout time.Duration
	// AnswerLimit is the size in bytes past which an answer is the fault invalidMessage.
	AnswerLimit int
}

// Partner answers calls, many at once. An *expr.Fault in the error's chain is raised in the process; any
// other error is raised as unavailable. The context ends when the call times out or the engine closes.
type Partner interface {
	Call(ctx context.Context, call Call) (expr.Value, error)
}

// Scripted is a partner that knows its answers beforehand. The engine asks it for them in the order of
// the calls, and delivers each on its own clock, so that a run is the same every time.
type Scripted interface {
	Partner
	Script(call Call) (answer expr.Value, takes time.Duration, err error)
}

// HeldUp is a Scripted partner that can stand for a call that waits its turn, or for an outage. Just before
// each Script, the engine asks how long that call is held up: its timeout, and the time that it takes, begin then.
type HeldUp interface {
	Scripted
	HoldUp(call Call) time.Duration
}

// RetryAfter is a fault after which the partner asked to be left alone: a retry waits at least Wait.
type RetryAfter struct {
	Fault *expr.Fault
	Wait  time.Duration
}

func (r *RetryAfter) Error() string { return r.Fault.Error() }

func (r *RetryAfter) Unwrap() error { return r.Fault }
