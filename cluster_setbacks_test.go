package segno_test

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/store"
)

// rivalTx is a transaction beside a node that is never idle: each need is taken when it begins, though to wait for it works.
// Before that, one meets a conflict out of the blue, as a lone node does when another joins.
type rivalTx struct {
	store.SharedTx
	surprised *atomic.Bool
	tries     *atomic.Int32
}

func (tx rivalTx) Busy(store.Need) bool { return tx.surprised.Load() && tx.tries.Add(1) > 0 }

func (tx rivalTx) Holder(process, key string, after int64) (int64, error) {
	if !tx.surprised.Swap(true) {
		return 0, &store.Conflict{}
	}
	return tx.SharedTx.Holder(process, key, after)
}

func TestClusterSoonWaitsForAHotKeyAfterAnUnforeseenConflict(t *testing.T) {
	_, nodes := newNodes(t, 1, twoMessages, segno.Config{})
	var surprised atomic.Bool
	var tries atomic.Int32
	nodes[0].disguise.Store(new(func(tx store.SharedTx) store.SharedTx { return rivalTx{tx, &surprised, &tries} }))
	nodes[0].send("open", 1)
	wantSame(t, "the number of times that the key was found taken", tries.Load(), 5)
}

func TestClusterCommitsAStartWhoseFirstTimerIsTooNew(t *testing.T) {
	version := func(v string) []*segno.Process {
		return files{
			"p": "uses: [q.yaml]\nvariables: {got: none}\noutput: ${got}\ndo: [wait: 1ms, {call: q, into: got}]",
			"q": "output: " + v + "\ndo: [empty]",
		}.load(t, "p")
	}
	// By this clock the timer is due in the batch that sets it.
	old, upgraded := oldAndUpgraded(t, segno.Config{Now: hastyClock()}, version("old"), version("new"))
	upgraded.close()
	id, err := old.Start(soon(t), "p", nil)
	old.must(err)
	old.close()
	upgraded.restart()
	wantSame(t, "the output", upgraded.output(id), `"new"`)
}

// hastyClock gains a second each time that it is read.
func hastyClock() func() time.Time {
	var gained atomic.Int64
	return func() time.Time { return time.Now().Add(time.Duration(gained.Add(1)) * time.Second) }
}
