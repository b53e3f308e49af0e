package decision

import (
	"cmp"
	"slices"
)

// index is a tree of rules, with like rules together, that finds a rule meeting a box without trying each.
type index struct {
	// bounds encloses all its rules, and size is that of bounds.
	bounds box
	size   int
	// firstRow and lastRow are the least and the greatest of their rows.
	firstRow, lastRow int
	// An index has one rule or two halves, the one with the later rows first.
	rule   *rule
	halves [2]*index
}

// newIndex reorders the rules, of which there must be at least one.
func newIndex(rules []*rule) *index {
	if len(rules) == 1 {
		r := rules[0]
		return &index{bounds: r.cells, size: r.cells.size(), firstRow: r.row, lastRow: r.row, rule: r}
	}
	column := mostVaried(rules)
	hull := func(r *rule) span {
		if i, found := r.cells.find(column); found {
			return r.cells[i].places.hull()
		}
		return span{-1, -1}
	}
	slices.SortFunc(rules, func(a, b *rule) int {
		x, y := hull(a), hull(b)
		return cmp.Or(cmp.Compare(x.from, y.from), cmp.Compare(x.to, y.to), cmp.Compare(a.row, b.row))
	})
	a, b := newIndex(rules[:len(rules)/2]), newIndex(rules[len(rules)/2:])
	if a.lastRow < b.lastRow {
		a, b = b, a
	}
	x := &index{firstRow: min(a.firstRow, b.firstRow), lastRow: a.lastRow, halves: [2]*index{a, b}}
	for _, c := range a.bounds {
		if i, found := b.bounds.find(c.column); found {
			one, other := c.places.hull(), b.bounds[i].places.hull()
			x.bounds = append(x.bounds, cell{c.column, set{{min(one.from, other.from), max(one.to, other.to)}}})
		}
	}
	x.size = x.bounds.size()
	return x
}

// mostVaried returns the column that has the most different cells.
func mostVaried(rules []*rule) (best int) {
	type shape struct {
		column int
		hull   span
	}
	seen, counts := map[shape]bool{}, map[int]int{}
	for _, r := range rules {
		for _, c := range r.cells {
			if s := (shape{c.column, c.places.hull()}); !seen[s] {
				seen[s] = true
				if counts[c.column]++; counts[c.column] > counts[best] {
					best = c.column
				}
			}
		}
	}
	return best
}

// search looks for rules above a row.
type search struct {
	row int
	// effort is what it may still spend. Once that is gone it finds nothing.
	effort int
}

// meeting returns a rule that meets b, or nil. It tries near rows first, which mostly cover more of b.
func (s *search) meeting(x *index, b box, size int) *rule {
	if x.firstRow >= s.row {
		return nil
	}
	if s.effort -= x.size + size; s.effort < 0 || !x.bounds.meets(b) {
		return nil
	}
	if x.rule != nil {
		return x.rule
	}
	if r := s.meeting(x.halves[0], b, size); r != nil {
		return r
	}
	return s.meeting(x.halves[1], b, size)
}
