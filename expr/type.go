package expr

import (
	"slices"
	"strings"

	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/expr/xpath"
)

// TypeKind says what the values of a type are.
type TypeKind uint8

// The kinds of type.
const (
	// SimpleType has a boolean, a number or text.
	SimpleType TypeKind = iota
	// ComplexType has an element whose name does not count.
	ComplexType
	ElementType
	// MessageType has a map from the names of parts to their values. A part with no value is absent.
	MessageType
	// EndpointType has a service-ref.
	EndpointType
)

// QName is the name of a definition.
type QName struct{ URI, Local string }

func nameOf(element *xmltree.Node) QName {
	name := element.Name(0)
	return QName{name.URI, name.Local}
}

// String returns {uri}local, or the local name alone if it is in no namespace.
func (n QName) String() string {
	if n.URI == "" {
		return n.Local
	}
	return "{" + n.URI + "}" + n.Local
}

// Type is the type of a variable, or of a part of a message. It gives values their form, and does not validate them.
type Type struct {
	Kind TypeKind
	// Name is that of the definition. An endpoint's has just its partner's name.
	Name QName
	// BuiltIn is the type of XML Schema that a simple type is or restricts, such as "int".
	BuiltIn string
	// Empty is what an element or a complex value starts as.
	Empty *xmltree.Node
	// Substitutes has an element's name, and those that may stand for it.
	Substitutes []QName
	Parts       []Part
}

// Part is a part of a message.
type Part struct {
	Name string
	Type *Type
	// Optional is true if a message may come without it, as it may without one that is not in the SOAP body.
	Optional bool
}

// IsMessage reports whether t, which may be nil, is the type of a message.
func (t *Type) IsMessage() bool { return t != nil && t.Kind == MessageType }

// PartNames returns the names of a message's parts, and nil if t is nil or of another kind.
func (t *Type) PartNames() []string {
	if !t.IsMessage() {
		return nil
	}
	names := make([]string, len(t.Parts))
	for i, part := range t.Parts {
		names[i] = part.Name
	}
	return names
}

// part returns the type of a part, or nil.
func (t *Type) part(name string) *Type {
	if t.IsMessage() {
		if i := slices.IndexFunc(t.Parts, func(p Part) bool { return p.Name == name }); i >= 0 {
			return t.Parts[i].Type
		}
	}
	return nil
}

// Admits reports whether v is the element that t is the type of, or one that may stand for it.
func (t *Type) Admits(v Value) bool {
	element, ok := v.(*xmltree.Node)
	return ok && slices.Contains(t.Substitutes, nameOf(element))
}

func (t *Type) String() string {
	return [...]string{"the type ", "the type ", "the element ", "the message ", "the endpoint of "}[t.Kind] + t.Name.String()
}

var (
	// numberTypes are numbers in XPath, by WS-BPEL 2.0, section 8.2.2. Wider ones would lose digits there.
	numberTypes = []string{"float", "int", "short", "byte", "unsignedInt", "unsignedShort", "unsignedByte"}
	// stringTypes are xsd:string and its restrictions, and the base of lists and unions.
	stringTypes = []string{"string", "normalizedString", "token", "language", "Name", "NCName", "NMTOKEN", "ID", "IDREF", "ENTITY", "anySimpleType"}
)

func (t *Type) isNumber() bool { return t != nil && slices.Contains(numberTypes, t.BuiltIn) }
func (t *Type) isString() bool { return slices.Contains(stringTypes, t.BuiltIn) }

func trimXMLSpace(text string) string { return strings.Trim(text, " \t\r\n") }

// scalar returns text as a value of a simple type. Text that is not one stays text, for validate to find.
func (t *Type) scalar(text string) Value {
	if t.isString() {
		return text
	}
	switch text = trimXMLSpace(text); {
	case t.BuiltIn == "boolean" && (text == "true" || text == "1"):
		return true
	case t.BuiltIn == "boolean" && (text == "false" || text == "0"):
		return false
	case t.BuiltIn == "float" || t.isNumber() && !strings.ContainsAny(text, "eE"):
		if number, ok := looseNumber(text); ok {
			return number
		}
	}
	return text
}

// SchemaText is Text as XML Schema would read it: a number has no exponent, and a duration is in ISO 8601.
func SchemaText(v Value) string {
	switch v := v.(type) {
	case Decimal:
		if f, ok := Float(v); ok && strings.Contains(v.text, "e") {
			return xpath.FormatNumber(f)
		}
	case Duration:
		return v.iso()
	}
	return Text(v)
}
