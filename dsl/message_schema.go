package dsl

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/segno/segno/dsl/xmlfile"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
)

// Schema is the JSON Schema or the XML Schema of an operation's messages or answers. It is safe for concurrent use.
type Schema struct {
	compiled *jsonschema.Schema
	// Document is a JSON Schema as it is written, with its keys in their order. Its references are not followed.
	Document json.RawMessage
	// XSD is set for an XML Schema. It takes a program to hold XML to that, so Validate sees only that a value is XML.
	XSD *xmlfile.Set
	// message is set instead for an operation of a service.
	message *expr.Type
}

// Validate returns an error that names the offending fields if v does not satisfy the schema.
func (s *Schema) Validate(v expr.Value) error {
	switch _, isXML := v.(*xmltree.Node); {
	case s.message != nil:
		_, _, err := s.message.Incoming(v)
		return err
	case isXML && s.XSD != nil:
		return nil
	case isXML:
		return errors.New("the message is XML, but its operation's schema is for JSON")
	case s.XSD != nil:
		return fmt.Errorf("the message is %s, but its operation's schema is for XML", expr.TypeName(v))
	}
	document := asJSON(v)
	err := s.compiled.Validate(document)
	if failure, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		return errors.New(summary(failure, "message", document))
	}
	return err
}

// asJSON returns v as the schema library reads JSON, with every digit of its numbers.
func asJSON(v expr.Value) any {
	switch v := v.(type) {
	case nil, bool, int, string:
		return v
	case expr.Decimal:
		return json.Number(v.String())
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = asJSON(item)
		}
		return items
	case map[string]any:
		entries := make(map[string]any, len(v))
		for key, value := range v {
			entries[key] = asJSON(value)
		}
		return entries
	case *xmltree.Node:
		return v.String()
	}
	return expr.Text(v)
}

// violationsShown keeps the error for a message that is wrong throughout to a line.
const violationsShown = 3

// summary describes the first few violations. They are sorted, since the library finds them in map order.
func summary(failure *jsonschema.ValidationError, root string, document any) string {
	printer := message.NewPrinter(language.English)
	var lines []string
	var visit func(*jsonschema.ValidationError)
	visit = func(e *jsonschema.ValidationError) {
		for _, cause := range e.Causes {
			visit(cause)
		}
		if len(e.Causes) == 0 {
			lines = append(lines, fieldPath(root, document, e.InstanceLocation)+": "+shortenTo(violation(e.ErrorKind, printer), 3*quotedBytes))
		}
	}
	visit(failure)
	slices.Sort(lines)
	lines = slices.Compact(lines)
	if more := len(lines) - violationsShown; more > 0 {
		lines = append(lines[:violationsShown], fmt.Sprintf("and %d more", more))
	}
	return strings.Join(lines, "; ")
}

// violation words the limits on numbers itself, because the library would round them to floats.
func violation(k jsonschema.ErrorKind, printer *message.Printer) string {
	switch k := k.(type) {
	case *kind.Minimum:
		return "must be at least " + exactly(k.Want)
	case *kind.Maximum:
		return "must be at most " + exactly(k.Want)
	case *kind.ExclusiveMinimum:
		return "must be more than " + exactly(k.Want)
	case *kind.ExclusiveMaximum:
		return "must be less than " + exactly(k.Want)
	case *kind.MultipleOf:
		return "must be a multiple of " + exactly(k.Want)
	case *kind.AdditionalProperties:
		slices.Sort(k.Properties)
	}
	return k.LocalizedString(printer)
}

func exactly(number *big.Rat) string {
	digits, _ := number.FloatPrec()
	return number.FloatString(digits)
}

// fieldPath writes a location as an expression would: message.lines[0].qty.
func fieldPath(path string, v any, steps []string) string {
	for _, step := range steps {
		items, _ := v.([]any)
		if i, err := strconv.Atoi(step); err == nil && 0 <= i && i < len(items) {
			path, v = path+"["+step+"]", items[i]
			continue
		}
		entries, _ := v.(map[string]any)
		if v = entries[step]; exprName.MatchString(step) {
			path += "." + shorten(step)
		} else {
			path += "[" + strconv.Quote(shorten(step)) + "]"
		}
	}
	return path
}
