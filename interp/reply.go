package interp

import (
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
)

func (s *Step) runReply(f *frame, reply *dsl.Reply) error {
	operation := reply.Operation.Name
	holder := f.scope.FindRequest(operation, reply.Exchange)
	if holder == nil {
		return expr.Faultf(expr.MissingRequest, "no request to %s is open", operation)
	}
	value, err := reply.With.Eval(s.envOf(f.scope))
	if err == nil {
		value, err = reply.Operation.Answer(reply.Fault).Outgoing(value)
	}
	if err != nil {
		return err
	}
	if err := s.correlate(f.scope, reply.Correlations, value, nil); err != nil {
		return err
	}
	request := holder.CloseRequest(operation, reply.Exchange)
	s.perform(deed{activity: f.activity, scope: holder, message: request.Message, value: value})
	return s.complete(f)
}

func replyOf(reply *dsl.Reply, message int64, value expr.Value) Reply {
	if reply.Fault != "" {
		return Reply{Message: message, Operation: reply.Operation.Name, Fault: &expr.Fault{Name: reply.Fault, Data: value}}
	}
	return Reply{Message: message, Operation: reply.Operation.Name, Value: value}
}

func (s *Step) reply(by *dsl.Activity, r Reply) {
	if s.in.process.Microflow && s.in.ending == "" {
		s.in.keptReply = new(r)
		return
	}
	s.Replies = append(s.Replies, r)
	s.record(by, Entry{Kind: EntryReplied, Text: r.Operation, Value: r.Value, Fault: r.Fault})
}

// giveKeptReply answers the starter of a microflow that has ended, but not with a success that has since been undone.
func (s *Step) giveKeptReply() {
	in, r := s.in, s.in.keptReply
	if r == nil {
		return
	}
	if in.keptReply = nil; r.Fault == nil && in.ending != Completed && in.ending != Exited {
		r.Value, r.Fault = nil, in.unansweredFault(nil, r.Operation)
	}
	s.reply(in.process.Root, *r)
}

func missingReply(operation string) *expr.Fault {
	return expr.Faultf(expr.MissingReply, "the request to %s was never answered", operation)
}

// unansweredFault returns the answer to a request whose scope, that of the frame, is stopped: the reason why it is.
func (in *Instance) unansweredFault(f *frame, operation string) *expr.Fault {
	switch in.ending {
	case Faulted:
		return in.fault
	case Exited, Cancelled, Terminated:
		return endingFault(in.ending)
	}
	for ; f != nil; f = f.parent {
		switch {
		case f.phase == faulting:
			return f.fault.fault
		case f.parent == nil && f.stopping:
			return endingFault(Cancelled)
		}
	}
	return missingReply(operation)
}

func endingFault(status Status) *expr.Fault {
	return expr.Faultf(string(status), "the instance ended as %s before it answered", status)
}
