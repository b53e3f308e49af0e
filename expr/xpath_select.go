package expr

import (
	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/expr/xpath"
)

// run evaluates the expression by one of its methods, has shape make a value of the result, and turns any
// failure of either into a fault.
func (x *xpathProgram) run(env Env, evaluate func(xpath.Env) (xpath.Value, error), shape xpathShape) (v Value, err error) {
	defer recoverFault(x.source, &err)
	host := &xpathHost{program: x, env: env}
	result, err := evaluate(host)
	if err == nil {
		v, err = shape(result)
	} else if !host.failed {
		err = asFailure(err)
	}
	if err != nil {
		return nil, faultIn(x.source, err)
	}
	return v, nil
}

type xpathShape func(xpath.Value) (Value, error)

func (x *xpathProgram) runAt(env Env, context Value, shape xpathShape) (Value, error) {
	element, ok := context.(*xmltree.Node)
	if !ok {
		return nil, faultIn(x.source, failf("XPath needs XML to select from, not %s", culprit(context)))
	}
	return x.run(env, func(host xpath.Env) (xpath.Value, error) { return x.expr.Evaluate(host, element) }, shape)
}

func (x *xpathProgram) runAlone(env Env, shape xpathShape) (Value, error) {
	return x.run(env, func(host xpath.Env) (xpath.Value, error) { return x.expr.Evaluate(host, nil) }, shape)
}

// eval computes a whole expression of LanguageXPath.
func (x *xpathProgram) eval(env Env) (Value, error) { return x.run(env, x.expr.Pass, fromXPath) }

// list is eval where a list is wanted.
func (x *xpathProgram) list(env Env) (Value, error) {
	return x.run(env, x.expr.Pass, func(result xpath.Value) (Value, error) {
		if nodes, ok := result.(xpath.NodeSet); ok {
			return nodeValues(nodes), nil
		}
		return fromXPath(result)
	})
}

// test computes a condition of LanguageXPath.
func (x *xpathProgram) test(env Env) (bool, error) {
	v, err := x.runAlone(env, func(result xpath.Value) (Value, error) { return xpath.Boolean(result), nil })
	return v == true, err
}

// one is xpath(context, path).
func (x *xpathProgram) one(env Env, context Value) (Value, error) {
	return x.runAt(env, context, func(result xpath.Value) (Value, error) {
		if _, ok := result.(xpath.NodeSet); !ok {
			return fromXPath(result)
		}
		n, err := onlyNode(result)
		if err != nil {
			return nil, err
		}
		if tree, at := n.Place(); isElement(n) && tree.HasElements(at) {
			return nil, selectionFailuref("XPath selects <%s>, which has child elements; "+
				"xpathNode gives it as XML, and string() in the path gives all its text", tree.Name(at))
		}
		return n.Text(), nil
	})
}

// node is xpathNode(context, path).
func (x *xpathProgram) node(env Env, context Value) (Value, error) {
	return x.runAt(env, context, func(result xpath.Value) (Value, error) {
		n, err := onlyNode(result)
		if err != nil {
			return nil, err
		}
		if !isElement(n) {
			return nil, selectionFailuref("XPath selects a node that is not an element")
		}
		return fromXPath(result)
	})
}

// all is xpathAll(context, path).
func (x *xpathProgram) all(env Env, context Value) (Value, error) {
	return x.runAt(env, context, func(result xpath.Value) (Value, error) {
		nodes, ok := result.(xpath.NodeSet)
		if !ok {
			return nil, failf("XPath gives %s where nodes are needed", xpath.TypeName(result))
		}
		return nodeValues(nodes), nil
	})
}
