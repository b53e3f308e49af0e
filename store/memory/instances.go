package memory

import (
	"cmp"
	"slices"

	"github.com/segno/segno/store"
)

// instance is replaced whole by each write. Its slices are only ever appended to or resliced, so that the one it replaced stays valid.
type instance struct {
	store.Instance
	state []byte
	// Once records have been dropped, head has those before the gap.
	head, history []store.HistoryRecord
}

func (t *tables) PutInstance(row store.Instance, change store.Change) error {
	old := t.instances[row.ID]
	next := &instance{Instance: row}
	if old != nil {
		next.state, next.head, next.history = old.state, old.head, old.history
	}
	if change.Append {
		next.state = append(next.state, change.State...)
	} else if change.State != nil {
		next.state = slices.Clip(change.State)
	}
	if change.History.Count > 0 {
		next.history = append(next.history, change.History)
	}
	next.dropHistory(change.DropFrom, change.DropTo)
	t.setInstance(row.ID, next)
	t.undo = append(t.undo, func() { t.setInstance(row.ID, old) })
	return nil
}

func (in *instance) dropHistory(from, to int) {
	for ; len(in.history) > 0; in.history = in.history[1:] {
		record := in.history[0]
		if record.First+record.Count > to {
			return
		}
		if record.First < from {
			in.head = append(in.head, record)
		}
	}
}

func (t *tables) DeleteInstance(id int64) error {
	old := t.instances[id]
	if old == nil {
		return nil
	}
	for key := range t.keys[id] {
		t.setKey(old.Process, id, store.Key{Key: key}, false)
	}
	t.deleteTasks(id)
	t.setInstance(id, nil)
	t.undo = append(t.undo, func() { t.setInstance(id, old) })
	return nil
}

func (t *tables) setInstance(id int64, next *instance) {
	old := t.instances[id]
	var before, after store.Instance
	if old != nil {
		before = old.Instance
	} else {
		t.instanceIDs = t.instanceIDs.with(id)
	}
	if next != nil {
		after = next.Instance
	} else {
		t.instanceIDs = t.instanceIDs.without(id)
	}
	if old == nil || next == nil || before.Status != after.Status || before.Owes != after.Owes {
		t.count(old, -1)
		t.count(next, +1)
	}
	if before.Parent != after.Parent {
		index(t.children, cmp.Or(before.Parent, after.Parent), id, next != nil)
	}
	if !slices.Equal(before.Calling, after.Calling) {
		for _, partner := range before.Calling {
			index(t.callers, partner, id, false)
		}
		for _, partner := range after.Calling {
			index(t.callers, partner, id, true)
		}
	}
	put(t.instances, id, next)
	t.wakes.set(id, after.Wake, after.WakeOrder)
}

// group is the instances that are counted together.
type group struct{ process, version, status string }

type tally struct{ instances, owing int }

func (t *tables) count(in *instance, change int) {
	if in == nil {
		return
	}
	g := group{in.Process, in.Version, in.Status}
	n := t.counts[g]
	if n.instances += change; in.Owes {
		n.owing += change
	}
	put(t.counts, g, n)
}

func (t *tables) Counts() ([]store.Count, error) {
	var counts []store.Count
	for g, n := range t.counts {
		counts = append(counts, store.Count{Process: g.process, Version: g.version, Status: g.status, Instances: n.instances, Owing: n.owing})
	}
	slices.SortFunc(counts, func(a, b store.Count) int {
		return cmp.Or(cmp.Compare(a.Process, b.Process), cmp.Compare(a.Version, b.Version), cmp.Compare(a.Status, b.Status))
	})
	return counts, nil
}

func (t *tables) Instance(id int64) (store.Instance, error) {
	if in := t.instances[id]; in != nil {
		return in.Instance, nil
	}
	return store.Instance{}, store.ErrNotFound
}

func (t *tables) State(id int64) ([]byte, error) {
	if in := t.instances[id]; in != nil {
		return slices.Clip(in.state), nil
	}
	return nil, store.ErrNotFound
}

func (t *tables) History(id int64, from, limit int) ([]store.HistoryRecord, error) {
	in := t.instances[id]
	if in == nil {
		return nil, nil
	}
	var found []store.HistoryRecord
	entries := 0
	for _, record := range slices.Concat(in.head, in.history) {
		if end := record.First + record.Count; end > from && (limit == 0 || entries < limit) {
			found = append(found, record)
			entries += end - max(from, record.First)
		}
	}
	return found, nil
}

func (t *tables) Instances(q store.InstanceQuery) ([]store.Instance, error) {
	candidates := t.instanceIDs
	switch {
	case q.Keys != nil:
		candidates = nil
		for _, key := range q.Keys {
			candidates = append(candidates, t.keyed[key].after(q.After)...)
		}
		slices.Sort(candidates)
		candidates = slices.Compact(candidates)
	case q.Parent != 0:
		candidates = t.children[q.Parent]
	case q.Calling != "":
		candidates = t.callers[q.Calling]
	}
	var found []store.Instance
	for _, id := range candidates.after(q.After) {
		in := t.instances[id]
		if matches(q.Process, in.Process) && matches(q.Status, in.Status) && matches(q.Parent, in.Parent) &&
			(q.Calling == "" || slices.Contains(in.Calling, q.Calling)) {
			if found = append(found, in.Instance); len(found) == q.Limit {
				break
			}
		}
	}
	return found, nil
}

func matches[T comparable](wanted, actual T) bool {
	var all T
	return wanted == all || wanted == actual
}

func (t *tables) NextWake() (store.Instance, error) {
	if in := t.instances[t.wakes.first()]; in != nil {
		return in.Instance, nil
	}
	return store.Instance{}, nil
}
