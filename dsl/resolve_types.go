package dsl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/dsl/wsdl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
)

// variableType resolves what stands under types. It returns nil after an error.
func (r *resolver) variableType(n *source.Node) *expr.Type {
	set := r.definitions()
	if n.Kind == source.Text {
		t := defined(r, n, "type", set.Type, set.Types, func(t *wsdl.Type) wsdl.QName { return t.Name })
		if t == nil {
			return nil
		}
		return r.schemaType(t, t.Name.Local, n.Pos)
	}
	if len(n.Entries) != 1 {
		r.errorf(n.Pos, "expected %s, or {endpoint: PARTNER}, not %s", aType.wants, describe(n))
		return nil
	}
	r.file.Fields(n, "a type", "message", "element", "endpoint")
	switch name := n.Entries[0].Value; n.Entries[0].Key.Text {
	case "message":
		if m := defined(r, name, "message", set.Message, set.Messages, func(m *wsdl.Message) wsdl.QName { return m.Name }); m != nil {
			return r.messageType(m.Name, name.Pos)
		}
	case "element":
		if e := defined(r, name, "element", set.Element, set.Elements, func(e *wsdl.Element) wsdl.QName { return e.Name }); e != nil {
			return r.elementType(e.Name, name.Pos)
		}
	case "endpoint":
		partner := r.name(name, "a partner")
		if r.process.Partners[partner] != nil {
			return &expr.Type{Kind: expr.EndpointType, Name: expr.QName{Local: partner}}
		}
		if partner != "" {
			r.unknown(name.Pos, "partner", partner, "an endpoint is that of a partner that is declared under partners", r.partnerNames)
		}
	}
	return nil
}

// faultType resolves the type of a fault handler, if it has one.
func (r *resolver) faultType(n *source.Node) *expr.Type {
	if n == nil {
		return nil
	}
	if n.Kind != source.Map || n.Get("endpoint") != nil {
		r.errorf(n.Pos, "the type of a fault's data must be {message: NAME} or {element: NAME}")
		return nil
	}
	return r.variableType(n)
}

// schemaType is that of a simple value, or of a complex one whose element has a name.
func (r *resolver) schemaType(t *wsdl.Type, element string, pos source.Pos) *expr.Type {
	if t.Simple {
		return &expr.Type{Kind: expr.SimpleType, Name: expr.QName(t.Name), BuiltIn: t.BuiltIn()}
	}
	return &expr.Type{Kind: expr.ComplexType, Name: expr.QName(t.Name), Empty: r.emptyElement(xmltree.Name{Local: element}, pos)}
}

func (r *resolver) elementType(name wsdl.QName, pos source.Pos) *expr.Type {
	if t := r.elements[name]; t != nil {
		return t
	}
	// With a prefix, the element leaves the default namespace to what is copied into it.
	root := xmltree.Name{URI: name.URI, Local: name.Local}
	if name.URI != "" {
		root.Prefix = cmp.Or(strings.TrimSuffix(r.process.prefixes[name.URI], ":"), "ns")
	}
	t := &expr.Type{Kind: expr.ElementType, Name: expr.QName(name), Empty: r.emptyElement(root, pos)}
	for _, substitute := range r.process.Imports.Substitutes(name) {
		t.Substitutes = append(t.Substitutes, expr.QName(substitute))
	}
	r.elements[name] = t
	return t
}

func (r *resolver) emptyElement(name xmltree.Name, pos source.Pos) *xmltree.Node {
	element, err := xmltree.New(name)
	if err != nil {
		r.errorf(pos, "the import cannot be used: %v", err)
	}
	return element
}

// messageType reports at pos what is not defined. It returns nil if that is the message itself.
func (r *resolver) messageType(name wsdl.QName, pos source.Pos) *expr.Type {
	if t := r.process.Messages[expr.QName(name)]; t != nil {
		return t
	}
	set := r.process.Imports
	message := set.Message(name)
	if message == nil {
		r.undefined(pos, "the message "+name.String())
		return nil
	}
	t, optional := &expr.Type{Kind: expr.MessageType, Name: expr.QName(name)}, outsideBody(set, message)
	for _, written := range message.Parts {
		part := expr.Part{Name: written.Name, Optional: optional[written.Name]}
		switch {
		case set.Element(written.Element) != nil:
			part.Type = r.elementType(written.Element, pos)
		case set.Type(written.Type) != nil:
			part.Type = r.schemaType(set.Type(written.Type), part.Name, pos)
		default:
			r.undefined(pos, cmp.Or(written.Element, written.Type).String()+", which the part "+part.Name+" of "+r.process.prefixed(name)+" has,")
			part.Type = &expr.Type{}
		}
		t.Parts = append(t.Parts, part)
	}
	r.process.Messages[t.Name] = t
	return t
}

func (r *resolver) undefined(pos source.Pos, what string) {
	if !r.importsBroken {
		r.errorf(pos, "%s is not defined in any file under imports", shortenTo(what, 4*quotedBytes))
	}
}

// outsideBody returns the parts of a message that some binding puts in a SOAP header, or leaves out of the body.
func outsideBody(set *wsdl.Set, message *wsdl.Message) map[string]bool {
	parts := map[string]bool{}
	note := func(use *wsdl.Use, bound wsdl.BoundMessage) {
		for _, header := range bound.Headers {
			parts[header.Part] = parts[header.Part] || header.Message == message.Name
		}
		if use != nil && use.Message == message.Name && bound.Parts != nil {
			for _, part := range message.Parts {
				parts[part.Name] = parts[part.Name] || !slices.Contains(bound.Parts, part.Name)
			}
		}
	}
	for _, binding := range set.Bindings {
		for _, bound := range binding.Operations {
			if op := set.PortType(binding.PortType).Operation(bound.Name); op != nil {
				note(op.Input, bound.Input)
				note(op.Output, bound.Output)
			}
		}
	}
	return parts
}

func (r *resolver) declareEndpoints(s *Scope) {
	for slot, v := range s.Variables {
		if v.Type == nil || v.Type.Kind != expr.EndpointType || s.Role == CompensationScope {
			continue
		}
		partner := v.Type.Name.Local
		if other, twice := s.Endpoints[partner]; twice {
			r.errorf(v.Pos, "the partner %q has an endpoint in this scope already: the variable %q", partner, s.Variables[other].Name)
		}
		if s.Endpoints == nil {
			s.Endpoints = map[string]int{}
		}
		s.Endpoints[partner] = slot
	}
}
