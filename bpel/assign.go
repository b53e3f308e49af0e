package bpel

import (
	"slices"
	"strings"

	"github.com/segno/segno/bpel/document"
	"github.com/segno/segno/bpel/layout"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/expr/xpath"
)

func (t *translator) assign(e *document.Element) *layout.Node {
	groups := []*layout.Node{layout.Map()}
	var ignored []string
	for _, operation := range e.Children {
		if operation.Is("extensionAssignOperation") {
			ignored = append(ignored, leftOut(operation.Child("")))
		}
		if !operation.Is("copy") {
			continue
		}
		target, value := t.copy(operation)
		if target == "" {
			return unfinished(e)
		}
		if groups[len(groups)-1].Get(target) != nil {
			groups = append(groups, layout.Map())
		}
		value.Origin = operation
		groups[len(groups)-1].Set(target, value.Note(t.within(operation)...))
	}
	copies := groups[0]
	switch {
	case copies.IfAny() == nil:
		return headed("empty", layout.Bare("")).Note(ignored...)
	case len(groups) > 1:
		copies = layout.List(groups...)
	}
	return layout.Map().Set("validated", flag(e.Yes("validate"))).Set("assign", copies).Note(ignored...)
}

// copy returns no target if an abstract process leaves that open.
func (t *translator) copy(e *document.Element) (target string, value *layout.Node) {
	to := e.Child("to")
	target = t.place(to)
	throw := t.foreseen(e)
	switch {
	case target == opaqueCall:
		return "", nil
	case isThrow(target):
		target, throw = t.standIn(to), target
	case !isTarget(target):
		target, throw = t.standIn(to), t.fails(to.Pos, expr.SelectionFailure, "%s selects no part of a variable to copy to", target)
	}
	if throw != "" {
		return target, hole(throw)
	}
	value = t.from(e.Child("from"), t.typeOf(to))
	options := layout.Map().Set("keepSrcElementName", flag(e.Yes("keepSrcElementName"))).Set("ignoreMissingFromData", flag(e.Yes("ignoreMissingFromData")))
	if options.IfAny() == nil {
		return target, value
	}
	return target, headed("$copy", value).Merge(options)
}

func isTarget(text string) bool {
	outline, _ := xpath.Inspect(text)
	namespaces := map[string]string{}
	for _, name := range outline.Names {
		prefix, _, _ := strings.Cut(name.Name, ":")
		namespaces[prefix] = prefix
	}
	compiled, err := xpath.Compile(text, xpath.Options{
		Namespaces: namespaces,
		Variable:   func(string) bool { return true },
		Function:   func(xmltree.Name) (xpath.Arity, bool) { return xpath.Arity{Max: -1}, true },
	})
	if err != nil {
		return false
	}
	variable, _ := compiled.Origin()
	return variable != ""
}

// standIn is the target of a copy that faults before it writes anything.
func (t *translator) standIn(to *document.Element) string {
	if to.Attr("variable") == "" {
		return "$input"
	}
	return "$" + t.variableName(to.Attr("variable"))
}

// from translates a from-spec, whose value is for something of a type, if that is known.
func (t *translator) from(e *document.Element, destination document.Type) *layout.Node {
	if literal := e.Child("literal"); literal != nil {
		return t.literal(literal, t.collapsesSpace(destination))
	}
	return value(t.place(e))
}

// place translates a from-spec that is no literal, or a to-spec.
func (t *translator) place(e *document.Element) string {
	switch {
	case e.Has("partnerLink"):
		link := t.declaredAs[e.PartnerLink()]
		if link == nil {
			return opaqueCall
		}
		if e.Attr("endpointReference") == "myRole" {
			return "serviceEndpoint('" + link.service + "')"
		}
		return "$" + link.endpoint
	case !e.Has("variable"):
		return t.expression(e)
	case e.IsOpaque("variable") || e.IsOpaque("part") || e.IsOpaque("property"):
		return opaqueCall
	case e.Has("property"):
		return t.variableProperty(e, e.Attr("variable"), e.QName("property"))
	}
	base := "$" + t.variableName(e.Attr("variable"))
	if e.Has("part") {
		base += "." + e.Attr("part")
	}
	if query := e.Child("query"); query != nil {
		return t.query(query, base)
	}
	return base
}

// typeOf returns the type of a to-spec that is a whole variable or part.
func (t *translator) typeOf(to *document.Element) document.Type {
	switch v := to.Variable(to.Attr("variable")); {
	case v == nil || to.Has("property") || to.Child("query") != nil:
		return document.Type{}
	case to.Has("part"):
		return document.TypeOf(t.Definitions.Message(v.Message).Part(to.Attr("part")))
	default:
		return v.Type
	}
}

// builtIn returns the built-in type that a type or an element is derived from, or "".
func (t *translator) builtIn(of document.Type) string {
	schemaType := t.Definitions.Type(of.Type)
	if element := t.Definitions.Element(of.Element); element != nil {
		schemaType = element.Type
	}
	if schemaType == nil {
		return ""
	}
	return schemaType.BuiltIn()
}

// collapsesSpace reports whether white space around a value of a type means nothing.
func (t *translator) collapsesSpace(of document.Type) bool {
	return !slices.Contains([]string{"", "anyType", "anySimpleType", "string", "normalizedString"}, t.builtIn(of))
}

func (t *translator) validate(e *document.Element) *layout.Node {
	var names []string
	for _, name := range strings.Fields(e.Attr("variables")) {
		if v := e.Variable(name); v != nil && !slices.Contains(names, t.variableName(name)) {
			names = append(names, t.variableName(name))
		}
	}
	if names == nil {
		return unfinished(e)
	}
	return headed("validate", oneOrList(names))
}
