package interp

import (
	"strings"
	"time"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/scopes"
)

// env is what an expression sees. A step has one, as it evaluates one expression at a time.
type env struct {
	step  *Step
	in    *Instance
	scope *scopes.Scope
	// unreached counts the scope's last variables, which an initial value does not see.
	unreached int
	// fault is what a handler's when is asked about.
	fault *expr.Fault
}

func (s *Step) envOf(scope *scopes.Scope) *env {
	s.env = env{step: s, in: s.in, scope: scope}
	return &s.env
}

func (e *env) Now() time.Time {
	if p := e.in.pause; p != nil && p.frame == e.step.running {
		return p.began.In(e.in.process.Zone)
	}
	return e.in.now.In(e.in.process.Zone)
}

func (e *env) Variable(name string) (expr.Value, error) {
	if e.fault != nil && name == "fault" {
		return e.fault.Value(), nil
	}
	scope, slot := e.scope.Find(name)
	if e.unreached > 0 && scope == e.scope && slot >= len(scope.Def.Variables)-e.unreached {
		scope, slot = scope.Parent.Find(name)
	}
	if scope != nil {
		if value, ok := scope.Get(slot); ok {
			return value, nil
		}
		return e.in.unset(scope.Def.Variables[slot])
	}
	if value, ok := e.in.process.Constants[name]; ok {
		return value, nil
	}
	if name == "instance" {
		return map[string]any{"id": e.in.id}, nil
	}
	return nil, expr.Faultf(expr.SubLanguageExecutionFault, "there is no variable %s here", name)
}

// unset returns what is read from a variable that has not been given a value.
func (in *Instance) unset(v *dsl.Variable) (expr.Value, error) {
	switch {
	case v.Type.IsMessage() && len(v.Type.Parts) == 0:
		return map[string]any{}, nil
	case v.Type != nil && v.Type.Kind == expr.EndpointType:
		return in.boundEndpoint(v.Type.Name.Local)
	}
	return nil, expr.Faultf(expr.UninitializedVariable, "%s has no value yet", v.Name)
}

func typeOf(scope *scopes.Scope, variable string) *expr.Type {
	if declaring, slot := scope.Find(variable); declaring != nil {
		return declaring.Def.Variables[slot].Type
	}
	return nil
}

// store writes an activity's into, if it has one. from is the value's type, or nil.
func store(scope *scopes.Scope, into string, value expr.Value, from *expr.Type) error {
	if into == "" {
		return nil
	}
	declaring, slot := scope.Find(into)
	value, err := declaring.Def.Variables[slot].Type.Into(value, from)
	if err == nil {
		declaring.Set(slot, value)
	}
	return err
}

// maxCount is WS-BPEL's limit for a counter, that of xsd:unsignedInt.
const maxCount = 1<<32 - 1

// count evaluates something that must be a whole number, least or more.
func (s *Step) count(scope *scopes.Scope, t *expr.Template, what string, least int) (int, error) {
	value, err := t.Eval(s.envOf(scope))
	if err != nil {
		return 0, err
	}
	return asCount(value, what, least)
}

func asCount(value expr.Value, what string, least int) (int, error) {
	n, ok := expr.Int(asNumber(value))
	if !ok || n < least || n > maxCount {
		return 0, expr.Faultf(expr.InvalidExpressionValue, "%s must be a whole number from %d to %d, not %s", what, least, maxCount, describe(value))
	}
	return n, nil
}

// asNumber reads a number out of text, which is all that XPath selects from a document.
func asNumber(value expr.Value) expr.Value {
	switch value.(type) {
	case string, *xmltree.Node:
		if number, ok := expr.ParseNumber(strings.TrimSpace(expr.Text(value))); ok {
			return number
		}
	}
	return value
}

// describe names a value in a fault's message: a number as it is, and anything else, which may be large, by its type.
func describe(value expr.Value) string {
	if _, isNumber := expr.Float(value); isNumber {
		return expr.Text(value)
	}
	return expr.TypeName(value)
}
