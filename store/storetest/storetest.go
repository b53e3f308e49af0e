// Package storetest is the one suite that every store passes.
package storetest

import (
	"errors"
	"reflect"
	"testing"
	"time"

	"github.com/segno/segno/store"
)

// Run tests a store. open returns an empty one.
func Run(t *testing.T, open func(*testing.T) store.Store) {
	for _, c := range []struct {
		name string
		test func(suite)
	}{
		{"one engine at a time", oneEngine},
		{"an error undoes every write", rollback},
		{"instances and their states", instances},
		{"children", children},
		{"instances that owe", owing},
		{"wakes", wakes},
		{"history", history},
		{"keys", keys},
		{"messages", messages},
		{"held messages", held},
		{"tasks", tasks},
		{"milestones", milestones},
		{"versions", versions},
		{"marks", marks},
		{"deleting", deleting},
		{"names and keys of any bytes", anyBytes},
		{"times of any year", anyTime},
		{"values of any size", anySize},
	} {
		t.Run(c.name, func(t *testing.T) { c.test(suite{t, open(t)}) })
	}
}

type suite struct {
	*testing.T
	store store.Store
}

// update commits some writes, whose errors are passed to ok.
func (s suite) update(write func(tx store.Tx)) {
	s.Helper()
	s.ok(s.store.Update(s.Context(), func(tx store.Tx) error { write(tx); return nil }))
}

// undone makes some writes in a transaction that then fails.
func (s suite) undone(write func(tx store.Tx) error) {
	s.Helper()
	failure := errors.New("failure")
	s.want(failure)(nil, s.store.Update(s.Context(), func(tx store.Tx) error { s.ok(write(tx)); return failure }))
}

func (s suite) view(read func(r store.Reader)) {
	s.Helper()
	s.ok(s.store.View(s.Context(), func(r store.Reader) error { read(r); return nil }))
}

func (s suite) ok(err error) {
	s.Helper()
	if err != nil {
		s.Error(err)
	}
}

// want returns a function that checks the two results of a store's method.
func (s suite) want(want any) func(got any, err error) {
	return func(got any, err error) {
		s.Helper()
		if wantErr, ok := want.(error); ok {
			if !errors.Is(err, wantErr) {
				s.Errorf("the error is %v, want %v", err, wantErr)
			}
		} else if err != nil || !reflect.DeepEqual(got, want) {
			s.Errorf("got %+v, %v\nwant %+v", got, err, want)
		}
	}
}

func day(n int) time.Time { return time.Date(2030, 1, n, 0, 0, 0, 1, time.UTC) }

func holding(key string) store.Key { return store.Key{Key: key, Held: true} }

func oneEngine(s suite) {
	detach, err := s.store.Attach()
	if err != nil {
		s.Fatal(err)
	}
	s.want(store.ErrInUse)(s.store.Attach())
	detach()
	if detach, err = s.store.Attach(); err != nil {
		s.Fatal(err)
	}
	detach()
}

func rollback(s suite) {
	in := store.Instance{ID: 1, Process: "p", Wake: day(2)}
	m := store.Message{ID: 1, Process: "p", Operation: "op", Fate: store.Held, Keys: []string{"k"}, Expires: day(1), Identities: []string{"i"}}
	first := store.HistoryRecord{Count: 1, Time: day(1), Data: []byte("a")}
	s.update(func(tx store.Tx) {
		s.ok(errors.Join(tx.PutInstance(in, store.Change{State: []byte("a"), History: first}), tx.PutKey("p", 1, holding("k")), tx.PutMessage(m)))
	})
	s.undone(func(tx store.Tx) error {
		second := store.HistoryRecord{First: 1, Count: 1, Time: day(1), Data: []byte("b")}
		return errors.Join(
			tx.PutInstance(store.Instance{ID: 1, Process: "p"}, store.Change{State: []byte("b"), Append: true, History: second, DropTo: 1}),
			tx.PutInstance(store.Instance{ID: 2, Process: "p", Wake: day(1)}, store.Change{State: []byte("c")}),
			tx.PutKey("p", 1, store.Key{Key: "k"}), tx.PutKey("p", 2, holding("other")),
			tx.PutVersion(store.Version{Hash: "h", Process: "p", Files: []byte("f")}),
			tx.PutMessage(store.Message{ID: 1, Process: "p", Operation: "op", Fate: store.Consumed, Keys: []string{"k"}, Identities: []string{"i"}}),
			tx.PutMessage(store.Message{ID: 2, Process: "p", Operation: "op", Fate: store.Consumed, Identities: []string{"i"}}),
			tx.DeleteInstance(1), tx.DeleteMessage(1), tx.PutMark("m", "v"),
		)
	})
	s.update(func(tx store.Tx) {
		s.want([]store.Instance{in})(tx.Instances(store.InstanceQuery{}))
		s.want([]byte("a"))(tx.State(1))
		s.want([]store.HistoryRecord{first})(tx.History(1, 0, 0))
		s.want([]store.Count{{Process: "p", Instances: 1}})(tx.Counts())
		s.want([]store.Key{holding("k")})(tx.Keys(1))
		s.want("")(tx.Mark("m"))
		s.want("")(tx.Latest("p"))
		s.want(store.ErrNotFound)(tx.Version("h"))
		s.want(in)(tx.NextWake())
		s.want(int64(1))(tx.Holder("p", "k", 0))
		s.want(int64(0))(tx.Holder("p", "other", 0))
		s.want([]store.Message{m})(tx.Messages(store.MessageQuery{}))
		s.want(m)(tx.NextHeld("p", "k", "op", 0))
		s.want(m)(tx.NextExpiry())
		s.want(m)(tx.Original("p", "i"))
		s.want(1)(tx.CountHeld("p", "op"))
	})
}

func versions(s suite) {
	first, second := store.Version{Hash: "a", Process: "p", Files: []byte("1\x00")}, store.Version{Hash: "b", Process: "p", Files: []byte("2")}
	s.update(func(tx store.Tx) {
		s.want([]store.ListedVersion(nil))(tx.Versions())
		s.ok(errors.Join(tx.PutVersion(store.Version{Hash: "B", Process: "r"}), tx.PutVersion(first), tx.PutVersion(second)))
		s.want("b")(tx.Latest("p"))
		s.ok(tx.PutVersion(store.Version{Hash: "a", Process: "p", Files: []byte("ignored")}))
		s.want("a")(tx.Latest("p"))
		s.want("")(tx.Latest("q"))
	})
	s.view(func(r store.Reader) {
		s.want(first)(r.Version("a"))
		s.want(second)(r.Version("b"))
		s.want([]store.ListedVersion{
			{Hash: "B", Process: "r", Latest: true}, {Hash: "a", Process: "p", Latest: true}, {Hash: "b", Process: "p"},
		})(r.Versions())
	})
}

func marks(s suite) {
	s.update(func(tx store.Tx) {
		s.want([]store.Mark(nil))(tx.Marks())
		s.ok(errors.Join(tx.PutMark("c", "3"), tx.PutMark("", "4")))
		s.ok(errors.Join(tx.PutMark("a\x00", "1"), tx.PutMark("a\x00", "2\x00"), tx.PutMark("b", "1"), tx.PutMark("b", "")))
	})
	s.view(func(r store.Reader) {
		s.want("2\x00")(r.Mark("a\x00"))
		s.want("")(r.Mark("a"))
		s.want("")(r.Mark("b"))
		s.want([]store.Mark{{Value: "4"}, {Name: "a\x00", Value: "2\x00"}, {Name: "c", Value: "3"}})(r.Marks())
	})
}

func deleting(s suite) {
	record := store.HistoryRecord{Count: 1, Time: day(1), Data: []byte("a")}
	s.update(func(tx store.Tx) {
		for _, id := range []int64{1, 2} {
			s.ok(errors.Join(
				tx.PutInstance(store.Instance{ID: id, Process: "p", Wake: day(3 - int(id)), Calling: []string{"s"}}, store.Change{State: []byte("a"), History: record}),
				tx.PutKey("p", id, store.Key{Key: "k", Held: id == 2}),
				tx.PutMessage(store.Message{ID: id, Process: "p", Operation: "op", Fate: store.Held, Keys: []string{"k"}, Identities: []string{"i"}}),
			))
		}
	})
	s.update(func(tx store.Tx) {
		s.ok(errors.Join(tx.DeleteInstance(2), tx.DeleteMessage(2), tx.DeleteInstance(9), tx.DeleteMessage(9)))
		first, _ := tx.Instance(1)
		message, _ := tx.Message(1)
		s.want(store.ErrNotFound)(tx.State(2))
		s.want(store.ErrNotFound)(tx.Message(2))
		s.want([]store.HistoryRecord(nil))(tx.History(2, 0, 0))
		s.want([]store.Key(nil))(tx.Keys(2))
		s.want(int64(0))(tx.Holder("p", "k", 0))
		s.want(first)(tx.NextWake())
		s.want([]store.Instance{first})(tx.Instances(store.InstanceQuery{Keys: []string{"k"}}))
		s.want([]store.Instance{first})(tx.Instances(store.InstanceQuery{Calling: "s"}))
		s.want([]store.Count{{Process: "p", Instances: 1}})(tx.Counts())
		s.want(message)(tx.Original("p", "i"))
		s.want(store.Message{})(tx.NextHeld("p", "k", "", 1))
		s.want(1)(tx.CountHeld("p", "op"))
	})
}
