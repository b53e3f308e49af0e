package sqlite

import "github.com/segno/segno/store"

func (c *conn) PutMilestone(m store.Milestone) error {
	class := c.makeClass(class{kind: ofMilestones, process: m.Process, name: m.Name})
	c.exec(`INSERT INTO milestones (id, class, instance, time, terms, data) VALUES (?, ?, ?, ?, ?, ?)`,
		m.ID, class, m.Instance, m.Time, c.save(pack(m.Terms), roomInRow), c.save(m.Data, roomInRow))
	for _, term := range m.Terms {
		c.exec(`INSERT OR IGNORE INTO terms (term, milestone) VALUES (?, ?)`, abridged(term), m.ID)
	}
	c.move(0, class)
	return c.err
}

func (c *conn) LastMilestone() (int64, error) {
	last := c.number(`SELECT max(id) FROM milestones`)
	return last, c.err
}

func (c *conn) MilestoneCounts() ([]store.MilestoneCount, error) {
	var counts []store.MilestoneCount
	for id, size := range c.populated(ofMilestones, "", "") {
		k := c.class(id)
		counts = append(counts, store.MilestoneCount{Process: k.process, Name: k.name, Count: size})
	}
	return counts, c.err
}

func (c *conn) Milestones(q store.MilestoneQuery) ([]store.Milestone, error) {
	var found []store.Milestone
	for id := range c.reached(q).page(q.After, 0) {
		for r := range c.rows(`SELECT time, class, instance, terms, data FROM milestones WHERE id = ?`, id) {
			at := r.time()
			if !q.Spans(at) {
				break
			}
			k := c.class(r.int64())
			m := store.Milestone{ID: id, Process: k.process, Name: k.name, Time: at, Instance: r.int64(), Terms: c.unpack(c.load(r.value()))}
			if !q.WithoutData {
				m.Data = c.load(r.value())
			}
			if found = append(found, m); len(found) == q.Limit {
				return found, c.err
			}
		}
	}
	return found, c.err
}

// reached finds the milestones that match in all but their time, which has no index.
func (c *conn) reached(q store.MilestoneQuery) cursor {
	var filters []cursor
	if q.Instance != 0 {
		filters = append(filters, c.seek(`SELECT id FROM milestones WHERE instance = ? AND id > ? ORDER BY id LIMIT 1`, q.Instance))
	}
	for _, term := range q.Terms {
		filters = append(filters, c.seek(`SELECT milestone FROM terms WHERE term = ? AND milestone > ? ORDER BY milestone LIMIT 1`, abridged(term)))
	}
	if q.Process != "" || q.Name != "" {
		var cursors []cursor
		for class := range c.populated(ofMilestones, q.Process, "") {
			if q.Name == "" || q.Name == c.class(class).name {
				cursors = append(cursors, c.seek(`SELECT id FROM milestones WHERE class = ? AND id > ? ORDER BY id LIMIT 1`, class))
			}
		}
		filters = append(filters, union(cursors))
	}
	return passing(filters, c.seek(`SELECT id FROM milestones WHERE id > ? ORDER BY id LIMIT 1`))
}
