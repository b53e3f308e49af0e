package sqlite_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/segno/segno/store"
	"github.com/segno/segno/store/memory"
	"github.com/segno/segno/store/sqlite/sqlitetest"
)

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

func some(r *rand.Rand, from ...string) (picked []string) {
	for _, s := range from {
		if r.IntN(3) == 0 {
			picked = append(picked, s)
		}
	}
	return picked
}

// play makes random writes, with every kind of read between them, and returns what was read.
func play(tx store.Tx, r *rand.Rand) (results []any) {
	note := func(result any, err error) { results = append(results, result, err) }
	keys := []string{"a", "b", strings.Repeat("c", 1000)}
	when := func() time.Time { return pick(r, time.Time{}, time.Unix(r.Int64N(3), 0).UTC()) }
	data := func() []byte { return pick(r, nil, noise(byte(r.Int()), 5), noise(byte(r.Int()), 2500)) }
	for range 10 {
		id, key := 1+r.Int64N(24), pick(r, keys...)
		process, operation := []string{"p", "q"}[id%2], []string{"x", "y", "z"}[id%3]
		old, missing := tx.Instance(id)
		switch r.IntN(17) {
		case 0:
			note(tx.DeleteInstance(id), tx.DeleteMessage(id))
		case 1:
			note(nil, tx.PutVersion(store.Version{Hash: key, Process: process, Files: data()}))
		case 2, 3, 4:
			if holder, _ := tx.Holder(process, key, 0); missing == nil {
				note(nil, tx.PutKey(process, id, store.Key{Key: key, Held: (holder == 0 || holder == id) && r.IntN(2) == 0}))
			}
		case 5, 6, 7:
			note(nil, tx.PutMessage(store.Message{
				ID: id, Process: process, Operation: operation, Body: noise(1, int(id)*100), Identities: keys[id%3:], Outcome: data(), Outbound: id%5 == 0,
				Fate: pick(r, store.Held, store.Held, store.Dead), Keys: some(r, keys...), Address: pick(r, "", "", key), Expires: when(),
			}))
		case 8, 9, 10:
			if missing == nil {
				note(nil, tx.PutTask(store.Task{
					Instance: id, Number: r.IntN(4), Process: process, Name: operation, Status: pick(r, "s", "t"),
					Candidates: some(r, keys...), Assignee: pick(r, "", key), Created: when(), Closed: when(), Data: data(),
				}))
			}
		case 11:
			last, err := tx.LastMilestone()
			note(last, err)
			note(tx.PutMark(key, pick(r, "", "x")), tx.PutMilestone(store.Milestone{
				ID: last + 1, Instance: id, Process: process, Name: operation, Time: when(), Data: data(), Terms: some(r, keys...),
			}))
		default:
			history := store.HistoryRecord{First: old.Entries, Count: r.IntN(3), Time: when(), Data: data()}
			note(nil, tx.PutInstance(store.Instance{
				ID: id, Process: process, Version: operation, Status: pick(r, "s", "t"), Ended: when(), Wake: when(), WakeOrder: r.IntN(2),
				Calling: some(r, "m", "n"), Entries: old.Entries + history.Count, Parent: id % 5, Owes: r.IntN(2) == 0,
			}, store.Change{State: data(), Append: r.IntN(2) == 0, History: history, DropFrom: 2, DropTo: old.Entries - 3}))
		}
		after, limit := pick(r, 0, r.Int64N(24)), r.IntN(4)
		note(old, missing)
		note(tx.Instances(store.InstanceQuery{
			Process: pick(r, "", "p"), Status: pick(r, "", "s"), Calling: pick(r, "", "m"), Keys: some(r, keys...), After: after, Limit: limit,
			Parent: pick(r, 0, 0, id%5),
		}))
		note(tx.Tasks(store.TaskQuery{
			Process: pick(r, "", "", "p"), Name: pick(r, "", "", "x"), Status: pick(r, "", "", "s"), Instance: pick(r, 0, 0, id), Open: r.IntN(2) == 0,
			Candidates: some(r, keys...), Assignee: pick(r, "", "", key), After: store.TaskID{Instance: after, Number: r.IntN(4)}, Limit: limit,
		}))
		note(tx.Milestones(store.MilestoneQuery{
			Process: pick(r, "", "p"), Name: pick(r, "", "x"), Instance: pick(r, 0, id), Terms: some(r, keys...),
			From: when(), To: when(), After: after, Limit: limit, WithoutData: r.IntN(2) == 0,
		}))
		note(tx.Task(id, r.IntN(4)))
		note(tx.MilestoneCounts())
		note(tx.Versions())
		note(tx.Marks())
		note(tx.Messages(store.MessageQuery{Process: pick(r, "", "p"), Fate: pick(r, "", store.Dead), After: after, Limit: limit, WithoutBodies: r.IntN(2) == 0}))
		note(tx.CountHeld(process, operation))
		note(tx.Counts())
		note(tx.State(id))
		note(tx.Keys(id))
		note(tx.History(id, r.IntN(5), limit))
		note(tx.Message(id))
		note(tx.Version(key))
		note(tx.Latest(process))
		note(tx.NextWake())
		note(tx.Holder(process, key, 0))
		note(tx.NextHeld(process, key, pick(r, "", operation), after))
		note(tx.NextExpiry())
		note(tx.Original(process, key))
		instance, message, err := tx.LastIDs()
		note([]int64{instance, message}, err)
	}
	return results
}

func TestItAgreesWithTheMemoryStore(t *testing.T) {
	stores := []store.Store{memory.New(), openWith(t, new(sqlitetest.Disk).Open, newPath(t))}
	for seed := range uint64(400) {
		var results [2][]any
		for i, s := range stores {
			var undo error
			if seed%5 == 0 {
				undo = errors.New("undo")
			}
			wantError(t, s.Update(t.Context(), func(tx store.Tx) error {
				results[i] = play(tx, rand.New(rand.NewPCG(seed, 0)))
				return undo
			}), undo)
		}
		for i, want := range results[0] {
			if got := results[1][i]; !reflect.DeepEqual(got, want) {
				t.Fatalf("seed %d, result %d: got %.500s\nwant %.500s", seed, i, fmt.Sprint(got), fmt.Sprint(want))
			}
		}
	}
}

func TestEveryStatementSeeksAndNoneSorts(t *testing.T) {
	s := open(t, newPath(t))
	update(t, s, func(tx store.Tx) error {
		for seed := range uint64(100) {
			play(tx, rand.New(rand.NewPCG(seed, 0)))
		}
		return nil
	})
	plans := s.Plans()
	if len(plans) < 60 {
		t.Errorf("only %d statements have plans", len(plans))
	}
	for sql, plan := range plans {
		if slices.ContainsFunc(plan, func(step string) bool {
			return !strings.HasPrefix(step, "SEARCH ") || strings.Contains(step, "AUTOMATIC")
		}) {
			t.Errorf("%s\nhas the plan %q", sql, plan)
		}
	}
}

// crowd writes instances and messages of common kinds, which alternate, and then one of each that is rare.
func crowd(tx store.Tx, size int64) error {
	now := time.Unix(1, 0)
	for id := int64(1); id <= size; id++ {
		in := []store.Instance{
			{Status: "completed", Ended: now}, {Status: "waiting", Wake: now}, {Status: "running", Calling: []string{"busy"}}, {Status: "faulted", Ended: now},
		}[id%4]
		in.ID, in.Process = id, "common"
		in.Parent, in.Owes = id%2, id%3 == 0
		_ = tx.PutInstance(in, store.Change{})
		// Ann's tasks are all closed, and the open ones are Bob's. They are spread out, and also piled up in one instance.
		for _, task := range []store.Task{{Instance: id}, {Instance: 1, Number: int(id)}} {
			task.Process, task.Name, task.Status, task.Candidates, task.Assignee = "common", "often", "open", []string{"bob"}, "bob"
			if id%2 == 0 {
				task.Status, task.Candidates, task.Assignee, task.Closed = "done", []string{"ann", "staff"}, "ann", now
			}
			_ = tx.PutTask(task)
		}
		_ = tx.PutMilestone(store.Milestone{ID: id, Instance: id, Process: "common", Name: "often", Terms: []string{"same", fmt.Sprint(id)}})
		if id%4 == 0 {
			_ = tx.PutKey("common", id, store.Key{Key: "reused"})
		}
		_ = tx.PutKey("common", id, store.Key{Key: fmt.Sprint(id), Held: in.Ended.IsZero()})
		_ = tx.PutMessage(store.Message{
			ID: id, Process: "common", Operation: "often", Fate: []store.Fate{store.Consumed, store.Held}[id%2],
			Keys: []string{"reused"}, Identities: []string{"same"}, Expires: now,
		})
	}
	return errors.Join(
		tx.PutInstance(store.Instance{ID: size + 1, Process: "common", Status: "suspended", Calling: []string{"quiet"}}, store.Change{}),
		tx.PutKey("common", size+1, store.Key{Key: "reused", Held: true}),
		tx.PutInstance(store.Instance{ID: size + 2, Process: "rare", Status: "waiting", Parent: 2}, store.Change{}),
		tx.PutTask(store.Task{Instance: 1, Number: int(size + 1), Process: "common", Name: "often", Status: "open", Candidates: []string{"staff"}}),
		tx.PutTask(store.Task{Instance: size + 2, Process: "rare", Name: "seldom", Status: "open", Candidates: []string{"ann"}, Assignee: "ann"}),
		tx.PutMilestone(store.Milestone{ID: size + 1, Instance: 6, Process: "rare", Name: "seldom", Terms: []string{"same"}}),
		tx.PutMessage(store.Message{ID: size + 1, Process: "rare", Fate: store.Dead}),
		tx.PutMessage(store.Message{ID: size + 2, Process: "common", Operation: "seldom", Fate: store.Held, Keys: []string{"reused"}}),
	)
}

func TestWorkDoesNotGrowWithTheStore(t *testing.T) {
	var work [2]map[string]int
	for i, size := range []int64{200, 4000} {
		s := open(t, newPath(t))
		work[i] = map[string]int{}
		update(t, s, func(tx store.Tx) error { return crowd(tx, size) })
		update(t, s, func(tx store.Tx) error {
			s.Work()
			of := func(name string) func(any, error) {
				return func(_ any, err error) { must(t, err); work[i][name] = s.Work() }
			}
			for _, process := range []string{"", "common", "rare"} {
				for _, status := range []string{"", "waiting", "completed", "faulted", "suspended"} {
					for _, partner := range []string{"", "busy", "quiet"} {
						for _, keys := range [][]string{nil, {"reused"}, {"reused", "6"}} {
							q := store.InstanceQuery{Process: process, Status: status, Calling: partner, Keys: keys, After: 4, Limit: 10}
							of(fmt.Sprintf("%+v", q))(tx.Instances(q))
						}
					}
				}
				for _, fate := range []store.Fate{"", store.Consumed, store.Dead} {
					q := store.MessageQuery{Process: process, Fate: fate, Limit: 10}
					of(fmt.Sprintf("%+v", q))(tx.Messages(q))
				}
			}
			for _, operation := range []string{"", "often", "seldom"} {
				of("NextHeld " + operation)(tx.NextHeld("common", "reused", operation, size/2))
			}
			for _, q := range []store.InstanceQuery{{Parent: 1, Limit: 10}, {Parent: 2}, {Parent: 1, Status: "suspended"}, {Parent: 2, Status: "waiting"}} {
				of(fmt.Sprintf("%+v", q))(tx.Instances(q))
			}
			ann := []string{"ann", "staff"}
			for _, q := range []store.TaskQuery{
				{Open: true, Candidates: ann}, {Open: true, Assignee: "ann"}, {Open: true, Candidates: ann, Process: "common", Status: "open"},
				{Instance: 6}, {Instance: 1, Open: true, Candidates: ann}, {Name: "seldom"}, {Process: "rare", Open: true}, {Candidates: []string{"eve"}},
				{Limit: 10}, {Open: true, Limit: 10}, {Open: true, Assignee: "bob", After: store.TaskID{Instance: 9}, Limit: 10},
			} {
				of(fmt.Sprintf("%+v", q))(tx.Tasks(q))
			}
			for _, q := range []store.MilestoneQuery{
				{Name: "seldom"}, {Process: "rare"}, {Instance: 6}, {Instance: 6, Name: "often"}, {Terms: []string{"same", "150"}},
				{Name: "seldom", Terms: []string{"same"}}, {Name: "often", Terms: []string{"150"}}, {Name: "often", After: 100, Limit: 10},
			} {
				of(fmt.Sprintf("%+v", q))(tx.Milestones(q))
			}
			of("MilestoneCounts")(tx.MilestoneCounts())
			of("LastMilestone")(tx.LastMilestone())
			of("Counts")(tx.Counts())
			of("CountHeld")(tx.CountHeld("common", "often"))
			of("NextWake")(tx.NextWake())
			of("NextExpiry")(tx.NextExpiry())
			of("Holder")(tx.Holder("common", "reused", 0))
			of("Original")(tx.Original("common", "same"))
			_, _, err := tx.LastIDs()
			of("LastIDs")(nil, err)
			of("DeleteInstance")(nil, tx.DeleteInstance(8))
			of("DeleteMessage")(nil, tx.DeleteMessage(9))
			return nil
		})
	}
	for name, small := range work[0] {
		if large := work[1][name]; large != small || small == 0 {
			t.Errorf("%s takes %d instructions in a small store and %d in a large one", name, small, large)
		}
	}
}
