package expr

import (
	"maps"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
)

// Target is what an assignment writes: a variable, or a part of one. It is safe for concurrent use.
type Target struct {
	variable string
	with     func(env Env, v Value) (Value, error)
}

// Variable returns the name of the variable that is written.
func (t *Target) Variable() string { return t.variable }

// With returns the value that the variable has once the target is given v.
// A target that is a whole variable does not read it.
func (t *Target) With(env Env, v Value) (Value, error) { return t.with(env, v) }

// CompileTarget compiles total, order.lines[i].qty or xpath(doc, "path"), and under LanguageXPath
// also $total and $doc/path. The error is CompileErrors.
func CompileTarget(text string, context *Context) (*Target, error) {
	context = context.orEmpty()
	source := strings.TrimSpace(text)
	switch {
	case strings.HasPrefix(source, "${"):
		return nil, CompileErrors{{Offset: strings.Index(text, "$"), Message: "write the target without ${}"}}
	case context.Language == LanguageXPath && strings.HasPrefix(source, "$"):
		variable, with, err := compileXPathTarget(text, context)
		if err != nil {
			return nil, err
		}
		return &Target{variable, with}, nil
	case context.Declared(source): // whatever its name: even one that expr reads as an operator
		return &Target{source, wholeVariable}, nil
	}
	c, errs := newCompiler(text, context)
	if errs != nil {
		return nil, errs
	}
	p := c.place(c.root)
	if errs := c.mistakes(); errs != nil {
		return nil, errs
	}
	if len(p.steps) == 0 && p.xpath == nil {
		return &Target{p.variable, wholeVariable}, nil
	}
	zone, slots := orUTC(context.Zone), c.slots
	return &Target{p.variable, func(env Env, v Value) (whole Value, err error) {
		defer recoverFault(source, &err)
		if whole, err = env.Variable(p.variable); err != nil {
			return nil, err
		}
		if whole, err = p.with(&evaluation{env: env, zone: zone, locals: make([]Value, slots)}, whole, p.steps, v); err != nil {
			return nil, faultIn(source, err)
		}
		return whole, nil
	}}, nil
}

func wholeVariable(_ Env, v Value) (Value, error) { return v, nil }

// A place is a variable, the keys and indexes that lead into it, and perhaps an XPath at their end.
type place struct {
	*syntax
	variable string
	steps    []placeStep
	xpath    func(*evaluation) (*xpathProgram, Env, error)
}

type placeStep struct {
	from ast.Node
	key  evaluator
}

func (c *compiler) place(node ast.Node) *place {
	p := &place{syntax: c.syntax}
	if call, ok := node.(*ast.CallNode); ok && c.path(call.Callee) == "xpath" {
		if c.parameters(call, "xpath", "as", len(call.Arguments)) == "" {
			return nil
		}
		node, p.xpath = call.Arguments[0], c.xpathArgument("xpath", call.Arguments[1])
	}
	for {
		switch n := node.(type) {
		case *ast.MemberNode:
			node, p.steps = n.Node, append(p.steps, placeStep{n.Node, c.compile(n.Property)})
		case *ast.IdentifierNode:
			p.variable = n.Value
			c.use(n, n.Value)
			slices.Reverse(p.steps)
			return p
		default:
			c.errorf(node, `cannot assign to %s: a target is a variable, a part of one such as order.lines[i].qty, or xpath(doc, "path")`,
				quoteSource(c.text))
			return nil
		}
	}
}

// with returns whole with v at the end of steps. Only the lists and maps on the way are copied.
func (p *place) with(e *evaluation, whole Value, steps []placeStep, v Value) (Value, error) {
	if len(steps) == 0 {
		if p.xpath == nil {
			return v, nil
		}
		x, env, err := p.xpath(e)
		if err != nil {
			return nil, err
		}
		return x.replace(env, whole, v)
	}
	key, err := steps[0].key(e)
	if err != nil {
		return nil, err
	}
	switch whole := whole.(type) {
	case map[string]any:
		name, err := mapKey(key)
		if err != nil {
			return nil, err
		}
		if part, found := whole[name]; found || len(steps) == 1 && p.xpath == nil {
			if part, err = p.with(e, part, steps[1:], v); err != nil {
				return nil, err
			}
			changed := make(map[string]any, len(whole)+1)
			maps.Copy(changed, whole)
			changed[name] = part
			return changed, nil
		}
	case []any:
		if i, found := indexIn(len(whole), key); found {
			part, err := p.with(e, whole[i], steps[1:], v)
			if err != nil {
				return nil, err
			}
			changed := slices.Clone(whole)
			changed[i] = part
			return changed, nil
		}
	}
	return nil, notFound(p.path(steps[0].from), whole, key)
}
