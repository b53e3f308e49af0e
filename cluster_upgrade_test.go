package segno_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/segno/segno"
	"github.com/segno/segno/store/postgres/pgtest"
)

func TestClusterLeavesAVersionToNodesThatCanLoadIt(t *testing.T) {
	const yaml = `
partners: {s: }
operations: {pay: {hold: 100ms}}
correlationSets: {id: {open: message, pay: message}}
output: VERSION
do: [{receive: open, createInstance: true, correlate: id}, wait: 100ms, invoke: s.a]`
	url, s := pgtest.URL(t), &spy{}
	otherProcess, err := segno.Parse("other.yaml", []byte("segno: 1\nprocess: other\ndo: [wait: 300ms]"))
	if err != nil {
		t.Fatal(err)
	}
	config := segno.Config{Partners: s.partners(), Processes: []*segno.Process{otherProcess}}
	old := newNode(t, url, strings.Replace(yaml, "VERSION", "old", 1), config)
	old.tooOld.Store(true)
	upgraded := newNode(t, url, strings.Replace(yaml, "VERSION", "new", 1), config)

	// The upgraded node goes away, so all that it leaves falls to the old one.
	id := upgraded.send("open", 1).Instance
	upgraded.send("pay", 2)
	upgraded.close()
	_, err = old.Send(t.Context(), "p", "open", 3)
	if !errors.Is(err, segno.ErrStore) || !strings.Contains(err.Error(), "upgrade this one") {
		t.Fatalf("the old node's answer to a message is %v", err)
	}
	other, err := old.Start(t.Context(), "other", nil)
	old.must(err)
	old.output(other)
	wantSame(t, "the number of suspended instances", old.count(segno.Suspended), 0)

	upgraded.restart()
	wantSame(t, "the output", old.output(id), `"new"`)
	eventually(t, "the held message expired", func() bool { return old.fates()[segno.Dead] == 1 })
	wantSame(t, "the number of instances", old.count(""), 2)
}

func TestClusterForgetsARepeatThatAnotherNodeAnswers(t *testing.T) {
	const yaml = `
operations: {ask: {id: message}}
correlationSets: {id: {ask: message, go: message}}
do: [{receive: ask, createInstance: true, correlate: id}, {receive: go, correlate: id}, reply: ask]`
	url := pgtest.URL(t)
	a, b := newNode(t, url, yaml, segno.Config{OnReply: func(segno.Reply) {}}), newNode(t, url, yaml, segno.Config{})
	kept := func() int {
		count, err := segno.RepeatsInMemory(a.Engine)
		a.must(err)
		return count
	}
	a.send("ask", 1)
	a.send("ask", 1)
	// That includes a poll.
	a.must(errorOf(a.Settle(soon(t))))
	wantSame(t, "the number of requests with repeats, after a poll", kept(), 1)
	b.send("go", 1)
	eventually(t, "the repeat was forgotten", func() bool { return kept() == 0 })
}
