package xmltool

import (
	"context"
	"errors"
	"regexp"

	"github.com/segno/segno/dsl/wsdl"
)

// ownPath is the start of a violation's path, as far as the value itself.
var ownPath = regexp.MustCompile(`^/[^/ ]+/[^/ ]*[^/ :]`)

// ValidateValues checks values against their elements and types in a set. It returns the Violations of the first
// that is not valid, with paths from its Name. Any other error is no verdict on them.
func ValidateValues(ctx context.Context, tools Tools, set *wsdl.Set, values ...wsdl.Value) error {
	if len(values) == 0 {
		return nil
	}
	schema, document, err := set.Validation(values...)
	if err != nil {
		return err
	}
	err = tools.Validate(ctx, schema, document)
	violations, invalid := errors.AsType[Violations](err)
	switch {
	case !invalid:
		return err
	case len(values) == 1:
		for i, violation := range violations {
			violations[i] = ownPath.ReplaceAllLiteralString(violation, values[0].Name)
		}
		return violations
	}
	// Each may be valid alone, and only share an xsd:ID with another.
	if err := ValidateValues(ctx, tools, set, values[:len(values)/2]...); err != nil {
		return err
	}
	return ValidateValues(ctx, tools, set, values[len(values)/2:]...)
}
