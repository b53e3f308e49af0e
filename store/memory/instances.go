package memory

import (
	"cmp"
	"slices"

	"github.com/segno/segno/store"
)

// instance has slices that are only ever appended to or resliced, so a copy of it stays valid.
type instance struct {
	store.Instance
	state []byte
	// Once records have been dropped, head has those before the gap.
	head, history records
}

func instanceFields(p *packer, in *instance) {
	number(p, &in.ID)
	text(p, &in.Process)
	text(p, &in.Version)
	text(p, &in.Status)
	p.time(&in.Started)
	p.time(&in.Ended)
	text(p, &in.Reason)
	p.bool(&in.Unreadable)
	number(p, &in.Parent)
	p.bool(&in.Owes)
	p.time(&in.Wake)
	number(p, &in.WakeOrder)
	p.texts(&in.Calling)
	text(p, &in.Trace)
	number(p, &in.WholeBytes)
	number(p, &in.AppendedBytes)
	number(p, &in.Entries)
	blob(p, &in.state)
	blob(p, &in.head)
	blob(p, &in.history)
}

// formerInstance is what a write replaced: the zero instance, if there was none.
type formerInstance struct {
	id int64
	instance
}

func (t *tables) PutInstance(row store.Instance, change store.Change) error {
	next, _ := t.instances.get(row.ID)
	t.formerInstances = append(t.formerInstances, formerInstance{row.ID, next})
	old := &t.formerInstances[len(t.formerInstances)-1].instance
	next.Instance = row
	if change.Append {
		next.state = append(next.state, change.State...)
	} else if change.State != nil {
		next.state = slices.Clip(change.State)
	}
	if change.History.Count > 0 {
		next.history = next.history.with(change.History)
	}
	next.dropHistory(change.DropFrom, change.DropTo)
	t.setInstance(row.ID, old, &next)
	return nil
}

func (t *tables) DeleteInstance(id int64) error {
	if old, found := t.instances.get(id); found {
		t.formerInstances = append(t.formerInstances, formerInstance{id, old})
		t.deleteKeys(id)
		t.deleteTasks(id)
		t.setInstance(id, &old, &instance{})
	}
	return nil
}

// setInstance overwrites an instance, and removes it if next is the zero one.
func (t *tables) setInstance(id int64, in, next *instance) {
	if next.ID == 0 {
		t.instances.remove(id)
	} else {
		t.instances.put(id, next, !next.Ended.IsZero() && !next.Owes)
	}
	if in.ID != next.ID || in.Status != next.Status || in.Owes != next.Owes {
		t.count(in, -1)
		t.count(next, +1)
	}
	if in.Parent != next.Parent {
		index(t.children, cmp.Or(in.Parent, next.Parent), id, next.ID != 0)
	}
	if !slices.Equal(in.Calling, next.Calling) {
		for _, partner := range in.Calling {
			index(t.callers, partner, id, false)
		}
		for _, partner := range next.Calling {
			index(t.callers, partner, id, true)
		}
	}
	if !in.Wake.Equal(next.Wake) || in.WakeOrder != next.WakeOrder {
		t.wakes.set(id, next.Wake, next.WakeOrder)
	}
}

// group is the instances that are counted together.
type group struct{ process, version, status string }

type tally struct{ instances, owing int }

func (t *tables) count(in *instance, change int) {
	if in.ID == 0 {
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
	if in, found := t.instances.get(id); found {
		return in.Instance, nil
	}
	return store.Instance{}, store.ErrNotFound
}

func (t *tables) State(id int64) ([]byte, error) {
	if in, found := t.instances.get(id); found {
		return slices.Clip(in.state), nil
	}
	return nil, store.ErrNotFound
}

func (t *tables) Instances(q store.InstanceQuery) ([]store.Instance, error) {
	candidates := t.instances.ids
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
		in, _ := t.instances.get(id)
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
	in, _ := t.instances.get(t.wakes.first())
	return in.Instance, nil
}
