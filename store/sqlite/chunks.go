package sqlite

import "slices"

const (
	// A value stays in its row while that fits a page. Tables without rowids allow a row only a quarter of one.
	roomInRow   = 2000
	roomInIndex = 800

	// chunkBytes bounds what SQLite holds in memory, which it never gives back.
	chunkBytes = 256 << 10
	// chunkIDs is how many ids each large value has to itself. It is part of the format.
	chunkIDs = 65536
)

// value is bytes of any size as a column holds them: themselves, or the id of their first chunk.
// A large value is thus not rewritten with its row.
type value struct {
	small []byte
	chunk int64
}

func (c *conn) save(data []byte, room int) value {
	if len(data) <= room {
		return value{small: data}
	}
	first := (c.number(`SELECT max(id) FROM chunks`)/chunkIDs + 1) * chunkIDs
	id := first
	for chunk := range slices.Chunk(data, chunkBytes) {
		c.exec(`INSERT INTO chunks (id, data) VALUES (?, ?)`, id, value{small: chunk})
		id++
	}
	return value{chunk: first}
}

func (c *conn) load(v value) []byte {
	if v.chunk == 0 {
		return v.small
	}
	return c.appendValue(nil, v)
}

func (c *conn) appendValue(data []byte, v value) []byte {
	if v.chunk == 0 {
		return append(data, v.small...)
	}
	last := v.chunk + chunkIDs - 1
	size := c.number(`SELECT sum(length(data)) FROM chunks WHERE id BETWEEN ? AND ?`, v.chunk, last)
	if size == 0 {
		c.fail(errDamaged)
	}
	data = slices.Grow(data, int(size))
	for r := range c.rows(`SELECT data FROM chunks WHERE id BETWEEN ? AND ? ORDER BY id`, v.chunk, last) {
		data = append(data, r.raw()...)
	}
	return data
}

// discard frees a value that is being replaced. Triggers free those of a row that is deleted.
func (c *conn) discard(v value) {
	if v.chunk != 0 {
		c.exec(`DELETE FROM chunks WHERE id BETWEEN ? AND ?`, v.chunk, v.chunk+chunkIDs-1)
	}
}
