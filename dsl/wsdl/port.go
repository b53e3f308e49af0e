package wsdl

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Port says how the messages of a port type lie in their envelopes.
type Port struct {
	PortType *PortType
	// Binding is nil if no file binds the port type to SOAP with literal messages.
	Binding    *Binding
	Operations []*PortOperation
}

// PortOperation is a one-way or request-response operation of a Port.
type PortOperation struct {
	Name, SOAPAction string
	Input            Layout
	// Output is nil if the operation is one-way.
	Output *Layout
	Faults []PortFault
}

// PortFault is a declared fault, named in its port type's namespace. Its Body is the fault's detail.
type PortFault struct {
	Name QName
	Layout
}

// Layout says where the parts of a message go.
type Layout struct {
	Message *Message
	// Wrapper is the element around the body's parts in rpc style. It is zero in document style.
	Wrapper       QName
	Body, Headers []PortPart
	// OtherHeaders are the elements of headers that are bound to a part of another message.
	OtherHeaders []QName
	// Action is the message's wsa:Action, as given or by default.
	Action string
}

// PortPart is a part of a Layout.
type PortPart struct {
	Name string
	// Elements has the name of an element part, and then those that may stand for it. A part with a type has none.
	Elements []QName
	// Simple is true for a part of a simple type.
	Simple bool
}

// Port describes a port type by its binding to a version of SOAP, or else by that to the other. With neither, an
// operation is document/literal, or rpc/literal if a part of it has a type. The error is a Problem.
func (s *Set) Port(portType *PortType, version Version) (*Port, error) {
	binding, err := s.chooseBinding(portType.Name, version)
	if err != nil {
		return nil, err
	}
	port := &Port{PortType: portType, Binding: binding}
	for _, o := range portType.Operations {
		if o.Input == nil || o.OutputFirst {
			continue
		}
		for _, use := range o.uses() {
			if s.Message(use.Message) == nil {
				return nil, Problem{use.PosOf("message"), fmt.Sprintf("the message %.200s is not defined", use.Message)}
			}
		}
		port.Operations = append(port.Operations, s.portOperation(port, o))
	}
	return port, nil
}

func (b *Binding) encoded() bool {
	return slices.ContainsFunc(b.Operations, func(o *BoundOperation) bool { return o.Input.Encoded || o.Output.Encoded })
}

// chooseBinding prefers the version that is asked for, and then a binding that a service has.
func (s *Set) chooseBinding(portType QName, version Version) (*Binding, error) {
	var candidates []*Binding
	for _, p := range s.PortsOf(portType) {
		candidates = append(candidates, s.Binding(p.Binding))
	}
	var chosen, encoded *Binding
	for _, b := range append(candidates, s.Bindings...) {
		switch {
		case b.PortType != portType:
		case b.encoded():
			encoded = b
		case b.Version == version:
			return b, nil
		case chosen == nil:
			chosen = b
		}
	}
	if chosen == nil && encoded != nil {
		return nil, Problem{encoded.Pos, fmt.Sprintf(`the binding %.80s has use="encoded", and only literal messages are supported`, encoded.Name.Local)}
	}
	return chosen, nil
}

func (s *Set) portOperation(port *Port, o *Operation) *PortOperation {
	request := o.Name
	if o.Output != nil {
		request += "Request"
	}
	action := cmp.Or(o.Input.Action, port.action(cmp.Or(o.Input.Name, request)))
	bound := &BoundOperation{SOAPAction: action, RPC: s.hasTypedPart(o.Input) || s.hasTypedPart(o.Output)}
	if b := port.Binding; b != nil {
		bound.RPC = bound.RPC || b.style == "rpc"
		if i := slices.IndexFunc(b.Operations, func(other *BoundOperation) bool { return other.Name == o.Name }); i >= 0 {
			bound = b.Operations[i]
		}
	}
	lay := func(use *Use, m BoundMessage, wrapper, action string) Layout {
		l := s.layout(use, m, action)
		if bound.RPC {
			l.Wrapper = QName{cmp.Or(m.Namespace, port.PortType.Name.URI), wrapper}
		}
		return l
	}
	p := &PortOperation{Name: o.Name, SOAPAction: bound.SOAPAction}
	p.Input = lay(o.Input, bound.Input, o.Name, cmp.Or(o.Input.Action, bound.SOAPAction, action))
	if o.Output != nil {
		response := o.Name + "Response"
		p.Output = new(lay(o.Output, bound.Output, response, cmp.Or(o.Output.Action, port.action(cmp.Or(o.Output.Name, response)))))
	}
	for _, f := range o.Faults {
		l := s.layout(f, BoundMessage{}, cmp.Or(f.Action, port.action(o.Name, "Fault", f.Name)))
		p.Faults = append(p.Faults, PortFault{QName{port.PortType.Name.URI, f.Name}, l})
	}
	return p
}

func (s *Set) hasTypedPart(use *Use) bool {
	return use != nil && slices.ContainsFunc(s.Message(use.Message).Parts, func(p *Part) bool { return p.Element.IsZero() })
}

// action follows the default pattern of WS-Addressing Metadata, section 4.4.4.
func (p *Port) action(steps ...string) string {
	namespace, delimiter := strings.TrimSuffix(p.PortType.Name.URI, "/"), "/"
	if strings.HasPrefix(strings.ToLower(namespace), "urn:") {
		delimiter = ":"
	}
	return strings.Join(append([]string{namespace, p.PortType.Name.Local}, steps...), delimiter)
}

func (s *Set) layout(use *Use, bound BoundMessage, action string) Layout {
	l := Layout{Message: s.Message(use.Message), Action: action}
	inHeader := map[*Part]bool{}
	for _, h := range bound.Headers {
		switch part := s.Message(h.Message).Part(h.Part); {
		case part == nil:
		case h.Message == use.Message:
			l.Headers, inHeader[part] = append(l.Headers, s.portPart(part)), true
		default:
			l.OtherHeaders = append(l.OtherHeaders, cmp.Or(part.Element, QName{Local: part.Name}))
		}
	}
	for _, part := range l.Message.Parts {
		if bound.Parts == nil && !inHeader[part] || slices.Contains(bound.Parts, part.Name) {
			l.Body = append(l.Body, s.portPart(part))
		}
	}
	return l
}

func (s *Set) portPart(part *Part) PortPart {
	if !part.Element.IsZero() {
		return PortPart{Name: part.Name, Elements: s.Substitutes(part.Element)}
	}
	t := s.Type(part.Type)
	return PortPart{Name: part.Name, Simple: t != nil && t.Simple}
}
