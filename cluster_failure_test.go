package segno_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/store/postgres/pgtest"
)

func TestClusterTakesOverFromANodeThatLeaves(t *testing.T) {
	url, g, s := pgtest.URL(t), newGate(), &spy{}
	a := newNode(t, url, twoCalls, g.config(1))
	id := a.start(nil)
	g.await(t, 1)
	b := newNode(t, url, twoCalls, segno.Config{Partners: s.partners()})
	a.close()
	b.output(id)
	wantSame(t, "the key of the repeated call", s.calls[0].Key, g.calls[0].Key)
}

func TestClusterDrainsANode(t *testing.T) {
	url, g, s := pgtest.URL(t), newGate(), &spy{}
	a := newNode(t, url, twoCalls, g.config(1))
	id := a.start(nil)
	g.await(t, 1)
	b := newNode(t, url, twoCalls, segno.Config{Partners: s.partners()})
	drained := make(chan error, 1)
	go func() { drained <- a.Drain(soon(t)) }()
	eventually(t, "the node was draining", func() bool {
		draining, err := segno.IsDraining(a.Engine)
		a.must(err)
		return draining
	})
	close(g.open)
	a.must(<-drained)
	b.output(id)
	wantEqual(t, "the calls of each node", append(g.operations(), append([]string{"|"}, s.operations()...)...), []string{"a", "|", "b"})
}

// stall has a node stop in its next transaction, just before the commit, until resume is called.
func (n *node) stall() (stalled <-chan struct{}, resume func()) {
	reached, resumed := make(chan struct{}), make(chan struct{})
	n.beforeCommit.Store(new(sync.OnceFunc(func() {
		close(reached)
		<-resumed
	})))
	resume = sync.OnceFunc(func() { close(resumed) })
	n.t.Cleanup(resume)
	return reached, resume
}

func TestClusterFencesANodeThatStalls(t *testing.T) {
	const yaml = "partners: {s: }\noutput: ${by}\ndo: [{invoke: s.a, into: by}, wait: 10ms]"
	url, g := pgtest.URL(t), newGate()
	// Its keeper does not stall with it, so the test takes its lease away between two renewals, which are a second apart.
	a := newNode(t, url, yaml, g.config(8))
	a.noPolls.Store(true)
	a.deaf.Store(true)
	id := a.start(nil)
	g.await(t, 1)
	_, err := segno.CallsInMemory(a.Engine)
	a.must(err)
	// Its short lease has this one look for lapsed ones often. If it loses that, it only joins again.
	b := newNode(t, url+"&lease=1s", yaml, segno.Config{Partners: segno.Partners{"s": segno.Func(func(context.Context, any) (string, error) { return "b", nil })}})

	stalled, resume := a.stall()
	close(g.open)
	<-stalled
	db := pgtest.Connect(t, url)
	eventually(t, "the other node took over", func() bool {
		_, err := db.Exec(t.Context(), "update nodes set lease = now() - interval '1s' where id = 1")
		b.must(err)
		return b.instance(id).Status.Ended()
	})
	// From here on, either node may end an instance that this one waits for.
	a.noPolls.Store(false)
	a.deaf.Store(false)
	resume()
	eventually(t, "the node found that it was fenced", func() bool { return strings.Contains(a.log.String(), "lease ran out") })
	wantSame(t, "the output", a.output(id), `"b"`)
	a.output(a.start(nil))
	wantSame(t, "the number of instances", b.count(segno.Completed), 2)
}

func TestClusterIsNotHeldUpByALockedInstance(t *testing.T) {
	_, nodes := newNodes(t, 2, twoMessages, segno.Config{})
	a, b := nodes[0], nodes[1]
	a.noPolls.Store(true)
	a.deaf.Store(true)
	id := a.send("open", 1).Instance
	_, err := a.Settle(soon(t))
	a.must(err)
	stalled, resume := a.stall()
	together(t, 3, func(i int) (err error) {
		if i == 0 {
			return a.Suspend(soon(t), id)
		}
		if <-stalled; i == 1 {
			_, err = b.Send(soon(t), "p", "pay", 1)
			return err
		}
		defer resume()
		for key, began := 2, time.Now(); time.Since(began) < 300*time.Millisecond && err == nil; key++ {
			_, err = b.Send(soon(t), "p", "open", key)
		}
		if err == nil && b.fates()[segno.Held] != 0 {
			err = errors.New("a message was held for an instance that was locked")
		}
		return err
	})
	b.must(b.Resume(t.Context(), id))
	wantSame(t, "the output", b.output(id), "1")
	wantQuiet(t, b)
}

// work runs instances that each take a message between two calls, through any of the nodes, and checks that each event counted once.
func work(t *testing.T, url string, meddle func([]*node)) {
	const yaml, count = `
partners: {s: }
variables: {n: 0}
output: ${n}
correlationSets: {id: {open: message, pay: message}}
do:
  - {receive: open, createInstance: true, correlate: id}
  - flow:
      - sequence: [invoke: s.a, assign: {n: "${n + 1}"}, wait: 5ms, invoke: s.b, assign: {n: "${n + 10}"}]
      - sequence: [{receive: pay, correlate: id}, invoke: s.c, assign: {n: "${n + 100}"}]`, 120
	s := &spy{}
	var nodes []*node
	for range 3 {
		nodes = append(nodes, newNode(t, url, yaml, segno.Config{Partners: s.partners(), Limits: segno.Limits{Concurrency: 4}}))
	}
	ctx := soon(t)
	together(t, 13, func(client int) error {
		if client == 12 {
			meddle(nodes)
			return nil
		}
		for key := client; key < count; key += 12 {
			for i, operation := range []string{"open", "pay", "open"}[key%2:][:2] {
				if err := untilStored(ctx, func() error {
					_, err := nodes[(key+i)%3].Send(ctx, "p", operation, key, segno.IdempotencyKey(fmt.Sprint(key)))
					return err
				}); err != nil {
					return err
				}
			}
		}
		return nil
	})
	var all []segno.Summary
	eventually(t, "all completed", func() bool {
		all, _ = nodes[0].List(ctx, segno.Filter{Status: segno.Completed})
		return len(all) == count
	})
	for _, in := range all {
		wantSame(t, "an output", nodes[0].output(in.ID), "111")
	}
	keys := map[string]bool{}
	for _, key := range s.keys() {
		keys[key] = true
	}
	wantSame(t, "the number of idempotency keys", len(keys), 3*count)
	wantSame(t, "the number of messages", nodes[0].fates()[segno.Consumed], 2*count)
	wantSame(t, "the number of instances", nodes[0].count(""), count)
}

func TestClusterOutlivesUncertainCommits(t *testing.T) {
	work(t, pgtest.URL(t), func(nodes []*node) {
		for i, n := range nodes {
			random, left := rand.New(rand.NewPCG(1, uint64(i))), 8
			n.afterCommit.Store(new(func() error {
				if left == 0 || random.IntN(6) > 0 {
					return nil
				}
				left--
				return errors.New("the connection was lost")
			}))
		}
	})
}

func TestClusterOutlivesACrashOfPostgreSQL(t *testing.T) {
	server := pgtest.Own(t, "fsync=off")
	work(t, server.URL(), func(nodes []*node) {
		for ctx := soon(t); ctx.Err() == nil; time.Sleep(5 * time.Millisecond) {
			if done, _ := nodes[0].List(ctx, segno.Filter{Limit: 30}); len(done) == 30 {
				break
			}
		}
		if err := errors.Join(server.Crash(), server.Start()); err != nil {
			t.Error(err)
		}
	})
}
