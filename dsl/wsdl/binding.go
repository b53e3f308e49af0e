package wsdl

import (
	"cmp"
	"strings"
)

// Version is a version of SOAP.
type Version uint8

// The versions.
const (
	SOAP11 Version = iota
	SOAP12
)

var soapNamespaces = [...]string{SOAP11: soap11Namespace, SOAP12: soap12Namespace}

// Binding is a wsdl:binding to SOAP. Those to other protocols are not read.
type Binding struct {
	Definition
	PortType   QName
	Version    Version
	Operations []*BoundOperation
	// style is that of the operations that give none.
	style string
}

// BoundOperation is an operation of a binding.
type BoundOperation struct {
	Origin
	Name, SOAPAction string
	RPC              bool
	Input, Output    BoundMessage
	// Faults has the names of its faults.
	Faults []string
}

// BoundMessage is the input or output of a BoundOperation.
type BoundMessage struct {
	// Namespace is that of the wrapper in rpc style.
	Namespace string
	Encoded   bool
	// Parts has those of the body. It is nil if the binding does not list them.
	Parts   []string
	Headers []Header
}

// Header is a soap:header.
type Header struct {
	Origin
	Message QName
	Part    string
}

// Service is a wsdl:service.
type Service struct {
	Definition
	Ports []*ServicePort
}

// ServicePort is a wsdl:port.
type ServicePort struct {
	Origin
	Name    string
	Binding QName
	// Address is empty if it has none for SOAP.
	Address string
}

func (l *loader) binding(o Origin) {
	for version, soap := range soapNamespaces {
		declared, ok := o.first(soap, "binding")
		if !ok {
			continue
		}
		b := &Binding{Definition: global(o), PortType: l.name(o, "type"), Version: Version(version), style: declared.get("style")}
		for _, operation := range o.all(Namespace, "operation") {
			b.Operations = append(b.Operations, l.boundOperation(operation, soap, b.style))
		}
		define(l, "binding", b.Definition, &l.Bindings, b)
		return
	}
}

func (l *loader) boundOperation(o Origin, soap, style string) *BoundOperation {
	b := &BoundOperation{Origin: o, Name: o.get("name")}
	if declared, ok := o.first(soap, "operation"); ok {
		b.SOAPAction, style = declared.get("soapAction"), cmp.Or(declared.get("style"), style)
	}
	b.RPC = style == "rpc"
	for kind, child := range o.children(Namespace) {
		switch kind {
		case "input":
			b.Input = l.boundMessage(child, soap)
		case "output":
			b.Output = l.boundMessage(child, soap)
		case "fault":
			b.Faults = append(b.Faults, child.get("name"))
		}
	}
	return b
}

func (l *loader) boundMessage(o Origin, soap string) BoundMessage {
	var m BoundMessage
	if body, ok := o.first(soap, "body"); ok {
		m.Namespace, m.Encoded = body.get("namespace"), body.get("use") == "encoded"
		if parts, listed := body.Attribute("parts"); listed {
			m.Parts = append([]string{}, strings.Fields(parts)...)
		}
	}
	for _, header := range o.all(soap, "header") {
		m.Headers = append(m.Headers, Header{header, l.name(header, "message"), header.get("part")})
	}
	return m
}

func (l *loader) service(o Origin) {
	s := &Service{Definition: global(o)}
	for _, port := range o.all(Namespace, "port") {
		p := &ServicePort{Origin: port, Name: port.get("name"), Binding: l.name(port, "binding")}
		for _, soap := range soapNamespaces {
			if address, ok := port.first(soap, "address"); ok {
				p.Address = address.get("location")
			}
		}
		s.Ports = append(s.Ports, p)
	}
	define(l, "service", s.Definition, &l.Services, s)
}

// PortsOf returns the ports of all services that have a binding of a port type.
func (s *Set) PortsOf(portType QName) []*ServicePort {
	var ports []*ServicePort
	for _, service := range s.Services {
		for _, p := range service.Ports {
			if b := s.Binding(p.Binding); b != nil && b.PortType == portType {
				ports = append(ports, p)
			}
		}
	}
	return ports
}
