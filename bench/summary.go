package main

import (
	"fmt"
	"io"
	"text/tabwriter"
)

// goals are how many times as fast as DBOS, on the better of some stores, Segno is to be.
var goals = []struct {
	store       string
	concurrency int
	against     []string
	times       float64
}{
	{"sqlite", 64, []string{"sqlite", "postgres"}, 12},
	{"sqlite", 1, []string{"sqlite", "postgres"}, 2},
	{"postgres", 64, []string{"postgres"}, 5},
	{"postgres", 1, []string{"postgres"}, 1.2},
	{"memory", 64, []string{"sqlite", "postgres"}, 80},
}

// fullStoreGoal is the share of its rate that a full store is to keep.
const fullStoreGoal = 0.7

// summarize prints each ratio whose rates have all been measured.
func summarize(to io.Writer, rates map[subject]float64) error {
	table := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	compare := func(ours subject, goal float64, rivals ...subject) {
		best := rivals[0]
		for _, rival := range rivals {
			if rates[ours] == 0 || rates[rival] == 0 {
				return
			}
			if rates[rival] > rates[best] {
				best = rival
			}
		}
		ratio, verdict := rates[ours]/rates[best], "met"
		if ratio < goal {
			verdict = "MISSED"
		}
		fmt.Fprintf(table, "%s\t%.2f×\t%s\tgoal %g×\t%s\n", ours, ratio, best, goal, verdict)
	}
	for _, w := range workloads {
		for _, g := range goals {
			var rivals []subject
			for _, store := range g.against {
				rivals = append(rivals, subject{"dbos", store, w.name, g.concurrency})
			}
			compare(subject{"segno", g.store, w.name, g.concurrency}, g.times, rivals...)
		}
		compare(onFullStore(w), fullStoreGoal, onEmptyStore(w))
	}
	return table.Flush()
}
