package expr

import (
	"maps"

	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/expr/xpath"
)

const schemaInstance = "http://www.w3.org/2001/XMLSchema-instance"

// replace returns context with v in the one node that the path selects: the target xpath(context, path).
func (x *xpathProgram) replace(env Env, context, v Value) (Value, error) {
	return x.runAt(env, context, func(result xpath.Value) (Value, error) {
		n, err := onlyNode(result)
		if err != nil {
			return nil, err
		}
		if !n.InContext() {
			return nil, selectionFailuref("XPath selects a node of a $variable, not of the XML that is assigned to")
		}
		return copyInto(n, v)
	})
}

// copyInto returns n's tree with v copied to n, by WS-BPEL 2.0, section 8.4.2.
func copyInto(n xpath.Node, v Value) (Value, error) {
	if !isElement(n) && n.Kind() != xmltree.Attribute && n.Kind() != xmltree.Text {
		return nil, selectionFailuref("only an element, an attribute or text can be assigned to")
	}
	tree, at := n.Place()
	source, isXML := v.(*xmltree.Node)
	if isXML && !isElement(n) {
		if mark, _ := source.Attribute(0, schemaInstance, "nil"); mark == "true" || mark == "1" {
			return nil, selectionFailuref("<%s> is xsi:nil, so it has no text to assign", source.Name(0))
		}
	}
	room := roomIn(tree)
	pieces, err := room.fill(nil, v, isElement(n))
	if err != nil {
		return nil, err
	}
	if isXML && isElement(n) {
		return builtXML(tree.WithElement(at, source))
	}
	return builtXML(tree.With(map[int][]xmltree.Piece{at: pieces}))
}

// compileXPathTarget compiles a target of LanguageXPath: $total, $order.total or $doc/path. with returns the
// variable's new value. The error is CompileErrors.
func compileXPathTarget(text string, c *Context) (variable string, with func(env Env, v Value) (Value, error), err error) {
	x, err := compileXPathExpression(text, c)
	if err != nil {
		return "", nil, err
	}
	name, alone := x.expr.Origin()
	if name == "" {
		return "", nil, CompileErrors{{Message: "XPath: a target is a $variable, or a path that starts from one"}}
	}
	variable, keys := x.references[name][0], x.references[name][1:]
	return variable, func(env Env, v Value) (_ Value, err error) {
		var old Value
		if !alone || len(keys) > 0 {
			if old, err = env.Variable(variable); err != nil {
				return nil, err
			}
		}
		updated, err := withKeys(old, keys, alone, func(old Value) (Value, error) {
			if alone {
				return v, nil
			}
			return x.replaceWithin(env, old, v)
		})
		return updated, faultIn(text, err)
	}, nil
}

// replaceWithin is replace for a path that starts from a variable, whose value is old.
func (x *xpathProgram) replaceWithin(env Env, old, v Value) (Value, error) {
	if _, ok := old.(*xmltree.Node); !ok {
		return nil, selectionFailuref("a path can be assigned to only in XML, not in %s", TypeName(old))
	}
	return x.runAlone(env, func(result xpath.Value) (Value, error) {
		n, err := onlyNode(result)
		if err != nil {
			return nil, err
		}
		return copyInto(n, v)
	})
}

// withKeys returns old with what lies under some keys changed.
func withKeys(old Value, keys []string, lastMayBeNew bool, change func(Value) (Value, error)) (Value, error) {
	if len(keys) == 0 {
		return change(old)
	}
	entries, isMap := old.(map[string]any)
	inner, err := xpathKey(old, keys[0])
	if isNew := isMap && lastMayBeNew && len(keys) == 1; err != nil && !isNew {
		return nil, err
	}
	if inner, err = withKeys(inner, keys[1:], lastMayBeNew, change); err != nil {
		return nil, err
	}
	changed := make(map[string]any, len(entries)+1)
	maps.Copy(changed, entries)
	changed[keys[0]] = inner
	return changed, nil
}
