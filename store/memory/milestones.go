package memory

import (
	"cmp"
	"slices"

	"github.com/segno/segno/store"
)

func (t *tables) PutMilestone(m store.Milestone) error {
	t.milestones[m.ID], t.milestoneIDs = m, t.milestoneIDs.with(m.ID)
	t.indexMilestone(m, true)
	t.undo = append(t.undo, func() {
		delete(t.milestones, m.ID)
		t.milestoneIDs = t.milestoneIDs.without(m.ID)
		t.indexMilestone(m, false)
	})
	return nil
}

func (t *tables) indexMilestone(m store.Milestone, add bool) {
	index(t.named, name{m.Process, m.Name}, m.ID, add)
	index(t.reached, m.Instance, m.ID, add)
	for _, term := range m.Terms {
		if t.termed[term].has(m.ID) != add {
			index(t.termed, term, m.ID, add)
		}
	}
}

func (t *tables) LastMilestone() (int64, error) { return t.milestoneIDs.last(), nil }

func (t *tables) MilestoneCounts() ([]store.MilestoneCount, error) {
	var counts []store.MilestoneCount
	for n, set := range t.named {
		counts = append(counts, store.MilestoneCount{Process: n.process, Name: n.name, Count: len(set)})
	}
	slices.SortFunc(counts, func(a, b store.MilestoneCount) int {
		return cmp.Or(cmp.Compare(a.Process, b.Process), cmp.Compare(a.Name, b.Name))
	})
	return counts, nil
}

func (t *tables) Milestones(q store.MilestoneQuery) ([]store.Milestone, error) {
	var found []store.Milestone
	for _, set := range t.milestoneSets(q) {
		before := len(found)
		for _, id := range set.after(q.After) {
			m := t.milestones[id]
			if !matches(q.Process, m.Process) || !matches(q.Name, m.Name) || !matches(q.Instance, m.Instance) || !q.Spans(m.Time) ||
				slices.ContainsFunc(q.Terms, func(term string) bool { return !t.termed[term].has(id) }) {
				continue
			}
			if q.WithoutData {
				m.Data = nil
			}
			if found = append(found, m); len(found)-before == q.Limit {
				break
			}
		}
	}
	slices.SortFunc(found, func(a, b store.Milestone) int { return cmp.Compare(a.ID, b.ID) })
	return first(q.Limit, found), nil
}

// milestoneSets returns sets that do not overlap, and that have all the matches and as few others as an index can tell.
func (t *tables) milestoneSets(q store.MilestoneQuery) []ids {
	narrowest := t.milestoneIDs
	if q.Instance != 0 {
		narrowest = t.reached[q.Instance]
	}
	for _, term := range q.Terms {
		if len(t.termed[term]) < len(narrowest) {
			narrowest = t.termed[term]
		}
	}
	var named []ids
	size := 0
	for n, set := range t.named {
		if matches(q.Process, n.process) && matches(q.Name, n.name) {
			named, size = append(named, set), size+len(set)
		}
	}
	if size < len(narrowest) {
		return named
	}
	return []ids{narrowest}
}
