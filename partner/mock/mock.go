// Package mock is the partner that gives answers written down beforehand, for tests and demonstrations.
package mock

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/partner"
)

// Answer is what the partner does for one call: it fails if Fault is set, and else replies. Its templates
// see message, and any of them may be nil.
type Answer struct {
	Reply *expr.Template
	Fault string
	// With is the fault's data, and Message its text.
	With, Message *expr.Template
	// HeldUp passes before the call's timeout begins, and Takes after that.
	HeldUp, Takes expr.Duration
}

// Partner is a partner.HeldUp. It is safe for concurrent use.
type Partner struct {
	scripts map[string]*script
	zone    *time.Location
}

type script struct {
	answers []Answer
	calls   atomic.Int64
}

// New returns a partner that gives each operation its answers in order, the last one repeating, and null
// to any other operation. The days and months that an answer takes are those of zone; nil is UTC.
func New(answers map[string][]Answer, zone *time.Location) *Partner {
	p := &Partner{scripts: map[string]*script{}, zone: cmp.Or(zone, time.UTC)}
	for operation, list := range answers {
		if len(list) > 0 {
			p.scripts[operation] = &script{answers: list}
		}
	}
	return p
}

// HoldUp returns how long the next call is held up.
func (p *Partner) HoldUp(call partner.Call) time.Duration {
	s := p.scripts[call.Operation]
	if s == nil {
		return 0
	}
	return s.answer(s.calls.Load()+1).HeldUp.After(call.Time, p.zone).Sub(call.Time)
}

// answer returns that of the nth call.
func (s *script) answer(n int64) Answer { return s.answers[min(n, int64(len(s.answers)))-1] }

// Script returns the next answer at once, with the time that it is to take.
func (p *Partner) Script(call partner.Call) (expr.Value, time.Duration, error) {
	s := p.scripts[call.Operation]
	if s == nil {
		return nil, 0, nil
	}
	a := s.answer(s.calls.Add(1))
	value, err := a.outcome(call)
	return value, a.Takes.After(call.Time, p.zone).Sub(call.Time), err
}

// Call returns the next answer once its time has passed on the real clock.
func (p *Partner) Call(ctx context.Context, call partner.Call) (expr.Value, error) {
	heldUp := p.HoldUp(call)
	value, takes, err := p.Script(call)
	if takes += heldUp; takes <= 0 {
		return value, err
	}
	select {
	case <-time.After(takes):
		return value, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (a Answer) outcome(call partner.Call) (expr.Value, error) {
	env := &expr.Variables{Values: map[string]expr.Value{"message": call.Message}, Time: call.Time}
	if a.Fault == "" {
		return a.Reply.Eval(env)
	}
	data, err := a.With.Eval(env)
	if err != nil {
		return nil, err
	}
	message, err := a.Message.Eval(env)
	if err != nil {
		return nil, err
	}
	fault := &expr.Fault{Name: a.Fault, Data: data}
	if message != nil {
		fault.Message = expr.Text(message)
	}
	return nil, fault
}
