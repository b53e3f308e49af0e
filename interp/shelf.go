package interp

import (
	"slices"
	"strings"
	"time"

	"github.com/segno/segno/dsl"
)

// One who tries events in many orders keeps the instance's timers, and says when each is due. Until then a timer is
// on the shelf: its time is one that never comes.

var shelf = time.Date(20_000, time.January, 1, 0, 0, 0, 0, time.UTC)

// Timer is a timer as it was set.
type Timer struct {
	Due      Moment
	Activity *dsl.Activity
}

// SetNow sets the instance's time, which may take it back.
func (in *Instance) SetNow(now time.Time) { in.now = now }

// Shelve puts on the shelf the timers that have been set since an order was the highest, and returns them.
func (in *Instance) Shelve(since int) []Timer {
	var timers []Timer
	for _, f := range slices.Clone(in.agenda) {
		if f.due.Order > since && f.phase != answered {
			timers = append(timers, Timer{f.due, f.activity})
			in.moveTimer(f, shelf)
		}
	}
	for i := range in.lines {
		if l := &in.lines[i]; l.due.Order > since {
			timers = append(timers, Timer{l.due, l.queue[0].activity})
			l.due.Time = shelf
		}
	}
	return timers
}

// Unshelve makes the timer that has an order due at a time.
func (in *Instance) Unshelve(order int, due time.Time) {
	if i := slices.IndexFunc(in.agenda, func(f *frame) bool { return f.due.Order == order }); i >= 0 {
		in.moveTimer(in.agenda[i], due)
	}
	for i := range in.lines {
		if l := &in.lines[i]; l.due.Order == order {
			l.due.Time = due
		}
	}
}

// moveTimer moves with a timer the times that are counted from it.
func (in *Instance) moveTimer(f *frame, to time.Time) {
	if f.period != nil {
		f.period.first, f.round = to, 0
	}
	if t := f.task; t != nil {
		if t.escalateAt = to; !t.due.IsZero() {
			t.due = to.Add(t.due.Sub(f.due.Time))
		}
	}
	order := f.due.Order
	in.unplan(f)
	in.plan(f, Moment{to, order})
}

// Outstanding is a call that is not answered, or a timer on the shelf.
type Outstanding struct {
	Order    int
	Activity *dsl.Activity
}

// Outstanding lists those in an order that is the same for all instances with one Likeness.
func (in *Instance) Outstanding() []Outstanding {
	var all []Outstanding
	if in.root != nil {
		in.root.walk(func(f *frame) bool {
			if f.phase == calling {
				all = append(all, Outstanding{f.call.order, f.activity})
			} else if f.due.Time.Equal(shelf) {
				all = append(all, Outstanding{f.due.Order, f.activity})
			}
			return true
		})
	}
	for _, l := range slices.SortedFunc(slices.Values(in.lines), byPartner) {
		all = append(all, Outstanding{max(l.order, l.due.Order), l.queue[0].activity})
	}
	return all
}

func byPartner(a, b line) int { return strings.Compare(a.partner, b.partner) }
