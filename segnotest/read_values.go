package segnotest

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

func (r *reader) value(n *source.Node) *value {
	if n == nil {
		return nil
	}
	before := r.Reports()
	template := r.Template(n, r.contextFor(n, nil), nil)
	return &value{pos: n.Pos, template: template, mistaken: r.Reports() > before}
}

// contextFor returns the context of test data: expr, unless only the process's language can compile it.
func (r *reader) contextFor(n *source.Node, declared func(string) bool) *expr.Context {
	own := r.context
	own.Declared = declared
	usual := own
	usual.Language = expr.LanguageExpr
	if own.Language != usual.Language && !compiles(n, &usual) && compiles(n, &own) {
		return &own
	}
	return &usual
}

func compiles(n *source.Node, c *expr.Context) bool {
	var err error
	if xml := n.Get("$xml"); xml != nil {
		_, err = expr.CompileXML(xml.Text, c)
		return err == nil
	}
	if strings.Contains(n.Text, "${") {
		_, err = expr.CompileText(n.Text, c)
	}
	return err == nil &&
		!slices.ContainsFunc(n.Items, func(item *source.Node) bool { return !compiles(item, c) }) &&
		!slices.ContainsFunc(n.Entries, func(entry source.Entry) bool { return !compiles(entry.Value, c) })
}

// checkLiteral checks a value now if it has no expression; otherwise that is left until it is computed.
func (r *reader) checkLiteral(v *value, check func(expr.Value) error) {
	if v == nil || v.mistaken {
		return
	}
	if literal, ok := v.template.Literal(); ok {
		if err := check(literal); err != nil {
			r.Errorf(v.pos, "%v", err)
		}
	}
}

func (r *reader) duration(n *source.Node) *value {
	v := r.value(n)
	r.checkLiteral(v, func(literal expr.Value) error {
		_, err := asDuration(literal)
		return err
	})
	return v
}

func asDuration(v expr.Value) (expr.Duration, error) {
	if v == 0 {
		return expr.Duration{}, nil
	}
	d, err := expr.AsDuration(v)
	if err == nil && (d.Months < 0 || d.Days < 0 || d.Clock < 0) {
		return d, fmt.Errorf("%s is negative, and the clock only moves forward", d)
	}
	return d, withoutFaultName(err)
}

func asTime(v expr.Value, zone *time.Location) (time.Time, error) {
	t, err := expr.AsTime(v, zone)
	return t, withoutFaultName(err)
}

// withoutFaultName keeps only a fault's message: a mistake in a test is not raised in any process.
func withoutFaultName(err error) error {
	if fault, ok := errors.AsType[*expr.Fault](err); ok {
		return errors.New(fault.Message)
	}
	return err
}
