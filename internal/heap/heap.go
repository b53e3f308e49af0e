// Package heap is a typed priority queue. Unlike container/heap, it needs no five methods for each use and allocates nothing.
package heap

// Item is what a heap holds.
type Item[T any] interface {
	// Before reports whether the item comes out before another.
	Before(T) bool
}

// Slot is where an item is in its heap. An item that may be fixed or removed has one, and returns it from a HeapSlot method.
type Slot int

type slotted interface{ HeapSlot() *Slot }

// Heap has its first item at index 0. The zero Heap is empty.
type Heap[T Item[T]] []T

// Push adds an item.
func (h *Heap[T]) Push(item T) {
	*h = append(*h, item)
	h.Fix(Slot(len(*h) - 1))
}

// Pop removes and returns the first item.
func (h *Heap[T]) Pop() T { return h.Remove(0) }

// Remove removes and returns the item in a slot.
func (h *Heap[T]) Remove(slot Slot) T {
	items, last := *h, Slot(len(*h)-1)
	removed := items[slot]
	items[slot] = items[last]
	clear(items[last:])
	if *h = items[:last]; slot < last {
		h.Fix(slot)
	}
	return removed
}

// Fix moves the item in a slot, whose priority has changed, to where it now belongs.
func (h Heap[T]) Fix(slot Slot) {
	item := h[slot]
	for parent := (slot - 1) / 2; slot > 0 && item.Before(h[parent]); parent = (slot - 1) / 2 {
		h.put(slot, h[parent])
		slot = parent
	}
	for child := 2*slot + 1; int(child) < len(h); child = 2*slot + 1 {
		if int(child)+1 < len(h) && h[child+1].Before(h[child]) {
			child++
		}
		if !h[child].Before(item) {
			break
		}
		h.put(slot, h[child])
		slot = child
	}
	h.put(slot, item)
}

func (h Heap[T]) put(slot Slot, item T) {
	h[slot] = item
	if item, ok := any(item).(slotted); ok {
		*item.HeapSlot() = slot
	}
}
