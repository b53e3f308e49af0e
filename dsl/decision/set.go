package decision

import (
	"cmp"
	"slices"
	"sort"
)

// span is the places from one to another, both included.
type span struct{ from, to int }

// set is places of one input, as spans that are in order and apart.
type set []span

func union(spans []span) set {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.from, b.from) })
	var s set
	for _, next := range spans {
		if last := len(s) - 1; last >= 0 && next.from <= s[last].to+1 {
			s[last].to = max(s[last].to, next.to)
		} else {
			s = append(s, next)
		}
	}
	return s
}

func (s set) hull() span { return span{s[0].from, s[len(s)-1].to} }

// onward leaves out the spans that end before a place.
func (s set) onward(place int) set {
	return s[sort.Search(len(s), func(i int) bool { return s[i].to >= place }):]
}

func (s set) has(place int) bool {
	s = s.onward(place)
	return len(s) > 0 && s[0].from <= place
}

func (s set) meets(other set) bool {
	for len(s) > 0 && len(other) > 0 {
		switch {
		case s[0].to < other[0].from:
			s = s[1:]
		case other[0].to < s[0].from:
			other = other[1:]
		default:
			return true
		}
	}
	return false
}

func (s set) without(other set) set {
	var rest set
	for _, left := range s {
		for _, cut := range other.onward(left.from) {
			if cut.from > left.to {
				break
			}
			if cut.from > left.from {
				rest = append(rest, span{left.from, cut.from - 1})
			}
			left.from = cut.to + 1
		}
		if left.from <= left.to {
			rest = append(rest, left)
		}
	}
	return rest
}

// cell is the places that one input may have.
type cell struct {
	column int
	places set
}

// box is cells in the order of their columns. An input that has none may have any value.
type box []cell

func (b box) find(column int) (int, bool) {
	return slices.BinarySearchFunc(b, column, func(c cell, column int) int { return cmp.Compare(c.column, column) })
}

// has reports whether b matches the inputs, given the place of each.
func (b box) has(places []int) bool {
	for _, c := range b {
		if !c.places.has(places[c.column]) {
			return false
		}
	}
	return true
}

// meets reports whether some inputs match both boxes.
func (b box) meets(other box) bool {
	for len(b) > 0 && len(other) > 0 {
		switch {
		case b[0].column < other[0].column:
			b = b[1:]
		case other[0].column < b[0].column:
			other = other[1:]
		case !b[0].places.meets(other[0].places):
			return false
		default:
			b, other = b[1:], other[1:]
		}
	}
	return true
}

// divide returns what b shares with a box that it meets, and the rest of b in pieces.
func (b box) divide(by box, inputs []*input) (shared box, rest []box) {
	shared = slices.Clone(b)
	for _, c := range by {
		i, found := shared.find(c.column)
		if !found {
			shared = slices.Insert(shared, i, cell{c.column, inputs[c.column].all})
		}
		if outside := shared[i].places.without(c.places); len(outside) > 0 {
			piece := slices.Clone(shared)
			piece[i].places = outside
			rest = append(rest, piece)
			shared[i].places = shared[i].places.without(outside)
		}
	}
	return shared, rest
}

// size is what it costs to look at b.
func (b box) size() int {
	n := 1
	for _, c := range b {
		n += len(c.places)
	}
	return n
}
