package envelope

import (
	"slices"
	"strings"
)

// Operation says how the messages of one operation lie in their envelopes.
type Operation struct {
	Name string
	// SOAPAction is the action of the HTTP request. It may be empty.
	SOAPAction string
	Input      Layout
	// Output is nil if the operation is one-way.
	Output *Layout
	Faults []DeclaredFault
}

// DeclaredFault is a fault of an operation. Its parts are the fault's detail.
type DeclaredFault struct {
	Name Name
	Layout
}

// Layout says where the parts of a message go.
type Layout struct {
	// Wrapper is the element around the body's parts in rpc style. It is zero in document style.
	Wrapper       Name
	Body, Headers []Part
	// OtherHeaders are those that the WSDL binds to no part of this message. They are understood, and not read.
	OtherHeaders []Name
	// Action is the message's wsa:Action.
	Action string
}

// Part is a part of a message.
type Part struct {
	Name string
	// Elements has the name of an element part, and then those that may be substituted for it. A part with a type has none.
	Elements []Name
	// Simple is true for a part of a simple type.
	Simple bool
}

// is says whether an element is the part. Toolkits differ on the namespace of the element for a part with a type.
func (p Part) is(name Name) bool {
	return slices.Contains(p.Elements, name) || p.Elements == nil && name.Local == p.Name
}

func (p Part) element() Name {
	if p.Elements == nil {
		return Name{Local: p.Name}
	}
	return p.Elements[0]
}

func (l Layout) isRPC() bool { return l.Wrapper != Name{} }

func (l Layout) hasHeader(name Name) bool {
	return slices.Contains(l.OtherHeaders, name) || slices.ContainsFunc(l.Headers, func(p Part) bool { return p.is(name) })
}

// Choose returns the operation that a request is for: the one that takes its body or, if several do, that has one of its actions.
func (e *Envelope) Choose(operations []*Operation, actions ...string) (*Operation, *Fault) {
	fitting := slices.DeleteFunc(slices.Clone(operations), func(o *Operation) bool { return !e.startsAs(o.Input) })
	switch {
	case len(fitting) == 1:
		return fitting[0], nil
	case len(fitting) == 0 && len(e.entries) == 0:
		return nil, Faultf(Sender, "no operation takes an empty body")
	case len(fitting) == 0:
		return nil, Faultf(Sender, "no operation takes the element %.200s", nameAt(e.root, e.entries[0]))
	}
	for _, action := range actions {
		named := slices.DeleteFunc(slices.Clone(fitting), func(o *Operation) bool {
			return action == "" || action != o.SOAPAction && action != o.Input.Action && action != o.Name
		})
		if len(named) == 1 {
			return named[0], nil
		}
	}
	var names []string
	var whole []*Operation
	for _, o := range fitting {
		names = append(names, o.Name)
		if _, fault := e.locate(o.Input.Body, e.entries, false); fault == nil {
			whole = append(whole, o)
		}
	}
	if len(whole) == 1 {
		return whole[0], nil
	}
	return nil, Faultf(Sender, "the operations %s all take this body, and the request's action does not tell them apart", strings.Join(names, ", "))
}

func (e *Envelope) startsAs(l Layout) bool {
	if len(e.entries) == 0 {
		return !l.isRPC() && len(l.Body) == 0
	}
	first := nameAt(e.root, e.entries[0])
	if l.isRPC() {
		return first == l.Wrapper
	}
	return slices.ContainsFunc(l.Body, func(p Part) bool { return p.is(first) })
}
