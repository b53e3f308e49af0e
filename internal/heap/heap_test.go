package heap_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/segno/segno/internal/heap"
)

type item struct {
	priority int
	slot     heap.Slot
}

func (i *item) Before(other *item) bool { return i.priority < other.priority }
func (i *item) HeapSlot() *heap.Slot    { return &i.slot }

func TestItemsComeOutInOrderAfterAnyChanges(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var h heap.Heap[*item]
	var items []*item
	for range 5000 {
		switch n := random.IntN(4); {
		case n < 2 || len(items) == 0:
			items = append(items, &item{priority: random.IntN(500)})
			h.Push(items[len(items)-1])
		case n == 2:
			moved := items[random.IntN(len(items))]
			moved.priority = random.IntN(500)
			h.Fix(moved.slot)
		default:
			i := random.IntN(len(items))
			if removed := h.Remove(items[i].slot); removed != items[i] {
				t.Fatalf("removed %v, want %v", removed, items[i])
			}
			items = slices.Delete(items, i, i+1)
		}
	}
	slices.SortFunc(items, func(a, b *item) int { return a.priority - b.priority })
	for _, want := range items {
		if got := h.Pop(); got.priority != want.priority {
			t.Fatalf("popped %d, want %d", got.priority, want.priority)
		}
	}
	if len(h) != 0 {
		t.Fatalf("%d items are left", len(h))
	}
}
