package memory

import (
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

func (t *tables) setInstance(id int64, next *instance) {
	var row store.Instance
	if next == nil {
		t.instanceIDs = t.instanceIDs.without(id)
	} else if row = next.Instance; t.instances[id] == nil {
		t.instanceIDs = t.instanceIDs.with(id)
	}
	put(t.instances, id, next)
	t.wakes.set(id, row.Wake, row.WakeOrder)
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

func (t *tables) History(id int64) ([]store.HistoryRecord, error) {
	if in := t.instances[id]; in != nil {
		return slices.Concat(in.head, in.history), nil
	}
	return nil, store.ErrNotFound
}

func (t *tables) Instances(q store.InstanceQuery) ([]store.Instance, error) {
	var found []store.Instance
	for _, id := range t.instanceIDs.after(q.After) {
		in := t.instances[id]
		if matches(q.Process, in.Process) && matches(q.Status, in.Status) && matches(q.Calling, in.Calling) {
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

func (t *tables) PutKey(process, key string, instance int64) error {
	k := name{process, key}
	old := t.holders[k]
	put(t.holders, k, instance)
	t.undo = append(t.undo, func() { put(t.holders, k, old) })
	return nil
}

func (t *tables) Holder(process, key string) (int64, error) {
	return t.holders[name{process, key}], nil
}

func (t *tables) Keys(instance int64) ([]string, error) {
	var keys []string
	for key, holder := range t.holders {
		if holder == instance {
			keys = append(keys, key.name)
		}
	}
	slices.Sort(keys)
	return keys, nil
}
