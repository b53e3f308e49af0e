package segno

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/wsdl"
	"github.com/segno/segno/dsl/xmlfile"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/partner"
	"github.com/segno/segno/xmltool"
)

// ErrNotValidated means that a message was not accepted, because the program that holds it to its XML Schema
// could not be run, or took too long. That says nothing about the message, so send it again later.
var ErrNotValidated = errors.New("the message could not be validated")

// validate returns how a value fails a schema. An error is no verdict. It must not run on the runner if the schema is an XSD.
func (e *Engine) validate(ctx context.Context, schema *dsl.Schema, value expr.Value) (violation, err error) {
	if violation := schema.Validate(value); violation != nil || schema.XSD == nil {
		return violation, nil
	}
	err = e.config.XML.Validate(ctx, schema.XSD, value.(*xmltree.Node))
	if violations, ok := errors.AsType[xmltool.Violations](err); ok {
		return violations, nil
	}
	return nil, err
}

// validator returns what holds a sender's message to an operation's XSD. That comes before any other reason to refuse it.
func (e *Engine) validator(ctx context.Context) func(*arrival, *dsl.Operation) {
	return func(a *arrival, op *dsl.Operation) {
		switch violation, err := e.validate(ctx, op.Schema, a.body); {
		case err != nil:
			a.refusal = fmt.Errorf("%w against the schema of %s: %w", ErrNotValidated, op.Name, err)
		case violation != nil:
			a.invalid = expr.Faultf(expr.InvalidMessage, "the message does not fit the schema of %s: %v", op.Name, violation)
		}
	}
}

// answerSchema returns nil if any answer will do.
func (o *outgoing) answerSchema() *dsl.Schema {
	if p := o.version.Partners[o.call.Partner]; p != nil && !o.oneWay {
		return p.Answers[o.call.Operation]
	}
	return nil
}

// vetted returns a call's outcome once its answer, if it has one, has been held to its schema.
func (s *switchboard) vetted(ctx context.Context, o *outgoing, outcome interp.Event) interp.Event {
	answer, ok := outcome.(interp.Answer)
	schema := o.answerSchema()
	if !ok || answer.Fault != nil || schema == nil {
		return outcome
	}
	return s.outcomeOf(o, func() (expr.Value, error) {
		switch violation, err := s.engine.validate(ctx, schema, answer.Value); {
		case err != nil:
			// As after a lost answer, the call is in doubt, and a retry makes it again with the same key.
			return nil, expr.Faultf(expr.Unavailable, "the answer of %s could not be validated: %v", o.name(), err)
		case violation != nil:
			return nil, &Fault{Name: expr.InvalidMessage, Message: fmt.Sprintf("the answer of %s does not fit its schema: %v", o.name(), violation), Data: answer.Value}
		}
		return answer.Value, nil
	})
}

// expectScripted has a scripted outcome happen at its time. If a program must see it first, it keeps its place
// among what is due meanwhile, so that the order of events does not depend on how long that takes.
func (s *switchboard) expectScripted(ctx context.Context, o *outgoing, outcome interp.Event, at time.Time) {
	s.expect(o, at)
	if schema := o.answerSchema(); schema == nil || schema.XSD == nil {
		o.outcome = s.vetted(ctx, o, outcome)
		return
	}
	o.vetting = true
	s.work(ctx, o, func(ctx context.Context) returned { return returned{o, s.vetted(ctx, o, outcome), at} })
}

// transformer is the built-in partner that runs one stylesheet.
type transformer struct {
	tools xmltool.Tools
	sheet *xmlfile.Sheet
}

func (b *binder) bindSheets(d *deployment) {
	bind := func(operation string, p partner.Partner) {
		d.targets[operationOf{interp.XSLT, operation}] = target{partner: p, lane: laneKey{partner: interp.XSLT}, limit: runtime.GOMAXPROCS(0)}
	}
	for name, sheet := range d.Sheets {
		bind(name, transformer{b.config.XML, sheet})
	}
	if d.Validates {
		bind(interp.Validation, variableValidator{b.config.XML, d.Imports})
	}
}

func (t transformer) Call(ctx context.Context, call Call) (expr.Value, error) {
	source, params := interp.Transformation(call.Message)
	result, err := t.tools.Transform(ctx, t.sheet, source, params, call.AnswerLimit)
	// A machine that lacks the program is no reason for a process to fail and undo its work.
	if errors.Is(err, xmltool.ErrCannotRun) {
		return nil, &harm{err.Error()}
	}
	return result, err
}

// variableValidator is the built-in partner that holds variables to their types.
type variableValidator struct {
	tools   xmltool.Tools
	imports *wsdl.Set
}

func (v variableValidator) Call(ctx context.Context, call Call) (expr.Value, error) {
	err := xmltool.ValidateValues(ctx, v.tools, v.imports, interp.Validated(call.Message)...)
	if violations, invalid := errors.AsType[xmltool.Violations](err); invalid {
		return violations.Error(), nil
	}
	// No verdict is no reason for a process to fail and undo its work.
	if err != nil && ctx.Err() == nil {
		return nil, &harm{"the variables could not be validated: " + err.Error()}
	}
	return "", err
}
