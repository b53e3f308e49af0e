//go:build unix

package durability_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/segno/segno/server/api"
	"github.com/segno/segno/store/postgres/pgtest"
)

const tallyYAML = `segno: 1
process: tally
correlationSets: {id: {add: message, ask: message, close: message}}
output: ${key}
do:
  - {receive: add, createInstance: true, correlate: id, into: key}
  - {receive: add, correlate: id}
  - {receive: ask, correlate: id}
  - {receive: close, correlate: id}
  - {reply: ask, with: "${key}"}
`

func TestClusterStartsAKeyOnceAndAnswersThroughAnyNode(t *testing.T) {
	t.Parallel()
	const operations = "/v1/processes/tally/operations/"
	keys, folder := scale(60, 2000), writeFolder(t, map[string]string{"tally.yaml": tallyYAML})
	c := newCluster(t, pgtest.URL(t), folder, folder)
	c.start()
	must(t, inParallel(keys, 4, func(key int) error {
		receipts := make([]api.Receipt, 2)
		if err := inParallel(2, 2, func(i int) error { return c.nodes[i].ask(c.ctx, operations+"add", "", key, &receipts[i]) }); err != nil {
			return err
		}
		if a, b := receipts[0].Instance, receipts[1].Instance; a == nil || b == nil || *a != *b {
			return fmt.Errorf("the messages with the key %d did not go to one instance: %+v", key, receipts)
		}
		// The request is stored before the other node takes the message that makes the reply.
		asker, other, reply := c.nodes[key%2], c.nodes[1-key%2], -1
		var request struct{ ID string }
		status, data, err := exchange(c.ctx, asker.url+operations+"ask?wait=0s", "", key)
		if err = cmp.Or(err, json.Unmarshal(data, &request)); err != nil || status != http.StatusGatewayTimeout {
			return errors.Join(err, fmt.Errorf("a request that has no reply yet got %d %s", status, data))
		}
		err = inParallel(2, 2, func(i int) error {
			if i == 0 {
				return asker.ask(c.ctx, "/v1/messages/"+request.ID+"/reply?wait=1m", "", nil, &reply)
			}
			return other.ask(c.ctx, operations+"close", "", key, new(api.Receipt))
		})
		if err == nil && reply != key {
			return fmt.Errorf("the reply for the key %d is %d", key, reply)
		}
		return err
	}))
	want(t, "instances", len(c.outputs("tally")), keys)
}

// takeOver kills a node that has a call in flight and a timer set, and returns how long another took to make that call again and to fire that timer.
func takeOver(t testing.TB, url string) (call, timer time.Duration) {
	type arrival struct {
		key string
		at  time.Time
	}
	held, noted := make(chan arrival, 8), make(chan arrival, 8)
	var called atomic.Bool
	partner := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		a := arrival{r.Header.Get("Idempotency-Key"), time.Now()}
		if r.URL.Path == "/note" {
			noted <- a
		} else if held <- a; !called.Swap(true) {
			<-r.Context().Done()
		}
	}))
	t.Cleanup(partner.Close)
	folder := writeFolder(t, map[string]string{
		"call.yaml":     "segno: 1\nprocess: call\npartners: {s: }\ndo: [invoke: s.hold]",
		"timer.yaml":    "segno: 1\nprocess: timer\npartners: {s: }\ndo: [wait: 500ms, invoke: s.note]",
		"bindings.yaml": fmt.Sprintf("partners: {s: {http: %q}}", partner.URL),
	})
	c := newCluster(t, url, folder, folder)
	defer c.kill()
	c.start()
	next := func(arrivals chan arrival) arrival {
		c.await("a call came", func() bool { return len(arrivals) > 0 })
		return <-arrivals
	}
	c.begin("call")
	first := next(held)
	c.begin("timer")
	died := time.Now()
	c.nodes[0].kill()

	again := next(held)
	want(t, "the key of the call that was made again", again.key, first.key)
	fired := next(noted)
	c.awaitCompleted(c.connect(), 2)
	return again.at.Sub(died), fired.at.Sub(died)
}

func TestClusterTakesOverADeadNodesCallsAndTimers(t *testing.T) {
	t.Parallel()
	takeOver(t, pgtest.URL(t)+shortLease)
}

// BenchmarkClusterTakeover has the default lease, unless it is -short. Its timer is due half a second after the kill.
func BenchmarkClusterTakeover(b *testing.B) {
	var calls, timers []time.Duration
	for b.Loop() {
		url := pgtest.URL(b)
		if testing.Short() {
			url += shortLease
		}
		call, timer := takeOver(b, url)
		calls, timers = append(calls, call), append(timers, timer)
	}
	b.ReportMetric(slices.Max(calls).Seconds(), "s/call")
	b.ReportMetric(slices.Max(timers).Seconds(), "s/timer")
}

// BenchmarkClusterScaling has each instance make two calls of 400 ms, of which a node makes 8 at once. All starts go through one node.
func BenchmarkClusterScaling(b *testing.B) {
	instances := 192
	if testing.Short() {
		instances = 4
	}
	var one, three time.Duration
	for b.Loop() {
		one, three = one+timeSlowCalls(b, 1, instances), three+timeSlowCalls(b, 3, instances)
	}
	ratio := one.Seconds() / three.Seconds()
	b.ReportMetric(float64(b.N*instances)/one.Seconds(), "instances/s-on-1")
	b.ReportMetric(float64(b.N*instances)/three.Seconds(), "instances/s-on-3")
	if b.ReportMetric(ratio, "times"); ratio < 2.5 && !testing.Short() {
		b.Errorf("three nodes did only %.2f times the work of one", ratio)
	}
}

func timeSlowCalls(b *testing.B, nodes, instances int) time.Duration {
	const concurrency = 8
	var mu sync.Mutex
	var calls, inFlight, most int
	note := func(change int) {
		mu.Lock()
		defer mu.Unlock()
		inFlight += change
		calls, most = calls+max(change, 0), max(most, inFlight)
	}
	partner := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		note(1)
		defer note(-1)
		time.Sleep(400 * time.Millisecond)
	}))
	folder := writeFolder(b, map[string]string{
		"slow.yaml":     "segno: 1\nprocess: slow\npartners: {s: }\ndo: [invoke: s.a, invoke: s.b]",
		"bindings.yaml": fmt.Sprintf("partners: {s: {http: %q, concurrency: %d}}", partner.URL, concurrency),
	})
	c := newCluster(b, pgtest.URL(b), slices.Repeat([]string{folder}, nodes)...)
	defer c.kill()
	c.start()
	db, began := c.connect(), time.Now()
	must(b, inParallel(instances, 16, func(i int) error { return c.nodes[0].ask(c.ctx, "/v1/processes/slow/instances", "", i, new(any)) }))
	c.awaitCompleted(db, instances)
	took := time.Since(began)
	partner.Close()
	want(b, "calls", calls, 2*instances)
	want(b, "the calls in flight kept within the nodes' concurrency", most <= nodes*concurrency, true)
	return took
}
