package sqlite

import (
	"cmp"
	"slices"

	"github.com/segno/segno/store"
)

// The keys of an ended instance are filed under its class, so that a search by key and status passes over any number
// of others. Those of a live instance are not, as each change of its status would then rewrite them all.

func (c *conn) PutKey(process string, instance int64, key store.Key) error {
	var to int64
	if key.Held {
		to = c.makeClass(class{kind: ofHeldKeys, process: process})
	} else if to = c.number(`SELECT class FROM instances WHERE id = ? AND ended IS NOT NULL`, instance); to == 0 {
		to = c.makeClass(class{kind: ofReleasedKeys, process: process})
	}
	short := abridged(key.Key)
	switch c.number(`SELECT class FROM keys WHERE instance = ? AND key = ?`, instance, short) {
	case to:
	case 0:
		var whole value
		if short != key.Key {
			whole = c.save([]byte(key.Key), roomInIndex)
		}
		c.exec(`INSERT INTO keys (instance, key, class, whole) VALUES (?, ?, ?, ?)`, instance, short, to, whole)
	default:
		c.exec(`UPDATE keys SET class = ? WHERE instance = ? AND key = ?`, to, instance, short)
	}
	return c.err
}

// refileKeys moves the keys that an instance has given up, when it ends or its end changes.
func (c *conn) refileKeys(process string, instance, to int64, ended bool) {
	held := c.findClass(class{kind: ofHeldKeys, process: process})
	if c.number(`SELECT 1 FROM keys WHERE instance = ? AND class != ? LIMIT 1`, instance, held) == 0 {
		return
	}
	if !ended {
		to = c.makeClass(class{kind: ofReleasedKeys, process: process})
	}
	c.exec(`UPDATE keys SET class = ? WHERE instance = ? AND class != ?`, to, instance, held)
}

const nextKeyed = `SELECT instance FROM keys WHERE key = ? AND class = ? AND instance > ? ORDER BY instance LIMIT 1`

func (c *conn) Holder(process, key string, after int64) (int64, error) {
	holder := c.number(nextKeyed, abridged(key), c.findClass(class{kind: ofHeldKeys, process: process}), after)
	return holder, c.err
}

func (c *conn) Keys(instance int64) ([]store.Key, error) {
	var keys []store.Key
	for r := range c.rows(`SELECT coalesce(whole, key), class FROM keys WHERE instance = ?`, instance) {
		keys = append(keys, store.Key{Key: string(c.load(r.value())), Held: c.class(r.int64()).kind == ofHeldKeys})
	}
	slices.SortFunc(keys, func(a, b store.Key) int { return cmp.Compare(a.Key, b.Key) })
	return keys, c.err
}

// keyed finds the instances that match a query with keys.
func (c *conn) keyed(q store.InstanceQuery) cursor {
	var cursors []cursor
	for _, key := range q.Keys {
		key = abridged(key)
		for id := range c.seek(`SELECT class FROM keys WHERE key = ? AND class > ? ORDER BY class LIMIT 1`, key).page(0, 0) {
			k, ids := c.class(id), c.seek(nextKeyed, key, id)
			ended := k.kind == ofInstances
			switch {
			case !k.matches(q.Process, "") || ended && !k.matches("", q.Status):
				continue
			case ended && q.Calling != "":
				ids = intersection(ids, c.callers(q.Calling, id))
			case !ended && (q.Status != "" || q.Calling != ""):
				ids = intersection(ids, c.classified(k.process, q.Status, q.Calling))
			}
			cursors = append(cursors, ids)
		}
	}
	return union(cursors)
}
