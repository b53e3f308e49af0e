package segno

import (
	"cmp"
	"slices"
)

// A lane's line is kept short, so that a dead partner's backlog costs no memory: calls past longLine stay
// in the store alone, and are fetched from there whenever the line is down to shortLine.
const (
	longLine  = 1024
	shortLine = 256
)

// laneKey has no process unless the partner is bound in one, so processes that share a partner share its limit.
// file is that of a binding given for single processes, which share a limit if they share that.
type laneKey struct{ process, partner, file string }

// lane bounds the calls in flight to one partner.
type lane struct {
	laneKey
	limit, busy int
	line        []*outgoing

	// spilled is true if the store may have calls that are not in line. It has been searched up to the
	// instance searched, and must be searched again if an earlier one has spilled since.
	spilled, again bool
	searched       int64

	// Among nodes, promised is how many more places will be taken once the batch in hand is committed.
	// bound is false if this node can make none of its calls.
	promised int
	bound    bool
}

// places is how many more calls a node takes. Its line is very short, so that the other nodes get their share.
func (l *lane) places() int { return l.limit + l.limit/4 - l.busy - len(l.line) - l.promised }

func (l *lane) hasRoom() bool {
	return len(l.line) < shortLine || len(l.line) < longLine && !l.spilled
}

func (l *lane) spill(instance int64) {
	l.again = l.again || l.spilled && instance <= l.searched
	l.spilled = true
}

func (l *lane) searchedAll() { l.spilled, l.again, l.searched = l.again, false, 0 }

// openLanes makes the lanes that a catalog needs, and gives them its limits. Bindings may have moved calls
// from one lane to another, so all look in the store.
func (s *switchboard) openLanes(c *catalog) {
	for _, d := range c.versions {
		for _, t := range d.targets {
			l := s.lane(t.lane)
			if l == nil {
				l = &lane{laneKey: t.lane}
				s.lanes = append(s.lanes, l)
			}
			l.limit, l.bound = t.limit, l.bound || t.unbound == nil
		}
	}
	slices.SortFunc(s.lanes, func(a, b *lane) int {
		return cmp.Or(cmp.Compare(a.partner, b.partner), cmp.Compare(a.process, b.process), cmp.Compare(a.file, b.file))
	})
	s.spillAll()
	for _, l := range s.lanes {
		s.advance(l)
	}
}

func (s *switchboard) lane(key laneKey) *lane {
	for _, l := range s.lanes {
		if l.laneKey == key {
			return l
		}
	}
	return nil
}

func (s *switchboard) spillAll() {
	for _, l := range s.lanes {
		l.spilled, l.again, l.searched = true, false, 0
	}
}

func (s *switchboard) spillTo(partners []string) {
	for _, l := range s.lanes {
		if slices.Contains(partners, l.partner) {
			l.spill(0)
		}
	}
}

// emptyLines forgets the calls that wait their turn, which leaves them in the store alone. Those of microflows stay.
func (s *switchboard) emptyLines() {
	for _, l := range s.lanes {
		l.line = slices.DeleteFunc(l.line, func(o *outgoing) bool {
			if o.waiting && o.asker == nil {
				s.close(o)
			}
			return o.asker == nil
		})
	}
}

// laneToRefill returns a lane that has calls in the store and room for them, or nil. The lanes take turns.
func (s *switchboard) laneToRefill() *lane {
	for i := range s.lanes {
		if l := s.lanes[(s.refills+i)%len(s.lanes)]; s.wantsRefill(l) {
			return l
		}
	}
	return nil
}

func (s *switchboard) wantsRefill(l *lane) bool {
	if s.shared {
		return l.spilled && l.places() > 0 && l.bound && !s.draining
	}
	return l.spilled && len(l.line) < shortLine && !s.draining
}

func (s *switchboard) advance(l *lane) {
	for l.busy < l.limit && len(l.line) > 0 {
		o := l.line[0]
		l.line[0], l.line = nil, l.line[1:]
		if o.waiting && (!s.draining || o.asker != nil) {
			l.busy++
			o.waiting, o.inLane = false, true
			s.start(o)
		}
	}
}

func (s *switchboard) leaveLane(o *outgoing) {
	if o.inLane {
		o.lane.busy--
		s.advance(o.lane)
	}
}
