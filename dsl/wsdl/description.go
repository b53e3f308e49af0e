package wsdl

import "slices"

// Message is a wsdl:message.
type Message struct {
	Definition
	Parts []*Part
}

// Part is a part of a message. It has an Element or a Type.
type Part struct {
	Origin
	Name          string
	Element, Type QName
}

// Part returns the part with a name, or nil. The message may be nil.
func (m *Message) Part(name string) *Part {
	if m == nil {
		return nil
	}
	for _, p := range m.Parts {
		if p.Name == name {
			return p
		}
	}
	return nil
}

// PortType is a wsdl:portType.
type PortType struct {
	Definition
	Operations []*Operation
}

// Operation returns the first operation with a name, or nil. The port type may be nil.
func (p *PortType) Operation(name string) *Operation {
	if p == nil {
		return nil
	}
	for _, o := range p.Operations {
		if o.Name == name {
			return o
		}
	}
	return nil
}

// Operation is an operation of a port type.
type Operation struct {
	Origin
	Name string
	// Input and Output are nil if it has none.
	Input, Output *Use
	Faults        []*Use
	// OutputFirst is true of a notification, which has no Input, and of a solicit-response.
	OutputFirst bool
}

// Fault returns the fault with a name, or nil. The operation may be nil.
func (o *Operation) Fault(name string) *Use {
	if o == nil {
		return nil
	}
	for _, f := range o.Faults {
		if f.Name == name {
			return f
		}
	}
	return nil
}

func (o *Operation) uses() []*Use {
	return slices.DeleteFunc(append([]*Use{o.Input, o.Output}, o.Faults...), func(use *Use) bool { return use == nil })
}

// Use is the input, the output or a fault of an operation.
type Use struct {
	Origin
	Name    string
	Message QName
	// Action is its wsa:Action, if the file gives one.
	Action string
}

var actionNamespaces = []string{
	"http://www.w3.org/2007/05/addressing/metadata", "http://www.w3.org/2006/05/addressing/wsdl",
	addressing2005, addressing2004,
}

func global(o Origin) Definition {
	return Definition{Origin: o, Name: QName{o.Document.TargetNamespace, o.get("name")}}
}

func (l *loader) description(root Origin) {
	for kind, o := range root.children(Namespace) {
		switch kind {
		case "import":
			l.definitions(l.follow(o, "location", o.get("namespace")))
		case "types":
			for _, s := range o.all(SchemaNamespace, "schema") {
				o.Document.SchemaNamespaces = append(o.Document.SchemaNamespaces, s.get("targetNamespace"))
				l.schema(s, s.get("targetNamespace"))
			}
		case "message":
			m := &Message{Definition: global(o)}
			for _, p := range o.all(Namespace, "part") {
				m.Parts = append(m.Parts, &Part{p, p.get("name"), l.name(p, "element"), l.name(p, "type")})
			}
			define(l, kind, m.Definition, &l.Messages, m)
		case "portType":
			p := &PortType{Definition: global(o)}
			for _, operation := range o.all(Namespace, "operation") {
				p.Operations = append(p.Operations, l.operation(operation))
			}
			define(l, kind, p.Definition, &l.PortTypes, p)
		case "binding":
			l.binding(o)
		case "service":
			l.service(o)
		}
	}
	l.extensions(root)
}

func (l *loader) operation(o Origin) *Operation {
	operation := &Operation{Origin: o, Name: o.get("name")}
	for kind, child := range o.children(Namespace) {
		use := &Use{Origin: child, Name: child.get("name"), Message: l.name(child, "message")}
		for _, namespace := range actionNamespaces {
			if use.Action == "" {
				use.Action, _ = o.Document.Tree.Attribute(child.At, namespace, "Action")
			}
		}
		switch kind {
		case "input":
			operation.Input = use
		case "output":
			operation.Output, operation.OutputFirst = use, operation.Input == nil
		case "fault":
			operation.Faults = append(operation.Faults, use)
		}
	}
	return operation
}
