package interp

import (
	"slices"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/wsdl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/scopes"
)

// Validation is the Operation of a call to XSLT that validates values. No stylesheet has such a name.
// Its answer is text that says what is invalid, and is empty if nothing is.
const Validation = "segno:validate"

// Validated returns the values of a call for Validation, from its message.
func Validated(message expr.Value) []wsdl.Value {
	var values []wsdl.Value
	for _, item := range message.([]any)[1].([]any) {
		fields := item.([]any)
		value, name := wsdl.Value{Name: fields[0].(string)}, wsdl.QName{URI: fields[1].(string), Local: fields[2].(string)}
		if fields[3] == true {
			value.Element = name
		} else {
			value.Type = name
		}
		if value.XML, _ = fields[4].(*xmltree.Node); value.XML == nil {
			value.Text = expr.SchemaText(fields[4])
		}
		values = append(values, value)
	}
	return values
}

// appendValidated adds a value, or those of its parts that have one, as Validated reads them.
func appendValidated(values []any, name string, t *expr.Type, v expr.Value) []any {
	if !t.IsMessage() {
		return append(values, []any{name, t.Name.URI, t.Name.Local, t.Kind == expr.ElementType, v})
	}
	for _, part := range t.Parts {
		if v, ok := v.(map[string]any)[part.Name]; ok {
			values = appendValidated(values, name+"."+part.Name, part.Type, v)
		}
	}
	return values
}

func (s *Step) runValidate(f *frame, validate *dsl.Validate) error {
	var values []any
	for _, name := range validate.Variables {
		t := typeOf(f.scope, name)
		v, err := s.envOf(f.scope).Variable(name)
		if err == nil && t.IsMessage() {
			v, err = t.Outgoing(v)
		}
		if err != nil {
			return err
		}
		values = appendValidated(values, name, t, v)
	}
	if err := s.validate(values); err != nil {
		return err
	}
	return s.complete(f)
}

// validateChanged validates those of the variables that an assign has written. A message may still lack parts.
func (s *Step) validateChanged(in *scopes.Scope, names []string, changed []overwritten) error {
	var values []any
	for _, name := range names {
		scope, slot := in.Find(name)
		if slices.ContainsFunc(changed, func(old overwritten) bool { return old.scope == scope && old.slot == slot }) {
			v, _ := scope.Get(slot)
			values = appendValidated(values, name, typeOf(in, name), v)
		}
	}
	return s.validate(values)
}

func (s *Step) validate(values []any) error {
	if len(values) == 0 {
		return nil
	}
	violations, err := s.runOutside([]any{Validation, values, nil}, "the validation")
	if err != nil || violations == "" {
		return err
	}
	return expr.Faultf(expr.InvalidVariables, "%s", violations)
}
