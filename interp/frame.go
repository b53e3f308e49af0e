package interp

import (
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/internal/heap"
	"github.com/segno/segno/scopes"
)

// frame is a piece of work in progress. The frames form a tree like that of the activities that are running.
// A frame is a small state machine: it is scheduled whenever something that it may wait for has happened,
// and looks at its phase and its children to see what to do.
type frame struct {
	id       int
	job      job
	activity *dsl.Activity
	phase    phase
	// scope is where the frame's expressions are evaluated.
	scope *scopes.Scope
	// own is the scope of a scope's frame, or the scope whose inner scopes an undo compensates.
	own *scopes.Scope
	// undone is the inner scope that an undo is busy with.
	undone *scopes.Scope
	// index says which of its parent's iterations, arms or handlers the frame is, or which link it eliminates.
	index int
	// round counts steps, attempts, iterations or periods; a pick keeps its arm here, an undo how far it has come,
	// and a flow whether a branch has won.
	round int

	// due is set while the frame is on the agenda, and rang once that moment has come.
	due  Moment
	rang bool
	// stopping is true once the frame has been told to stop, which may take time.
	stopping bool
	// awaited is the link that the frame waits for.
	awaited linkRef
	// ticket is an isolated scope's place in line, and locked says that its turn has come.
	ticket int
	locked bool
	// repaired is true once an operator has had the frame run again.
	repaired bool

	// fault is what a scope is handling. escaped is what came out of a handler, or what a suspended frame failed with.
	fault, escaped *raised
	call           *call
	task           *task
	loop           *loop
	period         *period
	links          []linkState
	cells          cells

	parent, first, last, prev, next *frame
	children, lingering             int
	agendaSlot                      heap.Slot
	filed                           slot
	scheduled, listed, gone         bool
	changed, stored                 bool
}

// job says what a frame does for its activity. The numbers are stored.
type job uint8

const (
	doing job = iota
	// listening waits for a message on behalf of a receive, a pick or an event handler.
	listening
	// timing waits for the alarm of an event handler.
	timing
	// undoing compensates the inner scopes of a scope.
	undoing
	// eliminating sets a link of a dead path false, once the links before it are known.
	eliminating
	// recalling has a child that completed undo its work.
	recalling
)

// phase is the state of a frame's state machine. The numbers are stored.
type phase uint8

const (
	// pending: not yet past its join.
	pending phase = iota
	begun
	running
	// finishing: its work is done, and its links are to be set.
	finishing
	// failed: its fault is on the way up.
	failed

	// An invoke:
	calling
	answered
	// pausing: an invoke or a scope waits for its next attempt.
	pausing

	// A receive or a pick, before and after it has its message:
	expecting
	chosen
	// draining: a forEach or a race has enough, and stops the rest.
	draining
	// unchecked: a listener may have a message held for it.
	unchecked

	// A scope:
	faulting
	catching
	compensating
	retrying
	terminating
	cleaning
	// reverting: the scope around an invoke undoes its call before it handles its fault.
	reverting

	// attending: it waits for the Report of an instance that it called.
	attending
	// offered: a task is open.
	offered
	// lingering: it has completed, but the losers of a flow run on inside it.
	lingering
)

func (in *Instance) newFrame(parent *frame, job job, activity *dsl.Activity, scope *scopes.Scope) *frame {
	f := &frame{id: in.nextSerial(), job: job, activity: activity, scope: scope}
	if job != doing {
		f.phase = begun
	}
	if parent != nil {
		parent.adopt(f)
	}
	in.touch(f)
	return f
}

func (f *frame) adopt(child *frame) {
	child.parent, child.prev = f, f.last
	if f.last != nil {
		f.last.next = child
	} else {
		f.first = child
	}
	f.last = child
	f.children++
	if child.phase == lingering {
		f.lingering++
	}
}

func (f *frame) disown(child *frame) {
	if child.prev != nil {
		child.prev.next = child.next
	} else {
		f.first = child.next
	}
	if child.next != nil {
		child.next.prev = child.prev
	} else {
		f.last = child.prev
	}
	child.prev, child.next = nil, nil
	f.children--
	if child.phase == lingering {
		f.lingering--
	}
}

// inner returns the scope in which the frame's children run.
func (f *frame) inner() *scopes.Scope {
	if f.job == doing && f.own != nil {
		return f.own
	}
	return f.scope
}

// scopeDef returns the definition of the scope that the frame runs, or nil if it runs something else.
func (f *frame) scopeDef() *dsl.Scope {
	if def, ok := f.activity.Kind.(*dsl.Scope); ok && f.job == doing {
		return def
	}
	return nil
}

func (f *frame) hasRole(role dsl.Role) bool {
	def := f.scopeDef()
	return def != nil && def.Role == role
}

// walk visits the frame and all below it, parents first, until visit returns false.
func (f *frame) walk(visit func(*frame) bool) bool {
	if !visit(f) {
		return false
	}
	for child := f.first; child != nil; child = child.next {
		if !child.walk(visit) {
			return false
		}
	}
	return true
}

// spawn starts an activity as a child of a frame.
func (s *Step) spawn(parent *frame, activity *dsl.Activity) *frame {
	child := s.in.newFrame(parent, doing, activity, parent.inner())
	s.schedule(child)
	return child
}

// delegate starts a frame that does part of its parent's activity.
func (s *Step) delegate(parent *frame, job job, index int) *frame {
	child := s.in.newFrame(parent, job, parent.activity, parent.inner())
	child.index = index
	s.schedule(child)
	return child
}

// leave removes a frame that has no children, and lets its parent go on.
func (s *Step) leave(f *frame) {
	s.remove(f)
	s.schedule(f.parent)
}

// remove takes a frame that has no children out of the tree and out of every index.
func (s *Step) remove(f *frame) {
	in := s.in
	in.unplan(f)
	switch {
	case f.job == listening:
		in.unfile(f)
	case f.job == undoing:
		f.own.Release()
	case f.phase == calling:
		in.forgetCall(f)
		s.Abandoned = append(s.Abandoned, f.call.order)
	case f.phase == attending:
		s.abandonCallee(f)
	case f.phase == offered:
		s.closeTask(f, TaskWithdrawn, nil)
	case f.links != nil:
		s.wakeAllWaitingOn(f)
	case f.scopeDef() != nil:
		if in.transacts(f) {
			s.abort(f)
		}
		s.closeScope(f, nil)
		s.endTurn(f)
	}
	if f.parent != nil {
		f.parent.disown(f)
	}
	f.gone = true
	in.touch(f)
}
