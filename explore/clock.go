package explore

import (
	"regexp"
	"slices"
	"time"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/decision"
	"github.com/segno/segno/dsl/source"
)

// What most events do is the same at any moment. If a process may read the clock or the calendar, each event
// is tried at both ends of the time in which it can come, to find out.

var clockWords = regexp.MustCompile(`\bnow\s*\(|\bP(\d+Y|\d+M)`)

func (m *model) mayReadClock() bool {
	written := []*source.Node{m.file.Source.Get("always"), m.test.Source.Get("always"), m.test.Source.Get("partners"), m.test.Source.Get("input")}
	for _, act := range m.Acts {
		written = append(written, act.Source)
	}
	return slices.ContainsFunc(m.Processes, readsClock) || slices.ContainsFunc(written, mentionsClock) ||
		slices.ContainsFunc(m.tables, func(table *decision.Table) bool { return sourceMentionsClock(table.Source) })
}

// sourceMentionsClock reads a file again, as it may be in any encoding. What cannot be read within the usual limits may say anything.
func sourceMentionsClock(data []byte) bool {
	root := source.Read("", data, source.Limits{}).Root
	if inPlace := root.Get("process"); inPlace != nil && inPlace.Kind == source.Map {
		root = inPlace
	}
	return root == nil || mentionsClock(root)
}

func mentionsClock(n *source.Node) bool {
	return n != nil && (clockWords.MatchString(n.Text) || slices.ContainsFunc(n.Items, mentionsClock) ||
		slices.ContainsFunc(n.Entries, func(e source.Entry) bool { return mentionsClock(e.Value) }))
}

func readsClock(p *dsl.Process) bool {
	until := func(alarm *dsl.OnAlarm) bool { return alarm.When.Until != nil }
	return p.Zone != time.UTC || sourceMentionsClock(p.Source) || slices.ContainsFunc(p.Activities, func(a *dsl.Activity) bool {
		wait, waits := a.Kind.(*dsl.Wait)
		return waits && wait.When.Until != nil || slices.ContainsFunc(alarmsOf(a), until)
	})
}

const (
	// margin keeps a moment that is picked clear of one that it must not reach.
	margin micros = 1000
	// farAhead stands for the end of a span that has none: it is in another year, month, day, hour and minute.
	farAhead = micros((500*24*time.Hour + 13*time.Hour + 7*time.Minute + 11*time.Second) / time.Microsecond)
)

// ends returns the first and the last moment to try for the present of a zone.
func ends(z zone) span {
	from, to := z.at(origin, present), z.at(present, origin)
	s := span{-from.length(), forEver}
	if to != unbounded {
		s.last = to.length()
	}
	room := min(margin, (s.last-s.first)/2)
	if from.strict() {
		s.first += room
	}
	if to.strict() {
		s.last -= room
	}
	return s
}

// follow returns the turns that a move can come to, each with the world that it leads to.
func (m *model) follow(w *world, mv move) ([]*turn, error) {
	z, possible := w.timing(mv)
	if !possible && w.mayComeLast(mv) {
		mv.lastMoment = true
		z, possible = w.timing(mv)
	}
	if !possible {
		return nil, nil
	}
	if m.readsClock {
		return m.followWithin(w, mv, z)
	}
	t, err := m.play(w, mv, 0)
	if t == nil {
		return nil, err
	}
	m.place(t.world, z)
	return []*turn{t}, nil
}

func (m *model) followWithin(w *world, mv move, z zone) ([]*turn, error) {
	if z = z.clone(); !z.require(origin, present, atMost(-mv.when.first)) || mv.when.last != forEver && !z.require(present, origin, atMost(mv.when.last)) {
		return nil, nil
	}
	s := ends(z)
	early, err := m.play(w, mv, s.first)
	if early == nil {
		return nil, err
	}
	late := early
	if s.last != s.first {
		if late, err = m.play(w, mv, min(s.last, s.first+farAhead)); late == nil {
			return nil, err
		}
	}
	if early.alignWith(late) {
		m.place(early.world, z)
		return []*turn{early}, nil
	}
	var turns []*turn
	for _, mv.when = range m.parts(w, mv, s, early, late) {
		more, err := m.followWithin(w, mv, z)
		if err != nil {
			return nil, err
		}
		turns = append(turns, more...)
	}
	return turns, nil
}

// parts divides a span in which a move does different things: at a deadline that passes in it, if there is one.
// Otherwise the move is tried at each end, and when the test has it.
func (m *model) parts(w *world, mv move, s span, early, late *turn) []span {
	for _, p := range early.pending {
		if due := early.at + p.after; p.slot == 0 && p.call == nil && due > s.first && due <= late.at {
			if i := late.find(p.order); i >= 0 && late.pending[i].instant() {
				return []span{{mv.when.first, due - 1}, {due, mv.when.last}}
			}
		}
	}
	parts := []span{{s.first, s.first}}
	if mv.act >= 0 {
		if own := microsBetween(m.Start, m.acts[mv.act][w.played[mv.act]].Time); own > s.first && own < s.last {
			parts = append(parts, span{own, own})
		}
	}
	if s.last != forEver {
		parts = append(parts, span{s.last, s.last})
	}
	return parts
}

// alignWith reports whether the same move did the same at a later moment. If so, the timers that it set
// for a fixed time are then counted from the origin.
func (t *turn) alignWith(late *turn) bool {
	if t == late {
		return true
	}
	if t.likeness() != late.likeness() || !slices.EqualFunc(t.endings, late.endings, ending.equal) {
		return false
	}
	for i, p := range t.pending {
		if other := late.pending[i].after; p.after != other {
			if t.at+p.after != late.at+other {
				return false
			}
			t.pending[i].event, t.pending[i].after = 0, t.at+p.after
		}
	}
	return true
}
