package analysis

import (
	"cmp"
	"slices"
	"strings"

	"github.com/segno/segno/bpel/document"
	"github.com/segno/segno/dsl/wsdl"
	"github.com/segno/segno/expr/xpath"
)

// given returns those of the attributes that an element of an imported file has.
func given(o wsdl.Origin, attributes ...string) []string {
	return slices.DeleteFunc(slices.Clone(attributes), func(attribute string) bool {
		_, ok := o.Attribute(attribute)
		return !ok
	})
}

// properties checks SA00019, SA00020, SA00022 and SA00029.
func (c *checker) properties() {
	for _, property := range c.Definitions.Properties {
		if len(given(property.Origin, "type", "element")) != 1 {
			c.errorIn(19, property.Pos, "the property %q needs either a type or an element", property.Name.Local)
		}
	}
	type aliased struct {
		property wsdl.QName
		of       document.Type
	}
	first := map[aliased]*wsdl.Alias{}
	for _, alias := range c.Definitions.Aliases {
		switch strings.Join(given(alias.Origin, "messageType", "part", "type", "element"), " ") {
		case "messageType part", "type", "element":
		default:
			c.errorIn(20, alias.Pos, "a property alias needs messageType with part, or type alone, or element alone")
		}
		for _, of := range []document.Type{{Message: alias.MessageType}, {Element: alias.Element}, {Type: alias.Type}} {
			if other := first[aliased{alias.Property, of}]; other != nil {
				c.errorIn(22, alias.Pos, "the property %s already has an alias for %s, at %s", alias.Property, describe(of), other.Pos)
				if alias.Document != other.Document {
					c.errorIn(14, alias.Pos, "this alias conflicts with the one at %s", other.Pos)
				}
			} else if of != (document.Type{}) {
				first[aliased{alias.Property, of}] = alias
			}
		}
		if alias.Query != nil {
			c.aliasQuery(alias.Query)
		}
	}
}

func (c *checker) aliasQuery(query *wsdl.Query) {
	if cmp.Or(query.Language, xpathLanguage) != xpathLanguage {
		c.errorIn(4, query.Pos, unsupportedLanguage, query.Language, xpathLanguage)
		return
	}
	outline, err := xpath.Inspect(query.Text)
	if err != nil {
		c.errorIn(0, query.Pos, "%s", firstMistake(err))
	}
	for _, v := range outline.Variables {
		c.errorIn(29, query.Pos, "the query of a property alias cannot use a variable, as this does $%s", v.Name)
	}
	for _, call := range outline.Calls {
		if name, _ := query.Document.Tree.Resolve(query.At, call.Name); name.Prefix != "" && document.IsBPEL(name.URI) {
			c.errorIn(29, query.Pos, "the query of a property alias cannot call %s()", call.Name)
		}
	}
}

func describe(t document.Type) string {
	switch {
	case !t.Message.IsZero():
		return "the message " + t.Message.String()
	case !t.Element.IsZero():
		return "the element " + t.Element.String()
	}
	return "the type " + t.Type.String()
}

// aliased checks SA00021 for a use of a property, if the property and the type are known. also is another rule
// that a missing alias breaks here, or zero.
func (c *checker) aliased(e *document.Element, attribute string, property wsdl.QName, of document.Type, also Rule) {
	if c.Definitions.Property(property) == nil || of == (document.Type{}) {
		return
	}
	c.usesProperty(c.Definitions.Property(property))
	alias := c.Alias(property, of)
	if alias == nil {
		c.breaks([]Rule{10, 21, also}, e, attribute, "no imported file has an alias of the property %s for %s", property, describe(of))
	} else if message := c.Definitions.Message(of.Message); message != nil && alias.Part != "" && message.Part(alias.Part) == nil {
		c.errorIn(10, alias.Pos, "%s has no part %q", describe(of), alias.Part)
	}
}

// usesProperty checks SA00010 for the type or element of a property.
func (c *checker) usesProperty(property *wsdl.Property) {
	if !property.Element.IsZero() {
		c.needs(property.Origin, "element", property.Element)
	} else if !property.Type.IsZero() {
		c.needs(property.Origin, "type", property.Type)
	}
}

// correlationSets checks SA00044 and SA00045.
func (c *checker) correlationSets() {
	for _, list := range c.all("correlationSets") {
		c.unique(44, list.All("correlationSet"), "name", "a correlation set %q is already declared")
	}
	for _, e := range c.all("correlationSet") {
		for _, name := range e.Properties() {
			if !c.defined(e, "properties", "property", name) {
				continue
			}
			property := c.Definitions.Property(name)
			c.usesProperty(property)
			t := c.Definitions.Type(property.Type)
			if element := c.Definitions.Element(property.Element); element != nil {
				t = element.Type
			}
			if t == nil || !t.Simple {
				c.errorAt(45, e, "properties", "the property %s, at %s, is not of a simple type, as one in a correlation set must be", name, property.Pos)
			}
		}
	}
}
