package memory

import (
	"cmp"
	"slices"
	"time"

	"github.com/segno/segno/internal/heap"
)

// ids is a sorted set. Ids mostly come at its end and go from its start, and both take constant time.
type ids []int64

func (s ids) with(id int64) ids {
	if id > s.last() {
		return append(s, id)
	}
	i, _ := slices.BinarySearch(s, id)
	return slices.Insert(s, i, id)
}

func (s ids) without(id int64) ids {
	i, _ := slices.BinarySearch(s, id)
	if i > len(s)/2 {
		return slices.Delete(s, i, i+1)
	}
	copy(s[1:], s[:i])
	return s[1:]
}

// index adds an id to the set under a key, or removes it.
func index[K comparable](sets map[K]ids, key K, id int64, add bool) {
	if add {
		sets[key] = sets[key].with(id)
	} else if sets[key] = sets[key].without(id); len(sets[key]) == 0 {
		delete(sets, key)
	}
}

func (s ids) after(id int64) ids {
	i, _ := slices.BinarySearch(s, id+1)
	return s[i:]
}

func (s ids) has(id int64) bool {
	if id > s.last() {
		return false
	}
	_, found := slices.BinarySearch(s, id)
	return found
}

func (s ids) last() int64 {
	if len(s) == 0 {
		return 0
	}
	return s[len(s)-1]
}

// timeline orders ids by time. Any of them can be moved or removed.
type timeline struct {
	marks heap.Heap[*mark]
	byID  map[int64]*mark
}

type mark struct {
	at    time.Time
	order int
	id    int64
	slot  heap.Slot
}

func (m *mark) Before(other *mark) bool {
	return cmp.Or(m.at.Compare(other.at), cmp.Compare(m.order, other.order), cmp.Compare(m.id, other.id)) < 0
}

func (m *mark) HeapSlot() *heap.Slot { return &m.slot }

// set puts an id at a time or, if that is zero, removes it.
func (t *timeline) set(id int64, at time.Time, order int) {
	if old := t.byID[id]; old != nil {
		t.marks.Remove(old.slot)
		delete(t.byID, id)
	}
	if at.IsZero() {
		return
	}
	if t.byID == nil {
		t.byID = map[int64]*mark{}
	}
	t.byID[id] = &mark{at: at, order: order, id: id}
	t.marks.Push(t.byID[id])
}

func (t *timeline) first() int64 {
	if len(t.marks) == 0 {
		return 0
	}
	return t.marks[0].id
}
