package analysis

import (
	"slices"
	"strings"

	"github.com/segno/segno/bpel/document"
	"github.com/segno/segno/dsl/wsdl"
)

// variants has what a from or a to may have together (8.4), in the order of features.
var variants = map[string][]string{
	"from": append([]string{"partnerLink, endpointReference", "<literal>"}, sharedVariants...),
	"to":   append([]string{"partnerLink"}, sharedVariants...),
}

var sharedVariants = []string{
	"variable", "variable, part", "variable, <query>", "variable, part, <query>", "variable, property",
	"an expression", "expressionLanguage, an expression", "expressionLanguage", "",
}

var variantAdvice = map[string]string{
	"from": "a variable (with part and <query>, or with property), a partnerLink with endpointReference, an expression, or a <literal>",
	"to":   "a variable (with part and <query>, or with property), a partnerLink, or an expression",
}

func features(e *document.Element) []string {
	all := present(e, "variable", "part", "property", "partnerLink", "endpointReference", "expressionLanguage")
	for _, kind := range []string{"query", "literal"} {
		if e.Child(kind) != nil {
			all = append(all, "<"+kind+">")
		}
	}
	if e.Expression() != "" {
		all = append(all, "an expression")
	}
	return all
}

// isVariant lets an abstract process leave out some of what a variant has.
func (c *checker) isVariant(has []string, variant string) bool {
	if c.Abstract {
		allowed := strings.Split(variant, ", ")
		return !slices.ContainsFunc(has, func(feature string) bool { return !slices.Contains(allowed, feature) })
	}
	return strings.Join(has, ", ") == variant
}

// copies checks SA00032, SA00034 to SA00038, SA00042, SA00043 and SA00094.
func (c *checker) copies() {
	for _, e := range c.all("from", "to") {
		if has := features(e); !slices.ContainsFunc(variants[e.Kind], func(variant string) bool { return c.isVariant(has, variant) }) {
			c.error(32, e, "this <%s> has %s; it must be one of these: %s", e.Kind, strings.Join(has, ", "), variantAdvice[e.Kind])
		}
		c.variableOperand(e)
		c.endpointOperand(e)
	}
	for _, e := range c.all("literal") {
		if len(e.Children) > 1 || len(e.Children) == 1 && e.Expression() != "" {
			c.error(38, e, "a <literal> holds one element, or text, and nothing beside it")
		}
	}
	for _, e := range c.all("copy") {
		from, to := c.operand(e.Child("from")), c.operand(e.Child("to"))
		c.compatible(e, from, to)
		if e.Yes("keepSrcElementName") {
			c.keepsName(e, from, to)
		}
	}
	for _, e := range c.all("variable") {
		if v := e.Variable(e.Attr("name")); v != nil && v.Declaration == e {
			c.compatible(e.Child("from"), c.operand(e.Child("from")), c.valueOf(v.Type))
		}
	}
}

func (c *checker) variableOperand(e *document.Element) {
	v := c.variableIn(e, "variable")
	c.readsInOrder(e, v)
	if v != nil && e.Attr("part") != "" {
		c.part(e, "part", v, e.Attr("part"))
	}
	if c.names(e, "property", "property") && v != nil {
		c.aliased(e, "property", e.QName("property"), v.Type, 0)
	}
}

func (c *checker) endpointOperand(e *document.Element) {
	role, rule := "partnerRole", Rule(37)
	if e.Is("from") {
		role = e.Attr("endpointReference")
		rule = map[string]Rule{"myRole": 35, "partnerRole": 36}[role]
	}
	if link := c.partnerLink(e, rule); link != nil && rule != 0 && !link.Has(role) && !c.Abstract {
		c.errorAt(rule, e, "partnerLink", "the partner link %q, at line %d, has no %s", link.Attr("name"), link.Pos.Line, role)
	}
}

// An operand is what is sure about the value that a from gives or a to takes.
type operand struct {
	// known is true if it is sure whether the value is a whole message.
	known            bool
	message, element wsdl.QName
	text             bool
}

func (c *checker) valueOf(t document.Type) operand {
	simple := c.Definitions.Type(t.Type)
	return operand{known: t != document.Type{}, message: t.Message, element: t.Element, text: simple != nil && simple.Simple}
}

func (c *checker) operand(e *document.Element) operand {
	v, literal := e.Variable(e.Attr("variable")), e.Child("literal")
	switch name, bare := strings.CutPrefix(e.Expression(), "$"); {
	case literal != nil && len(literal.Children) == 1:
		return operand{known: true, element: wsdl.QName{URI: literal.Children[0].Name.URI, Local: literal.Children[0].Name.Local}}
	case literal != nil:
		return operand{known: true, text: true}
	case bare && e.Variable(name) != nil:
		return c.valueOf(e.Variable(name).Type)
	case e.Expression() != "" || e.Has("partnerLink") || e.Has("property") || e.Child("query") != nil:
		return operand{known: true}
	case v == nil:
		return operand{}
	case e.Has("part"):
		return c.valueOf(document.TypeOf(c.Definitions.Message(v.Message).Part(e.Attr("part"))))
	}
	return c.valueOf(v.Type)
}

func (c *checker) compatible(e *document.Element, from, to operand) {
	const fault = "mismatchedAssignmentFailure"
	switch {
	case !from.known || !to.known || from.message == to.message:
	case to.message.IsZero():
		c.fails(43, e, fault, "a whole message, %s, can only be copied to a variable of that message type", from.message)
	case from.message.IsZero():
		c.fails(43, e, fault, "a variable of the message type %s takes only such a message as a whole; copy to one of its parts", to.message)
	default:
		c.fails(43, e, fault, "the message %s cannot be copied to a variable of the message type %s", from.message, to.message)
	}
}

// keepsName only warns, since the standard gives both mistakes a fault.
func (c *checker) keepsName(e *document.Element, from, to operand) {
	switch set := c.Definitions; {
	case from.text || to.text || !from.message.IsZero() || !to.message.IsZero():
		c.warn(42, e, "keepSrcElementName is only for a copy of an element to an element; this raises mismatchedAssignmentFailure")
	case from.element.IsZero() || to.element.IsZero():
	case !slices.Contains(set.Heads(from.element), to.element) && !slices.Contains(set.Heads(to.element), from.element):
		c.warn(94, e, "the element %s is not in the substitution group of %s, so it cannot keep its name; this raises mismatchedAssignmentFailure", from.element, to.element)
	}
}
