package segno_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/segno/segno"
	"github.com/segno/segno/store/postgres/pgtest"
)

// stallWithoutLocks is stall for a transaction that has yet to ask the database anything. A machine that is
// too slow to have one stalls another, which ends by itself.
func (n *node) stallWithoutLocks(db *pgx.Conn) (stalled <-chan struct{}, resume func()) {
	reached, resumed := make(chan struct{}), make(chan struct{})
	resume = sync.OnceFunc(func() { close(resumed) })
	n.t.Cleanup(resume)
	began := time.Now()
	n.beforeCommit.Store(new(func() {
		var locked bool
		err := db.QueryRow(context.Background(), `select exists (select from pg_locks where classid = 'store'::regclass and objid = 0)`).Scan(&locked)
		switch {
		case err != nil:
			n.t.Error(err)
		case locked && time.Since(began) < time.Second:
			return
		case locked:
			time.AfterFunc(50*time.Millisecond, resume)
		}
		n.beforeCommit.Store(nil)
		close(reached)
		<-resumed
	}))
	return reached, resume
}

func TestClusterLetsNodesVisitABusyLoneNode(t *testing.T) {
	// Two instances count all the items, so both nodes work on the same rows.
	const yaml = `
variables: {items: 0}
correlationSets: {id: {open: message, item: message}}
do:
  - {receive: open, createInstance: true, correlate: id}
  - while: ${true}
    do:
      - {receive: item, correlate: id}
      - assign: {items: "${items + 1}"}`
	url, config := pgtest.URL(t), segno.Config{}
	lone := newNode(t, url, yaml, config)
	ids := []string{lone.send("open", 0).Instance, lone.send("open", 1).Instance}
	var pairs atomic.Int64
	// A second node is sent repeats. Otherwise there is no idempotency key, to look for which would take a round trip.
	sendPair := func(to ...*node) error {
		pair := pairs.Add(1)
		for item := range 2 {
			var once []segno.Option
			if len(to) > 1 {
				once = append(once, segno.IdempotencyKey(fmt.Sprint(pair, "/", item)))
			}
			for _, n := range to {
				if _, err := n.Send(soon(t), "p", "item", item, once...); err != nil {
					return err
				}
			}
		}
		return nil
	}
	var load sync.WaitGroup
	var over atomic.Bool
	errs := make([]error, 4)
	for i := range errs {
		load.Go(func() {
			for !over.Load() && errs[i] == nil {
				errs[i] = sendPair(lone)
			}
		})
	}
	stop := func() {
		over.Store(true)
		load.Wait()
	}
	defer stop()
	db := pgtest.Connect(t, url)
	for range 3 {
		before := pairs.Load()
		eventually(t, "the lone node was busy", func() bool { return pairs.Load() > before+20 })
		stalled, resume := lone.stallWithoutLocks(db)
		defer resume()
		<-stalled
		visitor := newNode(t, url, yaml, config)
		together(t, 2, func(int) error { return sendPair(visitor) })
		resume()
		together(t, 4, func(int) error { return errors.Join(sendPair(visitor, lone), sendPair(lone, visitor)) })
		visitor.close()
		wantQuiet(t, visitor)
	}
	stop()
	lone.must(errors.Join(errs...))
	_, err := lone.Settle(soon(t))
	lone.must(err)
	for _, id := range ids {
		wantSame(t, "the count", lone.instance(id).Variables["items"].String(), fmt.Sprint(pairs.Load()))
	}
	wantQuiet(t, lone)
}

func TestALoneNodeFindsMessagesUnderKeysThatItPresumedUnused(t *testing.T) {
	s := &spy{}
	n := newNode(t, pgtest.URL(t), `
partners: {s: }
output: ${paid}
correlationSets: {id: {s.echo: message, pay: message}}
do: [invoke: s.first, {invoke: s.echo, with: "${input}", correlate: id}, {receive: pay, correlate: id, into: paid}]`, segno.Config{Partners: s.partners()})
	ids := make([]string, 40)
	for i := range ids {
		n.send("pay", i)
	}
	// A new engine knows nothing of those keys.
	n.restart()
	together(t, len(ids), func(i int) (err error) {
		ids[i], err = n.Start(soon(t), "p", i)
		return err
	})
	for i, id := range ids {
		wantSame(t, "the output", n.output(id), fmt.Sprint(i))
	}
	wantSame(t, "the number of calls", len(s.operations()), 2*len(ids))
	wantQuiet(t, n)
}
