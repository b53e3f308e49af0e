package memory

import (
	"slices"

	"github.com/segno/segno/store"
)

// taskIDs is a sorted set.
type taskIDs []store.TaskID

// set adds an id or removes it, unless that has been done.
func (s taskIDs) set(id store.TaskID, present bool) taskIDs {
	switch i, found := slices.BinarySearchFunc(s, id, store.TaskID.Compare); {
	case found == present:
		return s
	case present:
		return slices.Insert(s, i, id)
	case i > len(s)/2:
		return slices.Delete(s, i, i+1)
	default:
		copy(s[1:], s[:i])
		return s[1:]
	}
}

// from has the ids that are not below one.
func (s taskIDs) from(id store.TaskID) taskIDs {
	i, _ := slices.BinarySearchFunc(s, id, store.TaskID.Compare)
	return s[i:]
}

func (s taskIDs) of(instance int64) taskIDs {
	s = s.from(store.TaskID{Instance: instance})
	return s[:len(s)-len(s.from(store.TaskID{Instance: instance + 1}))]
}

func (t *tables) PutTask(task store.Task) error {
	t.replaceTask(task.ID(), task)
	return nil
}

func (t *tables) deleteTasks(instance int64) {
	for _, id := range slices.Clone(t.taskIDs.of(instance)) {
		t.replaceTask(id, store.Task{})
	}
}

func (t *tables) replaceTask(id store.TaskID, next store.Task) {
	old := t.tasks[id]
	t.setTask(id, next)
	t.undo = append(t.undo, func() { t.setTask(id, old) })
}

// setTask replaces a task, and removes it if next is the zero Task.
func (t *tables) setTask(id store.TaskID, next store.Task) {
	t.indexOpen(t.tasks[id], false)
	t.indexOpen(next, true)
	t.taskIDs = t.taskIDs.set(id, next.Instance != 0)
	if t.tasks[id] = next; next.Instance == 0 {
		delete(t.tasks, id)
	}
}

func (t *tables) indexOpen(task store.Task, add bool) {
	if !task.Closed.IsZero() {
		return
	}
	file := func(sets map[string]taskIDs, who string) {
		if sets[who] = sets[who].set(task.ID(), add); len(sets[who]) == 0 {
			delete(sets, who)
		}
	}
	for _, candidate := range task.Candidates {
		file(t.offered, candidate)
	}
	if task.Assignee != "" {
		file(t.assigned, task.Assignee)
	}
}

func (t *tables) Task(instance int64, number int) (store.Task, error) {
	if task, ok := t.tasks[store.TaskID{Instance: instance, Number: number}]; ok {
		return task, nil
	}
	return store.Task{}, store.ErrNotFound
}

func (t *tables) Tasks(q store.TaskQuery) ([]store.Task, error) {
	sets := []taskIDs{t.taskIDs}
	switch {
	case q.Instance != 0:
		sets[0] = t.taskIDs.of(q.Instance)
	case q.Open && q.Assignee != "":
		sets[0] = t.assigned[q.Assignee]
	case q.Open && q.Candidates != nil:
		sets = nil
		for _, candidate := range q.Candidates {
			sets = append(sets, t.offered[candidate])
		}
	}
	// A page of them all is among the first pages of each.
	var found []store.Task
	for _, set := range sets {
		before := len(found)
		for _, id := range set.from(q.After) {
			if task := t.tasks[id]; id != q.After && selects(q, task) {
				if found = append(found, task); len(found)-before == q.Limit {
					break
				}
			}
		}
	}
	slices.SortFunc(found, func(a, b store.Task) int { return a.ID().Compare(b.ID()) })
	return first(q.Limit, slices.CompactFunc(found, func(a, b store.Task) bool { return a.ID() == b.ID() })), nil
}

func selects(q store.TaskQuery, task store.Task) bool {
	return matches(q.Process, task.Process) && matches(q.Name, task.Name) && matches(q.Status, task.Status) &&
		matches(q.Assignee, task.Assignee) && (!q.Open || task.Closed.IsZero()) &&
		(q.Candidates == nil || slices.ContainsFunc(q.Candidates, func(c string) bool { return slices.Contains(task.Candidates, c) }))
}

// first cuts a list to a limit, unless that is 0.
func first[T any](limit int, list []T) []T {
	if limit > 0 && limit < len(list) {
		return list[:limit]
	}
	return list
}
