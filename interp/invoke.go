package interp

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
)

// call is the state of an invoke or a call, from its first attempt on. A send and a completed task have one too.
type call struct {
	request expr.Value
	timeout time.Duration
	// at is empty unless the process picked the address.
	at string
	// endpoint is the reference that at came from, if it did.
	endpoint *xmltree.Node
	// key makes the idempotency key, with the instance's id, unless an earlier instance has left one in doubt.
	key          int
	inheritedKey string
	// order identifies the latest attempt, whose outcome is in the rest.
	order      int
	answer     expr.Value
	fault      *expr.Fault
	retryAfter time.Duration
	// callee is the id of the instance that a call has started. It is overdue once the call's timeout has cancelled it,
	// and undoable if it has completed with something to compensate.
	callee            string
	overdue, undoable bool
	// doubts are those that the callee inherits, and once it has ended those that it has left.
	doubts Doubts
}

func (s *Step) runInvoke(f *frame, invoke *dsl.Invoke) error {
	switch {
	case f.phase == begun:
		c, err := s.compose(f, invoke)
		if err != nil {
			return err
		}
		f.call, f.round = c, 0
		s.giveKey(f)
		s.attempt(f)
	case !f.rang:
	case f.phase == pausing:
		s.attempt(f)
	case f.call.conformAnswer(invoke):
		return s.attemptSucceeded(f, invoke)
	default:
		s.record(f.activity, Entry{Kind: EntryAnswered, Fault: f.call.fault})
		return s.attemptFailed(f, invoke.Retry, declaredFault(invoke, f.call.fault))
	}
	return nil
}

// conformAnswer reports whether the attempt has succeeded. It has not if its answer is used, and is not the message that it should be.
func (c *call) conformAnswer(invoke *dsl.Invoke) bool {
	if c.fault == nil && (invoke.Into != "" || invoke.ResponseCorrelations != nil) {
		answer, _, err := invoke.Output.Incoming(c.answer)
		if err != nil {
			message := "the answer of " + invoke.Partner + "." + invoke.Operation + " does not fit its port type: " + expr.AsFault(err, "").Message
			c.fault = &expr.Fault{Name: expr.InvalidMessage, Message: message, Data: c.answer}
		}
		c.answer = answer
	}
	return c.fault == nil
}

// compose computes what is to be sent, and where, and correlates it.
func (s *Step) compose(f *frame, invoke *dsl.Invoke) (*call, error) {
	request, err := invoke.With.Eval(s.envOf(f.scope))
	if err == nil {
		request, err = invoke.Input.Outgoing(request)
	}
	if err != nil {
		return nil, err
	}
	timeout, err := s.span(f.scope, invoke.Timeout)
	if err != nil {
		return nil, err
	}
	c := &call{request: request, timeout: timeout}
	if invoke.At != nil {
		c.at, err = s.address(f, invoke.At)
	} else if c.endpoint, err = s.in.assignedEndpoint(f.scope, invoke); c.endpoint != nil {
		c.at = expr.AddressOf(c.endpoint)
	}
	if err != nil {
		return nil, err
	}
	return c, s.correlate(f.scope, f.uses(invoke.Correlations), request, nil)
}

// address computes an invoke's at. One that comes to nothing must not fall back on the binding's own.
func (s *Step) address(f *frame, at *expr.Template) (string, error) {
	value, err := at.Eval(s.envOf(f.scope))
	if err != nil {
		return "", err
	}
	text, isText := expr.KeyText(value)
	if text = strings.TrimSpace(text); !isText {
		return "", expr.Faultf(expr.InvalidExpressionValue, "at must be a URL, not %s", expr.TypeName(value))
	} else if text == "" {
		return "", expr.Faultf(expr.InvalidExpressionValue, "at must be a URL, but is empty")
	}
	return text, nil
}

func (s *Step) attempt(f *frame) {
	f.phase, f.rang = calling, false
	f.round++
	f.call.order, f.call.fault = s.in.nextOrder(), nil
	s.in.awaitAnswer(f)
	c := s.in.callOf(f)
	s.Calls = append(s.Calls, c)
	s.record(f.activity, Entry{Kind: EntryCalled, Text: c.At, Value: c.Message})
}

// callCount says how many answers of one partner an instance waits for.
type callCount struct {
	partner string
	calls   int
}

func (in *Instance) findCallsTo(partner string) (int, bool) {
	return slices.BinarySearchFunc(in.callsTo, partner, func(c callCount, partner string) int { return strings.Compare(c.partner, partner) })
}

func (in *Instance) awaitAnswer(f *frame) {
	if in.calls == nil {
		in.calls = map[int]*frame{}
	}
	in.calls[f.call.order] = f
	i, found := in.findCallsTo(f.partner())
	if !found {
		in.callsTo = slices.Insert(in.callsTo, i, callCount{partner: f.partner()})
	}
	in.callsTo[i].calls++
}

func (in *Instance) forgetCall(f *frame) {
	delete(in.calls, f.call.order)
	i, _ := in.findCallsTo(f.partner())
	if in.callsTo[i].calls--; in.callsTo[i].calls == 0 {
		in.callsTo = slices.Delete(in.callsTo, i, i+1)
	}
}

func (f *frame) partner() string {
	if invoke, ok := f.activity.Kind.(*dsl.Invoke); ok {
		return invoke.Partner
	}
	return Microflow
}

func (in *Instance) callOf(f *frame) Call {
	invoke, ok := f.activity.Kind.(*dsl.Invoke)
	if !ok {
		return in.microflowCall(f, f.activity.Kind.(*dsl.Call))
	}
	return in.partnerCall(f.call, invoke.Partner, invoke.Operation, f.round)
}

func (in *Instance) partnerCall(c *call, partner, operation string, attempt int) Call {
	key := c.inheritedKey
	if key == "" {
		key = in.name(c.key)
	}
	return Call{
		Order: c.order, Partner: partner, Operation: operation, Message: c.request, Key: key, Attempt: attempt,
		Timeout: c.timeout, At: c.at, Endpoint: c.endpoint, ReplyTo: in.serviceAddress(partner),
	}
}

// Calling returns the partners whose answers the instance waits for, sorted.
func (in *Instance) Calling() []string {
	var partners []string
	for _, c := range in.callsTo {
		partners = append(partners, c.partner)
	}
	for _, l := range in.lines {
		if _, found := in.findCallsTo(l.partner); l.order != 0 && !found {
			partners = append(partners, l.partner)
		}
	}
	if in.paused() {
		partners = append(partners, XSLT)
	}
	slices.Sort(partners)
	return partners
}

// Calls returns the calls whose answers the instance waits for, oldest first.
func (in *Instance) Calls() []Call {
	var calls []Call
	for _, f := range in.calls {
		calls = append(calls, in.callOf(f))
	}
	for i := range in.lines {
		if l := &in.lines[i]; l.order != 0 {
			calls = append(calls, in.sendCall(l))
		}
	}
	if in.paused() {
		calls = append(calls, in.transformCall())
	}
	slices.SortFunc(calls, func(a, b Call) int { return cmp.Compare(a.Order, b.Order) })
	return calls
}

// declaredFault gives a partner's fault the type that its port type declares, if its data is such a message.
func declaredFault(invoke *dsl.Invoke, fault *expr.Fault) *raised {
	if t := invoke.Faults[fault.Name]; t != nil {
		if data, _, err := t.Incoming(fault.Data); err == nil {
			return &raised{fault: &expr.Fault{Name: fault.Name, Message: fault.Message, Data: data}, message: t.Name}
		}
	}
	return &raised{fault: fault}
}

func (s *Step) attemptSucceeded(f *frame, invoke *dsl.Invoke) (refusal error) {
	if !f.stopping {
		if refusal = s.correlate(f.scope, invoke.ResponseCorrelations, f.call.answer, nil); interrupted(refusal) {
			return refusal
		}
	}
	s.record(f.activity, Entry{Kind: EntryAnswered, Value: f.call.answer})
	return s.succeed(f, refusal)
}
