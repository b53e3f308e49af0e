package memory

import (
	"cmp"
	"container/heap"
	"slices"
	"time"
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

func (s ids) after(id int64) ids {
	i, _ := slices.BinarySearch(s, id+1)
	return s[i:]
}

func (s ids) last() int64 {
	if len(s) == 0 {
		return 0
	}
	return s[len(s)-1]
}

// timeline is a heap of ids by time, in which any id can be moved or removed.
type timeline struct {
	marks []mark
	slots map[int64]int
}

type mark struct {
	at    time.Time
	order int
	id    int64
}

// set puts an id at a time or, if that is zero, removes it.
func (t *timeline) set(m mark) {
	slot, present := t.slots[m.id]
	switch {
	case present && m.at.IsZero():
		heap.Remove(t, slot)
	case present:
		t.marks[slot] = m
		heap.Fix(t, slot)
	case !m.at.IsZero():
		heap.Push(t, m)
	}
}

func (t *timeline) first() int64 {
	if len(t.marks) == 0 {
		return 0
	}
	return t.marks[0].id
}

func (t *timeline) Len() int { return len(t.marks) }

func (t *timeline) Less(i, j int) bool {
	a, b := t.marks[i], t.marks[j]
	return cmp.Or(a.at.Compare(b.at), cmp.Compare(a.order, b.order), cmp.Compare(a.id, b.id)) < 0
}

func (t *timeline) Swap(i, j int) {
	t.marks[i], t.marks[j] = t.marks[j], t.marks[i]
	t.slots[t.marks[i].id], t.slots[t.marks[j].id] = i, j
}

func (t *timeline) Push(x any) {
	if t.slots == nil {
		t.slots = map[int64]int{}
	}
	m := x.(mark)
	t.slots[m.id] = len(t.marks)
	t.marks = append(t.marks, m)
}

func (t *timeline) Pop() any {
	last := t.marks[len(t.marks)-1]
	t.marks = t.marks[:len(t.marks)-1]
	delete(t.slots, last.id)
	return last
}
