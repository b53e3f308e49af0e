package analysis

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/segno/segno/bpel/document"
	"github.com/segno/segno/expr/xpath"
)

const (
	xpathLanguage       = "urn:oasis:names:tc:wsbpel:2.0:sublang:xpath1.0"
	unsupportedLanguage = "the language %q is not supported; only XPath 1.0 is, as %q"
	languageFault       = "subLanguageExecutionFault"
)

// expressions checks SA00004, SA00027, SA00028, SA00033 and SA00073, and the names that expressions use.
func (c *checker) expressions() {
	for _, e := range c.elements {
		for _, attribute := range present(e, "expressionLanguage", "queryLanguage") {
			if language := e.Attr(attribute); e.Kind != "" && language != xpathLanguage && !e.IsOpaque(attribute) {
				c.errorAt(4, e, attribute, unsupportedLanguage, language, xpathLanguage)
			}
		}
		if c.holdsXPath(e) {
			c.expression(e)
		}
	}
}

func (c *checker) holdsXPath(e *document.Element) bool {
	switch f := forms[e.Kind]; {
	case f == nil || !f.text || e.Is("literal", "documentation"):
		return false
	case c.Abstract && e.Expression() == "":
		return false
	case e.Is("from", "to") && e.Expression() == "" && slices.ContainsFunc(features(e), func(f string) bool { return f != "expressionLanguage" }):
		return false
	}
	attribute := "expressionLanguage"
	if e.Is("query") {
		attribute = "queryLanguage"
	}
	language := cmp.Or(e.Attr(attribute), c.Root.Attr(attribute), xpathLanguage)
	return language == xpathLanguage
}

func firstMistake(err error) string {
	if mistakes, ok := errors.AsType[xpath.Errors](err); ok {
		return mistakes[0].Message
	}
	return err.Error()
}

func (c *checker) expression(e *document.Element) {
	text := e.Expression()
	if text == "" {
		c.fails(0, e, languageFault, "<%s> is empty", e.Kind)
		return
	}
	outline, err := xpath.Inspect(text)
	if err != nil {
		c.fails(0, e, languageFault, "%s", firstMistake(err))
		return
	}
	if e.Is("to") && text[0] != '$' {
		c.error(33, e, "the expression in a <to> must begin with a $variable")
	}
	if e.Is("joinCondition") {
		c.joinCondition(e, outline)
		return
	}
	switch {
	case e.Is("query"):
	case len(outline.Paths) > 0:
		c.fails(27, e, languageFault, "the path %.40q has no context node to start from; start it from a $variable", text[outline.Paths[0].Offset:])
	case len(outline.ContextCalls) > 0:
		c.fails(27, e, languageFault, "%s() needs a context node, and an expression has none", outline.ContextCalls[0].Name)
	}
	for _, mention := range outline.Variables {
		c.reference(e, mention.Name)
	}
	for _, mention := range outline.Names {
		c.namespaceOf(e, mention.Name)
	}
	for _, call := range outline.Calls {
		c.call(e, call)
	}
}

// namespaceOf returns the namespace of a name with a prefix. If the prefix is not declared, it says so.
func (c *checker) namespaceOf(e *document.Element, name string) (string, bool) {
	prefix, _, _ := strings.Cut(name, ":")
	uri, ok := e.Namespace(prefix)
	if !ok {
		c.fails(0, e, languageFault, "the prefix %q is not declared", prefix)
	}
	return uri, ok
}

// reference checks $variable or $variable.part.
func (c *checker) reference(e *document.Element, reference string) {
	name, part, hasPart := strings.Cut(reference, ".")
	if e.Variable(name) == nil && c.eventVariables[name] == nil && !c.Abstract {
		c.fails(0, e, languageFault, "no variable %q is declared here", name) // to XPath it is like an unknown function
		return
	}
	v := c.variable(e, "", name)
	c.readsInOrder(e, v)
	switch {
	case v == nil:
	case hasPart:
		c.part(e, "", v, part)
	case !v.Message.IsZero():
		c.warn(0, e, "$%s is a whole message; the standard lets an expression use only its parts, as $%s.PART", name, name)
	}
}

func (c *checker) joinCondition(e *document.Element, outline *xpath.Outline) {
	incoming := map[string]bool{}
	for _, target := range e.Parent.All("target") {
		incoming[target.Attr("linkName")] = true
	}
	for _, v := range outline.Variables {
		if !incoming[v.Name] && !c.Abstract {
			c.error(73, e, "a join condition can use only the links that lead to its activity, and $%s is not one", v.Name)
		}
	}
	if len(outline.Paths) > 0 {
		c.breaks([]Rule{27, 73}, e, "", "a join condition can have no path; the status of a link is written $NAME")
	}
	for _, call := range outline.Calls {
		if strings.Contains(call.Name, ":") && document.IsBPEL(e.Expand(call.Name).URI) {
			c.error(28, e, "a join condition cannot call %s()", call.Name)
		}
		if !slices.Contains([]string{"not", "true", "false", "boolean"}, call.Name) {
			c.error(73, e, "a join condition is made of links and Boolean operators, and %s() is not one", call.Name)
		}
	}
}
