package sqlite

import "github.com/segno/segno/store"

// The letters that labels start with, which the second migration describes.
const (
	byProcess, byName, byStatus, whileOpen = "p", "n", "s", "o"
	openTo, openWith, closedTo, closedWith = "c", "a", "C", "A"
)

func label(letter, text string) string { return letter + abridged(text) }

// labels returns the set of what a task is found by, which is empty for the zero Task.
func labels(t store.Task) map[string]bool {
	if t.Instance == 0 {
		return nil
	}
	set := map[string]bool{label(byProcess, t.Process): true, label(byName, t.Name): true, label(byStatus, t.Status): true}
	to, with := closedTo, closedWith
	if t.Closed.IsZero() {
		to, with, set[whileOpen] = openTo, openWith, true
	}
	for _, candidate := range t.Candidates {
		set[label(to, candidate)] = true
	}
	if t.Assignee != "" {
		set[label(with, t.Assignee)] = true
	}
	return set
}

func (c *conn) PutTask(t store.Task) error {
	c.relabel(t.ID(), labels(t))
	// Unlike a replacement, this sets off the triggers that free its chunks.
	c.exec(`DELETE FROM tasks WHERE instance = ? AND number = ?`, t.Instance, t.Number)
	c.exec(`INSERT INTO tasks (instance, number, process, name, status, assignee, created, closed, candidates, data) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		t.Instance, t.Number, t.Process, t.Name, t.Status, t.Assignee, t.Created, t.Closed,
		c.save(pack(t.Candidates), roomInIndex), c.save(t.Data, roomInIndex))
	return c.err
}

// relabel comes before the change to a task's row, which says what labels it has had.
func (c *conn) relabel(id store.TaskID, next map[string]bool) {
	old := labels(c.task(id, false))
	for label := range old {
		if !next[label] {
			c.exec(`DELETE FROM labels WHERE label = ? AND instance = ? AND number = ?`, label, id.Instance, id.Number)
		}
	}
	for label := range next {
		if !old[label] {
			c.exec(`INSERT INTO labels (label, instance, number) VALUES (?, ?, ?)`, label, id.Instance, id.Number)
		}
	}
}

func (c *conn) deleteTasks(instance int64) {
	some := false
	for r := range c.rows(`SELECT number FROM tasks WHERE instance = ?`, instance) {
		c.relabel(store.TaskID{Instance: instance, Number: r.int()}, nil)
		some = true
	}
	if some {
		c.exec(`DELETE FROM tasks WHERE instance = ?`, instance)
	}
}

// task returns the zero Task if there is none.
func (c *conn) task(id store.TaskID, withData bool) (t store.Task) {
	for r := range c.rows(`SELECT process, name, status, assignee, created, closed, candidates, data
		FROM tasks WHERE instance = ? AND number = ?`, id.Instance, id.Number) {
		t = store.Task{
			Instance: id.Instance, Number: id.Number, Process: r.text(), Name: r.text(), Status: r.text(), Assignee: r.text(),
			Created: r.time(), Closed: r.time(), Candidates: c.unpack(c.load(r.value())),
		}
		if withData {
			t.Data = c.load(r.value())
		}
	}
	return t
}

func (c *conn) Task(instance int64, number int) (store.Task, error) {
	t := c.task(store.TaskID{Instance: instance, Number: number}, true)
	return t, c.found(t.Instance != 0)
}

// Tasks finds the instances that have the labels, and then, in the same way, those of their tasks that do.
func (c *conn) Tasks(q store.TaskQuery) ([]store.Task, error) {
	wanted := wantedLabels(q)
	var found []store.Task
	for instance := range c.tasked(q.Instance, wanted).page(max(q.After.Instance-1, 0), 0) {
		var after int64
		if instance == q.After.Instance {
			after = int64(q.After.Number) + 1
		}
		for place := range c.places(instance, wanted).page(after, 0) {
			if found = append(found, c.task(store.TaskID{Instance: instance, Number: int(place - 1)}, true)); len(found) == q.Limit {
				return found, c.err
			}
		}
	}
	return found, c.err
}

// wantedLabels returns lists, of each of which a task that matches has some label.
func wantedLabels(q store.TaskQuery) (wanted [][]string) {
	people := func(open, closed string, names ...string) {
		var either []string
		for _, name := range names {
			if either = append(either, label(open, name)); !q.Open {
				either = append(either, label(closed, name))
			}
		}
		wanted = append(wanted, either)
	}
	if q.Assignee != "" {
		people(openWith, closedWith, q.Assignee)
	}
	if q.Candidates != nil {
		people(openTo, closedTo, q.Candidates...)
	}
	if q.Open && wanted == nil {
		wanted = append(wanted, []string{whileOpen})
	}
	for _, filter := range [][2]string{{byStatus, q.Status}, {byName, q.Name}, {byProcess, q.Process}} {
		if filter[1] != "" {
			wanted = append(wanted, []string{label(filter[0], filter[1])})
		}
	}
	return wanted
}

// tasked finds the instances that may have a task with the labels, or only one if it is not 0.
func (c *conn) tasked(only int64, wanted [][]string) cursor {
	if only != 0 {
		return c.seek(`SELECT instance FROM tasks WHERE instance = ?1 AND ?1 > ?2 LIMIT 1`, only)
	}
	return passing(labelled(wanted, func(label string) cursor {
		return c.seek(`SELECT instance FROM labels WHERE label = ? AND instance > ? ORDER BY instance LIMIT 1`, label)
	}), c.seek(`SELECT instance FROM tasks WHERE instance > ? ORDER BY instance LIMIT 1`))
}

// places finds an instance's tasks with the labels. It has each one's number plus 1, since 0 is a cursor's end.
func (c *conn) places(instance int64, wanted [][]string) cursor {
	return passing(labelled(wanted, func(label string) cursor {
		return c.seek(`SELECT number + 1 FROM labels WHERE label = ? AND instance = ? AND number >= ? ORDER BY number LIMIT 1`, label, instance)
	}), c.seek(`SELECT number + 1 FROM tasks WHERE instance = ? AND number >= ? ORDER BY number LIMIT 1`, instance))
}

func labelled(wanted [][]string, seek func(label string) cursor) (filters []cursor) {
	for _, either := range wanted {
		var cursors []cursor
		for _, label := range either {
			cursors = append(cursors, seek(label))
		}
		filters = append(filters, union(cursors))
	}
	return filters
}
