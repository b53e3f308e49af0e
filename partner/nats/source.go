package nats

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"go.opentelemetry.io/otel/propagation"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/partner"
)

const (
	firstPause, longestPause = 50 * time.Millisecond, time.Second
	// pullWait is how long a request for a message stands. Its expiry shows that the consumer is still there.
	pullWait = 2 * time.Second
	// shownBytes is the most that is kept of a body that cannot be read.
	shownBytes = 64 << 10
)

// Queue says which messages a source takes.
type Queue struct {
	// Subject may hold wildcards. If Stream is empty, it is the one that has the subject.
	Subject, Stream string
	// Durable is the consumer's name.
	Durable string
}

// Source takes the messages of a durable pull consumer, one at a time.
type Source struct {
	Queue
	server Server
}

// NewSource does not connect, and reads no file.
func NewSource(server Server, queue Queue) (*Source, error) {
	if err := checkSubject(queue.Subject, true); err != nil {
		return nil, errors.New(server.describe(err))
	}
	if err := server.check(); err != nil {
		return nil, err
	}
	return &Source{queue, server}, nil
}

// Run implements partner.Source. A failure that lasts is logged once, and so is its end.
func (s *Source) Run(ctx context.Context, sink partner.Sink, log *slog.Logger) {
	link := &link{Server: s.server}
	defer link.close()
	pause, trouble := firstPause, ""
	working := func() {
		if trouble != "" {
			log.Info("taking messages from NATS again")
		}
		pause, trouble = firstPause, ""
	}
	for {
		err := link.use(ctx, "", func(ctx context.Context, c *connection) error { return s.consume(ctx, c, sink, working) })
		if ctx.Err() != nil {
			return
		}
		if reason := s.server.describe(err); reason != trouble {
			trouble = reason
			log.Warn("cannot take messages from NATS, and will keep trying", "error", reason)
		}
		select {
		case <-time.After(pause):
			pause = min(2*pause, longestPause)
		case <-ctx.Done():
			return
		}
	}
}

// consume takes messages until something fails. A message that is not committed stays unacknowledged, and is the next to come.
func (s *Source) consume(ctx context.Context, c *connection, sink partner.Sink, working func()) error {
	mark, err := sink.Mark(ctx)
	if err != nil {
		return err
	}
	last := parseMark(mark)
	stream, err := s.attach(ctx, c.js, last)
	if err != nil {
		return err
	}
	inbox := make(chan *nats.Msg, 8)
	subscription, err := c.ChanSubscribe(c.NewInbox(), inbox)
	if err != nil {
		return err
	}
	defer func() { _ = subscription.Unsubscribe() }() // it fails only if the connection has gone
	request := &nats.Msg{
		Subject: jetstream.DefaultAPIPrefix + "CONSUMER.MSG.NEXT." + stream.Config.Name + "." + s.Durable,
		Reply:   subscription.Subject, Data: fmt.Appendf(nil, `{"batch":1,"expires":%d}`, pullWait),
	}
	for {
		message, err := pull(ctx, c, request, inbox)
		if err == nil && message != nil {
			last, err = take(ctx, sink, message, stream.Created, last)
		}
		if err != nil {
			return err
		}
		working()
	}
}

// pull returns the next message, or nil if none came in time. The client's own Fetch takes an empty message
// with a header called Status for a word from the server, and so would never get past one.
func pull(ctx context.Context, c *connection, request *nats.Msg, inbox <-chan *nats.Msg) (*nats.Msg, error) {
	if err := c.PublishMsg(request); err != nil {
		return nil, err
	}
	select {
	case message := <-inbox:
		switch status := message.Header.Get("Status"); {
		case message.Reply != "":
			return message, nil
		case status == "408":
			return nil, nil
		default:
			return nil, fmt.Errorf("the consumer has stopped: %s", strings.TrimSpace(status+" "+message.Header.Get("Description")))
		}
	case <-time.After(pullWait + patience):
		return nil, errors.New("the consumer does not answer")
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// take commits a message, unless it is the last one again, and only then acknowledges it.
func take(ctx context.Context, sink partner.Sink, message *nats.Msg, created time.Time, last position) (position, error) {
	about, err := message.Metadata()
	if err != nil {
		return last, err
	}
	at := position{stream: about.Stream, created: created.UnixNano(), stored: about.Timestamp.UnixNano(), sequence: about.Sequence.Stream}
	if at.key() != last.key() {
		d := read(message.Data, sink.MessageLimit())
		d.Key, d.Mark, d.KeepRefused = at.key(), at.mark(), true
		if _, err := sink.Deliver(traced(ctx, message.Header), d); err != nil {
			return last, fmt.Errorf("message %d of the stream %s is not taken yet: %w", at.sequence, at.stream, err)
		}
	}
	return at, message.Ack()
}

func read(data []byte, limit int) (d partner.Delivery) {
	if len(data) > limit {
		d.Unreadable = fmt.Errorf("it has %d bytes, and the limit is %d", len(data), limit)
	} else {
		d.Body, d.Unreadable = expr.ParseData(data)
	}
	if d.Unreadable != nil {
		// As JSON, a byte can take six.
		d.Body = strings.ToValidUTF8(string(data[:min(len(data), shownBytes, limit/8)]), "\uFFFD")
	}
	return d
}

// traced adds a message's trace context. Letter case counts in NATS's headers, and publishers differ in it.
func traced(ctx context.Context, header nats.Header) context.Context {
	carrier := propagation.MapCarrier{}
	for name := range header {
		carrier[strings.ToLower(name)] = header.Get(name)
	}
	return propagation.TraceContext{}.Extract(ctx, carrier)
}
