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
	answer := Reply{Message: holder.CloseRequest(operation, reply.Exchange).Message, Operation: operation}
	if reply.Fault != "" {
		answer.Fault = &expr.Fault{Name: reply.Fault, Data: value}
	} else {
		answer.Value = value
	}
	s.reply(f.activity, answer)
	return s.complete(f)
}

func (s *Step) reply(by *dsl.Activity, r Reply) {
	s.Replies = append(s.Replies, r)
	s.record(by, Entry{Kind: EntryReplied, Text: r.Operation, Value: r.Value, Fault: r.Fault})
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
