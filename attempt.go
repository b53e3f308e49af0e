package segno

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/partner"
)

// start makes a call whose turn has come.
func (s *switchboard) start(o *outgoing) {
	if o.start != nil {
		s.startMicroflow(o)
		return
	}
	now := s.engine.now()
	o.call.Time = now
	// The bindings may have been reloaded while the call stood in line.
	d := cmp.Or(s.engine.catalog.Load().versions[o.version.Version], o.version)
	t := d.targets[operationOf{o.call.Partner, o.call.Operation}]
	if t.unbound != nil {
		o.outcome = o.trouble(expr.Unavailable, t.unbound.Error())
		s.expect(o, now)
		return
	}
	callee, refusal := d.endpoints.resolve(&o.call, t, s.engine.config.Partners)
	if refusal != nil {
		o.outcome = o.failure(refusal)
		s.expect(o, now)
		return
	}
	var ctx context.Context
	ctx, o.span = s.engine.traceCall(s.ctx, o)
	if scripted, ok := callee.(partner.Scripted); ok {
		var takes time.Duration
		if held, ok := scripted.(partner.HeldUp); ok {
			now = now.Add(held.HoldUp(o.call))
		}
		outcome := s.outcomeOf(o, func() (answer expr.Value, err error) {
			answer, takes, err = scripted.Script(o.call)
			return answer, err
		})
		if takes < o.call.Timeout {
			s.expectScripted(ctx, o, outcome, now.Add(takes))
		} else {
			s.expect(o, now.Add(o.call.Timeout))
		}
		return
	}
	s.expect(o, now.Add(o.call.Timeout))
	s.work(ctx, o, func(ctx context.Context) returned {
		outcome := s.outcomeOf(o, func() (expr.Value, error) { return callee.Call(ctx, o.call) })
		return returned{o, s.vetted(ctx, o, outcome), s.engine.now()}
	})
}

// work finds a call's outcome on a goroutine of its own.
func (s *switchboard) work(ctx context.Context, o *outgoing, find func(context.Context) returned) {
	s.working++
	ctx, o.cancel = context.WithCancel(ctx)
	o.ctx = ctx
	s.crew.run(func() {
		report := find(ctx)
		// The error of a call that Close cancelled is no outcome: the next engine must make it again.
		if s.ctx.Err() == nil {
			s.engine.inbox.post(func(p *post) { p.returns = append(p.returns, report) })
		}
	})
}

// outcomeOf makes a call and returns the event that it comes to. It may run on any goroutine.
func (s *switchboard) outcomeOf(o *outgoing, call func() (expr.Value, error)) (outcome interp.Event) {
	config := &s.engine.config
	defer func() {
		if cause := recover(); cause != nil {
			config.Logger.Error("a partner panicked", "call", o.name(), "instance", o.call.Instance, "panic", cause, "stack", string(debug.Stack()))
			outcome = o.trouble(expr.Rejected, fmt.Sprintf("%s panicked: %v", o.name(), cause))
		}
	}()
	value, err := call()
	if h, ok := errors.AsType[*harm](err); ok {
		return interp.Halt{Reason: h.reason}
	}
	if o.oneWay {
		value = nil
	}
	answer := interp.Answer{Call: o.id.order, Value: value}
	if err != nil {
		fault := *expr.AsFault(err, expr.Unavailable)
		fault.Name = o.version.FaultName(cmp.Or(fault.Name, expr.Rejected))
		answer = o.failure(&fault)
		value = answer.Fault.Data
		if later, ok := errors.AsType[*partner.RetryAfter](err); ok {
			answer.RetryAfter = later.Wait
		}
	}
	if !config.Limits.fits(value) {
		return o.failure(config.Limits.tooLarge("the answer of " + o.name()))
	}
	return answer
}

// report tells the tracer and the meter how a call went.
func (s *switchboard) report(o *outgoing) {
	answer, answered := o.outcome.(interp.Answer)
	if !answered {
		answer.Fault = &Fault{Name: "panic"}
	}
	var err error
	if answer.Fault != nil {
		err = answer.Fault
	}
	endSpan(o.span, err)
	o.span = nil
	s.engine.config.Meter.Call(o.call, answer.Fault, o.due.Time.Sub(o.call.Time))
}
