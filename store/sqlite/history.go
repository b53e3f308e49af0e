package sqlite

import "github.com/segno/segno/store"

func (c *conn) writeHistory(instance int64, change store.Change) {
	if h := change.History; h.Count > 0 {
		c.exec(`INSERT INTO history (instance, next, count, time, data) VALUES (?, ?, ?, ?, ?)`,
			instance, h.First+h.Count, h.Count, h.Time, c.save(h.Data, roomInIndex))
	}
	if change.DropTo > change.DropFrom {
		c.exec(`DELETE FROM history WHERE instance = ?1 AND next > ?2 AND next <= ?3 AND next - count >= ?2`,
			instance, change.DropFrom, change.DropTo)
	}
}

func (c *conn) History(instance int64, from, limit int) ([]store.HistoryRecord, error) {
	var found []store.HistoryRecord
	entries := 0
	for r := range c.rows(`SELECT next - count, count, time, data FROM history WHERE instance = ? AND next > ? ORDER BY next`, instance, from) {
		h := store.HistoryRecord{First: r.int(), Count: r.int(), Time: r.time(), Data: c.load(r.value())}
		found = append(found, h)
		if entries += h.First + h.Count - max(from, h.First); limit > 0 && entries >= limit {
			break
		}
	}
	return found, c.err
}
