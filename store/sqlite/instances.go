package sqlite

import (
	"cmp"
	"slices"
	"time"

	"github.com/segno/segno/store"
)

// filed is what the next write of an instance must know of the last. It is zero if there was none.
type filed struct {
	class      int64
	wake       time.Time
	wakeOrder  int
	ended      bool
	calling    []string
	appendices int
	state      value
	owes       bool
}

// mostRecent bounds the instances of which a connection remembers what it filed.
const mostRecent = 4096

// remember saves the next step of an instance from reading its row.
func (c *conn) remember(id int64, f filed) {
	if f.ended && !f.owes {
		delete(c.recent, id)
		return
	}
	if len(c.recent) >= mostRecent {
		clear(c.recent)
	}
	c.recent[id] = f
}

func (c *conn) filed(id int64) filed {
	f, ok := c.recent[id]
	if ok {
		return f
	}
	for r := range c.rows(`SELECT class, wake, wake_order, ended IS NOT NULL, calling, appendices, state, owes FROM instances WHERE id = ?`, id) {
		f = filed{r.int64(), r.time(), r.int(), r.bool(), r.list(), r.int(), r.chunk(), r.bool()}
	}
	return f
}

// SQLite rewrites the index entries of every column that an UPDATE names, so each names only those that change.
const (
	insertInstance = `INSERT INTO instances (id, class, wake, wake_order, started, ended, calling, unreadable,
		whole_bytes, appended_bytes, entries, appendices, state, trace, reason, owes) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`
	setUnindexed = `started = ?5, ended = ?6, calling = ?7, unreadable = ?8, whole_bytes = ?9, appended_bytes = ?10,
		entries = ?11, appendices = ?12, state = coalesce(?13, state), trace = ?14, reason = ?15, owes = ?16 WHERE id = ?1`
	updateInstance     = `UPDATE instances SET ` + setUnindexed
	updateClass        = `UPDATE instances SET class = ?2, ` + setUnindexed
	updateWake         = `UPDATE instances SET wake = ?3, wake_order = ?4, ` + setUnindexed
	updateClassAndWake = `UPDATE instances SET class = ?2, wake = ?3, wake_order = ?4, ` + setUnindexed
)

func (c *conn) PutInstance(in store.Instance, change store.Change) error {
	old := c.filed(in.ID)
	class := c.makeClass(class{ofInstances, in.Process, in.Version, in.Status})
	state, appendices := c.writeState(in.ID, old, change)

	sql := updateInstance
	switch sameWake := in.Wake.Equal(old.wake) && in.WakeOrder == old.wakeOrder; {
	case old.class == 0:
		sql = insertInstance
	case class != old.class && !sameWake:
		sql = updateClassAndWake
	case class != old.class:
		sql = updateClass
	case !sameWake:
		sql = updateWake
	}
	c.exec(sql, in.ID, class, in.Wake, in.WakeOrder, in.Started, in.Ended, in.Calling, in.Unreadable,
		in.WholeBytes, in.AppendedBytes, in.Entries, appendices, state, in.Trace, in.Reason, in.Owes)
	if old.class == 0 && in.Parent != 0 {
		c.exec(`UPDATE instances SET parent = ? WHERE id = ?`, in.Parent, in.ID)
	}

	c.move(old.class, class)
	c.move(c.owing(old.class, old.owes), c.owing(class, in.Owes))
	c.refileCalls(in.ID, old, class, in.Calling)
	ended := !in.Ended.IsZero()
	if ended != old.ended || ended && class != old.class {
		c.refileKeys(in.Process, in.ID, class, ended)
	}
	c.writeHistory(in.ID, change)
	chunk := state.chunk
	if state.small == nil && chunk == 0 {
		chunk = old.state.chunk
	}
	c.remember(in.ID, filed{class, in.Wake, in.WakeOrder, ended, in.Calling, appendices, value{chunk: chunk}, in.Owes})
	return c.err
}

// writeState returns the state for the instance's row, which is zero to keep the one there, and how many appendices follow it.
func (c *conn) writeState(id int64, old filed, change store.Change) (state value, appendices int) {
	switch {
	case change.Append && len(change.State) > 0:
		c.exec(`INSERT INTO appendices (instance, number, data) VALUES (?, ?, ?)`, id, old.appendices, c.save(change.State, roomInIndex))
		return value{}, old.appendices + 1
	case change.Append || change.State == nil:
		return value{}, old.appendices
	case old.appendices > 0:
		c.exec(`DELETE FROM appendices WHERE instance = ?`, id)
	}
	c.discard(old.state)
	return c.save(change.State, roomInRow), 0
}

func (c *conn) refileCalls(id int64, old filed, class int64, calling []string) {
	for _, partner := range old.calling {
		if class != old.class || !slices.Contains(calling, partner) {
			c.exec(`DELETE FROM calls WHERE partner = ? AND class = ? AND instance = ?`, partner, old.class, id)
		}
	}
	for _, partner := range calling {
		if class != old.class || !slices.Contains(old.calling, partner) {
			c.exec(`INSERT OR IGNORE INTO calls (partner, class, instance) VALUES (?, ?, ?)`, partner, class, id)
		}
	}
}

func (c *conn) DeleteInstance(id int64) error {
	if old := c.filed(id); old.class != 0 {
		c.move(old.class, 0)
		c.move(c.owing(old.class, old.owes), 0)
		c.deleteTasks(id)
		c.refileCalls(id, old, 0, nil)
		c.exec(`DELETE FROM appendices WHERE instance = ?`, id)
		c.exec(`DELETE FROM history WHERE instance = ?`, id)
		c.exec(`DELETE FROM keys WHERE instance = ?`, id)
		c.exec(`DELETE FROM instances WHERE id = ?`, id)
		delete(c.recent, id)
	}
	return c.err
}

// instance returns the zero Instance if there is none.
func (c *conn) instance(id int64) (in store.Instance) {
	for r := range c.rows(`SELECT class, wake, wake_order, started, ended, calling, unreadable,
		whole_bytes, appended_bytes, entries, trace, reason, parent, owes FROM instances WHERE id = ?`, id) {
		k := c.class(r.int64())
		in = store.Instance{
			ID: id, Process: k.process, Version: k.name, Status: k.status, Wake: r.time(), WakeOrder: r.int(),
			Started: r.time(), Ended: r.time(), Calling: r.list(), Unreadable: r.bool(),
			WholeBytes: r.int(), AppendedBytes: r.int(), Entries: r.int(), Trace: r.text(), Reason: r.text(),
			Parent: r.int64(), Owes: r.bool(),
		}
	}
	return in
}

// found is the error of a look-up that must find something.
func (c *conn) found(found bool) error {
	if found {
		return c.err
	}
	return cmp.Or(c.err, store.ErrNotFound)
}

func (c *conn) Instance(id int64) (store.Instance, error) {
	in := c.instance(id)
	return in, c.found(in.ID != 0)
}

func (c *conn) State(id int64) ([]byte, error) {
	var state []byte
	found, appended := false, false
	for r := range c.rows(`SELECT state, appendices FROM instances WHERE id = ?`, id) {
		state, appended, found = c.load(r.value()), r.bool(), true
	}
	if appended {
		for r := range c.rows(`SELECT data FROM appendices WHERE instance = ? ORDER BY number`, id) {
			state = c.appendValue(state, r.value())
		}
	}
	return state, c.found(found)
}

func (c *conn) NextWake() (store.Instance, error) {
	in := c.instance(c.number(`SELECT id FROM instances WHERE wake > x'' ORDER BY wake, wake_order, id LIMIT 1`))
	return in, c.err
}

func (c *conn) LastIDs() (instance, message int64, err error) {
	c.writeUnwritten()
	instance, message = c.number(`SELECT max(id) FROM instances`), c.number(`SELECT max(id) FROM messages`)
	return instance, message, c.err
}

func (c *conn) Instances(q store.InstanceQuery) ([]store.Instance, error) {
	var filters []cursor
	if q.Parent != 0 {
		filters = append(filters, c.seek(`SELECT id FROM instances WHERE parent = ? AND parent != 0 AND id > ? ORDER BY id LIMIT 1`, q.Parent))
	}
	if q.Keys != nil {
		filters = append(filters, c.keyed(q))
	} else if q.Process != "" || q.Status != "" || q.Calling != "" {
		filters = append(filters, c.classified(q.Process, q.Status, q.Calling))
	}
	ids := passing(filters, c.seek(`SELECT id FROM instances WHERE id > ? ORDER BY id LIMIT 1`))
	var found []store.Instance
	for id := range ids.page(q.After, q.Limit) {
		found = append(found, c.instance(id))
	}
	return found, c.err
}

// classified finds the instances that match, where an empty filter matches all.
func (c *conn) classified(process, status, partner string) cursor {
	var cursors []cursor
	for class := range c.populated(ofInstances, process, status) {
		if partner != "" {
			cursors = append(cursors, c.callers(partner, class))
		} else {
			cursors = append(cursors, c.seek(`SELECT id FROM instances WHERE class = ? AND id > ? ORDER BY id LIMIT 1`, class))
		}
	}
	return union(cursors)
}

func (c *conn) callers(partner string, class int64) cursor {
	return c.seek(`SELECT instance FROM calls WHERE partner = ? AND class = ? AND instance > ? ORDER BY instance LIMIT 1`, partner, class)
}
