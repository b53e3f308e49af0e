package storecopy

import (
	"fmt"
	"reflect"

	"github.com/segno/segno/store"
)

// A record is one piece of a store. Its String names it, and shows none of its data.
type record interface {
	fmt.Stringer
	put(store.Tx) error
	// size is roughly the memory that it holds on to.
	size() int
}

// same compares every field, and so also any that the contract gains.
func same(a, b record) bool { return reflect.DeepEqual(a, b) }

type version struct {
	store.Version
	latest bool
}

func (v version) String() string        { return fmt.Sprintf("version %s of %s", v.Hash, v.Process) }
func (v version) put(tx store.Tx) error { return tx.PutVersion(v.Version) }
func (v version) size() int             { return len(v.Files) }

type mark store.Mark

func (m mark) String() string        { return fmt.Sprintf("the mark %q", m.Name) }
func (m mark) put(tx store.Tx) error { return tx.PutMark(m.Name, m.Value) }
func (m mark) size() int             { return len(m.Value) }

type instance struct {
	store.Instance
	state []byte
	keys  []store.Key
}

func (in instance) String() string { return fmt.Sprint("instance ", in.ID) }

func (in instance) put(tx store.Tx) error {
	err := tx.PutInstance(in.Instance, store.Change{State: in.state})
	for i := 0; i < len(in.keys) && err == nil; i++ {
		err = tx.PutKey(in.Process, in.ID, in.keys[i])
	}
	return err
}

func (in instance) size() int {
	size := len(in.state) + len(in.Reason)
	for _, key := range in.keys {
		size += len(key.Key)
	}
	return size
}

type history struct {
	store.HistoryRecord
	of store.Instance
}

func (h history) String() string {
	return fmt.Sprintf("entry %d of the history of instance %d", h.First, h.of.ID)
}

func (h history) put(tx store.Tx) error {
	return tx.PutInstance(h.of, store.Change{History: h.HistoryRecord})
}

func (h history) size() int { return len(h.Data) }

type task store.Task

func (t task) String() string        { return fmt.Sprintf("task %d-%d", t.Instance, t.Number) }
func (t task) put(tx store.Tx) error { return tx.PutTask(store.Task(t)) }
func (t task) size() int             { return len(t.Data) + length(t.Candidates) }

type message store.Message

func (m message) String() string        { return fmt.Sprint("message ", m.ID) }
func (m message) put(tx store.Tx) error { return tx.PutMessage(store.Message(m)) }
func (m message) size() int {
	return len(m.Body) + len(m.Outcome) + length(m.Keys) + length(m.Identities)
}

type milestone store.Milestone

func (m milestone) String() string        { return fmt.Sprint("milestone ", m.ID) }
func (m milestone) put(tx store.Tx) error { return tx.PutMilestone(store.Milestone(m)) }
func (m milestone) size() int             { return len(m.Data) + length(m.Terms) }

// counts is the last record of every store. A store works it out for itself, so it is only compared.
type counts struct {
	instances  []store.Count
	milestones []store.MilestoneCount
}

func (counts) String() string     { return "its closing counts" }
func (counts) put(store.Tx) error { return nil }
func (counts) size() int          { return 0 }

func length(texts []string) (n int) {
	for _, text := range texts {
		n += len(text)
	}
	return n
}
