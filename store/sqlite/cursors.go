package sqlite

import (
	"iter"

	"github.com/segno/segno/internal/heap"
)

// A cursor returns the lowest of its ids above after, or 0. No call has a lower after than the one before.
//
// Queries are put together from cursors that each seek in one index. SQLite has no plan that merges several
// ranges of an index by id, and would sort all their rows to return a page.
type cursor func(after int64) int64

// seek makes a cursor of a query whose last argument is after.
func (c *conn) seek(sql string, args ...any) cursor {
	args = append(args, nil)
	return func(after int64) int64 {
		args[len(args)-1] = after
		return c.number(sql, args...)
	}
}

// page yields the ids above after, and at most limit unless that is 0.
func (next cursor) page(after int64, limit int) iter.Seq[int64] {
	return func(yield func(int64) bool) {
		for n := 0; limit <= 0 || n < limit; n++ {
			if after = next(after); after == 0 || !yield(after) {
				return
			}
		}
	}
}

// head is a cursor and the id that it last returned.
type head struct {
	id   int64
	next cursor
}

func (h head) Before(other head) bool { return h.id < other.id }

func union(cursors []cursor) cursor {
	var heads heap.Heap[head]
	advance := func(next cursor, after int64) {
		if id := next(after); id != 0 {
			heads.Push(head{id, next})
		}
	}
	return func(after int64) int64 {
		for _, next := range cursors {
			advance(next, after)
		}
		cursors = nil
		for len(heads) > 0 {
			if heads[0].id > after {
				return heads[0].id
			}
			advance(heads.Pop().next, after)
		}
		return 0
	}
}

// intersection lets each cursor skip to where the other is, so it costs no more than the shorter.
func intersection(a, b cursor) cursor {
	return func(after int64) int64 {
		for {
			id := a(after)
			if id == 0 {
				return 0
			}
			other := b(id - 1)
			if other == id || other == 0 {
				return other
			}
			after = other - 1
		}
	}
}

// passing has the ids that every filter has, or all if there is no filter.
func passing(filters []cursor, all cursor) cursor {
	if len(filters) == 0 {
		return all
	}
	ids := filters[0]
	for _, filter := range filters[1:] {
		ids = intersection(ids, filter)
	}
	return ids
}
