package scopes

import (
	"cmp"
	"slices"
)

// Renumber takes from the tree all that tells how it came to be, and so leaves it fit only to be written.
// Scopes are numbered in the order of met, and then by completion. It returns the completions, sorted; each is now its place there, from 1.
func (t *Tree) Renumber(met []*Scope, completions []int) []int {
	var all []*Scope
	for s := range t.All {
		all, s.ID = append(all, s), 0
		if s.completion != 0 {
			completions = append(completions, s.completion)
		}
	}
	slices.Sort(completions)
	completions = slices.Compact(completions)
	slices.SortStableFunc(all, func(a, b *Scope) int { return cmp.Compare(a.completion, b.completion) })

	var last *Scope
	var number func(*Scope)
	number = func(s *Scope) {
		if s == nil || s.ID != 0 {
			return
		}
		if number(s.Parent); last == nil {
			s.ID = 1
		} else {
			s.ID, last.next = last.ID+1, s
		}
		last, s.next = s, nil
		if place, found := slices.BinarySearch(completions, s.completion); found {
			s.completion = place + 1
		}
		for i := range s.requests {
			s.requests[i].Message = 0
		}
	}
	for _, s := range slices.Concat(met, all) {
		number(s)
	}
	return completions
}
