package interp

import (
	"errors"
	"slices"

	"github.com/segno/segno/correlation"
	"github.com/segno/segno/dsl/decision"
	"github.com/segno/segno/internal/heap"
)

// stepBudget is how many activities a step starts before it yields, so that other instances get their turn.
const stepBudget = 1000

// smallStep bounds the room that a step keeps when it is reset.
const smallStep = 64

// errAsked is returned by work that has set the step's Question. It has changed nothing, and runs again after the answer.
var errAsked = errors.New("the step waits for an answer")

// interrupted is true of the errors after which a frame runs again.
func interrupted(err error) bool { return errors.Is(err, errAsked) || errors.Is(err, errPaused) }

// Step is the handling of one event. It is over when Question is nil.
type Step struct {
	Effects
	Question *Question

	in     *Instance
	budget int
	tired  func() bool
	// horizon is the last moment on the agenda that this step may reach.
	horizon Moment
	// floor is the height of the stack that an earlier step left unfinished. The event interrupts that work.
	floor     int
	mailFirst bool
	// heldUp is true if the event came during a transaction, and ended if the instance has ended in this step.
	heldUp, ended bool

	// ready has the frames that the running one has scheduled, and woken those of other branches, which run after them.
	ready, woken []*frame

	taken       map[correlation.Key]bool
	changedKeys []correlation.Key
	asked       []*frame
	offers      heap.Heap[offer]
	consumed    map[int64]bool
	tables      map[string]*decision.Table
	callee      *Callee

	env env
	// running is the frame in hand, and transformed counts the results of xslt() that its run has used.
	running     *frame
	transformed int
}

// Handle begins the step for an event that happens at a moment. The moment's Order is the highest given out so far.
func (in *Instance) Handle(at Moment, event Event) *Step {
	return in.handle(new(Step), at, event, stepBudget, nil)
}

// HandleUntil is Handle for a step that also yields once tired returns true. A yield changes no outcome, so tired may read a clock.
// It is carried out in s, which is new or has been reset.
func (in *Instance) HandleUntil(tired func() bool, s *Step, at Moment, event Event) *Step {
	return in.handle(s, at, event, stepBudget, tired)
}

func (in *Instance) handle(s *Step, at Moment, event Event, budget int, tired func() bool) *Step {
	s.in, s.budget, s.tired = in, budget, tired
	if in.ending != "" && !in.concernsEnded(event) {
		return s
	}
	s.History = slices.Grow(s.History, 8)
	in.order = max(in.order, at.Order)
	if at.Time.After(in.now) {
		in.now = at.Time
	}
	if event.apply(s); in.transacting() {
		s.floor, s.heldUp = 0, true
	}
	s.run()
	return s
}

// Reset empties a step, but keeps its room for the next. Of its effects, only History is overwritten.
func (s *Step) Reset() {
	if cap(s.History)+cap(s.ready)+cap(s.woken) > smallStep {
		*s = Step{}
		return
	}
	clear(s.History)
	clear(s.ready[:cap(s.ready)])
	clear(s.woken[:cap(s.woken)])
	*s = Step{Effects: Effects{History: s.History[:0]}, ready: s.ready[:0], woken: s.woken[:0]}
}

// concernsEnded reports whether an event may mean something to an instance that has ended.
func (in *Instance) concernsEnded(event Event) bool {
	switch event.(type) {
	case Tick, Answer, Resend:
		return in.Owes()
	case Recall:
		return true
	}
	return false
}

func (s *Step) run() {
	s.Question = nil
	for s.stackReady(); s.Question == nil && s.advance(); {
		s.stackReady()
	}
	if s.Question == nil {
		s.returnOffers()
		s.sortKeys()
	}
}

// advance does the next thing, and reports whether there was one. Work runs until it waits; only then
// does the instance take a message or something off its agenda, one at a time.
func (s *Step) advance() bool {
	in := s.in
	switch {
	case in.ending != "" || in.suspension != "" || in.paused():
		return false
	case len(in.stack) > s.floor:
		f := in.stack[len(in.stack)-1]
		// A yield comes only before an activity, so nothing can come between finished work and its handler's installation.
		if f.phase == pending && !f.gone && s.spent() {
			return false
		}
		in.pop()
		s.runFrame(f)
	case (s.floor == 0 || s.mailFirst) && s.deliver():
	case len(in.agenda) > 0 && in.agenda[0].due.Compare(s.horizon) <= 0:
		s.ring()
	case s.floor > 0:
		s.floor = 0
	default:
		return false
	}
	return true
}

// spent reports whether the step should yield. It asks tired only now and then, which also makes sure of
// progress, and not before the starting message is taken: until then a second one could start a twin.
func (s *Step) spent() bool {
	const askEvery = 8
	return s.budget <= 0 || s.tired != nil && s.budget%askEvery == 1 && !s.in.unborn && s.tired()
}

// schedule has a frame run next. Frames scheduled together run in that order, each until it waits.
func (s *Step) schedule(f *frame) {
	if !f.scheduled {
		f.scheduled = true
		s.ready = append(s.ready, f)
	}
}

// wake has a frame run once the branch that is running waits.
func (s *Step) wake(f *frame) {
	if !f.scheduled {
		f.scheduled = true
		s.woken = append(s.woken, f)
	}
}

func (s *Step) stackReady() {
	slices.Reverse(s.woken)
	slices.Reverse(s.ready)
	s.in.stack = append(append(s.in.stack, s.woken...), s.ready...)
	s.ready, s.woken = s.ready[:0], s.woken[:0]
}

func (in *Instance) pop() {
	top := len(in.stack) - 1
	in.stack[top].scheduled = false
	in.stack[top] = nil
	in.stack = in.stack[:top]
	in.changes.keptStack = min(in.changes.keptStack, top)
}
