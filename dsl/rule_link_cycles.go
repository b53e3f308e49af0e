package dsl

import (
	"maps"
	"slices"
)

// checkCycles refuses links that make an activity wait for itself, and reports whether there are none.
func (c *compiler) checkCycles(o order) bool {
	if len(c.links) == 0 {
		return true
	}
	component := o.components()
	cycles := map[int][]*writtenLink{}
	for _, link := range c.links {
		if set, needed := c.span(link.Link); component[set] == component[needed] {
			cycles[component[set]] = append(cycles[component[set]], link)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(cycles)) {
		c.reportCycle(cycles[id])
	}
	return len(cycles) == 0
}

func (c *compiler) reportCycle(links []*writtenLink) {
	pos := links[0].pos
	if i := slices.IndexFunc(links, func(l *writtenLink) bool { return !l.After }); i >= 0 {
		pos = c.written[links[i].Flow].pos("links")
	}
	subject := links[0].title() + " makes"
	var names []string
	advice := "an activity also waits for those before it in a sequence, and ends only after those inside it"
	for _, link := range links {
		names = append(names, link.Name)
		if set, needed := c.span(link.Link); set != endOf(link.Source) || needed != startOf(link.Target) {
			advice = "a link leaves an isolated or retried scope only when that scope ends, and an isolated scope waits for all links that enter it"
		}
	}
	if len(links) > 1 {
		subject = "the links " + some(names) + " make"
	}
	c.errorf(pos, "%s a cycle: an activity would wait for itself", subject).Suggestion = advice
}
