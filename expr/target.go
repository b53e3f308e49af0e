package expr

import (
	"maps"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/segno/segno/expr/xmltree"
)

// Target is what an assignment writes: a variable, or a part of one. It is safe for concurrent use.
type Target struct {
	variable string
	typed    bool
	// with returns the variable's new value.
	with func(env Env, s source) (Value, error)
}

// Variable returns the name of the variable that is written.
func (t *Target) Variable() string { return t.variable }

// CompileTarget compiles total, order.lines[i].qty or xpath(doc, "path"), and under LanguageXPath
// also $total and $doc/path. The error is CompileErrors.
func CompileTarget(text string, context *Context) (*Target, error) {
	context = context.orEmpty()
	trimmed := strings.TrimSpace(text)
	switch {
	case strings.HasPrefix(trimmed, "${"):
		return nil, CompileErrors{{Offset: strings.Index(text, "$"), Message: "write the target without ${}"}}
	case context.Language == LanguageXPath && strings.HasPrefix(strings.TrimLeft(trimmed, "( "), "$"):
		return compileXPathTarget(text, context)
	case context.Declared(trimmed): // whatever its name: even one that expr reads as an operator
		return wholeVariable(trimmed, context), nil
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
		return wholeVariable(p.variable, context), nil
	}
	zone, slots := orUTC(context.Zone), c.slots
	if context.typeOf(p.variable) != nil {
		return c.typedTarget(p)
	}
	return &Target{variable: p.variable, with: func(env Env, v source) (whole Value, err error) {
		defer recoverFault(trimmed, &err)
		if whole, err = env.Variable(p.variable); err != nil {
			return nil, err
		}
		if whole, err = p.with(&evaluation{env: env, zone: zone, locals: make([]Value, slots)}, whole, p.steps, v); err != nil {
			return nil, faultIn(trimmed, err)
		}
		return whole, nil
	}}, nil
}

func wholeVariable(name string, c *Context) *Target {
	if t := c.typeOf(name); t != nil {
		return (&typedPlace{text: name, variable: name, whole: t}).target()
	}
	return &Target{variable: name, with: func(_ Env, s source) (Value, error) { return s.value, nil }}
}

const typedTargets = "in a variable that has a type, a target is the whole, a part of a message by its name, or a path in one of those"

func (c *compiler) typedTarget(p *place) (*Target, error) {
	typed := &typedPlace{text: c.text, variable: p.variable, whole: c.context.typeOf(p.variable)}
	if len(p.steps) > 0 {
		if typed.part = p.steps[0].name; len(p.steps) > 1 || typed.part == "" || !typed.whole.IsMessage() {
			return nil, CompileErrors{{Message: typedTargets}}
		}
		if missing := c.context.missingKey(p.variable, typed.part); missing != nil {
			return nil, CompileErrors{missing}
		}
	}
	if zone, slots := orUTC(c.context.Zone), c.slots; p.xpath != nil {
		typed.within = func(env Env, root *xmltree.Node, shape xpathShape) (Value, error) {
			x, env, err := p.xpath(&evaluation{env: env, zone: zone, locals: make([]Value, slots)})
			if err != nil {
				return nil, err
			}
			return x.runWithin(env, root, shape)
		}
	}
	return typed.target(), nil
}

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
	// name is the key, if it is written out.
	name string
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
			step := placeStep{from: n.Node, key: c.compile(n.Property)}
			if name, ok := n.Property.(*ast.StringNode); ok {
				step.name = name.Value
			}
			node, p.steps = n.Node, append(p.steps, step)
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
func (p *place) with(e *evaluation, whole Value, steps []placeStep, v source) (Value, error) {
	if len(steps) == 0 {
		if p.xpath == nil {
			return v.value, nil
		}
		x, env, err := p.xpath(e)
		if err != nil {
			return nil, err
		}
		return x.runWithin(env, whole, v.intoOnlyNode)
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
