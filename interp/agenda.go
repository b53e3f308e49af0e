package interp

import (
	"time"

	"github.com/segno/segno/internal/heap"
)

// The agenda has the frames that wait for a moment, the earliest first.

func (f *frame) Before(other *frame) bool { return f.due.Compare(other.due) < 0 }
func (f *frame) HeapSlot() *heap.Slot     { return &f.agendaSlot }

func (f *frame) planned() bool { return f.due.Order != 0 }

func (in *Instance) plan(f *frame, due Moment) {
	f.due, f.rang = due, false
	in.agenda.Push(f)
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
		in.agenda.Remove(f.agendaSlot)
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
