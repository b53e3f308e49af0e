package segnotest

import (
	"slices"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl"
)

// Coverage says how many of the activities written in a process were started by some test.
type Coverage struct {
	Process        *segno.Process
	Reached, Total int
	// Missed is in written order.
	Missed []*dsl.Activity
}

// Cover returns the coverage of each process, used ones too, in the order in which they were first tested.
// Processes that have the same content count together.
func Cover(results []*Result) []Coverage {
	var all []Coverage
	reached := map[string]map[int]bool{}
	for _, r := range results {
		for _, process := range r.File.processes() {
			if reached[process.Version] == nil {
				reached[process.Version] = map[int]bool{}
				all = append(all, Coverage{Process: process})
			}
			for id, started := range r.Reached[process] {
				reached[process.Version][id] = reached[process.Version][id] || started
			}
		}
	}
	for i := range all {
		all[i].count(reached[all[i].Process.Version])
	}
	return all
}

func (c *Coverage) count(reached map[int]bool) {
	for _, activity := range c.Process.Activities {
		switch {
		case activity.Implicit:
		case reached[activity.ID]:
			c.Reached++
		default:
			c.Missed = append(c.Missed, activity)
		}
	}
	c.Total = c.Reached + len(c.Missed)
	slices.SortStableFunc(c.Missed, func(a, b *dsl.Activity) int { return a.Pos.Line - b.Pos.Line })
}
