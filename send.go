package segno

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/segno/segno/correlation"
	"github.com/segno/segno/store"
)

// ErrTooManyHeld means that a message was not accepted, because its operation has as many held as it may.
var ErrTooManyHeld = errors.New("too many messages are held")

// Receipt says what has become of a message so far.
type Receipt struct {
	// Message is its id, and Instance that of the instance that took it or that it is held for, if any.
	Message, Instance string
	Fate              Fate
	// Request is true if it gets a reply, which Engine.Reply waits for.
	Request bool
	// Microflow is true if it has started one. Nothing is stored then, so it is safe only once Engine.Wait has returned.
	Microflow bool

	flow *microflow
}

// Reply is the answer to a request: a value or a fault.
type Reply struct {
	// Message is the request's id.
	Message            string
	Process, Operation string
	Value              Value
	Fault              *Fault
}

// Option changes how a message is sent, or an instance started.
type Option func(*settings)

type settings struct {
	instance       *string
	idempotencyKey string
	// lasting: the key is known for as long as its message is kept. It is the engine's own or a source's, and is never reused.
	lasting bool
	// recorded: it is stored even for a microflow, as other nodes may deliver it too.
	recorded bool
	// published: the key is that of a publication, and so no repeat of a message that was sent to one process.
	published bool
	// The rest are as in partner.Delivery.
	markName, mark string
	keepRefused    bool
	unreadable     error
	// staging: it is to be written with stager, in the caller's transaction.
	staging bool
	stager  store.Stager
}

// To addresses a message to an instance by its id, so that it needs no correlation key to get there.
func To(instance string) Option { return func(s *settings) { s.instance = &instance } }

// IdempotencyKey makes it safe to send or start again when unsure. If a message to the same operation, or a
// start of the same process, was accepted with this key in the last 7 days, the answer is that one's and nothing more is done.
func IdempotencyKey(key string) Option { return func(s *settings) { s.idempotencyKey = key } }

func settle(options []Option) settings {
	if len(options) == 0 {
		// Settings that an option has seen are on the heap.
		return settings{}
	}
	var s settings
	for _, option := range options {
		option(&s)
	}
	return s
}

func (s settings) identity(operation string) string {
	if s.idempotencyKey == "" {
		return ""
	}
	kind := "key"
	if s.lasting {
		kind = "lasting"
	}
	if s.published {
		kind += " published"
	}
	return identityOf(kind, string(correlation.NewKey(operation, s.idempotencyKey)))
}

// identityOf makes an identity of a fixed size, however long the sender's text is.
func identityOf(kind, text string) string {
	digest := sha256.Sum256([]byte(kind + " " + text))
	return string(digest[:20])
}

// Send gives a message to a process, and returns once it is stored. It does not wait for a reply.
// If the message is refused, the error is a *Fault: invalidMessage, duplicate or noInstance.
func (e *Engine) Send(ctx context.Context, process, operation string, message any, options ...Option) (Receipt, error) {
	if operation == "" {
		return Receipt{}, e.catalog.Load().missing(process, operation)
	}
	return e.submit(ctx, process, operation, message, settle(options))
}

// submit sends a message or, if it has no operation, starts an instance.
func (e *Engine) submit(ctx context.Context, process, operation string, data any, s settings) (_ Receipt, err error) {
	a := &arrival{message: store.Message{Process: process, Operation: operation}, settings: s, validate: e.validator(ctx)}
	if err := e.catchUpFor(ctx, a); err != nil {
		return Receipt{}, err
	}
	if err := a.prepare(e, data); err != nil {
		return Receipt{}, err
	}
	var finish func(error)
	a.message.Trace, finish = e.traceArrival(ctx, process, operation)
	defer func() { finish(err) }()
	if s.staging {
		return a.stage(ctx, e)
	}
	if d := a.needsNoStore(e); a.staysInMemory(d) {
		return a.runInMemory(ctx, e, d)
	}
	return a.run(ctx, e, a.accept)
}

// catchUpFor keeps a node from refusing an arrival for want of news: of a process that another has deployed, or an instance that is staged.
func (e *Engine) catchUpFor(ctx context.Context, a *arrival) error {
	c, m := e.catalog.Load(), &a.message
	switch {
	case e.node == nil:
	case m.Operation == "" && c.current[m.Process] == nil || m.Operation != "" && c.receiver(m.Process, m.Operation) == nil:
		return e.do(ctx, (*batch).lookAtDeployments)
	case a.instance != nil && !a.staging:
		return e.awaitAdmission(ctx, *a.instance)
	}
	return nil
}

// Request sends a message and waits for its reply. A refusal or a reply with a fault is a *Fault. If the
// context ends while it waits, the request has been accepted and still runs.
func (e *Engine) Request(ctx context.Context, process, operation string, message any, options ...Option) (Value, error) {
	if d := e.catalog.Load().receiver(process, operation); d != nil && !d.Operations[operation].Request {
		return Value{}, fmt.Errorf("a request is %w: the process %s does not reply to %s, so use Send", ErrNotAllowed, process, operation)
	}
	if settle(options).staging {
		return Value{}, fmt.Errorf("a request is %w in the caller's transaction, as its reply comes only after the commit; use Send, commit, and then Reply", ErrNotAllowed)
	}
	receipt, err := e.Send(ctx, process, operation, message, options...)
	if err != nil || !receipt.Request {
		return Value{}, err
	}
	if receipt.flow != nil {
		return e.replyOfMicroflow(ctx, receipt.flow)
	}
	return e.Reply(ctx, receipt.Message)
}

// Reply waits for the reply to a request that was sent before, by this engine or an earlier one. A reply with a fault is a *Fault.
// One that is there already is returned even if the context has ended.
func (e *Engine) Reply(ctx context.Context, message string) (reply Value, err error) {
	err = e.onceAdmitted(ctx, message, func() (err error) {
		if f := e.results.ofRequest(message); f != nil {
			reply, err = e.replyOfMicroflow(ctx, f)
			return err
		}
		reply, err = e.awaitReply(ctx, message, func(int64) {})
		return err
	})
	return reply, err
}

// awaitReply is Reply, and calls waiting with a request's id whenever it has found that unanswered.
func (e *Engine) awaitReply(ctx context.Context, message string, waiting func(request int64)) (Value, error) {
	var m store.Message
	read := func(id int64) error {
		return e.view(context.WithoutCancel(ctx), func(r store.Reader) (err error) {
			m, err = r.Message(id)
			return err
		})
	}
	var reply *Reply
	var err error
	for id := parseID(message); reply == nil && err == nil; id = m.Original {
		reply, err = watch(ctx, e, &e.replies, id, func() (*Reply, error) {
			reply, err := storedReply(&m, read(id))
			if reply == nil && err == nil {
				waiting(id)
			}
			return reply, err
		})
		if errors.Is(err, errRepeat) {
			err = nil
		}
	}
	switch {
	case err != nil:
		return Value{}, about("message", message, err)
	case reply.Fault != nil:
		return Value{}, reply.Fault
	}
	return reply.Value, nil
}

var errRepeat = errors.New("the reply is that of the original")

// storedReply returns the reply that a message has, or nil if it has none yet.
func storedReply(m *store.Message, err error) (*Reply, error) {
	switch {
	case err != nil:
		return nil, err
	case !m.Request:
		return nil, fmt.Errorf("to wait for its reply is %w: it is one-way", ErrNotAllowed)
	case m.Outcome != nil:
		outcome, err := decodePayload(m.Outcome)
		return outcome.reply(m.ID, m.Process, m.Operation), err
	case m.Original != 0:
		return nil, errRepeat
	}
	return nil, nil
}

func receiptOf(m store.Message) Receipt {
	return Receipt{Message: formatID(m.ID), Instance: formatID(max(m.Instance, 0)), Fate: m.Fate, Request: m.Request}
}
