package expr

import (
	"maps"
	"strings"

	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/expr/xpath"
)

// runWithin is runAt for the target xpath(context, path), which must select a node of the context.
func (x *xpathProgram) runWithin(env Env, context Value, shape xpathShape) (Value, error) {
	return x.runAt(env, context, func(result xpath.Value) (Value, error) {
		if n, err := onlyNode(result); err == nil && !n.InContext() {
			return nil, selectionFailuref("XPath selects a node of a $variable, not of the XML that is assigned to")
		}
		return shape(result)
	})
}

// intoOnlyNode returns the tree of the one node that a target selects, with the source copied to that node.
func (s source) intoOnlyNode(result xpath.Value) (Value, error) {
	n, err := onlyNode(result)
	if err != nil {
		return nil, err
	}
	return copyInto(n, s)
}

// compileXPathTarget compiles a target of LanguageXPath: $total, $order.total or $doc/path. The error is CompileErrors.
func compileXPathTarget(text string, c *Context) (*Target, error) {
	x, err := compileXPathExpression(text, c)
	if err != nil {
		return nil, err
	}
	name, alone := x.expr.Origin()
	if name == "" {
		return nil, CompileErrors{{Message: "XPath: a target is a $variable, or a path that starts from one"}}
	}
	variable, keys := x.references[name][0], x.references[name][1:]
	if t := c.typeOf(variable); t != nil {
		if x.types[name] == nil {
			return nil, CompileErrors{{Message: typedTargets}}
		}
		typed := &typedPlace{text: text, variable: variable, part: strings.Join(keys, "."), whole: t}
		if !alone {
			typed.within = func(env Env, _ *xmltree.Node, shape xpathShape) (Value, error) { return x.runAlone(env, shape) }
		}
		return typed.target(), nil
	}
	return &Target{variable: variable, with: func(env Env, s source) (_ Value, err error) {
		var old Value
		if !alone || len(keys) > 0 {
			if old, err = env.Variable(variable); err != nil {
				return nil, err
			}
		}
		updated, err := withKeys(old, keys, alone, func(old Value) (Value, error) {
			if alone {
				return s.value, nil
			}
			if !isXMLValue(old) {
				return nil, selectionFailuref("a path can be assigned to only in XML, not in %s", TypeName(old))
			}
			return x.runAlone(env, s.intoOnlyNode)
		})
		return updated, faultIn(text, err)
	}}, nil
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
