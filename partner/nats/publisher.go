package nats

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"go.opentelemetry.io/otel/propagation"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/partner"
	"github.com/segno/segno/partner/phrase"
)

// suspectAfter is how long an acknowledgement may take before the server is asked whether there is a stream at all.
// It is not asked first, because a stream of another account or domain takes messages without being listed.
const suspectAfter = 2 * time.Second

// Publisher is a partner that publishes each call's message to JetStream.
type Publisher struct {
	link    link
	subject phrase.Phrase
}

// NewPublisher does not connect. With no phrase, a call's subject is its operation.
func NewPublisher(server Server, subject phrase.Phrase) (*Publisher, error) {
	if err := cmp.Or(server.check(), server.checkFiles()); err != nil {
		return nil, err
	}
	var sample strings.Builder
	for _, part := range subject {
		if sample.WriteString(part.Text); part.Hole != nil {
			sample.WriteString("…")
		}
	}
	if err := checkSubject(sample.String(), false); err != nil && len(subject) > 0 {
		return nil, errors.New(server.describe(err))
	}
	return &Publisher{link: link{Server: server}, subject: subject}, nil
}

// Close ends the connection, once the calls in flight have finished.
func (p *Publisher) Close() error {
	p.link.close()
	return nil
}

// Call answers {stream, sequence, duplicate} once a stream has the message. The error is a fault, unless ctx was cancelled.
func (p *Publisher) Call(ctx context.Context, call partner.Call) (expr.Value, error) {
	subject, err := subjectOf(p.subject, call)
	if err != nil {
		fault := expr.AsFault(err, expr.InvalidMessage)
		return nil, &expr.Fault{Name: fault.Name, Message: p.link.redact(fault.Message)}
	}
	message := encode(ctx, subject, call)
	var ack *jetstream.PubAck
	done := make(chan error, 1)
	// The client heeds no context while a server that has stopped reading keeps it from writing.
	go func() {
		done <- p.link.use(ctx, subject, func(ctx context.Context, c *connection) (err error) {
			ack, err = publish(ctx, c.js, message)
			return err
		})
	}()
	select {
	case err = <-done:
	case <-ctx.Done():
		err = ctx.Err()
	}
	switch {
	case err == nil:
		return map[string]any{"stream": ack.Stream, "sequence": int(ack.Sequence), "duplicate": ack.Duplicate}, nil
	case errors.Is(ctx.Err(), context.Canceled):
		return nil, ctx.Err()
	}
	name, reason := p.classify(err)
	return nil, expr.Faultf(name, "%s.%s, publishing to %s: %s", call.Partner, call.Operation, p.link.redact(subject), reason)
}

func encode(ctx context.Context, subject string, call partner.Call) *nats.Msg {
	message := nats.NewMsg(subject)
	if element, ok := call.Message.(*xmltree.Node); ok {
		message.Data = []byte(element.String())
		message.Header.Set("Content-Type", "application/xml; charset=utf-8")
	} else {
		message.Data = expr.JSON(call.Message)
		message.Header.Set("Content-Type", "application/json")
	}
	if call.Key != "" {
		// Keys that differ in white space or a line break must still differ.
		message.Header.Set(jetstream.MsgIDHeader, (&url.URL{Fragment: call.Key}).EscapedFragment())
	}
	trace := propagation.MapCarrier{}
	propagation.TraceContext{}.Inject(ctx, trace)
	for name, value := range trace {
		message.Header.Set(name, value)
	}
	return message
}

func publish(ctx context.Context, js jetstream.JetStream, message *nats.Msg) (*jetstream.PubAck, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	// A server says that nobody listens only if that is so: with a plain subscriber and no stream, it says nothing.
	defer time.AfterFunc(suspectAfter, func() {
		_, err := js.StreamNameBySubject(ctx, message.Subject)
		if errors.Is(err, jetstream.ErrStreamNotFound) || errors.Is(err, nats.ErrNoResponders) {
			stop(jetstream.ErrNoStreamResponse)
		}
	}).Stop()
	ack, err := js.PublishMsg(ctx, message)
	if err != nil && ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return ack, err
}

// The codes with which a stream refuses a message for its size, and for that of its headers.
var tooLarge = []jetstream.ErrorCode{10054, 10097}

func (p *Publisher) classify(err error) (fault, reason string) {
	refusal, refused := errors.AsType[*jetstream.APIError](err)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return expr.Timeout, "no acknowledgement came in time"
	case errors.Is(err, jetstream.ErrNoStreamResponse):
		return expr.Unavailable, "no stream has this subject"
	case errors.Is(err, jetstream.ErrInvalidJSAck):
		return expr.Unavailable, "something other than a stream answered"
	case errors.Is(err, nats.ErrMaxPayload):
		return expr.Rejected, "the message is larger than the server's max_payload"
	case refused && slices.Contains(tooLarge, refusal.ErrorCode):
		return expr.Rejected, "the message is larger than the stream allows"
	case refused && refusal.Code/100 == 4 && refusal.Code != 408 && refusal.Code != 409 && refusal.Code != 429,
		errors.Is(err, nats.ErrPermissionViolation):
		return expr.Rejected, p.link.describe(err)
	}
	return expr.Unavailable, p.link.describe(err)
}
