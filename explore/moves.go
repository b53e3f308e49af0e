package explore

import (
	"math"
	"slices"

	"github.com/segno/segno/expr"
)

// move is one thing that can happen next.
type move struct {
	// act is the kind of the test's act that is played, or -1. Then pending is the index of what comes.
	act, pending int
	// fault is what a call is made to fail with, or nil if it has the test's answer.
	fault *fault
	// when limits its moment, if the process reads the clock.
	when span
	// lastMoment is true if it comes in the instant in which a call times out, as it can come no sooner.
	lastMoment bool
}

// span is the moments from first to last, both included, counted from the origin.
type span struct{ first, last micros }

const forEver micros = math.MaxInt64 / 8

var anyTime = span{0, forEver}

// moves lists what might happen next in a world, the least remarkable first. Not all of it has a possible timing.
func (m *model) moves(w *world) []move {
	var answers, timers, acts, failures []move
	for i, p := range w.pending {
		switch next := (move{act: -1, pending: i, when: anyTime}); {
		case p.call == nil:
			timers = append(timers, next)
		case !p.inLine():
			answers = append(answers, next)
			for _, next.fault = range p.call.faults {
				if w.faults < m.faults && !p.call.abandoned {
					failures = append(failures, next)
				}
			}
		}
	}
	for kind, alike := range m.acts {
		if w.played[kind] < len(alike) {
			acts = append(acts, move{act: kind, when: anyTime})
		}
	}
	return slices.Concat(answers, acts, timers, failures)
}

// mayTie reports whether a move can come at the very instant at which something else is due, and still before it.
func (w *world) mayTie(mv move, other pending) bool {
	if mv.act >= 0 {
		return false
	}
	p := w.pending[mv.pending]
	if other.call != nil {
		return mv.lastMoment && (p.call != nil || p.order < other.order)
	}
	return p.order < other.order && (p.call == nil || mv.lastMoment || other.instant() && !p.call.late)
}

// mayComeLast is true of a timer, and of the timeout of a call that has no time left for anything else.
func (w *world) mayComeLast(mv move) bool {
	if mv.act >= 0 {
		return false
	}
	p := w.pending[mv.pending]
	if p.call == nil {
		return true
	}
	timesOut := mv.fault == nil && p.call.overruns || mv.fault != nil && mv.fault.Fault == expr.Timeout
	return timesOut && w.punctual && w.zone.at(p.slot, present) == atMost(0)
}

// timing returns the zone in which a move is the next thing to happen, if there is one. To time out is one of
// the ways in which a call fails, so its timeout only bounds the moves that may not hold it up.
func (w *world) timing(mv move) (zone, bool) {
	z := w.zone.clone()
	for i, p := range w.pending {
		var possible bool
		switch {
		case p.inLine() || !w.punctual && w.mayHoldUp(mv, p):
			continue
		case mv.act < 0 && i == mv.pending && p.call == nil:
			possible = z.require(present, p.slot, atMost(0)) && z.require(p.slot, present, atMost(0))
		case w.mayTie(mv, p):
			possible = z.require(present, p.slot, atMost(0))
		default:
			possible = z.require(present, p.slot, lessThan(0))
		}
		if !possible {
			return z, false
		}
	}
	return z, true
}

// place gives a world that an event has led to its zone, from that of the event.
func (m *model) place(w *world, event zone) {
	times := []offset{{origin, 0}, {present, 0}}
	for i := range w.pending {
		p := &w.pending[i]
		switch {
		case p.slot != 0:
			times = append(times, offset{p.slot, 0})
		case p.event == 0:
			times = append(times, offset{origin, p.after})
		default:
			times = append(times, offset{present, p.after})
		}
		p.slot = firstPending + i
	}
	z := event.derive(times)
	z.allowLater(present)
	if !m.readsClock {
		z.allowLater(origin)
		z.allowEarlier(origin)
	}
	for _, p := range w.pending {
		// A call with less time left can do nothing that this one cannot, so the order in which calls were made is forgotten.
		if p.call != nil {
			z.allowEarlier(p.slot)
		}
		if p.inLine() || p.call != nil && !m.punctual && !m.piles {
			z.allowLater(p.slot)
		}
	}
	w.zone = z
}
