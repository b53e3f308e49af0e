package sqlite

import (
	"iter"

	"github.com/segno/segno/store"
)

// The kinds of class, which the migrations describe.
const (
	ofInstances = 1 + iota
	ofMessages
	ofHeldKeys
	ofReleasedKeys
	ofOwing
	ofMilestones
)

// class is what many rows have in common.
type class struct {
	kind                  int
	process, name, status string
}

// matches applies the filters of a query.
func (k class) matches(process, status string) bool {
	return (process == "" || process == k.process) && (status == "" || status == k.status)
}

// classes remembers those that a connection has met, which never change once committed.
type classes struct {
	ids  map[class]int64
	byID map[int64]class
	// growth is what has yet to be added to their sizes, so that a transaction writes each once.
	growth map[int64]int
}

func newClasses() classes {
	return classes{ids: map[class]int64{}, byID: map[int64]class{}, growth: map[int64]int{}}
}

// findClass returns 0, which no row has, for a class that is not there.
func (c *conn) findClass(k class) int64 {
	id := c.classes.ids[k]
	if id == 0 {
		id = c.number(`SELECT id FROM classes WHERE kind = ? AND process = ? AND name = ? AND status = ?`, k.kind, k.process, k.name, k.status)
		if id != 0 {
			c.classes.ids[k] = id
		}
	}
	return id
}

func (c *conn) makeClass(k class) int64 {
	if id := c.findClass(k); id != 0 {
		return id
	}
	c.exec(`INSERT INTO classes (kind, process, name, status, size) VALUES (?, ?, ?, ?, 0)`, k.kind, k.process, k.name, k.status)
	return c.findClass(k)
}

func (c *conn) class(id int64) class {
	if k, ok := c.classes.byID[id]; ok {
		return k
	}
	var k class
	for r := range c.rows(`SELECT kind, process, name, status FROM classes WHERE id = ?`, id) {
		k = class{r.int(), r.text(), r.text(), r.text()}
		c.classes.byID[id] = k
	}
	if k.kind == 0 {
		c.fail(errDamaged)
	}
	return k
}

// move counts a row out of one class and into another. Either may be 0.
func (c *conn) move(from, to int64) {
	if from != to {
		c.classes.growth[from]--
		c.classes.growth[to]++
	}
}

// owing returns the class that counts an instance of a class if it owes, and otherwise 0.
func (c *conn) owing(instances int64, owes bool) int64 {
	if !owes {
		return 0
	}
	k := c.class(instances)
	k.kind = ofOwing
	return c.makeClass(k)
}

func (c *conn) saveSizes() {
	for id, growth := range c.classes.growth {
		if id != 0 && growth != 0 {
			c.exec(`UPDATE classes SET size = size + ? WHERE id = ?`, growth, id)
		}
	}
	clear(c.classes.growth)
}

// populated yields the id and size of each class of a kind that has rows and matches, by process, name and status.
func (c *conn) populated(kind int, process, status string) iter.Seq2[int64, int] {
	return func(yield func(int64, int) bool) {
		c.saveSizes()
		for r := range c.rows(`SELECT id, size FROM classes WHERE kind = ? AND size > 0 ORDER BY process, name, status`, kind) {
			if id := r.int64(); c.class(id).matches(process, status) && !yield(id, r.int()) {
				return
			}
		}
	}
}

func (c *conn) Counts() ([]store.Count, error) {
	owing := map[class]int{}
	for id, size := range c.populated(ofOwing, "", "") {
		owing[c.class(id)] = size
	}
	var counts []store.Count
	for id, size := range c.populated(ofInstances, "", "") {
		k := c.class(id)
		k.kind = ofOwing
		counts = append(counts, store.Count{Process: k.process, Version: k.name, Status: k.status, Instances: size, Owing: owing[k]})
	}
	return counts, c.err
}

func (c *conn) CountHeld(process, operation string) (int, error) {
	id := c.findClass(class{ofMessages, process, operation, string(store.Held)})
	if id == 0 {
		return 0, c.err
	}
	size := int(c.number(`SELECT size FROM classes WHERE id = ?`, id))
	return size + c.classes.growth[id], c.err
}
