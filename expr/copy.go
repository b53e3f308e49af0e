package expr

import (
	"fmt"
	"maps"
	"strings"

	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/expr/xpath"
)

// This file is WS-BPEL 2.0, section 8.4.

const schemaInstance = "http://www.w3.org/2001/XMLSchema-instance"

// CopyOptions are WS-BPEL's keepSrcElementName and ignoreMissingFromData.
type CopyOptions struct{ KeepName, IgnoreMissing bool }

// A source is what a copy puts into its target.
type source struct {
	value Value
	// declared is its type, if it is just a variable or a part that has one.
	declared *Type
	keepName bool
}

func mismatchf(format string, args ...any) error {
	return &failure{MismatchedAssignmentFailure, fmt.Sprintf(format, args...)}
}

var errNameOfText = mismatchf("keepSrcElementName needs an element on both sides")

// Copy returns the value that the variable has once the target is given that of a template, and whether it was given anything.
func (t *Target) Copy(env Env, from *Template, o CopyOptions) (whole Value, copied bool, err error) {
	var v Value
	if t.typed || o.IgnoreMissing {
		v, err = from.selection(env, t.typed, o.IgnoreMissing)
	} else {
		v, err = from.Eval(env)
	}
	if err != nil || v == nil && o.IgnoreMissing {
		return nil, false, err
	}
	whole, err = t.with(env, source{v, from.Type(), o.KeepName})
	return whole, err == nil, err
}

// Initial returns the value of a new variable of type t that is given that of a template.
func (t *Type) Initial(env Env, from *Template) (Value, error) {
	v, err := from.selection(env, true, false)
	if err != nil {
		return nil, err
	}
	v, err = t.put(nil, source{value: v, declared: from.Type()})
	return v, asFault(err)
}

// selection is Eval for the source of a copy. If it may select no node, it is then null.
func (t *Template) selection(env Env, standard, mayBeEmpty bool) (Value, error) {
	if t == nil || t.xpath == nil {
		return t.Eval(env)
	}
	return t.xpath.run(env, t.xpath.expr.Pass, func(result xpath.Value) (Value, error) {
		switch nodes, ok := result.(xpath.NodeSet); {
		case ok && len(nodes) == 0 && mayBeEmpty:
			return nil, nil
		case standard:
			return standardValue(result)
		}
		return fromXPath(result)
	})
}

func isCopyable(n xpath.Node) bool {
	return isElement(n) || n.Kind() == xmltree.Attribute || n.Kind() == xmltree.Text
}

// put returns what a whole variable or part of type t becomes. old is nil if it has no value.
func (t *Type) put(old Value, s source) (Value, error) {
	if t.Kind == MessageType {
		return t.putMessage(s)
	}
	if err := s.checkItem(); err != nil {
		return nil, err
	}
	element, isXML := s.value.(*xmltree.Node)
	switch {
	case t.Kind == EndpointType:
		return asReference(s.value)
	case s.keepName && (!isXML || t.Kind == SimpleType):
		return nil, errNameOfText
	case t.Kind == SimpleType:
		text, err := s.text()
		if err == nil && text == "" && !t.isString() {
			err = mismatchf("%s is no string, so it cannot be given empty text", t)
		}
		return t.scalar(text), err
	case s.keepName && t.Kind == ElementType:
		if !t.Admits(element) {
			return nil, mismatchf("keepSrcElementName cannot be met: %s may not stand for %s", nameOf(element), t)
		}
		return element, nil
	}
	root := t.rootOf(old)
	if isXML && nameOf(element) == nameOf(root) {
		return element, nil
	}
	if isXML {
		return builtXML(root.WithElement(0, element))
	}
	return fillXML(root, 0, SchemaText(s.value), false)
}

// rootOf returns the element that a variable or part has, or else that which it starts as.
func (t *Type) rootOf(old Value) *xmltree.Node {
	if root, ok := old.(*xmltree.Node); ok {
		return root
	}
	return t.Empty
}

func (t *Type) putMessage(s source) (Value, error) {
	parts, isMap := s.value.(map[string]any)
	switch {
	case s.keepName:
		return nil, errNameOfText
	case s.declared.IsMessage() && s.declared.Name == t.Name:
		return s.value, nil
	case s.declared != nil:
		return nil, mismatchf("%s cannot be copied to %s", s.declared, t)
	case !isMap:
		return nil, mismatchf("%s cannot be copied to %s, which takes a map of its parts", TypeName(s.value), t)
	}
	return t.eachPart(parts, (*Type).adopt)
}

// checkItem holds that the source is an element or a scalar.
func (s source) checkItem() error {
	switch s.value.(type) {
	case nil:
		return selectionFailuref("null cannot be copied to something that has a type")
	case []any, map[string]any:
		what := TypeName(s.value)
		if s.declared != nil {
			what = s.declared.String()
		}
		return mismatchf("%s cannot be copied to an element or to text", what)
	}
	return nil
}

// text returns the source for a target that is not an element.
func (s source) text() (string, error) {
	if element, ok := s.value.(*xmltree.Node); ok {
		mark, _ := element.Attribute(0, schemaInstance, "nil")
		if mark = trimXMLSpace(mark); mark == "true" || mark == "1" {
			return "", selectionFailuref("<%s> is xsi:nil, so it has no text to assign", element.Name(0))
		}
	}
	return SchemaText(s.value), nil
}

var attributeSpaces = strings.NewReplacer("\r\n", " ", "\r", " ", "\n", " ", "\t", " ")

// putAt is put for a node of the variable's or the part's element.
func (t *Type) putAt(n xpath.Node, s source) (Value, error) {
	tree, at := n.Place()
	if at == 0 && isElement(n) {
		return t.put(tree, s)
	}
	if err := s.checkItem(); err != nil {
		return nil, err
	}
	if isCopyable(n) && (!isElement(n) || !isXMLValue(s.value)) {
		text, err := s.text()
		switch {
		case err != nil:
			return nil, err
		case n.Kind() == xmltree.Attribute:
			text = attributeSpaces.Replace(text)
		case n.Kind() == xmltree.Text && text == "":
			return nil, mismatchf("a text node cannot be given empty text")
		}
		s.value = text
	}
	changed, err := copyInto(n, s)
	if err == nil && t.Kind == EndpointType {
		return asReference(changed)
	}
	return changed, err
}

// copyInto returns n's tree with the source copied to n.
func copyInto(n xpath.Node, s source) (Value, error) {
	tree, at := n.Place()
	element, isXML := s.value.(*xmltree.Node)
	switch {
	case !isCopyable(n):
		return nil, selectionFailuref("only an element, an attribute or text can be assigned to")
	case isXML && isElement(n):
		room := roomIn(tree)
		if err := room.take(element.Size(), element.Len()); err != nil {
			return nil, err
		}
		if s.keepName {
			return builtXML(tree.Replacing(at, element))
		}
		return builtXML(tree.WithElement(at, element))
	case s.keepName:
		return nil, errNameOfText
	case isXML:
		if _, err := s.text(); err != nil {
			return nil, err
		}
	}
	return fillXML(tree, at, s.value, isElement(n))
}

func fillXML(tree *xmltree.Node, at int, v Value, elements bool) (Value, error) {
	room := roomIn(tree)
	pieces, err := room.fill(nil, v, elements)
	if err != nil {
		return nil, err
	}
	return builtXML(tree.With(map[int][]xmltree.Piece{at: pieces}))
}

// A typedPlace is a variable that has a type, perhaps a part of it, and perhaps a node of that.
type typedPlace struct {
	text, variable, part string
	whole                *Type
	// within, if set, runs the path over the element, and has its result shaped.
	within func(env Env, root *xmltree.Node, shape xpathShape) (Value, error)
}

func (p *typedPlace) target() *Target {
	return &Target{variable: p.variable, typed: true, with: func(env Env, s source) (v Value, err error) {
		defer recoverFault(p.text, &err)
		v, err = p.with(env, s)
		return v, faultIn(p.text, err)
	}}
}

func (p *typedPlace) with(env Env, s source) (Value, error) {
	if p.part == "" && p.within == nil && p.whole.Empty == nil {
		return p.whole.put(nil, s)
	}
	old, err := env.Variable(p.variable)
	if err != nil && AsFault(err, "").Name != UninitializedVariable {
		return nil, err
	}
	t, enclosed := p.whole, func(v Value) Value { return v }
	if p.part != "" {
		parts, _ := old.(map[string]any)
		t, old = t.part(p.part), parts[p.part]
		enclosed = func(v Value) Value {
			changed := make(map[string]any, len(parts)+1)
			maps.Copy(changed, parts)
			changed[p.part] = v
			return changed
		}
	}
	var v Value
	switch root := t.rootOf(old); {
	case p.within == nil:
		v, err = t.put(old, s)
	case root == nil:
		err = selectionFailuref("a path can be assigned to only in XML, not in %s", t)
	default:
		v, err = p.within(localEnv{env, []local{{name: p.variable}}, []Value{enclosed(root)}}, root, func(result xpath.Value) (Value, error) {
			n, err := onlyNode(result)
			if err != nil {
				return nil, err
			}
			return t.putAt(n, s)
		})
	}
	return enclosed(v), err
}
