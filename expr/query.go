package expr

import (
	"slices"
	"strings"
	"sync/atomic"

	"github.com/expr-lang/expr/ast"
)

// A query is one of the functions that run XPath from within expr.
type query func(x *xpathProgram, env Env, context Value) (Value, error)

var queries = map[string]query{
	"xpath":     (*xpathProgram).one,
	"xpathNode": (*xpathProgram).node,
	"xpathAll":  (*xpathProgram).all,
}

func (c *compiler) query(node ast.Node, name string, run query, arguments []ast.Node, missing tolerance) evaluator {
	if c.parameters(node, name, "as", len(arguments)) == "" {
		c.compileAll(arguments)
		return nil
	}
	context, path := c.compile(arguments[0]), c.xpathArgument(name, arguments[1])
	return func(e *evaluation) (Value, error) {
		from, err := context(e)
		if err != nil {
			return nil, err
		}
		x, env, err := path(e)
		if err != nil {
			return nil, err
		}
		v, err := run(x, env, from)
		if err != nil && missing != strict && AsFault(err, "").Name == SelectionFailure {
			// Only the lack of a node is forgiven, not a surplus.
			if nodes, allErr := x.all(env, from); allErr == nil && Equal(nodes, []any{}) {
				return nil, nil
			}
		}
		if err != nil {
			return nil, err
		}
		return v, e.spendOnResult(v)
	}
}

// spendOnResult charges for a value that was made outside the evaluator.
func (e *evaluation) spendOnResult(v Value) error {
	switch v := v.(type) {
	case string:
		return e.reserveText(len(v))
	case []any:
		return e.reserveList(len(v))
	}
	return nil
}

// xpathArgument compiles an XPath now if it is written out, and otherwise when it has been computed.
func (c *compiler) xpathArgument(function string, node ast.Node) func(*evaluation) (*xpathProgram, Env, error) {
	locals, context := slices.Clone(c.locals), *c.context
	envOf := func(e *evaluation) Env {
		if len(locals) == 0 {
			return e.env
		}
		return localEnv{e.env, locals, e.locals}
	}
	if literal, ok := node.(*ast.StringNode); ok {
		x := c.literalXPath(literal)
		return func(e *evaluation) (*xpathProgram, Env, error) { return x, envOf(e), nil }
	}
	type compiled struct {
		path string
		x    *xpathProgram
	}
	var latest atomic.Pointer[compiled]
	context.Declared, context.Keys, context.Type = nil, nil, nil // Env.Variable will say otherwise
	argument := c.compile(node)
	return func(e *evaluation) (*xpathProgram, Env, error) {
		v, err := argument(e)
		if err != nil {
			return nil, nil, err
		}
		path, ok := v.(string)
		if !ok {
			return nil, nil, needs(function, "a path as text", v)
		}
		if known := latest.Load(); known != nil && known.path == path {
			return known.x, envOf(e), nil
		}
		x, err := compileXPath(path, &context)
		if err != nil {
			return nil, nil, failf("the XPath %q is invalid: %s", abridged(path, 80), compileErrorsOf(err)[0].Message)
		}
		latest.Store(&compiled{path, x})
		return x, envOf(e), nil
	}
}

func (c *compiler) literalXPath(literal *ast.StringNode) *xpathProgram {
	isLocal := func(name string) bool {
		_, ok := slotOf(c.locals, name)
		return ok
	}
	context := *c.context
	context.Declared = func(name string) bool { return isLocal(name) || c.context.Declared(name) }
	context.Keys = func(name string) []string {
		if isLocal(name) || c.context.Keys == nil {
			return nil
		}
		return c.context.Keys(name)
	}
	context.Type = func(name string) *Type {
		if isLocal(name) {
			return nil
		}
		return c.context.typeOf(name)
	}
	x, err := compileXPath(literal.Value, &context)
	if err != nil {
		start := c.offset(literal.Location().From)
		errs := compileErrorsOf(err).shifted(start + 1)
		if !strings.HasPrefix(c.text[start+1:], literal.Value) {
			for _, err := range errs {
				err.Offset = start // escapes have moved what is inside
			}
		}
		c.errs = append(c.errs, errs...)
		return nil
	}
	c.variables = append(c.variables, slices.DeleteFunc(slices.Clone(x.variables()), isLocal)...)
	return x
}

// A localEnv shows let variables to XPath, as $name.
type localEnv struct {
	Env
	locals []local
	values []Value
}

// hostOf returns the Env that lies under any locals.
func hostOf(env Env) Env {
	if e, ok := env.(localEnv); ok {
		return hostOf(e.Env)
	}
	return env
}

func (e localEnv) Variable(name string) (Value, error) {
	if slot, ok := slotOf(e.locals, name); ok {
		return e.values[slot], nil
	}
	return e.Env.Variable(name)
}
