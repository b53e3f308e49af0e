package interp

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/scopes"
)

// call is the state of an invoke, from its first attempt on.
type call struct {
	request expr.Value
	timeout time.Duration
	// at is empty unless the process picked the address.
	at string
	// endpoint is the reference that at came from, if it did.
	endpoint *xmltree.Node
	// key makes the idempotency key, with the instance's id.
	key int
	// order identifies the latest attempt, whose outcome is in the rest.
	order      int
	answer     expr.Value
	fault      *expr.Fault
	retryAfter time.Duration
}

func (s *Step) runInvoke(f *frame, invoke *dsl.Invoke) error {
	switch {
	case f.phase == begun:
		if err := s.prepareCall(f, invoke); err != nil {
			return err
		}
		s.attempt(f)
	case !f.rang:
	case f.phase == pausing:
		s.attempt(f)
	case f.call.conformAnswer(invoke):
		return s.attemptSucceeded(f, invoke)
	default:
		return s.attemptFailed(f, invoke)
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

func (s *Step) prepareCall(f *frame, invoke *dsl.Invoke) error {
	request, err := invoke.With.Eval(s.envOf(f.scope))
	if err == nil {
		request, err = invoke.Input.Outgoing(request)
	}
	if err != nil {
		return err
	}
	timeout, err := s.span(f.scope, invoke.Timeout)
	if err != nil {
		return err
	}
	c := &call{request: request, timeout: timeout}
	if invoke.At != nil {
		c.at, err = s.address(f, invoke.At)
	} else if c.endpoint, err = s.in.assignedEndpoint(f.scope, invoke); c.endpoint != nil {
		c.at = expr.AddressOf(c.endpoint)
	}
	if err != nil {
		return err
	}
	if err := s.correlate(f.scope, invoke.Correlations, request, nil); err != nil {
		return err
	}
	f.call, f.round = c, 0
	f.call.key = s.keyFor(f)
	return nil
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
	s.record(f.activity, Entry{Kind: EntryCalled, Value: c.Message})
}

func (in *Instance) awaitAnswer(f *frame) {
	if in.calls == nil {
		in.calls, in.callsTo = map[int]*frame{}, map[string]int{}
	}
	in.calls[f.call.order] = f
	in.callsTo[f.activity.Kind.(*dsl.Invoke).Partner]++
}

func (in *Instance) forgetCall(f *frame) {
	delete(in.calls, f.call.order)
	partner := f.activity.Kind.(*dsl.Invoke).Partner
	if in.callsTo[partner]--; in.callsTo[partner] == 0 {
		delete(in.callsTo, partner)
	}
}

func (in *Instance) callOf(f *frame) Call {
	invoke := f.activity.Kind.(*dsl.Invoke)
	return Call{
		Order: f.call.order, Partner: invoke.Partner, Operation: invoke.Operation, Message: f.call.request,
		Key: in.id + "-" + strconv.Itoa(f.call.key), Attempt: f.round, Timeout: f.call.timeout, At: f.call.at,
		Endpoint: f.call.endpoint, ReplyTo: in.serviceAddress(invoke.Partner),
	}
}

// Calling returns the partners whose answers the instance waits for, sorted.
func (in *Instance) Calling() []string {
	var partners []string
	for partner := range in.callsTo {
		partners = append(partners, partner)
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
	for _, order := range slices.Sorted(maps.Keys(in.calls)) {
		calls = append(calls, in.callOf(in.calls[order]))
	}
	if in.paused() {
		calls = append(calls, in.transformCall())
	}
	return calls
}

func (s *Step) attemptFailed(f *frame, invoke *dsl.Invoke) error {
	fault := f.call.fault
	s.record(f.activity, Entry{Kind: EntryAnswered, Fault: fault})
	if f.stopping {
		s.rememberKey(f)
		s.leaveStopped(f)
		return nil
	}
	wait, again, err := s.retryWait(f.scope, invoke.Retry, f.round, fault)
	if again {
		s.pause(f, max(wait, f.call.retryAfter), fault)
		return nil
	}
	s.rememberKey(f)
	f.phase, f.call, f.rang = begun, nil, false
	if err != nil {
		return err
	}
	return declaredFault(invoke, fault)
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

func (s *Step) attemptSucceeded(f *frame, invoke *dsl.Invoke) error {
	answer := f.call.answer
	var err error
	if !f.stopping {
		if err = s.correlate(f.scope, invoke.ResponseCorrelations, answer, nil); errors.Is(err, errAsked) {
			return err
		}
	}
	s.record(f.activity, Entry{Kind: EntryAnswered, Value: answer})
	// Even if the answer breaks a correlation, the call took effect and its undo is owed.
	if f.parent.hasRole(dsl.InvokeScope) {
		f.parent.own.Set(scopes.RequestSlot, f.call.request)
		f.parent.own.Set(scopes.AnswerSlot, answer)
	}
	f.phase, f.call, f.rang = begun, nil, false
	switch {
	case f.stopping:
		s.leaveStopped(f)
		return nil
	case err != nil:
		return err
	}
	if err := store(f.scope, invoke.Into, answer, invoke.Output); err != nil {
		return err
	}
	return s.complete(f)
}

// stopInvoke reports whether an invoke that is told to stop must first learn its outcome, to undo a success.
func (s *Step) stopInvoke(f *frame) bool {
	if s.in.process.StandardUndo || f.phase == pausing || !f.parent.hasRole(dsl.InvokeScope) || f.parent.own.Def.Compensation == nil {
		s.rememberKey(f)
		return false
	}
	if f.phase == calling {
		s.Unwanted = append(s.Unwanted, f.call.order)
	}
	return true
}
