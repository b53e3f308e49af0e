package analysis

import (
	"slices"

	"github.com/segno/segno/bpel/document"
)

// StartsComeFirst is SA00056. A warning under it is of a start activity that never creates the instance.
const StartsComeFirst Rule = 56

var anyHandler = append([]string{"eventHandlers"}, compensating...)

// starts checks SA00015, SA00056, SA00057 and SA00062.
func (c *checker) starts(o *order) {
	var starts []*document.Element
	undecided := false
	for _, e := range c.elements {
		if e.Is("receive", "pick") && e.Starts() {
			starts = append(starts, e)
		}
		undecided = undecided || e.IsOpaque("createInstance")
	}
	if len(starts) == 0 {
		c.lacks(15, c.Root, `the process has no <receive> or <pick> with createInstance="yes", so nothing can start it`)
		return
	}
	for _, start := range starts {
		for _, alarm := range start.All("onAlarm") {
			c.error(62, alarm, "a <pick> that creates the instance can have no <onAlarm>, as there is no instance to set it")
		}
	}
	if !undecided {
		c.startsComeFirst(o, starts)
	}
	if len(starts) > 1 {
		c.startsJoin(starts)
	}
}

// receivers returns the elements of a receive or pick that take a message.
func receivers(activity *document.Element) []*document.Element {
	if activity.Is("pick") {
		return activity.All("onMessage")
	}
	return []*document.Element{activity}
}

func (c *checker) startsComeFirst(o *order, starts []*document.Element) {
	var arrivals, workDone []int
	for _, start := range starts {
		arrivals = append(arrivals, o.end(start))
		for _, branch := range start.Children {
			arrivals = append(arrivals, o.begin[branch])
		}
	}
	started, afterWork := make([]int, len(o.graph)), make([]int, len(o.graph))
	o.mark(started, 1, arrivals...)
	var early *document.Element
	for _, e := range c.elements {
		if !e.IsActivity() || e.Starts() || e.Is("scope", "flow", "sequence", "extensionActivity", "opaqueActivity") ||
			e.Enclosing(anyHandler...) != nil {
			continue
		}
		if started[o.begin[e]] != 0 {
			workDone = append(workDone, o.end(e))
		} else if !early.Contains(e) {
			early = e
			c.error(56, e, "this <%s> could run before the instance is created; it must follow a start activity, such as the one at line %d", e.Kind, starts[0].Pos.Line)
		}
	}
	o.mark(afterWork, 1, workDone...)
	for _, start := range starts {
		switch handler := start.Enclosing(anyHandler...); {
		case handler != nil:
			c.errorAt(56, start, "createInstance", "the <%s> at line %d runs only in an instance, so this <%s> in it cannot create one", handler.Kind, handler.Pos.Line, start.Kind)
		case afterWork[o.begin[start]] != 0:
			c.errorAt(56, start, "createInstance", "this <%s> follows other activities, so it cannot create the instance", start.Kind)
		case started[o.begin[start]] != 0:
			c.warn(StartsComeFirst, start, "this <%s> follows another start activity, so its message waits for the instance that that one creates", start.Kind)
		}
	}
}

func (c *checker) startsJoin(starts []*document.Element) {
	var all []*document.Element
	for _, start := range starts {
		all = append(all, receivers(start)...)
	}
	users, correlated := map[*document.Element]int{}, false
	for _, receiver := range all {
		counted := map[*document.Element]bool{nil: true}
		for _, correlation := range receiver.All("correlations", "correlation") {
			correlated = true
			if set := correlation.CorrelationSet(); !counted[set] {
				counted[set] = true
				users[set]++
			}
		}
	}
	if !correlated {
		c.warn(57, starts[1], "the start activities have no correlation set, so the message for one cannot find the instance that another has created")
		return
	}
	for _, receiver := range all {
		common := slices.DeleteFunc(receiver.All("correlations", "correlation"), func(e *document.Element) bool {
			return users[e.CorrelationSet()] < len(all)
		})
		if len(common) == 0 {
			c.lacks(57, receiver, `the process has several start activities, and they must all have one correlation set in common, with initiate="join"`)
		}
		for _, correlation := range common {
			if correlation.Attr("initiate") != "join" && !correlation.IsOpaque("initiate") {
				c.errorAt(57, correlation, "initiate", `all start activities use the correlation set %q, so each must have initiate="join"`, correlation.Attr("set"))
			}
		}
	}
}
