package xpath

import (
	"fmt"
	"maps"
	"slices"

	"github.com/segno/segno/expr/xmltree"
)

// CoreFunctions returns the names of XPath's own functions, sorted.
func CoreFunctions() []string { return slices.Sorted(maps.Keys(library)) }

func (p *parser) call() operand {
	t := p.next()
	p.expect("(")
	var args []operand
	if !p.token.is(")") {
		for args = append(args, p.expression()); p.accept(","); {
			args = append(args, p.expression())
		}
	}
	p.expect(")")

	if f := library[t.text]; f != nil {
		return p.shared(p.coreCall(t, f, args))
	}
	name, known := p.resolve(t)
	if known {
		var arity Arity
		if known = p.options.Function != nil; known {
			arity, known = p.options.Function(name)
		}
		if known {
			p.checkArity(t, arity, len(args))
		} else {
			p.unknown(t.offset, FunctionName, t.text, "unknown function %s()")
		}
	}
	return operand{&hostCall{name, args}, anyType, usesOf(args), t.offset}
}

func (p *parser) coreCall(t token, f *function, args []operand) operand {
	p.checkArity(t, f.arity, len(args))
	if ofContext := len(args) == 0 && f.arity == (Arity{0, 1}); ofContext {
		args = []operand{{contextNode{}, nodeSetType, usesNode, t.offset}}
		p.needContext(t)
	} else if f.uses != 0 {
		p.needContext(t)
	}
	c := &coreCall{function: f, use: t.text + "()", args: args}
	for i, arg := range args {
		if f.parameter(i) == nodeSetType {
			p.needNodes(arg, c.use)
		}
	}
	return operand{c, f.gives, f.uses | usesOf(args), t.offset}
}

func (p *parser) checkArity(t token, a Arity, got int) {
	if got >= a.Min && (got <= a.Max || a.Max < 0) {
		return
	}
	takes := fmt.Sprintf("%d to %d arguments", a.Min, a.Max)
	switch {
	case a.Max < 0:
		takes = fmt.Sprintf("%d or more arguments", a.Min)
	case a == Arity{1, 1}:
		takes = "1 argument"
	case a.Min == a.Max:
		takes = fmt.Sprintf("%d arguments", a.Min)
	}
	_ = p.errorf(t.offset, "%s() takes %s, not %d", t.text, takes, got)
}

type coreCall struct {
	*function
	use  string
	args []operand
}

func (c *coreCall) evaluate(e *evaluation, at focus) Value {
	args := make([]Value, len(c.args))
	for i, arg := range c.args {
		switch c.parameter(i) {
		case booleanType:
			args[i] = e.boolean(arg, at)
		case numberType:
			args[i] = e.number(arg.evaluate(e, at))
		case stringType:
			args[i] = e.string(arg.evaluate(e, at))
		case nodeSetType:
			args[i] = e.nodes(arg, at, c.use)
		default:
			args[i] = arg.evaluate(e, at)
		}
	}
	if !e.spend(1 + len(args)) {
		return NodeSet(nil)
	}
	return c.run(e, at, args)
}

// A foreigner is an expression whose value comes from the host.
type foreigner interface {
	foreign(e *evaluation, at focus) any
}

type hostCall struct {
	name xmltree.Name
	args []operand
}

func (c *hostCall) foreign(e *evaluation, at focus) any {
	args := make([]Value, len(c.args))
	for i, arg := range c.args {
		if source, ok := arg.expression.(foreigner); ok {
			args[i] = Foreign{source.foreign(e, at)}
		} else {
			args[i] = arg.evaluate(e, at)
		}
	}
	if !e.spend(1) {
		return nil
	}
	result, err := e.env.Call(c.name, args)
	e.fail(err)
	return result
}

func (c *hostCall) evaluate(e *evaluation, at focus) Value {
	return e.adopt(c.name.String()+"()", c.foreign(e, at))
}

type variable struct{ name string }

// A binding is a variable's value in one evaluation.
type binding struct {
	foreign any
	value   Value // nil until it is needed
}

func (v *variable) binding(e *evaluation) *binding {
	b := e.variables[v.name]
	if b == nil {
		b = &binding{}
		if e.err == nil {
			b.foreign, e.err = e.env.Variable(v.name)
		}
		remember(&e.variables, v.name, b)
	}
	return b
}

func (v *variable) foreign(e *evaluation, _ focus) any { return v.binding(e).foreign }

func (v *variable) evaluate(e *evaluation, _ focus) Value {
	b := v.binding(e)
	if b.value == nil {
		b.value = e.adopt("$"+v.name, b.foreign)
	}
	return b.value
}

// adopt returns a value of the host's as one of XPath's.
func (e *evaluation) adopt(what string, foreign any) Value {
	if e.err != nil {
		return NodeSet(nil)
	}
	converted, err := e.env.Convert(what, foreign)
	e.fail(err)
	switch v := converted.(type) {
	case bool, float64, string:
		return v
	case []xmltree.Piece:
		e.spend(len(v))
		nodes, documents := make(NodeSet, len(v)), make([]document, len(v))
		for i, piece := range v {
			e.documents++
			documents[i] = document{tree: piece.Element, text: piece.Text, order: e.documents}
			nodes[i].doc = &documents[i]
		}
		return nodes
	}
	e.fail(fmt.Errorf("XPath cannot use %s, which is a %T", what, converted))
	return NodeSet(nil)
}
