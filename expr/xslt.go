package expr

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/expr-lang/expr/ast"

	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/expr/xpath"
)

const xsltFunction = "xslt"

// Transformer is an Env in which xslt() can be evaluated.
type Transformer interface {
	// Transform applies a stylesheet that Context.Sheet has accepted. Each parameter is text, a number,
	// a boolean, or a node-set as a list of XML and text. Its error ends the evaluation unchanged.
	Transform(sheet string, source *xmltree.Node, params map[string]any) (Value, error)
}

// admitSheet returns the mistake, if any, in a call of xslt(). name is nil unless it is a literal.
func (c *Context) admitSheet(name *string) error {
	switch {
	case c.Sheet == nil:
		return errors.New("xslt() cannot be used here: assign its result to a variable first. It can stand in an assign, " +
			"in with, log, output, collect, an initial value, the in of a forEach, and the condition of a switch or a loop")
	case name == nil:
		return errors.New("the second argument of xslt() must be the stylesheet's path, written out in quotes, so that it is stored with the process")
	}
	return c.Sheet(*name)
}

func (c *compiler) xslt(node ast.Node, arguments []ast.Node) evaluator {
	args := c.compileAll(arguments)
	if c.parameters(node, xsltFunction, "aa?a", len(args)) == "" {
		return nil
	}
	var sheet *string
	if literal, ok := arguments[1].(*ast.StringNode); ok {
		sheet = &literal.Value
	}
	if err := c.context.admitSheet(sheet); err != nil {
		c.errorf(node, "%v", err)
	}
	return func(e *evaluation) (Value, error) {
		values, err := e.all(args)
		if err != nil {
			return nil, err
		}
		var params map[string]any
		if len(values) > 2 {
			var ok bool
			if params, ok = values[2].(map[string]any); !ok {
				return nil, needs(xsltFunction, "a map of parameters", values[2])
			}
		}
		return applySheet(e.env, values[0], *sheet, params, nil)
	}
}

// xsltMistakes checks the calls of xslt() in XPath that is otherwise sound.
func xsltMistakes(text string, c *Context) (mistakes CompileErrors) {
	if !strings.Contains(text, xsltFunction) {
		return nil
	}
	calls, _ := xpath.Calls(text)
	for _, call := range calls {
		if call.Name != xsltFunction {
			continue
		}
		err := errors.New("xslt() takes XML, a stylesheet, and then a name and a value for each parameter")
		if n := len(call.Literals); n >= 2 && n%2 == 0 {
			err = c.admitSheet(call.Literals[1])
		}
		if err != nil {
			mistakes = append(mistakes, &CompileError{Offset: call.Offset, Message: err.Error()})
		}
	}
	return mistakes
}

// transformPairs is xslt() in XPath, where nodes are passed as they are, or else an element stands for its text.
func transformPairs(env Env, args []Value, passNodes bool) (Value, error) {
	params, nodeSets := map[string]any{}, map[string]any{}
	for pair := range slices.Chunk(args[2:], 2) {
		name, ok := pair[0].(string)
		if !ok {
			return nil, needs(xsltFunction, "the name of a parameter", pair[0])
		}
		element, isXML := pair[1].(*xmltree.Node)
		switch list, isList := pair[1].([]any); {
		case isXML && passNodes:
			nodeSets[name] = []any{element}
		case isXML:
			params[name] = element.Text()
		case isList && passNodes:
			if _, err := listAsNodes("the parameter "+abridged(name, 40), list); err != nil {
				return nil, err
			}
			nodeSets[name] = list
		default:
			params[name] = pair[1]
		}
	}
	return applySheet(env, args[0], Text(args[1]), params, nodeSets)
}

func applySheet(env Env, source Value, sheet string, params, nodeSets map[string]any) (Value, error) {
	element, ok := source.(*xmltree.Node)
	if !ok {
		return nil, &failure{XSLTInvalidSource, "xslt() needs XML to transform, not " + culprit(source)}
	}
	plain := make(map[string]any, len(params))
	maps.Copy(plain, nodeSets)
	for _, name := range slices.Sorted(maps.Keys(params)) {
		switch v := params[name].(type) {
		case string, bool, int, Decimal:
			plain[name] = v
		case time.Time, Duration:
			plain[name] = Text(v)
		default:
			return nil, failf("the parameter %q of xslt() must be text, a number or a boolean, not %s", abridged(name, 40), TypeName(v))
		}
	}
	transformer, ok := hostOf(env).(Transformer)
	if !ok {
		return nil, failf("xslt() cannot be run here")
	}
	return transformer.Transform(sheet, element, plain)
}
