package analysis

import (
	"slices"
	"strings"

	"github.com/segno/segno/bpel/document"
)

// variables checks SA00023 to SA00025, and that the variables which throw and validate name are declared.
func (c *checker) variables() {
	for _, list := range c.all("variables") {
		c.unique(23, list.All("variable"), "name", "a variable %q is already declared")
	}
	for _, e := range c.all("variable") {
		c.declares(e, "name", "messageType", "element")
		c.names(e, "type", "type")
		switch types := present(e, "messageType", "type", "element"); len(types) {
		case 0:
			c.lacks(25, e, "the variable %q needs a messageType, a type or an element", e.Attr("name"))
		case 1:
		default:
			c.errorAt(25, e, types[1], "the variable %q has %s; it takes only one of them", e.Attr("name"), strings.Join(types, " and "))
		}
	}
	for _, e := range c.all("catch") {
		c.declares(e, "faultVariable", "faultMessageType", "faultElement")
	}
	for _, e := range c.all("onEvent") {
		c.declares(e, "variable", "messageType", "element")
		for _, part := range e.All("fromParts", "fromPart") {
			c.variableName(part, "toVariable")
		}
	}
	for _, e := range c.all("forEach") {
		c.variableName(e, "counterName")
	}
	for _, e := range c.all("throw") {
		c.variableIn(e, "faultVariable")
	}
	for _, e := range c.all("validate") {
		for name := range strings.FieldsSeq(e.Attr("variables")) {
			c.variable(e, "variables", name)
		}
	}
}

// declares checks the attributes that give a variable's name, and its message or element.
func (c *checker) declares(e *document.Element, name, message, element string) {
	c.variableName(e, name)
	c.names(e, element, "element")
	if c.names(e, message, "message") {
		c.usesMessage(c.Definitions.Message(e.QName(message)))
	}
}

func (c *checker) variableName(e *document.Element, attribute string) {
	if strings.Contains(e.Attr(attribute), ".") {
		c.errorAt(24, e, attribute, `the name of a variable cannot contain ".", as %q does: in an expression that begins the name of a part`, e.Attr(attribute))
	}
}

// variableIn returns the variable that an attribute names. If it names one that is not declared, it says so.
func (c *checker) variableIn(e *document.Element, attribute string) *document.Variable {
	return c.variable(e, attribute, e.Attr(attribute))
}

func (c *checker) variable(e *document.Element, attribute, name string) *document.Variable {
	v := e.Variable(name)
	switch event := c.eventVariables[name]; {
	case v != nil || name == "":
	case event != nil:
		c.breaks([]Rule{10, 95}, e, attribute, "the variable %q exists only in the scope of the <onEvent> at line %d", name, event.Pos.Line)
	case !c.Abstract:
		c.errorAt(10, e, attribute, "no variable %q is declared here", name)
	}
	return v
}

// readsInOrder warns of an initial value that reads its own variable, or a later one of its scope (8.1). v may be nil.
func (c *checker) readsInOrder(e *document.Element, v *document.Variable) {
	own := e.Enclosing("variable")
	if own == nil || v == nil || v.Declaration.Parent != own.Parent || v.Declaration.Child("from") == nil {
		return
	}
	if all := own.Parent.Children; slices.Index(all, v.Declaration) >= slices.Index(all, own) {
		c.fails(0, own.Child("from"), "scopeInitializationFailure", "the variable %q has no value yet, as initial values are given in the order of the file", v.Name)
	}
}

// part checks SA00034 for a part of a variable, and that the message has it.
func (c *checker) part(e *document.Element, attribute string, v *document.Variable, name string) {
	message := c.Definitions.Message(v.Message)
	switch {
	case v.Message.IsZero() && v.Type != document.Type{}:
		c.errorAt(34, e, attribute, "the variable %q has %s, and only a message has parts", v.Name, describe(v.Type))
	case message != nil && message.Part(name) == nil:
		c.breaks([]Rule{10, 34}, e, attribute, "%s", noPart(message, name))
	}
}
