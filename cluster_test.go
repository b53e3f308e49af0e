package segno_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/store/postgres/pgtest"
)

func TestClusterStartsOneInstanceForAKey(t *testing.T) {
	_, nodes := newNodes(t, 3, twoMessages, segno.Config{})
	var started atomic.Int32
	together(t, 90, func(i int) error {
		_, err := nodes[i%3].Send(soon(t), "p", "open", i/3)
		if fault, ok := errors.AsType[*segno.Fault](err); ok && fault.Name == "duplicate" {
			return nil
		}
		started.Add(1)
		return err
	})
	wantSame(t, "the number of starts", started.Load(), 30)
	wantSame(t, "the number of instances", nodes[0].count(""), 30)
	wantQuiet(t, nodes...)
}

func TestClusterTakesARepeatOnce(t *testing.T) {
	_, nodes := newNodes(t, 3, "do: []", segno.Config{})
	ids := make([]string, 60)
	together(t, len(ids), func(i int) (err error) {
		ids[i], err = nodes[i%3].Start(soon(t), "p", nil, segno.IdempotencyKey(fmt.Sprint(i/3)))
		return err
	})
	for i, id := range ids {
		wantSame(t, "the id of a repeat", id, ids[i/3*3])
	}
	wantSame(t, "the number of instances", nodes[0].count(""), 20)
}

func TestClusterLosesNoMessageThatRacesAClaim(t *testing.T) {
	// The key is claimed in the step after an answer, for which no node can lock it ahead.
	s := &spy{}
	_, nodes := newNodes(t, 3, `
partners: {s: }
output: ${paid}
correlationSets: {id: {s.echo: message, pay: message}}
do: [invoke: s.first, {invoke: s.echo, with: "${input}", correlate: id}, {receive: pay, correlate: id, into: paid}]`, segno.Config{Partners: s.partners()})
	ids := make([]string, 60)
	together(t, 2*len(ids), func(i int) (err error) {
		if i%2 == 0 {
			ids[i/2], err = nodes[i%3].Start(soon(t), "p", i/2)
		} else {
			_, err = nodes[i%3].Send(soon(t), "p", "pay", i/2)
		}
		return err
	})
	for i, id := range ids {
		wantSame(t, "the output", nodes[i%3].output(id), fmt.Sprint(i))
	}
	wantQuiet(t, nodes...)
}

func TestClusterLosesNoMessageThatRacesARelease(t *testing.T) {
	// Each instance takes two items with a call between them, and ends. The next item starts another.
	s := &spy{}
	_, nodes := newNodes(t, 3, `
partners: {s: }
correlationSets: {id: {item: message}}
do: [{receive: item, createInstance: true, correlate: id}, invoke: s.a, {receive: item, correlate: id}, invoke: s.b]`, segno.Config{Partners: s.partners()})
	together(t, 12, func(i int) error {
		for range 10 {
			if _, err := nodes[i%3].Send(soon(t), "p", "item", i%2); err != nil {
				return err
			}
		}
		return nil
	})
	eventually(t, "all completed", func() bool { return nodes[0].count(segno.Completed) == 60 })
	wantSame(t, "the number consumed", nodes[0].fates()[segno.Consumed], 120)
	wantSame(t, "the number of calls", len(s.operations()), 120)
	wantQuiet(t, nodes...)
}

func TestClusterGivesAMessageWithTwoKeysToOneInstance(t *testing.T) {
	_, nodes := newNodes(t, 3, `
correlationSets: {left: {a: message, both: message}, right: {b: message, both: message}}
do:
  - createInstance: true
    pick:
      - {onMessage: a, correlate: left, do: [{receive: both, correlate: left}]}
      - {onMessage: b, correlate: right, do: [{receive: both, correlate: right}]}`, segno.Config{})
	for key := range 20 {
		nodes[0].send("both", key)
	}
	together(t, 40, func(i int) error {
		_, err := nodes[i%3].Send(soon(t), "p", []string{"a", "b"}[i%2], i/2)
		return err
	})
	eventually(t, "none was running", func() bool { return nodes[0].count(segno.Running) == 0 })
	wantSame(t, "the number completed", nodes[0].count(segno.Completed), 20)
	wantSame(t, "the number waiting", nodes[0].count(segno.Waiting), 20)
}

func TestClusterSharesAKey(t *testing.T) {
	_, nodes := newNodes(t, 3, "sharedKeys: true"+twoMessages, segno.Config{})
	together(t, 40, func(i int) error {
		_, opened := nodes[i%3].Send(soon(t), "p", "open", 7)
		_, paid := nodes[(i+1)%3].Send(soon(t), "p", "pay", 7)
		return errors.Join(opened, paid)
	})
	eventually(t, "all completed", func() bool { return nodes[0].count(segno.Completed) == 40 })
	wantSame(t, "the number consumed", nodes[0].fates()[segno.Consumed], 80)
}

func TestClusterAnswersThroughAnyNode(t *testing.T) {
	for _, lost := range []string{"polls", "notifications"} {
		t.Run("without "+lost, func(t *testing.T) {
			url := pgtest.URL(t)
			const yaml = `
correlationSets: {id: {ask: message.id, tell: message.id}}
do: [{receive: ask, createInstance: true, correlate: id}, {receive: tell, correlate: id, into: told}, {reply: ask, with: "${told.answer}"}]`
			a, b := newNode(t, url, yaml, segno.Config{}), newNode(t, url, yaml, segno.Config{})
			a.noPolls.Store(lost == "polls")
			a.deaf.Store(lost != "polls")
			asked := a.send("ask", payment{"id": 1})
			together(t, 3, func(i int) (err error) {
				switch i {
				case 0:
					var reply segno.Value
					if reply, err = a.Reply(soon(t), asked.Message); err == nil && reply.String() != "42" {
						err = fmt.Errorf("the reply is %s", reply)
					}
				case 1:
					_, err = a.Wait(soon(t), asked.Instance)
				default:
					time.Sleep(50 * time.Millisecond)
					_, err = b.Send(soon(t), "p", "tell", payment{"id": 1, "answer": 42})
				}
				return err
			})
		})
	}
}

// gate is a partner whose calls wait until it is opened.
type gate struct {
	spy
	open chan struct{}
}

func newGate() *gate {
	g := &gate{open: make(chan struct{})}
	g.answer = func(ctx context.Context, _ segno.Call, _ int) (any, error) {
		select {
		case <-g.open:
			return nil, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return g
}

func (g *gate) config(concurrency int) segno.Config {
	return segno.Config{Partners: g.partners(), Limits: segno.Limits{Concurrency: concurrency}}
}

func (s *spy) await(t testing.TB, calls int) {
	t.Helper()
	eventually(t, fmt.Sprint(calls, " calls were made"), func() bool { return len(s.operations()) == calls })
}

const twoCalls = "partners: {s: }\ndo: [invoke: s.a, invoke: s.b]"

func TestClusterSpreadsCalls(t *testing.T) {
	url, gates := pgtest.URL(t), []*gate{newGate(), newGate(), newGate()}
	var nodes []*node
	for _, g := range gates {
		nodes = append(nodes, newNode(t, url, twoCalls, g.config(2)))
	}
	for range 30 {
		nodes[0].start(nil)
	}
	for _, g := range gates {
		g.await(t, 2)
	}
	for _, g := range gates {
		close(g.open)
	}
	eventually(t, "all completed", func() bool { return nodes[0].count(segno.Completed) == 30 })
	wantSame(t, "the number of calls", len(gates[0].keys())+len(gates[1].keys())+len(gates[2].keys()), 60)
}

func TestClusterTellsTheOwner(t *testing.T) {
	url, g, other := pgtest.URL(t), newGate(), &spy{}
	const yaml = "partners: {s: }\ndo: [flow: [invoke: s.a, sequence: [receive: more, invoke: s.b]]]"
	owner := newNode(t, url, yaml, g.config(8))
	id := owner.start(nil)
	g.await(t, 1)
	b := newNode(t, url, yaml, segno.Config{Partners: other.partners()})
	owner.noPolls.Store(true)
	b.send("more", 1, segno.To(id))
	g.await(t, 2)
	b.must(b.Terminate(t.Context(), id))
	eventually(t, "the calls were cancelled", func() bool { n, _ := segno.CallsInMemory(owner.Engine); return n == 0 })
	wantEqual(t, "the other node's calls", other.operations(), nil)
}

func TestClusterDoesNotMakeACallThatWasCancelledOnOffer(t *testing.T) {
	g := newGate()
	_, nodes := newNodes(t, 2, "partners: {s: }\ndo: [{invoke: s.a, compensationHandler: [invoke: s.undo]}]", g.config(1))
	nodes[0].start(nil)
	nodes[0].start(nil)
	g.await(t, 2)
	last := nodes[0].start(nil)
	nodes[1].must(nodes[1].Cancel(t.Context(), last))
	_, err := nodes[0].Wait(soon(t), last)
	wantFault(t, err, "cancelled")
	wantEqual(t, "the calls", g.operations(), []string{"a", "a"})
}

func TestClusterCallsAgainAfterAPanicOnlyWhenResumed(t *testing.T) {
	s := &spy{answer: func(_ context.Context, _ segno.Call, count int) (any, error) {
		if count == 1 {
			panic("once")
		}
		return nil, nil
	}}
	_, nodes := newNodes(t, 2, twoCalls, segno.Config{Partners: s.partners()})
	id := nodes[0].start(nil)
	_, err := nodes[1].Wait(soon(t), id)
	wantError(t, err, segno.ErrSuspended)
	for _, n := range nodes {
		_, err := n.Settle(soon(t))
		n.must(err)
	}
	wantEqual(t, "the calls", s.keys(), []string{"a"})
	nodes[1].must(nodes[1].Resume(t.Context(), id))
	nodes[1].output(id)
	wantEqual(t, "the calls", s.keys(), []string{"a", "a", "b"})
}

func TestClusterFiresEachTimerOnceAndNotEarly(t *testing.T) {
	s := &spy{}
	_, nodes := newNodes(t, 3, "partners: {s: }\ndo: [wait: 200ms, invoke: s.a]", segno.Config{Partners: s.partners()})
	together(t, 150, func(i int) error {
		id, err := nodes[i%3].Start(soon(t), "p", nil)
		if err != nil {
			return err
		}
		in, err := nodes[(i+1)%3].Wait(soon(t), id)
		if err == nil && in.Ended.Sub(in.Started) < 200*time.Millisecond {
			err = fmt.Errorf("it ended after %s", in.Ended.Sub(in.Started))
		}
		return err
	})
	wantSame(t, "the number of calls", len(s.keys()), 150)
	nodes[0].must(nodes[0].Purge(t.Context(), time.Now().Add(time.Hour)))
	wantSame(t, "the number left by a purge", nodes[1].count(""), 0)
}

func TestClusterExpiresAndResendsOnce(t *testing.T) {
	_, nodes := newNodes(t, 3, "operations: {pay: {hold: 50ms}}"+twoMessages, segno.Config{})
	early := nodes[0].send("pay", 7)
	nodes[0].close()
	eventually(t, "it was dead", func() bool { return nodes[1].fates()[segno.Dead] == 1 })
	id := nodes[1].send("open", 7).Instance
	var resent atomic.Int32
	together(t, 6, func(i int) error {
		_, err := nodes[1+i%2].Resend(soon(t), early.Message)
		if errors.Is(err, segno.ErrNotAllowed) {
			return nil
		}
		resent.Add(1)
		return err
	})
	wantSame(t, "the number of resends", resent.Load(), 1)
	wantSame(t, "the output", nodes[2].output(id), "7")
}

func TestClusterHandsOverToAProcess(t *testing.T) {
	callee, err := segno.Parse("q.yaml", []byte("segno: 1\nprocess: q\ndo: [{receive: ask, createInstance: true, into: n}, wait: 10ms, {reply: ask, with: '${n + 1}'}]"))
	if err != nil {
		t.Fatal(err)
	}
	_, nodes := newNodes(t, 3, "partners: {q: {process: q}}\noutput: ${n}\ndo: [{invoke: q.ask, with: '${input}', into: n}]", segno.Config{Processes: []*segno.Process{callee}})
	together(t, 30, func(i int) error {
		id, err := nodes[i%3].Start(soon(t), "p", i)
		if err != nil {
			return err
		}
		in, err := nodes[(i+1)%3].Wait(soon(t), id)
		if err == nil && in.Output.String() != fmt.Sprint(i+1) {
			err = fmt.Errorf("%d came back as %s", i, in.Output)
		}
		return err
	})
	wantSame(t, "the number of instances", nodes[0].count(""), 60)
}

func TestClusterRollsVersions(t *testing.T) {
	url := pgtest.URL(t)
	oldFile, newFile := orderKeyedBy("old", "message.order", "order"), orderKeyedBy("new", "message.ref", "ref")
	a := newNode(t, url, oldFile, segno.Config{})
	a.deaf.Store(true)
	a.noPolls.Store(true)
	old := a.send("open", 1).Instance
	a.send("pay", payment{"order": 8, "ref": 3, "n": "early"})
	b := newNode(t, url, newFile, segno.Config{})
	current := func(n *node) string { return n.Processes()[0].Version }

	// The old node has heard nothing, yet gives messages their keys in the new version, and starts that.
	a.send("pay", payment{"order": 9, "ref": 2, "n": "by ref"})
	wantSame(t, "the output", a.output(a.send("open", 2).Instance), `"new by ref"`)
	wantSame(t, "the output", a.output(a.send("open", 3).Instance), `"new early"`)
	b.send("pay", payment{"order": 1, "n": "by order"})
	wantSame(t, "the output", b.output(old), `"old by order"`)
	if a.OwnVersion("p") == current(a) || !strings.Contains(a.log.String(), "another node's version") {
		t.Fatalf("the old node does not say that its file is not used:\n%s", &a.log)
	}

	a.noPolls.Store(false)
	a.restart()
	wantSame(t, "the version after a restart with the old file", current(a), b.OwnVersion("p"))
	b.close()
	eventually(t, "the old file was used again, with no node left that has the new", func() bool { return current(a) == a.OwnVersion("p") })

	b.restart()
	wantSame(t, "the version after a restart with a file that was used before", current(b), a.OwnVersion("p"))
	a.change(newFile, false)
	eventually(t, "a reload reached the other node", func() bool { return current(b) == b.OwnVersion("p") })
}

func TestClusterLeavesACallToANodeThatCanMakeIt(t *testing.T) {
	url, s := pgtest.URL(t), &spy{}
	a := newNode(t, url, "do: []", segno.Config{})
	newNode(t, url, twoCalls, segno.Config{Partners: s.partners()})
	a.output(a.start(nil))
	wantEqual(t, "the calls", s.operations(), []string{"a", "b"})
}

func BenchmarkClusterFiveCalls(b *testing.B) {
	one := segno.Partners{"s": segno.Func(func(context.Context, any) (int, error) { return 1, nil })}
	n := newNode(b, pgtest.Own(b).URL(), "partners: {s: }\ndo: [invoke: s.a, invoke: s.b, invoke: s.c, invoke: s.d, invoke: s.e]", segno.Config{Partners: one})
	for _, clients := range []int{1, 64} {
		b.Run(fmt.Sprint(clients, " clients"), func(b *testing.B) {
			var started atomic.Int64
			together(b, clients, func(int) (err error) {
				for id := ""; err == nil && started.Add(1) <= int64(b.N); {
					if id, err = n.Start(b.Context(), "p", nil); err == nil {
						_, err = n.Wait(b.Context(), id)
					}
				}
				return err
			})
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "instances/s")
		})
	}
}
