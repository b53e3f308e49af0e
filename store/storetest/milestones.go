package storetest

import (
	"errors"

	"github.com/segno/segno/store"
)

func milestones(s suite) {
	a := store.Milestone{ID: 2, Instance: 1, Process: "p", Name: "paid", Time: day(2), Data: []byte("a\x00"), Terms: []string{"y", "x", "y"}}
	b := store.Milestone{ID: 4, Instance: 1, Process: "p", Name: "sent", Time: day(3), Terms: []string{"x"}}
	c := store.Milestone{ID: 6, Instance: 2, Process: "q", Name: "paid", Time: day(1), Terms: []string{"y", ""}}
	d := store.Milestone{ID: 1 << 62, Instance: 3, Process: "p", Name: "paid", Time: day(4)}
	s.update(func(tx store.Tx) {
		s.want(int64(0))(tx.LastMilestone())
		s.want([]store.MilestoneCount(nil))(tx.MilestoneCounts())
		s.ok(errors.Join(tx.PutInstance(store.Instance{ID: 1, Process: "p"}, store.Change{}), tx.PutMilestone(a), tx.PutMilestone(c)))
		s.want([]store.Milestone{a, c})(tx.Milestones(store.MilestoneQuery{}))
	})
	s.undone(func(tx store.Tx) error {
		return errors.Join(tx.PutMilestone(b), tx.PutMilestone(store.Milestone{ID: 9, Instance: 1, Process: "r", Terms: a.Terms}))
	})
	s.update(func(tx store.Tx) {
		s.want(c.ID)(tx.LastMilestone())
		s.ok(errors.Join(tx.PutMilestone(d), tx.PutMilestone(b), tx.DeleteInstance(1)))
		s.want(d.ID)(tx.LastMilestone())
		s.want([]store.MilestoneCount{
			{Process: "p", Name: "paid", Count: 2}, {Process: "p", Name: "sent", Count: 1}, {Process: "q", Name: "paid", Count: 1},
		})(tx.MilestoneCounts())
	})
	s.view(func(r store.Reader) {
		find := func(q store.MilestoneQuery, want ...store.Milestone) { s.Helper(); s.want(want)(r.Milestones(q)) }
		find(store.MilestoneQuery{}, a, b, c, d)
		find(store.MilestoneQuery{Process: "p"}, a, b, d)
		find(store.MilestoneQuery{Name: "paid"}, a, c, d)
		find(store.MilestoneQuery{Name: "paid", Limit: 2}, a, c)
		find(store.MilestoneQuery{Process: "p", Name: "paid"}, a, d)
		find(store.MilestoneQuery{Instance: 1}, a, b)
		find(store.MilestoneQuery{Instance: 1, Name: "sent"}, b)
		find(store.MilestoneQuery{Terms: []string{"y"}}, a, c)
		find(store.MilestoneQuery{Terms: []string{"x", "y", "x"}}, a)
		find(store.MilestoneQuery{Terms: []string{""}}, c)
		find(store.MilestoneQuery{Terms: []string{"x", "z"}})
		find(store.MilestoneQuery{Terms: []string{"y"}, Process: "q"}, c)
		find(store.MilestoneQuery{From: day(2), To: day(4)}, a, b)
		find(store.MilestoneQuery{From: day(2).Add(1), Limit: 1}, b)
		find(store.MilestoneQuery{To: day(1).Add(1)}, c)
		find(store.MilestoneQuery{After: 2, Limit: 2}, b, c)
		a.Data = nil
		find(store.MilestoneQuery{Limit: 1, WithoutData: true}, a)
	})
}
