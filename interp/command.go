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
		allowed = (status == Running || status == Waiting) && !in.process.Microflow
	case Resume:
		allowed = status == Suspended && in.failed == nil
	case Cancel:
		allowed = !status.Ended() && (in.failed == nil || in.cancellable)
	case Terminate:
		allowed = !status.Ended()
	case Retry, Fail:
		allowed = in.failed != nil
	case Skip:
		if allowed = in.failed != nil; allowed && in.failed == in.root && in.root.phase == begun {
			return fmt.Errorf("%s is %w: the process could not begin, so retry or fail that", c, ErrNotAllowed)
		}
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

func (c Command) apply(s *Step) { Repair{Command: c}.apply(s) }

func (r Repair) apply(s *Step) {
	in := s.in
	if in.CheckRepair(r) != nil {
		return
	}
	s.record(in.process.Root, Entry{Kind: EntryCommanded, Text: string(r.Command), Value: r.carried()})
	switch r.Command {
	case Suspend:
		s.suspend("an operator suspended it")
	case Resume:
		_, _ = s.unsuspend()
	case Terminate:
		s.end(Terminated, nil)
	case Cancel:
		s.cancel()
	case Retry, Skip, Fail:
		s.repair(r)
	}
	if in.recalled && in.suspension == "" && in.ending == "" {
		s.cancel()
	}
}

func (s *Step) suspend(reason string) {
	s.in.suspension = reason
	s.record(s.in.process.Root, Entry{Kind: EntrySuspended, Text: reason})
}

// cancel stops the process as its parent would stop a scope, but also in its fault handler.
func (s *Step) cancel() {
	in := s.in
	in.recalled = false
	failed, fault := s.unsuspend()
	if root := in.root; !root.stopping {
		if s.endPause(); in.transacting() {
			s.rewind()
		}
		root.stopping, root.fault, root.escaped = true, nil, nil
		s.drain(root, terminating)
	}
	// An activity that failed in a handler is not stopped, as that handler is to finish.
	if failed != nil && !failed.gone && !failed.stopping {
		s.letGo(failed, fault)
	}
}
