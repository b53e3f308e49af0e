package interp

import (
	"github.com/segno/segno/expr"
)

// stop terminates a frame. Most go at once. One that has something to finish first stays, marked as
// stopping, and leaves later.
func (s *Step) stop(f *frame) {
	if f.stopping || f.job == eliminating || f.job == recalling {
		return
	}
	f.stopping = true
	s.in.touch(f)
	switch {
	case f.scopeDef() != nil && f.phase != finishing:
		if s.stopScope(f) {
			return
		}
	case f.job == undoing:
		// A compensation handler that has started runs to its end, though WS-BPEL stops one that a compensate started.
		if f.first != nil && (f.first.job == undoing || s.in.process.StandardUndo && f.index != onlyStopped) {
			s.stop(f.first)
		}
		if f.undone != nil {
			s.resumeOnceIdle(f)
			return
		}
	case f.call != nil:
		if s.stopAttempt(f) {
			return
		}
	default:
		s.stopChildren(f)
		s.dropEliminations(f)
	}
	if f.first == nil {
		s.recordStopped(f)
		s.remove(f)
	}
}

func (s *Step) stopChildren(f *frame) {
	for child := f.first; child != nil; {
		next := child.next
		s.stop(child)
		child = next
	}
}

// resumeOnceIdle schedules a frame that has no children. Otherwise the last of them to leave will.
func (s *Step) resumeOnceIdle(f *frame) {
	if f.first == nil {
		s.schedule(f)
	}
}

func (s *Step) leaveStopped(f *frame) {
	s.recordStopped(f)
	s.leave(f)
}

func (s *Step) recordStopped(f *frame) {
	if f.phase != pending && f.phase != failed && f.phase != lingering {
		s.recordActivity(f, EntryTerminated)
	}
}

// end ends the instance. Whatever still runs is dropped, with no handler, and open requests are answered.
func (s *Step) end(status Status, fault *expr.Fault) {
	in := s.in
	in.ending, in.fault, in.suspension, in.failed = status, fault, "", nil
	in.cancellable, in.recalled, s.ended = false, false, true
	s.endPause()
	s.bequeath()
	s.discard(in.root)
	in.root = nil
	if m := in.starter; m != nil && in.process.Operations[m.Operation].Request {
		s.reply(in.process.Root, Reply{Message: m.ID, Operation: m.Operation, Fault: in.unansweredFault(nil, m.Operation)})
	}
	in.starter = nil
	s.giveKeptReply()
	for len(in.stack) > 0 {
		in.pop()
	}
	s.ready, s.woken = nil, nil
	in.linked, in.mailbox, in.turn = nil, mailbox{}, turn{}
	s.record(in.process.Root, Entry{Kind: EntryEnded, Text: string(status), Value: in.output, Fault: fault})
	s.report()
}

func (s *Step) discard(f *frame) {
	for f.first != nil {
		s.discard(f.first)
	}
	if f.undone != nil {
		s.endUndoOf(f, false)
	}
	s.remove(f)
}
