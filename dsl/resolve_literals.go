package dsl

import (
	"fmt"
	"math"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

// checked compiles a value of a known type. If it is literal, what accept makes of it is used, or nil if that refuses it.
func (r *resolver) checked(n *source.Node, accept func(expr.Value) (expr.Value, bool)) *expr.Template {
	return accepted(r.template(n), accept)
}

func accepted(template *expr.Template, accept func(expr.Value) (expr.Value, bool)) *expr.Template {
	if template == nil {
		return nil
	}
	value, literal := template.Literal()
	if !literal {
		return template
	}
	if value, ok := accept(value); ok {
		return expr.Constant(value)
	}
	return nil
}

// literal is checked for a value that is used as it is.
func (r *resolver) literal(n *source.Node, key, wants string, valid func(expr.Value) bool) *expr.Template {
	return r.checked(n, r.requiring(n, key, wants, valid))
}

func (r *resolver) requiring(n *source.Node, key, wants string, valid func(expr.Value) bool) func(expr.Value) (expr.Value, bool) {
	return func(v expr.Value) (expr.Value, bool) {
		ok := valid(v)
		if !ok {
			r.errorf(n.Pos, "%s must be %s, not %s", key, wants, describe(n)).Suggestion = "to compute it, write ${…}"
		}
		return v, ok
	}
}

func (r *resolver) duration(n *source.Node, key string) *expr.Template {
	return r.checked(n, func(v expr.Value) (expr.Value, bool) { return r.literalDuration(n, key, v) })
}

func (r *resolver) literalDuration(n *source.Node, key string, v expr.Value) (expr.Duration, bool) {
	d, err := expr.AsDuration(v)
	switch {
	case err != nil && r.isTime(v):
		r.errorf(n.Pos, "%s must be a duration, but %s is a time: only a wait or an onAlarm takes one, as {until: %s}", key, shorten(n.Text), shorten(n.Text))
	case err != nil && n.Kind == source.Number:
		r.errorf(n.Pos, "%s must be a duration, and the number %s has no unit: write %[2]ss for seconds, or use ms, m, h or d", key, shorten(n.Text))
	case err != nil:
		r.errorf(n.Pos, "%s must be %s, not %s", key, aDuration.wants, describe(n)).
			Suggestion = "the units are ms, s, m, h, d and w; write months and years in ISO 8601, as P1M and P1Y"
	case d.Months < 0 || d.Days < 0 || d.Clock < 0:
		r.errorf(n.Pos, "%s cannot be a negative duration", key)
	case d == expr.Duration{} && (key == "timeout" || key == "repeatEvery"):
		r.errorf(n.Pos, "%s must be a positive duration, longer than zero", key)
	default:
		return d, true
	}
	return d, false
}

func (r *resolver) isTime(v expr.Value) bool {
	_, err := expr.AsTime(v, r.process.Zone)
	return err == nil
}

func (r *resolver) time(n *source.Node) *expr.Template {
	return r.checked(n, func(v expr.Value) (expr.Value, bool) {
		t, err := expr.AsTime(v, r.process.Zone)
		if err == nil {
			return t, true
		}
		message := fmt.Sprintf("until must be a time in RFC 3339, such as 2030-01-31T09:00:00Z, or a date, not %s", describe(n))
		if _, err := expr.AsDuration(v); err == nil {
			message += fmt.Sprintf(": for a duration, write {for: %s}", shorten(n.Text))
		}
		r.errorf(n.Pos, "%s", message)
		return nil, false
	})
}

// whole is for counts and counters, which WS-BPEL limits to an xsd:unsignedInt.
func (r *resolver) whole(n *source.Node, key string, least int) *expr.Template {
	wants := fmt.Sprintf("a whole number, at least %d and at most %d", least, uint32(math.MaxUint32))
	return r.literal(n, key, wants, func(v expr.Value) bool { return isCount(v, least) }).AsCount()
}

func isCount(v expr.Value, least int) bool {
	i, ok := expr.Int(v)
	return ok && i >= least && int64(i) <= math.MaxUint32
}

func (r *resolver) factor(n *source.Node) *expr.Template {
	return r.literal(n, "factor", "a positive number", func(v expr.Value) bool {
		f, ok := expr.Float(v)
		return ok && f > 0
	})
}

func (r *resolver) parallel(n *source.Node) *expr.Template {
	return r.literal(n, "parallel", "true, false or a limit, a whole number that is at least 1", func(v expr.Value) bool {
		_, isBool := v.(bool)
		return isBool || isCount(v, 1)
	})
}

func (r *resolver) items(n *source.Node) *expr.Template {
	return accepted(r.value(n), r.requiring(n, "in", "a list", func(v expr.Value) bool {
		_, ok := v.([]any)
		return ok
	}))
}
