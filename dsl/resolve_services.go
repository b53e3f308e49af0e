package dsl

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/dsl/wsdl"
	"github.com/segno/segno/expr"
)

func (r *resolver) services(n *source.Node) {
	r.process.Services = map[string]*Service{}
	for _, e := range entriesOf(n) {
		name, portType := r.name(e.Key, "a service"), r.portType(e.Value)
		r.serviceNames = append(r.serviceNames, name)
		if name != "" && portType != nil {
			r.process.Services[name] = &Service{
				Name: name, Pos: e.Key.Pos, PortType: portType, Operations: map[string]*Operation{},
				Path: "/soap/" + url.PathEscape(r.process.Name) + "/" + url.PathEscape(name),
			}
		}
	}
}

func (r *resolver) signature(portType *wsdl.PortType, op *wsdl.Operation, pos source.Pos) Signature {
	if op.Input == nil || op.OutputFirst {
		r.errorf(pos, "the operation %q of %s does not start with an input, so it can be neither received nor invoked", op.Name, r.process.prefixed(portType.Name))
		return Signature{}
	}
	s := Signature{Input: r.messageType(op.Input.Message, pos), Faults: map[string]*expr.Type{}}
	if op.Output != nil {
		s.Output = r.messageType(op.Output.Message, pos)
	}
	for _, fault := range op.Faults {
		s.Faults[r.process.prefixed(wsdl.QName{URI: portType.Name.URI, Local: fault.Name})] = r.messageType(fault.Message, pos)
	}
	return s
}

func (r *resolver) notInPortType(pos source.Pos, name string, portType *wsdl.PortType) {
	var choices []string
	for _, op := range portType.Operations {
		choices = append(choices, op.Name)
	}
	r.unknown(pos, "operation", name, "the port type "+r.process.prefixed(portType.Name)+" does not have it", choices)
}

// invoked returns the signature of a partner's operation.
func (r *resolver) invoked(name, operation string, f *fields) Signature {
	partner := r.process.Partners[name]
	if partner == nil || partner.PortType == nil {
		return Signature{}
	}
	op := partner.PortType.Operation(operation)
	if op == nil {
		r.notInPortType(f.head().Pos, operation, partner.PortType)
		return Signature{}
	}
	for _, key := range []string{"into", "correlateResponse"} {
		if op.Output == nil && f.has(key) {
			r.errorf(f.pos(key), "%s needs an answer, but %s.%s is one-way by its port type", key, name, operation)
		}
	}
	if _, known := partner.Signatures[op.Name]; !known {
		partner.Signatures[op.Name] = r.signature(partner.PortType, op, f.head().Pos)
	}
	return partner.Signatures[op.Name]
}

// serviceOperations ties each operation of a service to the process's SERVICE.OP, or else to its OP.
func (r *resolver) serviceOperations() {
	var unmentioned []string
	for _, name := range slices.Sorted(maps.Keys(r.process.Services)) {
		service := r.process.Services[name]
		for _, offered := range service.PortType.Operations {
			if op := cmp.Or(r.process.Operations[name+"."+offered.Name], r.process.Operations[offered.Name]); op != nil {
				r.offer(service, offered, op)
			} else {
				unmentioned = append(unmentioned, offered.Name)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.process.Operations)) {
		op := r.process.Operations[name]
		if op.Services != nil {
			continue
		}
		if service, rest, dotted := strings.Cut(name, "."); dotted && r.process.Services[service] != nil {
			r.notInPortType(op.Pos, rest, r.process.Services[service].PortType)
		} else if near, ok := r.misspelt(name, unmentioned); ok {
			r.errorf(op.Pos, "no service has the operation %q; did you mean %q?", shorten(name), near).Suggestion = "write " + near
		}
	}
	r.checkTypedReplies()
}

func (r *resolver) offer(service *Service, offered *wsdl.Operation, op *Operation) {
	service.Operations[offered.Name] = op
	service.ByAddress = service.ByAddress || slices.ContainsFunc(op.Receivers, func(in *Inbound) bool {
		return !in.CreateInstance && !slices.ContainsFunc(in.Correlations, func(use Correlation) bool { return use.Mode != Initiate })
	})
	signature := r.signature(service.PortType, offered, op.Pos)
	if op.Services = append(op.Services, service.Name); len(op.Services) > 1 {
		if signature.Input != op.Input || signature.Output != op.Output || !maps.Equal(signature.Faults, op.Faults) {
			r.errorf(op.Pos, "the services %q and %q both have an operation %q, with different messages", op.Services[0], service.Name, op.Name).
				Suggestion = "write it as SERVICE." + op.Name
		}
		return
	}
	for _, key := range []string{"reply", "schema"} {
		if written := r.declared[op]; written.has(key) {
			r.errorf(written.pos(key), "%s cannot be given for %q: the port type of the service %q says that", key, op.Name, service.Name)
		}
	}
	op.Signature, op.Request, op.Schema = signature, offered.Output != nil, &Schema{message: signature.Input}
	op.ID, op.When = op.ID.Conforming("message", op.Input), op.When.Conforming("message", op.Input)
	for _, set := range op.Sets {
		for i, part := range set.Keys[op.Name] {
			set.Keys[op.Name][i] = part.Conforming("message", op.Input)
		}
	}
}

func (r *resolver) checkTypedReplies() {
	for a, reply := range ofKind[*Reply](r.process) {
		switch _, declared := reply.Operation.Faults[reply.Fault]; {
		case reply.Operation.Input == nil:
		case !reply.Operation.Request:
			r.errorf(a.Pos, "the operation %q is one-way by its port type, so there is no request to reply to", reply.Operation.Name)
		case reply.Fault != "" && !declared:
			r.unknown(r.written[a].pos("fault"), "fault", reply.Fault,
				"a reply to "+reply.Operation.Name+" can have only a fault that its port type declares", slices.Sorted(maps.Keys(reply.Operation.Faults)))
		}
	}
}
