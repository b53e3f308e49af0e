package memory

import "slices"

// shelf has records by id. Those that are done with, which come to be most of a store, it keeps packed:
// bytes take less room, and the garbage collector need not look into them.
type shelf[T any] struct {
	ids    ids
	open   map[int64]*T
	packed map[int64][]byte
	fields func(*packer, *T)
	// writer and packing are used again for each record, which saves allocating them.
	writer  packer
	packing T
}

func newShelf[T any](fields func(*packer, *T)) shelf[T] {
	return shelf[T]{open: map[int64]*T{}, packed: map[int64][]byte{}, fields: fields}
}

// get returns the zero T if there is no such record.
func (s *shelf[T]) get(id int64) (_ T, found bool) {
	if record := s.open[id]; record != nil {
		return *record, true
	}
	if id > s.ids.last() || s.packed[id] == nil {
		return *new(T), false
	}
	record := new(T)
	s.fields(&packer{data: s.packed[id], reading: true}, record)
	return *record, true
}

// put adds or replaces a record.
func (s *shelf[T]) put(id int64, record *T, done bool) {
	place := s.open[id]
	if place == nil && !s.ids.has(id) {
		s.ids = s.ids.with(id)
	} else if place == nil {
		delete(s.packed, id)
	}
	if done {
		delete(s.open, id)
		s.packed[id] = s.pack(record)
		return
	}
	if place == nil {
		place = new(T)
		s.open[id] = place
	}
	*place = *record
}

// scratchBytes bounds the room that is kept from one packing to the next.
const scratchBytes = 64 << 10

func (s *shelf[T]) pack(record *T) []byte {
	s.packing = *record
	s.fields(&s.writer, &s.packing)
	s.packing = *new(T)
	data := s.writer.data
	if s.writer.data = data[:0]; cap(data) > scratchBytes {
		s.writer.data = nil
	}
	return slices.Clone(data)
}

func (s *shelf[T]) remove(id int64) {
	delete(s.open, id)
	delete(s.packed, id)
	s.ids = s.ids.without(id)
}
