package expr

import (
	"math"
	"strings"

	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/expr/xpath"
)

// An xpathHost shows an Env to one evaluation of XPath.
type xpathHost struct {
	program *xpathProgram
	env     Env
	failed  bool // whether the evaluation's error came from here, and so has its name already
}

func (h *xpathHost) passOn(v any, err error) (any, error) {
	h.failed = h.failed || err != nil
	return v, err
}

func (h *xpathHost) Variable(name string) (any, error) {
	reference := h.program.references[name]
	v, err := h.env.Variable(reference[0])
	if parts, ok := v.(map[string]any); ok && len(reference) > 1 && (h.program.context.Imported != nil || h.program.types[name] != nil) {
		// The name of a part may have dots, even where the message's type is not known.
		if part, ok := parts[name[len(reference[0])+1:]]; ok {
			return part, nil
		}
		if h.program.types[name] != nil {
			return h.passOn(nil, noValueIn(reference[0], reference[1]))
		}
	}
	for i := 1; i < len(reference) && err == nil; i++ {
		v, err = xpathKey(v, reference[i])
	}
	return h.passOn(v, err)
}

func noValueIn(message, part string) error {
	return &failure{UninitializedVariable, "the part " + part + " of " + message + " has no value yet"}
}

func xpathKey(v Value, key string) (Value, error) {
	switch v := v.(type) {
	case map[string]any:
		if item, ok := v[key]; ok {
			return item, nil
		}
		return nil, selectionFailuref("there is no key %q", key)
	case *xmltree.Node:
		return nil, selectionFailuref("XML has no key %q; a child element is written /%s", key, key)
	}
	return nil, selectionFailuref("%s has no key %q", TypeName(v), key)
}

func (h *xpathHost) Call(name xmltree.Name, args []xpath.Value) (any, error) {
	key, context := functionKey(name), h.program.context
	function := context.Functions[key]
	imported, isImported := context.importedFunction(key)
	if function == nil && key != xsltFunction && !isImported { // compiling let no other name through
		return h.env.Now(), nil
	}
	standard := key == xsltFunction && context.Imported != nil
	values := make([]Value, len(args))
	for i, arg := range args {
		var err error
		switch nodes, ok := arg.(xpath.NodeSet); {
		case ok && !isImported && (len(nodes) != 1 || standard && !isElement(nodes[0])):
			values[i] = nodeValues(nodes)
		case standard:
			values[i], err = standardValue(arg)
		default:
			values[i], err = fromXPath(arg)
		}
		if err != nil {
			return h.passOn(nil, err)
		}
	}
	switch {
	case key == xsltFunction:
		return h.passOn(transformPairs(h.env, values, standard))
	case isImported:
		return h.passOn(imported.run(context, h.env, values))
	}
	v, err := function(h.env, values)
	if err != nil {
		return h.passOn(nil, AsFault(err, SubLanguageExecutionFault))
	}
	return v, nil
}

func (h *xpathHost) Convert(what string, v any) (any, error) {
	switch v := v.(type) {
	case nil:
		return []xmltree.Piece{}, nil
	case bool:
		return v, nil
	case string:
		if h.program.types[strings.TrimPrefix(what, "$")].isNumber() {
			return heldAsText(v), nil
		}
	case int, Decimal:
		f, _ := Float(v)
		return f, nil
	case *xmltree.Node:
		return []xmltree.Piece{{Element: v}}, nil
	case []any:
		return h.passOn(listAsNodes(what, v))
	case map[string]any:
		return h.passOn(nil, failf("XPath cannot use %s, which is a map; name a key of it, as in $variable.key", what))
	}
	return Text(v), nil
}

func listAsNodes(what string, list []any) ([]xmltree.Piece, error) {
	nodes := make([]xmltree.Piece, len(list))
	for i, item := range list {
		switch item := item.(type) {
		case *xmltree.Node:
			nodes[i].Element = item
		case nil, []any, map[string]any:
			return nil, failf("XPath cannot use %s, which is a list that holds %s", what, TypeName(item))
		default:
			nodes[i].Text = Text(item)
		}
	}
	return nodes, nil
}

// fromXPath returns a result as a value. A node-set must have one node.
func fromXPath(result xpath.Value) (Value, error) {
	switch v := result.(type) {
	case xpath.Foreign:
		return v.Value, nil
	case float64:
		if math.IsNaN(v) {
			return nil, failf("XPath gives NaN: something in it is missing or is not a number")
		}
		if math.IsInf(v, 0) {
			return nil, failf("XPath gives an infinity: it divides by zero, or a number is too large")
		}
		return fromFloat(v)
	case xpath.NodeSet:
		if _, err := onlyNode(v); err != nil {
			return nil, err
		}
		return nodeValues(v)[0], nil
	}
	return result, nil
}

func onlyNode(result xpath.Value) (xpath.Node, error) {
	nodes, ok := result.(xpath.NodeSet)
	switch {
	case !ok:
		return xpath.Node{}, selectionFailuref("XPath gives %s where one node is needed", xpath.TypeName(result))
	case len(nodes) == 0:
		return xpath.Node{}, selectionFailuref("XPath selects no node")
	case len(nodes) > 1:
		return xpath.Node{}, selectionFailuref("XPath selects %d nodes where one is needed", len(nodes))
	}
	return nodes[0], nil
}

// isElement lets a root node stand for its element.
func isElement(n xpath.Node) bool { return n.Kind() == xmltree.Element || n.Kind() == xpath.RootNode }

// nodeValues returns elements as XML and other nodes as text.
func nodeValues(nodes xpath.NodeSet) []any {
	values := make([]any, len(nodes))
	// The elements of one tree are detached together, so that those inside one another are copied once.
	var tree *xmltree.Node
	var positions, slots []int
	detach := func() {
		for i, element := range tree.Detach(positions...) {
			values[slots[i]] = element
		}
		positions, slots = positions[:0], slots[:0]
	}
	for i, n := range nodes {
		if !isElement(n) {
			values[i] = n.Text()
			continue
		}
		in, at := n.Place()
		if len(positions) > 0 && (in != tree || at < positions[len(positions)-1]) {
			detach()
		}
		tree, positions, slots = in, append(positions, at), append(slots, i)
	}
	if tree != nil {
		detach()
	}
	return values
}
