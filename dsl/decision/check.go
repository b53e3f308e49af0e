package decision

import (
	"fmt"
	"maps"
	"slices"
)

// Whether rules cover another is as hard as satisfiability, so a table has an effort, which its rules share.
// It counts steps and not time, so that a file that is accepted once is accepted everywhere.
const (
	tableEffort = 1_000_000_000
	ruleEffort  = 1_000_000
)

// checkRules reports rules that overlap under unique, or cannot be reached under first. It reports only what is
// certain, so a rule with a condition is not taken to match anything.
func (c *compiler) checkRules(rules []*rule) {
	policy := c.table.policy
	certain := slices.DeleteFunc(slices.Clone(rules), func(r *rule) bool { return r.condition != nil })
	if len(certain) == 0 || policy != unique && policy != first {
		return
	}
	x := newIndex(certain)
	var s search
	for _, r := range rules {
		s.row, s.effort = r.row, max(s.effort, 0)+min(tableEffort/len(rules), ruleEffort)
		if policy == first {
			c.checkReached(r, x, &s)
		} else if r.condition == nil {
			c.checkOverlap(r, x, &s)
		}
	}
}

func (c *compiler) checkOverlap(r *rule, x *index, s *search) {
	other := s.meeting(x, r.cells, r.cells.size())
	if other == nil {
		return
	}
	shared, _ := r.cells.divide(other.cells, c.table.inputs)
	c.file.Errorf(r.pos, "%s overlaps %s on line %d: both match %s", r, other, other.pos.Line, c.example(shared)).
		Suggestion = "under hitPolicy: unique only one rule may match; narrow one, or write hitPolicy: first"
}

// pieceEffort is what it costs to keep a cell, beside looking at it.
const pieceEffort = 50

// checkReached takes earlier rules away from r until a piece is left that none of them meets, or nothing is.
func (c *compiler) checkReached(r *rule, x *index, s *search) {
	var example box
	takers := map[int]bool{}
	for pieces := []box{r.cells}; len(pieces) > 0; {
		piece := pieces[len(pieces)-1]
		other := s.meeting(x, piece, piece.size())
		if other == nil {
			return
		}
		if s.effort -= pieceEffort * (len(other.cells) + 1) * (piece.size() + other.cells.size()); s.effort < 0 {
			return
		}
		shared, rest := piece.divide(other.cells, c.table.inputs)
		if len(takers) == 0 {
			example = shared
		}
		takers[other.row] = true
		pieces = append(pieces[:len(pieces)-1], rest...)
	}
	c.file.Errorf(r.pos, "%s can never be reached: whatever it matches is taken by %s, such as %s",
		r, rowsText(slices.Sorted(maps.Keys(takers))), c.example(example)).
		Suggestion = "under hitPolicy: first the highest rule that matches decides; move this one up, or remove it"
}

// example describes inputs that b matches.
func (c *compiler) example(b box) string {
	if len(b) == 0 {
		return "any input"
	}
	parts := make([]string, len(b))
	for i, cell := range b {
		in := c.table.inputs[cell.column]
		parts[i] = fmt.Sprintf("%s = %s", in.name, in.example(cell.places))
	}
	return list(parts, "and")
}
