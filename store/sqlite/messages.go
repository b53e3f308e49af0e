package sqlite

import (
	"slices"

	"github.com/segno/segno/store"
)

// posted is what the next write of a message must know of the last. It is zero if there was none.
type posted struct {
	class      int64
	mailboxes  []string
	outcome    value
	identities []string
}

func (c *conn) posted(id int64) (p posted) {
	for r := range c.rows(`SELECT class, held, address, keys, outcome, identities FROM messages WHERE id = ?`, id) {
		p = posted{r.int64(), mailboxes(r.bool(), r.text(), r.list()), r.chunk(), r.list()}
	}
	return p
}

// mailboxes returns the keys under which a message is found.
func mailboxes(held bool, address string, keys []string) []string {
	switch {
	case !held:
		return nil
	case address != "":
		return []string{address}
	}
	return keys
}

func (c *conn) PutMessage(m store.Message) error {
	var old posted
	if !c.dropUnwritten(m.ID) {
		old = c.posted(m.ID)
	}
	if old.class != 0 || !c.keepBack(m) {
		c.writeMessage(&m, old)
	}
	return c.err
}

func (c *conn) classOf(m *store.Message) int64 {
	return c.makeClass(class{ofMessages, m.Process, m.Operation, string(m.Fate)})
}

func (c *conn) writeMessage(m *store.Message, old posted) {
	class := c.classOf(m)
	held := m.Fate == store.Held
	c.discard(old.outcome)
	outcome := c.save(m.Outcome, roomInIndex)
	if old.class != 0 {
		c.exec(`UPDATE messages SET class = ?, held = ?, expires = ?, request = ?, arrived = ?, since = ?, instance = ?, original = ?,
			trace = ?, keying = ?, address = ?, outcome = ?, keys = ? WHERE id = ?`,
			class, held, m.Expires, m.Request, m.Arrived, m.Since, m.Instance, m.Original, m.Trace, m.Keying, m.Address, outcome, m.Keys, m.ID)
	} else {
		c.exec(`INSERT INTO messages (class, held, expires, request, arrived, since, instance, original,
			trace, keying, address, outcome, keys, id, body, identities, outbound) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			class, held, m.Expires, m.Request, m.Arrived, m.Since, m.Instance, m.Original, m.Trace, m.Keying, m.Address, outcome, m.Keys, m.ID,
			c.save(m.Body, roomInRow), m.Identities, m.Outbound)
		for _, identity := range m.Identities {
			c.exec(`INSERT OR IGNORE INTO identities (process, identity, message) VALUES (?, ?, ?)`, m.Process, abridged(identity), m.ID)
		}
	}
	c.move(old.class, class)
	c.repost(m.ID, old, class, mailboxes(held, m.Address, m.Keys))
}

func (c *conn) repost(id int64, old posted, class int64, keys []string) {
	if slices.Equal(old.mailboxes, keys) {
		return
	}
	for _, key := range old.mailboxes {
		c.exec(`DELETE FROM mailboxes WHERE key = ? AND class = ? AND message = ?`, abridged(key), old.class, id)
	}
	for _, key := range keys {
		c.exec(`INSERT OR IGNORE INTO mailboxes (key, class, message) VALUES (?, ?, ?)`, abridged(key), class, id)
	}
}

func (c *conn) DeleteMessage(id int64) error {
	c.dropUnwritten(id)
	if old := c.posted(id); old.class != 0 {
		c.move(old.class, 0)
		c.repost(id, old, 0, nil)
		for _, identity := range old.identities {
			c.exec(`DELETE FROM identities WHERE process = ? AND identity = ? AND message = ?`, c.class(old.class).process, abridged(identity), id)
		}
		c.exec(`DELETE FROM messages WHERE id = ?`, id)
	}
	return c.err
}

// message returns the zero Message if there is none.
func (c *conn) message(id int64, withBody bool) (m store.Message) {
	if id == 0 {
		return m
	}
	if i := c.findUnwritten(id); i >= 0 {
		return *c.unwritten[i]
	}
	for r := range c.rows(`SELECT class, expires, request, arrived, since, instance, original, trace, keying, address,
		outcome, keys, identities, outbound, body FROM messages WHERE id = ?`, id) {
		k := c.class(r.int64())
		m = store.Message{
			ID: id, Process: k.process, Operation: k.name, Fate: store.Fate(k.status), Expires: r.time(), Request: r.bool(),
			Arrived: r.time(), Since: r.time(), Instance: r.int64(), Original: r.int64(), Trace: r.text(), Keying: r.text(),
			Address: r.text(), Outcome: c.load(r.value()), Keys: r.list(), Identities: r.list(), Outbound: r.bool(),
		}
		if withBody {
			m.Body = c.load(r.value())
		}
	}
	return m
}

func (c *conn) Message(id int64) (store.Message, error) {
	m := c.message(id, true)
	return m, c.found(m.ID != 0)
}

func (c *conn) Messages(q store.MessageQuery) ([]store.Message, error) {
	c.writeUnwritten()
	ids := c.seek(`SELECT id FROM messages WHERE id > ? ORDER BY id LIMIT 1`)
	if q.Process != "" || q.Fate != "" {
		var cursors []cursor
		for class := range c.populated(ofMessages, q.Process, string(q.Fate)) {
			cursors = append(cursors, c.seek(`SELECT id FROM messages WHERE class = ? AND id > ? ORDER BY id LIMIT 1`, class))
		}
		ids = union(cursors)
	}
	var found []store.Message
	for id := range ids.page(q.After, q.Limit) {
		found = append(found, c.message(id, !q.WithoutBodies))
	}
	return found, c.err
}

func (c *conn) NextHeld(process, key, operation string, after int64) (store.Message, error) {
	const next = `SELECT message FROM mailboxes WHERE key = ? AND class = ? AND message > ? ORDER BY message LIMIT 1`
	short := abridged(key)
	var id int64
	if operation != "" {
		id = c.number(next, short, c.findClass(class{ofMessages, process, operation, string(store.Held)}), after)
	} else {
		var cursors []cursor
		for class := range c.seek(`SELECT class FROM mailboxes WHERE key = ? AND class > ? ORDER BY class LIMIT 1`, short).page(0, 0) {
			if c.class(class).process == process {
				cursors = append(cursors, c.seek(next, short, class))
			}
		}
		id = union(cursors)(after)
	}
	m := c.message(c.nextUnwritten(process, key, operation, after, id), true)
	return m, c.err
}

func (c *conn) NextExpiry() (store.Message, error) {
	c.writeUnwritten()
	m := c.message(c.number(`SELECT id FROM messages WHERE held AND expires > x'' ORDER BY expires, id LIMIT 1`), true)
	return m, c.err
}

func (c *conn) Original(process, identity string) (store.Message, error) {
	c.writeUnwritten()
	m := c.message(c.number(`SELECT max(message) FROM identities WHERE process = ? AND identity = ?`, process, abridged(identity)), true)
	return m, c.err
}
