package explore

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/codec"
	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/xmltool"
)

// programs runs stylesheets and XML Schemas, each once for the same input. They take no time and are never made to fail.
type programs struct {
	ctx     context.Context
	tools   xmltool.Programs
	limit   int
	results map[job]interp.Answer
}

// job is a process or a schema, and what it is given.
type job struct {
	owner any
	input digest
}

// likenessOf is equal for values that are the very same.
func likenessOf(values ...expr.Value) digest {
	c := codec.Writer(math.MaxInt)
	for i := range values {
		c.Value(1, &values[i])
		c.End()
	}
	// Whatever gets here has been measured, or is part of a state that will be.
	data, _ := c.Bytes()
	return digestOf(data)
}

func (p *programs) once(owner any, input expr.Value, run func() (interp.Answer, error)) (answer interp.Answer, err error) {
	j := job{owner, likenessOf(input)}
	answer, known := p.results[j]
	if !known {
		if answer, err = run(); err == nil {
			p.results[j] = answer
		}
	}
	return answer, errors.Join(err, p.ctx.Err())
}

// answer runs a call to interp.XSLT.
func (p *programs) answer(process *dsl.Process, c interp.Call) (interp.Answer, error) {
	answer, err := p.once(process, c.Message, func() (interp.Answer, error) {
		if c.Operation == interp.Validation {
			text, err := verdict(xmltool.ValidateValues(p.ctx, p.tools, process.Imports, interp.Validated(c.Message)...))
			return interp.Answer{Value: text}, err
		}
		source, params := interp.Transformation(c.Message)
		result, err := p.tools.Transform(p.ctx, process.Sheets[c.Operation], source, params, p.limit)
		if err != nil && !errors.Is(err, xmltool.ErrCannotRun) {
			return interp.Answer{Fault: expr.AsFault(err, expr.Unavailable)}, nil
		}
		return interp.Answer{Value: result}, err
	})
	answer.Call = c.Order
	return answer, err
}

// violation says how a value fails a schema, or is empty. The schema may be nil.
func (p *programs) violation(schema *dsl.Schema, value expr.Value) (string, error) {
	if schema == nil {
		return "", nil
	}
	if err := schema.Validate(value); err != nil {
		return fmt.Sprint(err), nil
	}
	if schema.XSD == nil {
		return "", nil
	}
	answer, err := p.once(schema, value, func() (interp.Answer, error) {
		text, err := verdict(p.tools.Validate(p.ctx, schema.XSD, value.(*xmltree.Node)))
		return interp.Answer{Value: text}, err
	})
	return expr.Text(answer.Value), err
}

func verdict(err error) (string, error) {
	if violations, invalid := errors.AsType[xmltool.Violations](err); invalid {
		return violations.Error(), nil
	}
	return "", err
}
