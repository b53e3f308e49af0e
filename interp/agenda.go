package interp

import (
	"container/heap"
	"time"
)

// agenda is a heap of the frames that wait for a moment, the earliest first.
type agenda []*frame

func (a agenda) Len() int           { return len(a) }
func (a agenda) Less(i, j int) bool { return a[i].due.Compare(a[j].due) < 0 }

func (a agenda) Swap(i, j int) {
	a[i], a[j] = a[j], a[i]
	a[i].agendaSlot, a[j].agendaSlot = i, j
}

func (a *agenda) Push(x any) {
	f := x.(*frame)
	f.agendaSlot = len(*a)
	*a = append(*a, f)
}

func (a *agenda) Pop() any {
	last := len(*a) - 1
	f := (*a)[last]
	(*a)[last] = nil
	*a = (*a)[:last]
	return f
}

func (f *frame) planned() bool { return f.due.Order != 0 }

func (in *Instance) plan(f *frame, due Moment) {
	f.due, f.rang = due, false
	heap.Push(&in.agenda, f)
	in.touch(f)
}

// setTimer has the frame rung at a time, or now if that is past.
func (in *Instance) setTimer(f *frame, at time.Time) {
	if at.Before(in.now) {
		at = in.now
	}
	in.plan(f, Moment{at.UTC(), in.nextOrder()})
}

func (in *Instance) unplan(f *frame) {
	if f.planned() {
		heap.Remove(&in.agenda, f.agendaSlot)
	}
	f.due, f.rang = Moment{}, false
	in.touch(f)
}

// ring runs the earliest frame on the agenda.
func (s *Step) ring() {
	f := s.in.agenda[0]
	s.in.unplan(f)
	f.rang = true
	s.schedule(f)
}
