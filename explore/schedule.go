package explore

import "slices"

// A run says only in what order things happen. A test file says when: by its advance steps, and what each answer takes.

// spacing is how far apart to put events that must not share an instant, and how much later than the search had it
// an event may then come.
type spacing struct{ gap, slack micros }

// spacings are tried in order: the most readable first.
var spacings = []spacing{{1e6, 0}, {1e3, 0}, {1e3, 1e6}, {1, 0}, {1, 1e6}}

// precedence says that one event comes at least so long after another. Event 0 is the origin.
type precedence struct {
	first, then int
	by          micros
}

// timetable is the moments of a run.
type timetable struct {
	// events is by the event's number. answers has, by order, the moment at which each call is answered.
	events  []micros
	answers map[int]micros
	// holdsUp is true if calls may be out for longer than their timeouts.
	holdsUp bool
}

// out returns how long a call is out, and whether it must be held up for that.
func (t timetable) out(p pending) (length micros, heldUp bool) {
	length = t.answers[p.order] - t.events[p.event]
	return length, t.holdsUp && length >= p.after
}

// schedule returns the earliest moments at which the engine would take the events of a run in its order, if there are any.
func schedule(run []*turn, s spacing, holdsUp bool) (timetable, bool) {
	rules := []precedence{{1, 0, 0}}
	// The answers that the run does not wait for are events too, each after the last turn that found it pending.
	answers, lastOpen := map[int]int{}, map[int]precedence{}
	for i, t := range run {
		event := i + 1
		rules = append(rules, precedence{event - 1, event, 0})
		if i > 0 {
			rules = append(rules, t.precedences(event, s, holdsUp)...)
			if came := t.came(); came != nil && came.call != nil {
				answers[came.order] = event
				if came.order < run[i-1].turnOrder() {
					rules = append(rules, precedence{event - 1, event, s.gap})
				}
			}
		}
		for _, p := range slices.Concat(t.started, t.before.pending, t.pending) {
			if p.call != nil && !p.inLine() {
				lastOpen[p.order] = precedence{first: event}
			}
		}
	}
	events, possible := earliest(len(run)+1, rules)
	table := timetable{events, map[int]micros{}, holdsUp}
	for order, open := range lastOpen {
		if event, answered := answers[order]; answered {
			table.answers[order] = events[event]
		} else {
			table.answers[order] = events[open.first] + s.gap
		}
	}
	return table, possible
}

// turnOrder is the place of a turn's event among those of its instant. An act comes after all that was scheduled before it.
func (t *turn) turnOrder() int {
	if came := t.came(); came != nil {
		return came.order
	}
	return t.before.order + 1
}

// precedences are world.timing again, for one run.
func (t *turn) precedences(event int, s spacing, holdsUp bool) []precedence {
	rules := []precedence{{0, event, t.move.when.first}, {event, 0, -t.move.when.last - s.slack}}
	for i, p := range t.before.pending {
		switch {
		case p.inLine() || holdsUp && p.call != nil:
		case t.move.act < 0 && i == t.move.pending && p.call == nil:
			rules = append(rules, precedence{p.event, event, p.after}, precedence{event, p.event, -p.after})
		case t.before.mayTie(t.move, p):
			rules = append(rules, precedence{event, p.event, -p.after})
		default:
			rules = append(rules, precedence{event, p.event, s.gap - p.after})
		}
	}
	return rules
}

// earliest solves precedences by putting events off until all hold. They contradict each other if that moves the origin or never ends.
func earliest(events int, rules []precedence) ([]micros, bool) {
	times := make([]micros, events)
	for range events + 1 {
		settled := true
		for _, r := range rules {
			if due := times[r.first] + r.by; times[r.then] < due {
				times[r.then], settled = due, false
			}
		}
		if settled || times[0] > 0 {
			return times, settled
		}
	}
	return times, false
}
