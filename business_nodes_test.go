package segno_test

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/segno/segno"
	"github.com/segno/segno/partner"
	"github.com/segno/segno/store"
	"github.com/segno/segno/store/postgres/pgtest"
)

// nodeOf makes a node of processes that may use others. The first is p.
func nodeOf(t *testing.T, url string, config segno.Config, processes ...*segno.Process) *node {
	t.Helper()
	config.Processes = processes
	return newNode(t, url, string(processes[0].Source[len("segno: 1\nprocess: p\n"):]), config)
}

func TestClusterFinishesAndUndoesAChildThroughOtherNodes(t *testing.T) {
	f := files{
		"p": "uses: [q.yaml]\ndo: [call: q, milestone: booked, receive: go]",
		"q": "partners: {s: }\ndo: [{task: book, compensationHandler: [invoke: s.cancel]}]",
	}
	url, s := pgtest.URL(t), &spy{}
	var nodes []*node
	for range 3 {
		nodes = append(nodes, nodeOf(t, url, segno.Config{Partners: s.partners()}, f.load(t, "p")...))
	}
	const count = 12
	var ids []string
	for i := range count {
		ids = append(ids, nodes[i%3].start(nil))
	}
	tasks, completions := nodes[1].inbox(ann), atomic.Int64{}
	together(t, 3*count, func(i int) error {
		_, err := nodes[i%3].Complete(soon(t), tasks[i/3], ann, nil)
		if err == nil {
			completions.Add(1)
		} else if !errors.Is(err, segno.ErrNotAllowed) {
			return err
		}
		return nil
	})
	wantSame(t, "the number of completions", completions.Load(), count)
	eventually(t, "each parent went on", func() bool {
		booked, err := nodes[2].Milestones(soon(t), segno.MilestoneFilter{Name: "booked"})
		return err == nil && len(booked) == count
	})
	report, err := nodes[2].CommandAll(soon(t), segno.Filter{Process: "p"}, "cancel")
	nodes[2].must(err)
	wantEqual(t, "the cancelled instances", report.Done, slices.Sorted(slices.Values(ids)))
	eventually(t, "all are cancelled", func() bool { return nodes[0].count(segno.Cancelled) == 2*count })
	wantSame(t, "the number of undos", len(s.operations()), count)
	wantQuiet(t, nodes...)
}

func TestClusterJoinsChildrenThatEndOnAllNodesAtOnce(t *testing.T) {
	f := files{
		"p": "uses: [q.yaml]\noutput: ${sum(all)}\ndo: [{forEach: i, from: 1, to: 100, parallel: true, collect: '${n}', into: all, do: [{call: q, with: '${i}', into: n}]}]",
		"q": "uses: [m.yaml]\npartners: {s: }\noutput: ${n}\ndo: [invoke: s.a, {call: m, with: '${input}', into: n}]",
		"m": "durable: false\npartners: {s: }\noutput: ${input}\ndo: [invoke: s.b]",
	}
	url, s := pgtest.URL(t), &spy{}
	var nodes []*node
	for range 3 {
		nodes = append(nodes, nodeOf(t, url, segno.Config{Partners: s.partners(), Limits: segno.Limits{Concurrency: 4}}, f.load(t, "p")...))
	}
	wantSame(t, "the output", nodes[1].output(nodes[0].start(nil)), "5050")
	wantSame(t, "the number of calls", len(s.operations()), 200)
	wantQuiet(t, nodes...)
}

func TestClusterDeliversSendsAfterTheirNodeHasGone(t *testing.T) {
	url, g := pgtest.URL(t), newGate()
	var mended atomic.Bool
	s := faulting(func(call segno.Call) string {
		if call.Operation == "b" && !mended.Load() {
			return "rejected"
		}
		return ""
	})
	a := newNode(t, url, twoSends["p"], g.config(1))
	id := a.start(nil)
	a.output(id)
	g.await(t, 1)
	b, c := newNode(t, url, "do: [empty]", segno.Config{Partners: s.partners()}), newNode(t, url, "do: [empty]", segno.Config{Partners: s.partners()})
	a.close()
	eventually(t, "the second send died", func() bool { return len(b.dead()) == 1 })
	wantSame(t, "the key of the repeated send", s.calls[0].Key, g.calls[0].Key)
	mended.Store(true)
	c.must(errorOf(c.Resend(soon(t), b.dead()[0].ID)))
	eventually(t, "nothing is owed", func() bool { return !b.instance(id).Owes })
	wantEqual(t, "the keys", s.keys(), []string{"a", "b", "b"})
}

func TestClusterDecidesByTheTableThatWasDeployedLast(t *testing.T) {
	url := pgtest.URL(t)
	a, b := nodeOf(t, url, segno.Config{}, deciding("old").load(t, "p")...), nodeOf(t, url, segno.Config{}, deciding("old").load(t, "p")...)
	decides := func(n *node, want string) {
		t.Helper()
		id := n.start(nil)
		n.send("go", nil, segno.To(id))
		wantSame(t, "the decision", n.output(id), `"`+want+`"`)
	}
	b.deaf.Store(true)
	a.reload(deciding("new").load(t, "p")...)
	decides(b, "new")
	b.restart()
	decides(b, "new")
	decides(a, "new")
	a.reload(deciding("old").load(t, "p")...)
	decides(b, "old")
}

func TestClusterPublishesOnceForAKey(t *testing.T) {
	url := pgtest.URL(t)
	var nodes []*node
	for range 3 {
		nodes = append(nodes, nodeOf(t, url, segno.Config{}, subscribers.load(t, "p", "big", "euro", "later")...))
	}
	together(t, 30, func(i int) error {
		return errorOf(nodes[i%3].Publish(soon(t), "pay", transfer(700, true), segno.IdempotencyKey(string(rune('a'+i/3)))))
	})
	fates := nodes[0].fates()
	wantEqual(t, "the consumed and held messages", []int{fates[segno.Consumed], fates[segno.Held], len(fates)}, []int{20, 10, 2})
	wantQuiet(t, nodes...)
}

func TestClusterRunsAMicroflowOnceForATick(t *testing.T) {
	s := &spy{}
	_, nodes := newNodes(t, 3, "durable: false\npartners: {s: }\ndo: [invoke: s.a]", segno.Config{Partners: s.partners()})
	together(t, len(nodes), func(i int) error {
		return errorOf(nodes[i].Sink("clock", "p", "").Deliver(soon(t), partner.Delivery{Key: "tick", Mark: "noon"}))
	})
	wantEqual(t, "the calls", s.operations(), []string{"a"})
	mark, err := nodes[0].Sink("clock", "p", "").Mark(soon(t))
	nodes[0].must(err)
	wantSame(t, "the mark", mark, "noon")
}

func TestClusterNodeThatGetsACallBackKeepsItsMicroflow(t *testing.T) {
	f := files{"p": "uses: [q.yaml]\ndo: [{call: q, timeout: 9h}]", "q": "durable: false\npartners: {s: }\ndo: [{invoke: s.book, timeout: 9h}]"}
	release := make(chan struct{})
	s := &spy{answer: func(ctx context.Context, _ segno.Call, _ int) (any, error) {
		select {
		case <-release:
		case <-ctx.Done():
		}
		return nil, ctx.Err()
	}}
	n := nodeOf(t, pgtest.URL(t), segno.Config{Partners: s.partners()}, f.load(t, "p")...)
	id := n.start(nil)
	eventually(t, "the microflow calls", func() bool { return len(s.operations()) > 0 })
	var fenced atomic.Bool
	n.afterCommit.Store(new(func() error {
		if fenced.Swap(true) {
			return nil
		}
		return store.ErrFenced
	}))
	// This is answered by the batch that takes the call back, or by a later one.
	wantError(t, n.Resume(soon(t), id), segno.ErrNotAllowed)
	close(release)
	wantSame(t, "the output", n.output(id), "null")
	wantEqual(t, "the calls", s.operations(), []string{"book"})
}
