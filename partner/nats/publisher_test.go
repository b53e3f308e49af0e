package nats_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	client "github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"go.opentelemetry.io/otel/propagation"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/partner"
	"github.com/segno/segno/partner/nats"
	"github.com/segno/segno/partner/nats/natstest"
	"github.com/segno/segno/partner/phrase"
)

const traceparent = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01"

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func want[T any](t testing.TB, got, expected T) {
	t.Helper()
	if !reflect.DeepEqual(got, expected) {
		t.Errorf("got %v, want %v", got, expected)
	}
}

func wantFault(t testing.TB, err error, name, text string) {
	t.Helper()
	if fault, ok := errors.AsType[*expr.Fault](err); !ok || fault.Name != name || !strings.Contains(fault.Message, text) {
		t.Errorf("got %v, want the fault %s with %q", err, name, text)
	}
}

func at(url string) nats.Server { return nats.Server{URLs: []string{url}} }

func newPublisher(t testing.TB, server nats.Server, subject ...phrase.Part) *nats.Publisher {
	p, err := nats.NewPublisher(server, subject)
	must(t, err)
	t.Cleanup(func() { must(t, p.Close()) })
	return p
}

func send(ctx context.Context, p *nats.Publisher, operation string, message expr.Value) error {
	_, err := p.Call(ctx, partner.Call{Partner: "events", Operation: operation, Message: message})
	return err
}

func TestAKeyIsPublishedOnce(t *testing.T) {
	t.Parallel()
	s := natstest.Start(t)
	s.AddStream("EVENTS", "shipped")
	p := newPublisher(t, at(s.URL))
	ctx := propagation.TraceContext{}.Extract(t.Context(), propagation.MapCarrier{"traceparent": traceparent})
	xml, err := expr.ParseData([]byte("<a>é</a>"))
	must(t, err)
	for _, c := range []struct {
		key       string
		message   expr.Value
		sequence  int
		duplicate bool
	}{{"7/a:1", map[string]any{"id": 1}, 1, false}, {"7/a:1", nil, 1, true}, {"k\r\nA: b", xml, 2, false}, {"k  A: b", "text", 3, false}} {
		answer, err := p.Call(ctx, partner.Call{Operation: "shipped", Key: c.key, Message: c.message})
		must(t, err)
		want[any](t, answer, map[string]any{"stream": "EVENTS", "sequence": c.sequence, "duplicate": c.duplicate})
	}
	var got []string
	for _, m := range s.Messages("EVENTS") {
		got = append(got, m.Header.Get("Nats-Msg-Id")+" "+m.Header.Get("Content-Type")+" "+string(m.Data))
		want(t, m.Header.Get("traceparent"), traceparent)
	}
	want(t, got, []string{
		`7/a:1 application/json {"id":1}`, "k%0D%0AA:%20b application/xml; charset=utf-8 <a>é</a>", `k%20%20A:%20b application/json "text"`,
	})
}

func TestAHoleStaysOneToken(t *testing.T) {
	t.Parallel()
	s := natstest.Start(t)
	s.AddStream("EVENTS", "orders.>")
	hole, err := expr.Compile("message", &expr.Context{Declared: func(string) bool { return true }})
	must(t, err)
	p := newPublisher(t, at(s.URL), phrase.Part{Text: "orders."}, phrase.Part{Hole: hole})
	for _, value := range []any{
		"../x", "a.b", "*", ">", "a b", "a\tb", "a\r\nPING", "a\x00", "a\u2028", "\xff", "", strings.Repeat("a", 2045), strings.Repeat("a", 5000),
		nil, []any{1}, map[string]any{},
	} {
		wantFault(t, send(t.Context(), p, "op", value), expr.InvalidMessage, "subject")
	}
	for _, value := range []any{"a?b=c", "$(cmd)", "-rf", "größe", 7} {
		must(t, send(t.Context(), p, "op", value))
	}
	var subjects []string
	for _, m := range s.Messages("EVENTS") {
		subjects = append(subjects, m.Subject)
	}
	want(t, subjects, []string{"orders.a?b=c", "orders.$(cmd)", "orders.-rf", "orders.größe", "orders.7"})

	p = newPublisher(t, at(s.URL), phrase.Part{Hole: hole}, phrase.Part{Text: ".new"})
	wantFault(t, send(t.Context(), p, "op", "$JS"), expr.InvalidMessage, "NATS's own")
	wantFault(t, send(t.Context(), newPublisher(t, at(s.URL)), "a b", 1), expr.InvalidMessage, "not a valid subject")
}

// addSilentStream keeps a publisher from giving up on a subscriber that is slow to answer.
func addSilentStream(t *testing.T, s *natstest.Server, subject string) {
	_, err := s.JetStream.CreateStream(t.Context(), jetstream.StreamConfig{Name: "SILENT", Subjects: []string{subject}, NoAck: true})
	must(t, err)
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	denied := &server.Permissions{Publish: &server.SubjectPermission{Deny: []string{"forbidden"}}}
	s := natstest.StartWith(t, server.Options{MaxPayload: 8192, NoAuthUser: "u", Users: []*server.User{{Username: "u", Password: "p", Permissions: denied}}})
	_, err := s.JetStream.CreateStream(t.Context(), jetstream.StreamConfig{
		Name: "SMALL", Subjects: []string{"small", "forbidden"}, MaxMsgSize: 200, MaxMsgs: 1, Discard: jetstream.DiscardNew,
	})
	must(t, err)
	addSilentStream(t, s, "nonsense")
	_, err = s.JetStream.Conn().Subscribe("nonsense", func(m *client.Msg) { _ = m.Respond([]byte("hello")) })
	must(t, err)
	_, err = s.JetStream.Conn().SubscribeSync("overheard")
	must(t, err)
	must(t, s.JetStream.Conn().Flush())

	p := newPublisher(t, at(s.URL))
	wantFault(t, send(t.Context(), p, "small", strings.Repeat("a", 300)), expr.Rejected, "larger than the stream")
	wantFault(t, send(t.Context(), p, "small", strings.Repeat("a", 9000)), expr.Rejected, "max_payload")
	wantFault(t, send(t.Context(), p, "forbidden", 1), expr.Rejected, "Permissions Violation")
	wantFault(t, send(t.Context(), p, "nonsense", 1), expr.Unavailable, "other than a stream")
	wantFault(t, send(t.Context(), p, "unknown", 1), expr.Unavailable, "no stream")
	wantFault(t, send(t.Context(), p, "overheard", 1), expr.Unavailable, "no stream")
	must(t, send(t.Context(), p, "small", 1))
	wantFault(t, send(t.Context(), p, "small", 2), expr.Unavailable, "maximum messages")
}

func TestACallThatFailedIsNotSentLater(t *testing.T) {
	t.Parallel()
	s := natstest.Start(t)
	s.AddStream("EVENTS", "op")
	s.Stop()
	p := newPublisher(t, at(s.URL))
	for range 2 {
		wantFault(t, send(t.Context(), p, "op", "lost"), expr.Unavailable, "")
		s.Start()
		must(t, send(t.Context(), p, "op", "sent"))
		s.Stop()
	}
	s.Start()
	messages := s.Messages("EVENTS")
	want(t, len(messages), 2)
	for _, m := range messages {
		want(t, string(m.Data), `"sent"`)
	}
}

// listen serves each connection with a function, and returns the URL.
func listen(t *testing.T, serve func(net.Conn)) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		for {
			c, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer c.Close()
				serve(c)
			}()
		}
	}()
	return "nats://" + listener.Addr().String()
}

func TestACallThatTimedOutWhileConnectingIsNotSentLater(t *testing.T) {
	t.Parallel()
	s := natstest.Start(t)
	s.AddStream("EVENTS", "op")
	answer := make(chan struct{})
	p := newPublisher(t, at(listen(t, func(c net.Conn) {
		<-answer
		if behind, err := net.Dial("tcp", strings.TrimPrefix(s.URL, "nats://")); err == nil {
			defer behind.Close()
			go func() { _, _ = io.Copy(c, behind) }()
			_, _ = io.Copy(behind, c)
		}
	})))
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	wantFault(t, send(ctx, p, "op", "late"), expr.Timeout, "in time")
	close(answer)
	must(t, send(t.Context(), p, "op", "sent"))
	want(t, len(s.Messages("EVENTS")), 1)
}

func TestAServerThatIsNotNATSIsUnavailable(t *testing.T) {
	t.Parallel()
	for _, greeting := range []string{"", "HTTP/1.1 400 Bad Request\r\n\r\n", "INFO {\r\n", "\x00\xff\n", "INFO {}\r\nMSG\r\n"} {
		p := newPublisher(t, at(listen(t, func(c net.Conn) { fmt.Fprint(c, greeting) })))
		wantFault(t, send(t.Context(), p, "op", 1), expr.Unavailable, "cannot connect")
	}
}

func TestCloseLetsACallFinish(t *testing.T) {
	t.Parallel()
	s := natstest.Start(t)
	p := newPublisher(t, at(s.URL))
	addSilentStream(t, s, "op")
	_, err := s.JetStream.Conn().Subscribe("op", func(m *client.Msg) {
		_ = p.Close()
		_ = m.Respond([]byte(`{"stream":"S","seq":1}`))
	})
	must(t, err)
	must(t, s.JetStream.Conn().Flush())
	must(t, send(t.Context(), p, "op", 1))
}
