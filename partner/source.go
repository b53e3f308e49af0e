package partner

import (
	"context"
	"errors"
	"log/slog"

	"github.com/segno/segno/expr"
)

// Source brings messages in from outside.
type Source interface {
	// Run gives messages to the sink until the context ends. It outlasts any failure, its own or the sink's:
	// it logs it, waits, and tries again.
	Run(ctx context.Context, sink Sink, log *slog.Logger)
}

// Sink takes the messages of one source, for the operation or process that it is bound to.
type Sink interface {
	// Deliver succeeds once the message is committed, or known as a repeat; only then may its sender be
	// told so. An *expr.Fault means that it is refused, and would be again. Any other error means to try later.
	// The context's trace context is passed on.
	Deliver(ctx context.Context, d Delivery) (Receipt, error)
	// Mark returns that of the last delivery that had one and was no repeat, or "". SetMark sets it with no delivery, unless there is one.
	Mark(ctx context.Context) (string, error)
	SetMark(ctx context.Context, mark string) error
	// MessageLimit is the size in bytes past which a message is refused.
	MessageLimit() int
}

// ErrTooManyHeld is a sink's error when its operation has as many messages held as it may.
var ErrTooManyHeld = errors.New("too many messages are held")

// Receipt says what has become of a delivery so far or, if it is a repeat, of the first.
type Receipt struct {
	// Message is its id, if it is kept. Instance is the one that took it or that it is held for, if any.
	Message, Instance string
	Fate              string
}

// Delivery is one message of a source.
type Delivery struct {
	Body expr.Value
	// Key is the same each time that this message is delivered, and differs from that of any other. A repeat
	// does nothing for as long as the message is retained, and 7 days at least. It may be empty.
	Key string
	// Mark, if not empty, is committed together with the message.
	Mark string
	// KeepRefused keeps the message as a dead one if it is refused, and Deliver then succeeds.
	KeepRefused bool
	// Unreadable, if not nil, refuses the message for that reason. Body is then as much of it as can be shown.
	Unreadable error
}
