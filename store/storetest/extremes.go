package storetest

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/segno/segno/store"
)

func anyBytes(s suite) {
	long := strings.Repeat("k", 10_000)
	texts := []string{"\x00", "\x00\x00", "1", "1.0", "A", "a", "a\x00", "a\x00b", "a ", long + "a", long + "b", "\xc3", "\xff", "\xff\xfe"}
	instance := func(id int64, t string) store.Instance {
		return store.Instance{ID: id, Process: t, Version: t, Status: t, Reason: t, Calling: []string{t}, Trace: t}
	}
	message := func(id int64, t string) store.Message {
		return store.Message{ID: id, Process: "p", Operation: t, Fate: store.Held, Keys: []string{t, ""}, Identities: []string{t}, Keying: t}
	}
	task := func(id int64, t string) store.Task {
		return store.Task{Instance: id, Process: t, Name: t, Status: t, Candidates: []string{t}, Assignee: t}
	}
	milestone := func(id int64, t string) store.Milestone {
		return store.Milestone{ID: id, Instance: id, Process: t, Name: t, Terms: []string{t}}
	}
	var keys []store.Key
	s.update(func(tx store.Tx) {
		s.ok(tx.PutInstance(store.Instance{ID: 100, Process: "p"}, store.Change{}))
		for i, t := range texts {
			id := int64(i + 1)
			keys = append(keys, store.Key{Key: t})
			s.ok(errors.Join(
				tx.PutInstance(instance(id, t), store.Change{}), tx.PutKey(t, id, holding(t)), tx.PutKey("p", 100, keys[i]),
				tx.PutMessage(message(id, t)), tx.PutVersion(store.Version{Hash: t, Process: t}),
				tx.PutTask(task(id, t)), tx.PutMilestone(milestone(id, t)),
			))
		}
	})
	s.update(func(tx store.Tx) {
		s.want(keys)(tx.Keys(100))
		for i, t := range texts {
			id := int64(i + 1)
			for _, q := range []store.InstanceQuery{{Process: t}, {Status: t}, {Calling: t}, {Keys: []string{t}, Limit: 1}} {
				s.want([]store.Instance{instance(id, t)})(tx.Instances(q))
			}
			for _, q := range []store.TaskQuery{{Process: t}, {Name: t}, {Status: t}, {Candidates: []string{t}, Open: true}, {Assignee: t, Open: true}} {
				s.want([]store.Task{task(id, t)})(tx.Tasks(q))
			}
			for _, q := range []store.MilestoneQuery{{Process: t}, {Name: t}, {Terms: []string{t}}} {
				s.want([]store.Milestone{milestone(id, t)})(tx.Milestones(q))
			}
			s.want(id)(tx.Holder(t, t, 0))
			s.want(message(id, t))(tx.NextHeld("p", t, "", 0))
			s.want(message(id, t))(tx.NextHeld("p", "", t, 0))
			s.want(message(id, t))(tx.Original("p", t))
			s.want(1)(tx.CountHeld("p", t))
			s.want(t)(tx.Latest(t))
		}
	})
}

func anyTime(s suite) {
	inOrder := []time.Time{
		time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC), time.Time{}.Add(1), time.Unix(-1, 999_999_999), time.Unix(0, 0), time.Unix(0, 1), time.Unix(0, 256),
		time.Date(2263, 1, 1, 0, 0, 0, 0, time.UTC), time.Date(10_000, 1, 1, 0, 0, 0, 0, time.UTC), time.Date(1e9, 1, 1, 0, 0, 0, 1, time.UTC),
	}
	instance := func(i int) store.Instance {
		t := inOrder[i].UTC()
		return store.Instance{ID: int64(100 - i), Started: t, Ended: t, Wake: t}
	}
	message := func(i int) store.Message {
		t := inOrder[i].UTC()
		return store.Message{ID: int64(100 - i), Fate: store.Held, Arrived: t, Since: t, Expires: t}
	}
	s.update(func(tx store.Tx) {
		for i := range inOrder {
			s.ok(errors.Join(tx.PutInstance(instance(i), store.Change{}), tx.PutMessage(message(i))))
		}
		for i := range inOrder {
			s.want(instance(i))(tx.NextWake())
			s.want(message(i))(tx.NextExpiry())
			s.ok(errors.Join(tx.DeleteInstance(instance(i).ID), tx.DeleteMessage(message(i).ID)))
		}
	})
}

func anySize(s suite) {
	noise := make([]byte, 1<<20+1)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	same := func(what string, got, want []byte) {
		s.Helper()
		if !bytes.Equal(got, want) || got == nil {
			s.Errorf("%s of %d bytes came back different, with %d", what, len(want), len(got))
		}
	}
	for i, size := range []int{0, 1, 1 << 10, 1 << 20, 1 << 12, 1<<20 + 1, 2} {
		data, id := noise[:size], int64(i+1)
		s.update(func(tx store.Tx) {
			m := store.Message{ID: id, Fate: store.Held, Body: data}
			s.ok(tx.PutMessage(m))
			m.Fate, m.Outcome = store.Consumed, data
			s.ok(errors.Join(
				tx.PutMessage(m),
				tx.PutInstance(store.Instance{ID: 1}, store.Change{State: data, History: store.HistoryRecord{First: i, Count: 1, Data: data}}),
				tx.PutInstance(store.Instance{ID: 1}, store.Change{State: data, Append: true}),
				tx.PutInstance(store.Instance{ID: 1, Status: "waiting"}, store.Change{}),
				tx.PutTask(store.Task{Instance: 1, Candidates: []string{string(data)}, Data: data}),
				tx.PutMilestone(store.Milestone{ID: id, Instance: 1, Terms: []string{string(data)}, Data: data}),
			))
		})
		s.view(func(r store.Reader) {
			state, err := r.State(1)
			s.ok(err)
			same("a state", state, bytes.Repeat(data, 2))
			m, err := r.Message(id)
			s.ok(err)
			same("a body", m.Body, data)
			same("an outcome", m.Outcome, data)
			task, err := r.Task(1, 0)
			s.ok(err)
			same("a task's data", task.Data, data)
			reached, err := r.Milestones(store.MilestoneQuery{Terms: task.Candidates})
			if s.want(1)(len(reached), err); len(reached) == 1 {
				same("a milestone's data", reached[0].Data, data)
			}
			records, err := r.History(1, i, 0)
			if s.want(1)(len(records), err); len(records) == 1 {
				same("a record", records[0].Data, data)
			}
		})
	}
}
