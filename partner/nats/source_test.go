package nats_test

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"time"

	client "github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"go.opentelemetry.io/otel/trace"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/partner"
	"github.com/segno/segno/partner/nats"
	"github.com/segno/segno/partner/nats/natstest"
)

// taker is a sink and a log. It knows no keys, so that a test sees every delivery.
type taker struct {
	t      *testing.T
	queue  nats.Queue
	offers chan offer
	lines  chan string
	mark   string
}

type offer struct {
	partner.Delivery
	trace   string
	verdict chan error
}

func newTaker(t *testing.T, subject string) *taker {
	return &taker{t: t, queue: nats.Queue{Subject: subject, Durable: "mine"}, offers: make(chan offer), lines: make(chan string, 100)}
}

func (k *taker) run(s *natstest.Server) (stop func()) {
	source, err := nats.NewSource(at(s.URL), k.queue)
	must(k.t, err)
	ctx, cancel := context.WithCancel(k.t.Context())
	var running sync.WaitGroup
	running.Go(func() { source.Run(ctx, k, slog.New(slog.NewTextHandler(k, nil))) })
	k.t.Cleanup(running.Wait)
	return func() { cancel(); running.Wait() }
}

func (k *taker) Deliver(ctx context.Context, d partner.Delivery) (partner.Receipt, error) {
	return partner.Receipt{}, k.commit(ctx, d)
}

func (k *taker) commit(ctx context.Context, d partner.Delivery) error {
	o := offer{d, trace.SpanContextFromContext(ctx).TraceID().String(), make(chan error, 1)}
	select {
	case k.offers <- o:
	case <-ctx.Done():
		return ctx.Err()
	}
	select {
	case err := <-o.verdict:
		if err == nil {
			k.mark = d.Mark
		}
		return err
	case <-k.t.Context().Done():
		return ctx.Err()
	}
}

func (k *taker) Mark(context.Context) (string, error)  { return k.mark, nil }
func (k *taker) SetMark(context.Context, string) error { return errors.ErrUnsupported }
func (k *taker) MessageLimit() int                     { return 80 }

func (k *taker) Write(line []byte) (int, error) {
	k.lines <- string(line)
	return len(line), nil
}

func receive[T any](t *testing.T, from chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(time.Minute):
		t.Fatal("nothing came")
	}
	return value
}

// next holds that the next delivery has this body, and leaves it undecided.
func (k *taker) next(body string) offer {
	k.t.Helper()
	o := receive(k.t, k.offers)
	want(k.t, expr.Text(o.Body), body)
	return o
}

func (k *taker) take(bodies ...string) (last offer) {
	k.t.Helper()
	for _, body := range bodies {
		last = k.next(body)
		last.verdict <- nil
	}
	return last
}

func (k *taker) awaitLog(text string) {
	k.t.Helper()
	for line := ""; !strings.Contains(line, text); {
		line = receive(k.t, k.lines)
	}
}

func TestOrderOutlastsAFailedCommitAndACrash(t *testing.T) {
	t.Parallel()
	s, k := natstest.Start(t), newTaker(t, "orders.placed")
	s.AddStream("ORDERS", "orders.*")
	s.Publish("orders.other", "0")
	s.Publish("orders.placed", "1", "2", "3", "4")
	stop := k.run(s)
	k.take("1")
	failed := k.next("2")
	consumer, err := s.JetStream.Consumer(t.Context(), "ORDERS", "mine")
	must(t, err)
	want(t, consumer.CachedInfo().NumAckPending, 1)
	failed.verdict <- errors.New("the disk is full")
	k.awaitLog("the disk is full")
	want(t, k.take("2").Key, failed.Key)

	cutOff := k.next("3")
	cutOff.verdict <- context.Canceled
	stop()
	k.run(s)
	want(t, k.take("3").Key, cutOff.Key)
	k.take("4")
}

func TestAMessageWhoseAcknowledgementIsLostDoesNothingMore(t *testing.T) {
	t.Parallel()
	s, k := natstest.Start(t), newTaker(t, "orders")
	s.AddStream("ORDERS", "orders")
	s.Publish("orders", "1", "2")
	k.run(s)
	first := k.next("1")
	s.Stop()
	first.verdict <- nil
	k.awaitLog("cannot connect")
	s.Start()
	k.take("2")
	k.awaitLog("again")
}

func TestAnUnreadableMessageDoesNotBlockTheQueue(t *testing.T) {
	t.Parallel()
	s, k := natstest.Start(t), newTaker(t, "orders")
	s.AddStream("ORDERS", "orders")
	s.Publish("orders", "{no", "\xff", `"`+strings.Repeat("a", 80)+`"`)
	for _, m := range []*client.Msg{
		{Subject: "orders", Header: client.Header{"Status": {"404"}}},
		{Subject: "orders", Header: client.Header{"Traceparent": {traceparent}}, Data: []byte("\xff\xfe<\x00a\x00>\x00\xe9\x00<\x00/\x00a\x00>\x00")},
	} {
		_, err := s.JetStream.PublishMsg(t.Context(), m)
		must(t, err)
	}
	k.run(s)
	for _, shown := range []string{"{no", "\uFFFD", `"aaaaaaaaa`, ""} {
		if o := k.take(shown); o.Unreadable == nil || !o.KeepRefused {
			t.Errorf("%q is not kept as a dead message", shown)
		}
	}
	o := receive(t, k.offers)
	must(t, o.Unreadable)
	want(t, string(expr.JSON(o.Body)), `"<a>é</a>"`)
	want(t, o.trace, traceparent[3:35])
}

func TestStreamsAndConsumersComeAndGo(t *testing.T) {
	t.Parallel()
	for _, retention := range []jetstream.RetentionPolicy{jetstream.LimitsPolicy, jetstream.WorkQueuePolicy} {
		t.Run(retention.String(), func(t *testing.T) {
			t.Parallel()
			s, k := natstest.Start(t), newTaker(t, "orders")
			fill := func(bodies ...string) {
				_, err := s.JetStream.CreateStream(t.Context(), jetstream.StreamConfig{Name: "ORDERS", Subjects: []string{"orders"}, Retention: retention})
				must(t, err)
				s.Publish("orders", bodies...)
			}
			stop := k.run(s)
			k.awaitLog("no stream has the subject orders")
			fill("1", "2", "3")
			first := k.take("1")
			k.take("2")
			third := k.next("3")
			must(t, s.JetStream.DeleteConsumer(t.Context(), "ORDERS", "mine"))
			third.verdict <- nil
			s.Publish("orders", "4")
			k.take("4")

			must(t, s.JetStream.DeleteStream(t.Context(), "ORDERS"))
			k.awaitLog("no stream has the subject orders")
			stop()
			fill("5", "6", "7", "8", "9")
			k.run(s)
			if k.take("5").Key == first.Key {
				t.Error("a message of the new stream has the key of one of the old")
			}
			k.take("6", "7", "8", "9")
		})
	}
}

func TestAConsumerThatIsThereIsTakenOnlyIfItFits(t *testing.T) {
	t.Parallel()
	s := natstest.Start(t)
	s.AddStream("ORDERS", "orders.*")
	s.Publish("orders.placed", "1", "2")
	for reason, config := range map[string]jetstream.ConsumerConfig{
		"not for the subject": {Durable: "other", FilterSubject: "orders.paid"},
		"alone":               {Durable: "all"},
		"explicit":            {Durable: "careless", FilterSubject: "orders.placed", AckPolicy: jetstream.AckNonePolicy},
		"":                    {Durable: "prepared", FilterSubject: "orders.placed", DeliverPolicy: jetstream.DeliverLastPolicy, MaxDeliver: 3},
	} {
		consumer, err := s.JetStream.CreateConsumer(t.Context(), "ORDERS", config)
		must(t, err)
		k := newTaker(t, "orders.placed")
		k.queue.Durable = config.Durable
		if k.run(s); reason != "" {
			k.awaitLog(reason)
			continue
		}
		k.take("2")
		info, err := consumer.Info(t.Context())
		must(t, err)
		want(t, []int{info.Config.MaxAckPending, info.Config.MaxDeliver}, []int{1, -1})
	}
}

func TestASubjectOfTwoStreamsNeedsOneChosen(t *testing.T) {
	t.Parallel()
	s, k := natstest.Start(t), newTaker(t, "orders.*")
	s.AddStream("EAST", "orders.east")
	s.AddStream("WEST", "orders.west")
	s.Publish("orders.east", "1")
	s.Publish("orders.west", "2")
	stop := k.run(s)
	k.awaitLog("spans the streams EAST, WEST")
	stop()
	k.queue.Stream = "WEST"
	k.run(s)
	k.take("2")
}
