package dsl

// order is a graph of what must happen before what. Its points are the start and the end of each activity.
type order [][]point

type point int32

func startOf(a *Activity) point { return point(2 * a.ID) }
func endOf(a *Activity) point   { return point(2*a.ID + 1) }

func (o order) add(earlier, later point) { o[earlier] = append(o[earlier], later) }

func (c *compiler) orderActivities() order {
	o := make(order, 2*len(c.process.Activities))
	for _, a := range c.process.Activities {
		o.add(startOf(a), endOf(a))
		if a.Parent != nil {
			o.add(startOf(a.Parent), startOf(a))
			o.add(endOf(a), endOf(a.Parent))
		}
		// Whether a handler runs, and so what becomes of its links, is known only when the body is over.
		if hasRole(a, FaultScope, TerminationScope) {
			o.add(endOf(a.Parent.Kind.(*Scope).Body), startOf(a))
		}
		if sequence, ok := a.Kind.(*Sequence); ok {
			for i := 1; i < len(sequence.Steps); i++ {
				o.add(endOf(sequence.Steps[i-1]), startOf(sequence.Steps[i]))
			}
		}
	}
	for _, link := range c.links {
		o.add(c.span(link.Link))
	}
	return o
}

// span returns when a link is set and when it is first needed.
func (c *compiler) span(link *Link) (set, needed point) {
	set, needed = endOf(link.Source), startOf(link.Target)
	if link.HeldBy != nil {
		set = endOf(link.HeldBy)
	}
	for a := link.Target.Parent; !c.contains(a, link.Source); a = a.Parent {
		if s, ok := a.Kind.(*Scope); ok && s.Isolated {
			needed = startOf(a)
		}
	}
	return set, needed
}

// following marks the points that come strictly after the start of any of the activities.
func (o order) following(activities []*Activity) []bool {
	marked := make([]bool, len(o))
	var pending []point
	for _, a := range activities {
		pending = append(pending, startOf(a))
	}
	for len(pending) > 0 {
		p := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for _, next := range o[p] {
			if !marked[next] {
				marked[next] = true
				pending = append(pending, next)
			}
		}
	}
	return marked
}

// components gives two points the same number if each comes before the other. It is Kosaraju's algorithm,
// without recursion because a path can be as long as the file.
func (o order) components() []int {
	type visit struct {
		at   point
		next int
	}
	reversed := make(order, len(o))
	finished := make([]point, 0, len(o))
	seen := make([]bool, len(o))
	seen[0] = true // Every point comes after the start of the process.
	for path := []visit{{}}; len(path) > 0; {
		v := &path[len(path)-1]
		if v.next == len(o[v.at]) {
			finished = append(finished, v.at)
			path = path[:len(path)-1]
			continue
		}
		next := o[v.at][v.next]
		v.next++
		reversed.add(next, v.at)
		if !seen[next] {
			seen[next] = true
			path = append(path, visit{at: next})
		}
	}

	component := make([]int, len(o))
	for i := len(finished) - 1; i >= 0; i-- {
		for pending := []point{finished[i]}; len(pending) > 0; {
			p := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			if component[p] == 0 {
				component[p] = i + 1
				pending = append(pending, reversed[p]...)
			}
		}
	}
	return component
}
