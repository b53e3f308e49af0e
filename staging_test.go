package segno_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/segno/segno"
	"github.com/segno/segno/store/postgres/pgtest"
)

func begin(t *testing.T, url string) pgx.Tx {
	t.Helper()
	tx, err := pgtest.Connect(t, url).Begin(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = tx.Rollback(context.Background()) })
	return tx
}

func TestClusterStartsInTheCallersTransaction(t *testing.T) {
	url, nodes := newNodes(t, 2, "output: ${[input, note]}\ndo: [{receive: note, into: note}]", segno.Config{})
	a, b := nodes[0], nodes[1]
	start := func(tx pgx.Tx, input string) string {
		id, err := a.Start(t.Context(), "p", input, segno.In(a.db.Tx(tx)))
		a.must(err)
		a.send("note", "noted", segno.To(id), segno.In(a.db.Tx(tx)))
		return id
	}
	committed, rolledBack := begin(t, url), begin(t, url)
	kept, dropped := start(committed, "kept"), start(rolledBack, "dropped")
	_, err := b.Instance(t.Context(), kept)
	wantError(t, err, segno.ErrNotFound)
	// Open transactions hold up nothing.
	b.must(b.Terminate(t.Context(), b.start(nil)))

	a.must(rolledBack.Rollback(t.Context()))
	a.must(committed.Commit(t.Context()))
	wantSame(t, "the output", b.output(kept), `["kept","noted"]`)
	_, err = b.Wait(soon(t), dropped)
	wantError(t, err, segno.ErrNotFound)
	wantSame(t, "the number of instances", a.count(""), 2)
}

func TestClusterAdmitsMessagesOnceAndInOrder(t *testing.T) {
	url, nodes := newNodes(t, 3, `
variables: {last: 0}
correlationSets: {id: {open: message.id, next: message.id}}
do:
  - {receive: open, createInstance: true, correlate: id}
  - while: last < 300
    do: [{receive: next, correlate: id, into: m}, switch: [{when: m.n != last + 1, do: [throw: outOfOrder]}], assign: {last: "${m.n}"}]
  - {reply: open, with: "${last}"}`, segno.Config{})
	a, tx := nodes[0], begin(t, url)
	in := segno.In(a.db.Tx(tx))
	a.send("open", payment{"id": 1}, in, segno.IdempotencyKey("k"))
	repeat, duplicate := a.send("open", payment{"id": 1}, in, segno.IdempotencyKey("k")), a.send("open", payment{"id": 1}, in)
	for n := 1; n <= 300; n++ {
		a.send("next", payment{"id": 1, "n": n}, in)
	}
	a.must(tx.Commit(t.Context()))
	reply, err := nodes[1].Reply(soon(t), repeat.Message)
	wantSame(t, "the reply", fmt.Sprint(reply, err), "300 <nil>")
	_, err = nodes[2].Reply(soon(t), duplicate.Message)
	wantFault(t, err, "duplicate")
	wantSame(t, "the fates", fmt.Sprint(a.fates()), "map[consumed:301 dead:1 ignored:1]")
}

func TestClusterKeepsAStartThatIsRefusedAfterTheCommit(t *testing.T) {
	url, nodes := newNodes(t, 1, "do: []", segno.Config{})
	a, tx := nodes[0], begin(t, url)
	id, err := a.Start(t.Context(), "p", "input", segno.In(a.db.Tx(tx)))
	a.must(err)
	a.change(twoMessages, false)
	a.must(tx.Commit(t.Context()))
	_, err = a.Wait(soon(t), id)
	wantError(t, err, segno.ErrNotFound)
	dead, err := a.Messages(t.Context(), segno.MessageFilter{Fate: segno.Dead})
	if err != nil || len(dead) != 1 || dead[0].Instance != id || dead[0].Body.String() != `"input"` {
		t.Fatalf("the dead messages are %+v, %v", dead, err)
	}
}

func TestClusterRefusesUpFrontInTheCallersTransaction(t *testing.T) {
	url, nodes := newNodes(t, 1, twoMessages, segno.Config{})
	a, tx := nodes[0], begin(t, url)
	in := segno.In(a.db.Tx(tx))
	_, err := a.Send(t.Context(), "p", "open", nil, in)
	wantFault(t, err, "invalidMessage")
	_, err = a.Send(t.Context(), "p", "shut", 1, in)
	wantError(t, err, segno.ErrNotFound)
	_, err = a.Start(t.Context(), "p", nil, in)
	wantError(t, err, segno.ErrNotAllowed)
	_, err = newRig(t, twoMessages, segno.Config{}).Send(t.Context(), "p", "open", 1, in)
	wantError(t, err, segno.ErrNotAllowed)
	a.must(tx.Commit(t.Context()))
}
