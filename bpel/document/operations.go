package document

import (
	"strings"

	"github.com/segno/segno/dsl/wsdl"
)

// Role returns a partnerLink's myRole or partnerRole, or nil.
func (e *Element) Role(attribute string) *wsdl.Role {
	if e.Attr(attribute) == "" {
		return nil
	}
	return e.process.Definitions.PartnerLinkType(e.QName("partnerLinkType")).Role(e.Attr(attribute))
}

// PortType returns the port type of a partnerLink's myRole or partnerRole, or nil.
func (e *Element) PortType(attribute string) *wsdl.PortType {
	role := e.Role(attribute)
	if role == nil {
		return nil
	}
	return e.process.Definitions.PortType(role.PortType)
}

// RoleUsed returns partnerRole for an invoke, and myRole for a receive, reply, onMessage or onEvent.
func (e *Element) RoleUsed() string {
	if e.Is("invoke") {
		return "partnerRole"
	}
	return "myRole"
}

// Operation returns the operation of an invoke, receive, reply, onMessage or onEvent, or nil.
func (e *Element) Operation() *wsdl.Operation {
	return e.PartnerLink().PortType(e.RoleUsed()).Operation(e.Attr("operation"))
}

// Sending returns the input that an invoke sends, or the output or fault that a reply does, or nil.
func (e *Element) Sending() *wsdl.Use {
	switch operation := e.Operation(); {
	case operation == nil:
	case e.Is("invoke"):
		return operation.Input
	case e.Is("reply") && e.Has("faultName"):
		return operation.Fault(e.QName("faultName").Local)
	case e.Is("reply"):
		return operation.Output
	}
	return nil
}

// Receiving returns the output that an invoke receives, or the input that a receive, onMessage or onEvent does, or nil.
func (e *Element) Receiving() *wsdl.Use {
	switch operation := e.Operation(); {
	case operation == nil || e.Is("reply"):
		return nil
	case e.Is("invoke"):
		return operation.Output
	default:
		return operation.Input
	}
}

// Sent returns the message of Sending, or nil.
func (e *Element) Sent() *wsdl.Message { return e.message(e.Sending()) }

// Received returns the message of Receiving, or nil.
func (e *Element) Received() *wsdl.Message { return e.message(e.Receiving()) }

func (e *Element) message(use *wsdl.Use) *wsdl.Message {
	if use == nil {
		return nil
	}
	return e.process.Definitions.Message(use.Message)
}

// Properties returns the names of a correlationSet's properties. One that cannot be expanded is zero.
func (e *Element) Properties() []wsdl.QName {
	var names []wsdl.QName
	for name := range strings.FieldsSeq(e.Attr("properties")) {
		names = append(names, e.Expand(name))
	}
	return names
}

type aliasKey struct {
	property wsdl.QName
	of       Type
}

func (p *Process) indexAliases() {
	p.aliases = map[aliasKey]*wsdl.Alias{}
	for _, alias := range p.Definitions.Aliases {
		if key := (aliasKey{alias.Property, Type{alias.MessageType, alias.Element, alias.Type}}); p.aliases[key] == nil {
			p.aliases[key] = alias
		}
	}
}

// Alias returns the alias that finds a property in a value of a type, or nil. If a message has none of its own,
// and is one element part, this gives the element's alias with that Part filled in.
func (p *Process) Alias(property wsdl.QName, of Type) *wsdl.Alias {
	if alias := p.aliases[aliasKey{property, of}]; alias != nil {
		return alias
	}
	if part := SoleElement(p.Definitions.Message(of.Message)); part != nil {
		if alias := p.aliases[aliasKey{property, Type{Element: part.Element}}]; alias != nil {
			inPart := *alias
			inPart.Part = part.Name
			return &inPart
		}
	}
	return nil
}

// SoleElement returns the part of a message that is one element part, and else nil. The message may be nil.
func SoleElement(message *wsdl.Message) *wsdl.Part {
	if message == nil || len(message.Parts) != 1 || message.Parts[0].Element.IsZero() {
		return nil
	}
	return message.Parts[0]
}
