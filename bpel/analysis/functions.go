package analysis

import (
	"strings"

	"github.com/segno/segno/bpel/document"
	"github.com/segno/segno/expr/xpath"
)

// call checks SA00026, SA00030, SA00031 and SA00039 to SA00041.
func (c *checker) call(e *document.Element, call xpath.Application) {
	_, local, prefixed := strings.Cut(call.Name, ":")
	if !prefixed {
		return
	}
	switch uri, known := c.namespaceOf(e, call.Name); {
	case !known:
	case document.IsBPEL(uri) && local == "getVariableProperty":
		c.getVariableProperty(e, call.Arguments)
	case document.IsBPEL(uri) && local == "doXslTransform":
		c.doXslTransform(e, call.Arguments)
	case c.initializesBeforeStart(e):
		c.error(26, e, "%s() is not known to be idempotent, as it must be to initialize a variable of a scope with a start activity", call.Name)
	default:
		c.fails(0, e, languageFault, "the function %s(), of the namespace %q, is not supported", call.Name, uri)
	}
}

func (c *checker) initializesBeforeStart(e *document.Element) bool {
	scope := e.Enclosing("variable").Enclosing("process", "scope")
	if scope == nil {
		return false
	}
	if c.holdsStart == nil {
		c.holdsStart = map[*document.Element]bool{}
		for _, start := range c.all("receive", "pick") {
			for outer := start; start.Starts() && outer != nil; outer = outer.Parent {
				c.holdsStart[outer] = true
			}
		}
	}
	return c.holdsStart[scope]
}

func (c *checker) getVariableProperty(e *document.Element, arguments []xpath.Argument) {
	if len(arguments) != 2 || arguments[0].Literal == nil || arguments[1].Literal == nil {
		c.error(30, e, "getVariableProperty() takes two quoted strings: the name of a variable, and that of a property")
		return
	}
	v, property := c.variable(e, "", *arguments[0].Literal), e.Expand(*arguments[1].Literal)
	c.readsInOrder(e, v)
	if *arguments[0].Literal == "" {
		c.error(30, e, "the first argument of getVariableProperty() is empty; it must name a variable")
	}
	if property.IsZero() {
		c.error(31, e, "the second argument of getVariableProperty() must be a qualified name with a declared prefix, not %.40q", *arguments[1].Literal)
	} else if c.defined(e, "", "property", property) && v != nil {
		c.aliased(e, "", property, v.Type, 0)
	}
}

func (c *checker) doXslTransform(e *document.Element, arguments []xpath.Argument) {
	if len(arguments) == 0 || arguments[0].Literal == nil {
		c.error(39, e, "the first argument of doXslTransform() must be a quoted string that names the stylesheet")
	} else if f := c.sheet(*arguments[0].Literal); f.err != nil {
		c.fails(0, e, f.fault, "the stylesheet %q cannot be used: %v", *arguments[0].Literal, f.err)
	}
	if len(arguments) < 2 || len(arguments)%2 != 0 {
		c.error(40, e, "doXslTransform() takes a stylesheet and a source, and then a name and a value for each parameter")
	}
	for i := 2; i < len(arguments); i += 2 {
		if name := arguments[i].Literal; name == nil || e.Expand(*name).IsZero() {
			c.error(41, e, "argument %d of doXslTransform() names a parameter, so it must be a qualified name in quotes", i+1)
		}
	}
}
