package sqlite

import (
	"slices"

	"github.com/segno/segno/store"
)

// Most messages are held, and then taken in the same transaction. So a new one that is held is only counted at first.
// It is written when its fate changes, before a query that does not look among the unwritten, or with the commit.

// mostUnwritten is small enough to search them one by one.
const mostUnwritten = 128

// keepBack reports whether a new message is left unwritten.
func (c *conn) keepBack(m store.Message) bool {
	if m.Fate != store.Held || len(m.Body) > roomInRow {
		return false
	}
	if len(c.unwritten) == mostUnwritten {
		c.writeUnwritten()
	}
	m.Arrived, m.Since, m.Expires = m.Arrived.UTC(), m.Since.UTC(), m.Expires.UTC()
	m.Keys, m.Identities = orNil(m.Keys), orNil(m.Identities)
	c.unwritten = append(c.unwritten, &m)
	c.move(0, c.classOf(&m))
	return true
}

func orNil(list []string) []string {
	if len(list) == 0 {
		return nil
	}
	return list
}

func (c *conn) findUnwritten(id int64) int {
	return slices.IndexFunc(c.unwritten, func(m *store.Message) bool { return m.ID == id })
}

// dropUnwritten reports whether there was such a message.
func (c *conn) dropUnwritten(id int64) bool {
	i := c.findUnwritten(id)
	if i >= 0 {
		c.move(c.classOf(c.unwritten[i]), 0)
		c.unwritten = slices.Delete(c.unwritten, i, i+1)
	}
	return i >= 0
}

func (c *conn) writeUnwritten() {
	for _, m := range c.unwritten {
		c.move(c.classOf(m), 0)
		c.writeMessage(m, posted{})
	}
	c.unwritten = nil
}

// nextUnwritten is NextHeld among them. It returns next unless it finds an earlier one.
func (c *conn) nextUnwritten(process, key, operation string, after, next int64) int64 {
	for _, m := range c.unwritten {
		if m.ID > after && (next == 0 || m.ID < next) && slices.Contains(mailboxes(true, m.Address, m.Keys), key) &&
			m.Process == process && (operation == "" || m.Operation == operation) {
			next = m.ID
		}
	}
	return next
}
