package interp

import (
	"errors"
	"fmt"
)

// Command is an operator's command. It is an Event; one that Check refuses changes nothing.
type Command string

// The commands.
const (
	Suspend   Command = "suspend"
	Resume    Command = "resume"
	Cancel    Command = "cancel"
	Terminate Command = "terminate"
	Retry     Command = "retry"
	Skip      Command = "skip"
	Fail      Command = "fail"
)

// Commands lists all the commands.
var Commands = []Command{Suspend, Resume, Cancel, Terminate, Retry, Skip, Fail}

// ErrNotAllowed means that an instance's status does not allow a command.
var ErrNotAllowed = errors.New("not allowed")

// Check returns an error that wraps ErrNotAllowed if the instance cannot take the command now.
func (in *Instance) Check(c Command) error {
	status := in.Status()
	var allowed bool
	switch c {
	case Suspend:
		allowed = status == Running || status == Waiting
	case Resume:
		allowed = status == Suspended && in.failed == nil
	case Cancel:
		allowed = !status.Ended() && in.failed == nil
	case Terminate:
		allowed = !status.Ended()
	case Retry, Skip, Fail:
		allowed = in.failed != nil
	default:
		return fmt.Errorf("there is no command %q", string(c))
	}
	switch {
	case allowed:
		return nil
	case in.failed != nil:
		return fmt.Errorf("%s is %w: the instance is suspended at a failed activity, so retry, skip or fail that, or terminate", c, ErrNotAllowed)
	case status == Suspended && c != Suspend:
		return fmt.Errorf("%s is %w: the instance is suspended, but not at a failed activity, so resume it", c, ErrNotAllowed)
	}
	return fmt.Errorf("%s is %w: the instance is %s", c, ErrNotAllowed, status)
}

func (c Command) apply(s *Step) {
	in := s.in
	if in.Check(c) != nil {
		return
	}
	s.record(in.process.Root, Entry{Kind: EntryCommanded, Text: string(c)})
	f := in.failed
	in.suspension, in.failed = "", nil
	s.catchUp()
	switch c {
	case Suspend:
		s.suspend("an operator suspended it")
	case Terminate:
		s.end(Terminated, nil)
	case Cancel:
		s.cancel()
	case Retry, Skip, Fail:
		s.repair(f, c)
	}
}

func (s *Step) suspend(reason string) {
	s.in.suspension = reason
	s.record(s.in.process.Root, Entry{Kind: EntrySuspended, Text: reason})
}

// cancel stops the process as its parent would stop a scope, but also in its fault handler.
func (s *Step) cancel() {
	root := s.in.root
	if !root.stopping {
		s.endPause()
		root.stopping, root.fault, root.escaped = true, nil, nil
		s.drain(root, terminating)
	}
}

// repair deals with the activity at which the instance is suspended.
func (s *Step) repair(f *frame, c Command) {
	escaped := f.escaped
	f.escaped = nil
	s.in.touch(f)
	switch {
	case c == Fail:
		s.propagate(f, &raised{fault: escaped.fault, message: escaped.message, forced: true})
	case c == Retry:
		if f.scopeDef() != nil && f.phase == begun {
			s.resetLinks(f)
		}
		s.schedule(f)
	case f.phase == pending || f.phase == finishing:
		// Its links are what failed, so it becomes a dead path.
		s.skip(f)
	default:
		s.recordActivity(f, EntrySkipped)
		s.drain(f, finishing)
	}
}
