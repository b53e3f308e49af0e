package durability_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/segno/segno/partner/nats/natstest"
	"github.com/segno/segno/server/api"
)

const relayYAML = `segno: 1
process: relay
partners: {events: }
do:
  - {receive: place, createInstance: true, into: order}
  - {invoke: events.shipped, with: "${order}", retry: {attempts: 20, delay: 20ms}}
`

// newRelay returns a server that takes the subject placed, and a NATS that has streams for that and for shipped.
func newRelay(t testing.TB, process string) (*node, *natstest.Server) {
	queue := natstest.Start(t)
	queue.AddStream("IN", "placed")
	queue.AddStream("OUT", "shipped")
	return newNode(t, "--store", storeFile(t), writeFolder(t, map[string]string{
		"relay.yaml":    process,
		"bindings.yaml": fmt.Sprintf("partners: {events: {nats: %q}}\nsources: [{nats: %[1]q, subject: placed, to: relay.place}]", queue.URL),
	})), queue
}

func TestKillingTheServerTakesAndPublishesEachNATSMessageOnce(t *testing.T) {
	t.Parallel()
	const unreadable, ordersPerKill = "{", 20
	kills := scale(4, 60)
	n, queue := newRelay(t, relayYAML)
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()

	var orders, fates []string
	// A plain subscriber sees every attempt to publish, those that the stream drops as duplicates too.
	attempts := make(chan *nats.Msg, 100*ordersPerKill*kills)
	_, err := queue.JetStream.Conn().ChanSubscribe("shipped", attempts)
	must(t, err)
	seen, repeats := map[string]bool{}, 0
	awaitShipped := func(count int) {
		for len(seen) < count {
			select {
			case m := <-attempts:
				if seen[string(m.Data)] {
					repeats++
				}
				seen[string(m.Data)] = true
			case <-ctx.Done():
				n.kill()
				t.Fatalf("the work has stalled:\n%s", &n.log)
			}
		}
	}
	for range kills {
		queue.Publish("placed", unreadable)
		fates = append(fates, `dead "{"`)
		for range ordersPerKill {
			order := fmt.Sprint(1000 + len(orders))
			orders, fates = append(orders, order), append(fates, "consumed "+order)
			queue.Publish("placed", order)
		}
		n.start()
		awaitShipped(len(orders) - ordersPerKill/2)
		n.kill()
	}
	n.start()
	awaitShipped(len(orders))
	for range time.Tick(10 * time.Millisecond) {
		var page api.Instances
		if must(t, n.ask(ctx, "/v1/instances?status=waiting&limit=1", "", nil, &page)); len(page.Instances) == 0 {
			break
		}
	}

	t.Logf("%d kills had %d messages published again", kills, repeats)
	var shipped, taken []string
	for _, m := range queue.Messages("OUT") {
		shipped = append(shipped, string(m.Data))
	}
	want(t, "what was published", slices.Sorted(slices.Values(shipped)), orders)
	for after := ""; ; {
		var page api.Messages
		must(t, n.ask(ctx, "/v1/messages?limit=1000"+after, "", nil, &page))
		for _, m := range page.Messages {
			taken = append(taken, m.Fate+" "+string(m.Body))
		}
		if after = "&after=" + page.Next; page.Next == "" {
			break
		}
	}
	want(t, "what was taken, in order", taken, fates)
}

// BenchmarkNATSSource has each message start an instance, which ends at once.
func BenchmarkNATSSource(b *testing.B) {
	process, _, _ := strings.Cut(relayYAML, "  - {invoke")
	n, queue := newRelay(b, process)
	queue.Publish("placed", slices.Repeat([]string{`{"id": 1}`}, b.N)...)
	stream, err := queue.JetStream.Stream(b.Context(), "IN")
	must(b, err)
	n.start()
	b.ResetTimer()
	for taken := 0; taken < b.N; time.Sleep(5 * time.Millisecond) {
		for consumer := range stream.ListConsumers(b.Context()).Info() {
			taken = int(consumer.AckFloor.Stream)
		}
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "messages/s")
}
