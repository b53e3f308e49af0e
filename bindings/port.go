package bindings

import (
	"github.com/segno/segno/dsl/wsdl"
	"github.com/segno/segno/partner/soap/envelope"
)

// Envelopes returns the operations of a port as package envelope takes them, for calling and for serving.
func Envelopes(port *wsdl.Port) []*envelope.Operation {
	operations := make([]*envelope.Operation, len(port.Operations))
	for i, o := range port.Operations {
		operations[i] = &envelope.Operation{Name: o.Name, SOAPAction: o.SOAPAction, Input: layout(o.Input)}
		if o.Output != nil {
			operations[i].Output = new(layout(*o.Output))
		}
		for _, f := range o.Faults {
			operations[i].Faults = append(operations[i].Faults, envelope.DeclaredFault{Name: envelope.Name(f.Name), Layout: layout(f.Layout)})
		}
	}
	return operations
}

func layout(l wsdl.Layout) envelope.Layout {
	return envelope.Layout{
		Wrapper: envelope.Name(l.Wrapper), Body: parts(l.Body), Headers: parts(l.Headers), OtherHeaders: elementNames(l.OtherHeaders), Action: l.Action,
	}
}

func parts(described []wsdl.PortPart) (parts []envelope.Part) {
	for _, p := range described {
		parts = append(parts, envelope.Part{Name: p.Name, Elements: elementNames(p.Elements), Simple: p.Simple})
	}
	return parts
}

func elementNames(qualified []wsdl.QName) (names []envelope.Name) {
	for _, name := range qualified {
		names = append(names, envelope.Name(name))
	}
	return names
}
