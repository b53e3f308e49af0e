package segno

import (
	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
)

// Fault is a named failure. Return one from a Func to raise it in the process; use errors.As to find one in
// what Request or Wait returns.
type Fault = expr.Fault

// Value is data from a process. Wherever the engine takes data, it takes a Value or anything that
// encoding/json can carry. The zero Value is null.
type Value struct{ value expr.Value }

// ParseValue reads a JSON or an XML document.
func ParseValue(data []byte) (Value, error) {
	value, err := expr.ParseData(data)
	return Value{value}, err
}

// Decode copies the value into what a pointer points to, as encoding/json would, but with no digit lost:
// a number in an interface is a json.Number. XML decodes into a string, or into a struct by encoding/xml.
func (v Value) Decode(into any) error {
	if whole, ok := into.(*Value); ok {
		*whole = v
		return nil
	}
	return expr.ToGo(v.value, into)
}

// String returns the value as XML if it is XML, and otherwise as JSON.
func (v Value) String() string {
	if element, ok := v.value.(*xmltree.Node); ok {
		return element.String()
	}
	return string(expr.JSON(v.value))
}

// MarshalJSON implements json.Marshaler.
func (v Value) MarshalJSON() ([]byte, error) { return expr.JSON(v.value), nil }

// Raw returns the value as package expr has it. It is shared, and must not be changed.
func (v Value) Raw() expr.Value { return v.value }

func fromGo(data any) (expr.Value, error) {
	if v, ok := data.(Value); ok {
		return v.value, nil
	}
	return expr.FromGo(data)
}

// carry makes a value of what a caller sends, unless it cannot be one or is past the limits.
func (l Limits) carry(data any, what string) (expr.Value, *Fault) {
	value, err := fromGo(data)
	if err != nil {
		return nil, expr.Faultf(expr.InvalidMessage, "%s cannot be carried: %v", what, err)
	}
	if !l.fits(value) {
		return nil, l.tooLarge(what)
	}
	return value, nil
}

// fits is false of a value that is past the limits for what comes from outside.
func (l Limits) fits(value expr.Value) bool {
	_, ok := expr.Size(value, l.MessageBytes)
	return ok
}

func (l Limits) tooLarge(what string) *Fault {
	return expr.Faultf(expr.InvalidMessage, "%s is larger than %d bytes, or nested more than %d deep", what, l.MessageBytes, expr.MaxDepth)
}

// ownFault copies a fault for a caller, who may change it while an instance still has the original.
func ownFault(fault *Fault) *Fault {
	if fault == nil {
		return nil
	}
	data, err := expr.FromGo(fault.Data)
	if err != nil {
		data = fault.Data
	}
	return &Fault{Name: fault.Name, Message: fault.Message, Data: data}
}
