package segno

import (
	"context"
	"errors"
	"fmt"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/partner"
)

// Partners binds partners in Go, by "PARTNER.OP" for one operation or "PARTNER" for the rest.
type Partners map[string]partner.Partner

// Call describes the call that a Func is answering.
type Call = partner.Call

type callKey struct{}

// callContext is context.WithValue for a call, in one allocation.
type callContext struct {
	context.Context
	call Call
}

func (c *callContext) Value(key any) any {
	if key == (callKey{}) {
		return c.call
	}
	return c.Context.Value(key)
}

// CallOf returns the call that a Func was given this context for. Its Key is the idempotency key.
func CallOf(ctx context.Context) Call {
	call, _ := ctx.Value(callKey{}).(Call)
	return call
}

// Func makes a partner of a function, which may be called for many instances at once.
//
// A *Fault that it returns is raised in the process, and any other error is raised as unavailable. If it
// panics, the instance is suspended. A call may be repeated, so use CallOf(ctx).Key to act only once.
func Func[In, Out any](answer func(context.Context, In) (Out, error)) partner.Partner {
	return funcPartner[In, Out](answer)
}

type funcPartner[In, Out any] func(context.Context, In) (Out, error)

func (f funcPartner[In, Out]) Call(ctx context.Context, call Call) (expr.Value, error) {
	var in In
	if err := (Value{call.Message}).Decode(&in); err != nil {
		return nil, expr.Faultf(expr.InvalidMessage, "%s.%s cannot take the message: %v", call.Partner, call.Operation, err)
	}
	out, err := f(&callContext{ctx, call}, in)
	if err != nil {
		return nil, carryFault(err)
	}
	answer, err := fromGo(out)
	if err != nil {
		return nil, expr.Faultf(expr.InvalidMessage, "the answer of %s.%s cannot be carried: %v", call.Partner, call.Operation, err)
	}
	return answer, nil
}

// carryFault turns the Go data of a fault into a value.
func carryFault(err error) error {
	fault, ok := errors.AsType[*Fault](err)
	if !ok {
		return err
	}
	carried := &Fault{Name: fault.Name, Message: fault.Message}
	var dataErr error
	if carried.Data, dataErr = fromGo(fault.Data); dataErr != nil {
		carried.Message = fmt.Sprintf("%s (its data cannot be carried: %v)", fault.Message, dataErr)
	}
	if later, ok := errors.AsType[*partner.RetryAfter](err); ok {
		return &partner.RetryAfter{Fault: carried, Wait: later.Wait}
	}
	return carried
}
