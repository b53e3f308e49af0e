package storetest

import (
	"errors"

	"github.com/segno/segno/store"
)

func tasks(s suite) {
	a := store.Task{
		Instance: 1, Process: "p", Name: "approve", Status: "open", Candidates: []string{"user:ann", "group:boss", "user:ann"},
		Created: day(1), Data: []byte("a\x00"),
	}
	b := store.Task{Instance: 1, Number: 10, Process: "p", Name: "check", Status: "claimed", Candidates: []string{"group:boss"}, Assignee: "bob"}
	c := store.Task{
		Instance: 2, Number: 2, Process: "q", Name: "approve", Status: "completed", Candidates: []string{"user:ann"}, Assignee: "bob", Closed: day(2),
	}
	d := store.Task{Instance: 1 << 62, Number: 1, Process: "p", Name: "approve", Status: "open"}
	s.update(func(tx store.Tx) {
		for _, t := range []store.Task{d, c, b, a} {
			s.ok(errors.Join(
				tx.PutTask(store.Task{Instance: t.Instance, Number: t.Number, Process: t.Process, Name: t.Name, Status: "old", Candidates: []string{"old"}, Assignee: "old"}),
				tx.PutInstance(store.Instance{ID: t.Instance, Process: t.Process}, store.Change{}),
			))
		}
	})
	s.update(func(tx store.Tx) {
		s.ok(errors.Join(tx.PutTask(d), tx.PutTask(c), tx.PutTask(b), tx.PutTask(a), tx.PutTask(a)))
		s.want(a)(tx.Task(1, 0))
	})
	both := []string{"user:ann", "group:boss"}
	s.view(func(r store.Reader) {
		s.want(c)(r.Task(2, 2))
		s.want(store.ErrNotFound)(r.Task(2, 0))
		find := func(q store.TaskQuery, want ...store.Task) { s.Helper(); s.want(want)(r.Tasks(q)) }
		find(store.TaskQuery{}, a, b, c, d)
		find(store.TaskQuery{Process: "p"}, a, b, d)
		find(store.TaskQuery{Name: "approve"}, a, c, d)
		find(store.TaskQuery{Status: "open"}, a, d)
		find(store.TaskQuery{Name: "approve", Status: "claimed"})
		find(store.TaskQuery{Instance: 1}, a, b)
		find(store.TaskQuery{Instance: 1, Assignee: "bob"}, b)
		find(store.TaskQuery{Instance: 1, After: a.ID()}, b)
		find(store.TaskQuery{Instance: 1, After: c.ID()})
		find(store.TaskQuery{Open: true}, a, b, d)
		find(store.TaskQuery{Candidates: both}, a, b, c)
		find(store.TaskQuery{Candidates: both, Open: true}, a, b)
		find(store.TaskQuery{Candidates: both, Open: true, Limit: 1}, a)
		find(store.TaskQuery{Candidates: both, Open: true, After: a.ID()}, b)
		find(store.TaskQuery{Candidates: both[:1], Assignee: "bob"}, c)
		find(store.TaskQuery{Candidates: []string{}})
		find(store.TaskQuery{Candidates: []string{}, Open: true})
		find(store.TaskQuery{Assignee: "bob"}, b, c)
		find(store.TaskQuery{Assignee: "bob", Open: true}, b)
		find(store.TaskQuery{Assignee: "user:ann"})
		find(store.TaskQuery{After: a.ID(), Limit: 2}, b, c)
		find(store.TaskQuery{After: b.ID()}, c, d)
		find(store.TaskQuery{Status: "old"})
		find(store.TaskQuery{Candidates: []string{"old"}, Open: true})
		find(store.TaskQuery{Assignee: "old", Open: true})
	})
	s.undone(func(tx store.Tx) error {
		closed := a
		closed.Closed = day(3)
		return errors.Join(tx.PutTask(closed), tx.PutTask(store.Task{Instance: 2, Number: 3, Candidates: both}), tx.DeleteInstance(1))
	})
	s.update(func(tx store.Tx) {
		s.want([]store.Task{a, b})(tx.Tasks(store.TaskQuery{Candidates: both, Open: true}))
		s.ok(tx.DeleteInstance(1))
		s.want(store.ErrNotFound)(tx.Task(1, 0))
		s.want([]store.Task{c, d})(tx.Tasks(store.TaskQuery{}))
		s.want([]store.Task(nil))(tx.Tasks(store.TaskQuery{Candidates: both, Open: true}))
		s.want([]store.Task{c})(tx.Tasks(store.TaskQuery{Assignee: "bob"}))
	})
}
