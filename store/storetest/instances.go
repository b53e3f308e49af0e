package storetest

import (
	"errors"
	"time"

	"github.com/segno/segno/store"
)

func instances(s suite) {
	a := store.Instance{
		ID: 5, Process: "p", Version: "v", Status: "suspended", Started: day(1), Ended: day(2), Reason: "a\x00b", Unreadable: true,
		Wake: time.Date(9999, 1, 1, 0, 0, 0, 1, time.UTC), WakeOrder: 3, Calling: []string{"s", "t,\x00"}, Trace: "trace",
		WholeBytes: 4, AppendedBytes: 5, Entries: 6,
	}
	b := store.Instance{ID: 1 << 62, Process: "q", Status: "waiting"}
	c := store.Instance{ID: 7, Process: "p", Status: "waiting"}
	s.update(func(tx store.Tx) {
		s.ok(tx.PutInstance(store.Instance{ID: 7, Process: "p", Status: "running", Calling: []string{"t,\x00"}}, store.Change{}))
		for _, in := range []store.Instance{a, b, c} {
			s.ok(tx.PutInstance(in, store.Change{State: []byte("whole\x00")}))
		}
		s.ok(tx.PutInstance(a, store.Change{State: []byte("1"), Append: true}))
		s.ok(tx.PutInstance(c, store.Change{State: []byte("1"), Append: true}))
		s.want([]byte("whole\x001"))(tx.State(5))
	})
	s.update(func(tx store.Tx) {
		s.ok(tx.PutInstance(a, store.Change{State: []byte("2"), Append: true}))
		s.ok(tx.PutInstance(b, store.Change{}))
		s.ok(tx.PutInstance(c, store.Change{State: []byte("new")}))
		instance, message, err := tx.LastIDs()
		s.want([]int64{b.ID, 0})([]int64{instance, message}, err)
	})
	s.view(func(r store.Reader) {
		s.want(a)(r.Instance(5))
		s.want([]byte("whole\x0012"))(r.State(5))
		s.want([]byte("whole\x00"))(r.State(b.ID))
		s.want([]byte("new"))(r.State(7))
		s.want(store.ErrNotFound)(r.Instance(6))
		s.want(store.ErrNotFound)(r.State(6))
		s.want([]store.Instance{a, c, b})(r.Instances(store.InstanceQuery{}))
		s.want([]store.Instance{a, c})(r.Instances(store.InstanceQuery{Process: "p"}))
		s.want([]store.Instance{c, b})(r.Instances(store.InstanceQuery{Status: "waiting"}))
		s.want([]store.Instance{c})(r.Instances(store.InstanceQuery{Process: "p", Status: "waiting"}))
		s.want([]store.Instance{a})(r.Instances(store.InstanceQuery{Calling: "t,\x00"}))
		s.want([]store.Instance(nil))(r.Instances(store.InstanceQuery{Calling: "t"}))
		s.want([]store.Count{
			{Process: "p", Status: "waiting", Instances: 1}, {Process: "p", Version: "v", Status: "suspended", Instances: 1},
			{Process: "q", Status: "waiting", Instances: 1},
		})(r.Counts())
		s.want([]store.Instance{c})(r.Instances(store.InstanceQuery{After: 5, Limit: 1}))
	})
}

func children(s suite) {
	a, b := store.Instance{ID: 2, Process: "p", Parent: 1 << 62}, store.Instance{ID: 3, Process: "q", Parent: 2}
	c := store.Instance{ID: 4, Process: "q", Status: "waiting", Parent: 1 << 62, Calling: []string{"s"}}
	s.update(func(tx store.Tx) {
		for _, in := range []store.Instance{{ID: 1, Process: "q"}, a, b, {ID: 4, Process: "q", Parent: c.Parent}, c} {
			s.ok(errors.Join(tx.PutInstance(in, store.Change{}), tx.PutKey(in.Process, in.ID, store.Key{Key: "k"})))
		}
	})
	s.undone(func(tx store.Tx) error {
		return errors.Join(tx.DeleteInstance(2), tx.PutInstance(store.Instance{ID: 5, Parent: 2}, store.Change{}))
	})
	s.update(func(tx store.Tx) {
		find := func(q store.InstanceQuery, want ...store.Instance) { s.Helper(); s.want(want)(tx.Instances(q)) }
		find(store.InstanceQuery{Parent: a.Parent}, a, c)
		find(store.InstanceQuery{Parent: a.Parent, Limit: 1}, a)
		find(store.InstanceQuery{Parent: a.Parent, After: 2}, c)
		find(store.InstanceQuery{Parent: a.Parent, Process: "q"}, c)
		find(store.InstanceQuery{Parent: a.Parent, Calling: "s"}, c)
		find(store.InstanceQuery{Parent: 2, Keys: []string{"k"}}, b)
		find(store.InstanceQuery{Parent: 2, Status: "waiting"})
		s.ok(tx.DeleteInstance(2))
		find(store.InstanceQuery{Parent: a.Parent}, c)
		find(store.InstanceQuery{Parent: 2}, b)
	})
}

func owing(s suite) {
	ended := store.Instance{ID: 1, Process: "p", Status: "completed", Ended: day(1), Owes: true, Wake: day(2), Calling: []string{"s"}}
	running := func(id int64, owes bool) store.Instance {
		return store.Instance{ID: id, Process: "p", Status: "running", Owes: owes}
	}
	count := func(status string, instances, owing int) store.Count {
		return store.Count{Process: "p", Status: status, Instances: instances, Owing: owing}
	}
	s.update(func(tx store.Tx) {
		for _, in := range []store.Instance{running(1, true), running(2, false), running(2, true), running(3, false)} {
			s.ok(tx.PutInstance(in, store.Change{}))
		}
		s.want([]store.Count{count("running", 3, 2)})(tx.Counts())
	})
	s.undone(func(tx store.Tx) error {
		return errors.Join(tx.DeleteInstance(1), tx.PutInstance(running(2, false), store.Change{}))
	})
	s.update(func(tx store.Tx) { s.ok(tx.PutInstance(ended, store.Change{})) })
	s.update(func(tx store.Tx) {
		s.want([]store.Count{count("completed", 1, 1), count("running", 2, 1)})(tx.Counts())
		s.want(ended)(tx.NextWake())
		s.want([]store.Instance{ended})(tx.Instances(store.InstanceQuery{Calling: "s"}))
		ended.Owes = false
		s.ok(errors.Join(tx.PutInstance(ended, store.Change{}), tx.DeleteInstance(2)))
	})
	s.view(func(r store.Reader) {
		s.want([]store.Count{count("completed", 1, 0), count("running", 1, 0)})(r.Counts())
	})
}

func wakes(s suite) {
	inOrder := []store.Instance{
		{ID: 4, Wake: day(1).Add(-1), WakeOrder: 9}, {ID: 3, Wake: day(1), WakeOrder: 1}, {ID: 1, Wake: day(1), WakeOrder: 2},
		{ID: 2, Wake: day(1), WakeOrder: 2}, {ID: 5, Wake: day(1).AddDate(5000, 0, 0)},
	}
	s.update(func(tx store.Tx) {
		for _, in := range inOrder {
			s.ok(errors.Join(tx.PutInstance(store.Instance{ID: in.ID, Wake: day(9)}, store.Change{}), tx.PutInstance(in, store.Change{})))
		}
	})
	s.update(func(tx store.Tx) {
		for _, in := range inOrder {
			s.want(in)(tx.NextWake())
			s.ok(tx.PutInstance(store.Instance{ID: in.ID}, store.Change{}))
		}
		s.want(store.Instance{})(tx.NextWake())
	})
}

func history(s suite) {
	var records []store.HistoryRecord
	s.update(func(tx store.Tx) {
		for i := range 6 {
			records = append(records, store.HistoryRecord{First: 2 * i, Count: 2, Time: day(i + 1), Data: []byte{0, byte(i)}})
			s.ok(tx.PutInstance(store.Instance{ID: 1}, store.Change{History: records[i], DropFrom: 1, DropTo: 2*i - 3}))
		}
	})
	s.view(func(r store.Reader) {
		s.want([]store.HistoryRecord{records[0], records[3], records[4], records[5]})(r.History(1, 0, 0))
		s.want([]store.HistoryRecord{records[0], records[3]})(r.History(1, 1, 2))
		s.want([]store.HistoryRecord{records[4]})(r.History(1, 8, 2))
	})
}

func keys(s suite) {
	first, other, next := store.Instance{ID: 1, Process: "p"}, store.Instance{ID: 2, Process: "q"}, store.Instance{ID: 3, Process: "p"}
	a, b := holding("k\x00a"), holding("k\x00b")
	s.update(func(tx store.Tx) {
		s.ok(errors.Join(tx.PutInstance(first, store.Change{}), tx.PutInstance(other, store.Change{}), tx.PutInstance(next, store.Change{})))
		s.ok(errors.Join(tx.PutKey("p", 1, b), tx.PutKey("p", 1, a), tx.PutKey("p", 1, a), tx.PutKey("q", 2, a)))
		s.ok(errors.Join(tx.PutKey("p", 1, store.Key{Key: b.Key}), tx.PutKey("p", 3, b), tx.PutKey("p", 1, store.Key{Key: b.Key})))
	})
	s.update(func(tx store.Tx) {
		s.want(int64(1))(tx.Holder("p", a.Key, 0))
		s.want(int64(2))(tx.Holder("q", a.Key, 0))
		s.want(int64(3))(tx.Holder("p", b.Key, 0))
		s.want(int64(0))(tx.Holder("p", "k", 0))
		s.want([]store.Key{a, {Key: b.Key}})(tx.Keys(1))
		s.want([]store.Instance{first, other, next})(tx.Instances(store.InstanceQuery{Keys: []string{b.Key, a.Key}}))
		s.want([]store.Instance{first})(tx.Instances(store.InstanceQuery{Process: "p", Keys: []string{a.Key}}))
		s.want([]store.Instance{other})(tx.Instances(store.InstanceQuery{Keys: []string{b.Key, a.Key}, After: 1, Limit: 1}))
	})
	s.update(func(tx store.Tx) {
		s.ok(tx.PutKey("p", 3, a))
		s.want(int64(1))(tx.Holder("p", a.Key, 0))
		s.want(int64(3))(tx.Holder("p", a.Key, 1))
		s.want(int64(0))(tx.Holder("p", a.Key, 3))
		s.ok(tx.PutKey("p", 1, store.Key{Key: a.Key}))
		s.want(int64(3))(tx.Holder("p", a.Key, 0))
	})
}
