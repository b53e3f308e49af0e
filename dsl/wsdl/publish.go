package wsdl

import (
	"slices"
	"strconv"
)

// Publication is the files that describe one service to its clients. They give its address and no other, and
// import only one another.
type Publication struct {
	set     *Set
	name    string
	address string
	// location is that of a file, but for its number.
	location string
	ports    [2]*Port // by Version
	// files has first the one with the service, and then all that can be reached from that.
	files []*Document
	// missing has the files that the first one needs and does not import, as a process may import them itself.
	missing []*Document
}

// Publish describes a port type as served at an address. name is for the service, if no file has one for it.
// Clients fetch a file at location and its number.
func (s *Set) Publish(portType *PortType, name, address, location string) (*Publication, error) {
	p := &Publication{set: s, name: name, address: address, location: location}
	for version := range p.ports {
		var err error
		if p.ports[version], err = s.Port(portType, Version(version)); err != nil {
			return nil, err
		}
	}
	first := portType.Document
	if b := p.ports[SOAP11].Binding; b != nil {
		first = b.Document
	}
	if ports := p.servedPorts(); len(ports) > 0 {
		first = ports[0].Document
	}
	p.reach(first)
	for _, d := range p.needed() {
		if !slices.Contains(p.files, d) {
			p.missing = append(p.missing, d)
			p.reach(d)
		}
	}
	return p, nil
}

// File returns a file by its number, or nil if there is no such. That with the service is 0.
func (p *Publication) File(number int) []byte {
	if number < 0 || number >= len(p.files) {
		return nil
	}
	w := &publisher{Publication: p, document: p.files[number], served: p.servedPorts()}
	w.WriteString(`<?xml version="1.0" encoding="UTF-8"?>` + "\n")
	w.element(Origin{Document: w.document}, nil)
	w.WriteString("\n")
	return w.Bytes()
}

func (p *Publication) locationOf(d *Document) string {
	return p.location + strconv.Itoa(slices.Index(p.files, d))
}

// servedPorts returns those whose binding is one that requests are read by.
func (p *Publication) servedPorts() []*ServicePort {
	return slices.DeleteFunc(p.set.PortsOf(p.ports[SOAP11].PortType.Name), func(port *ServicePort) bool {
		b := p.set.Binding(port.Binding)
		return b != p.ports[b.Version].Binding
	})
}

func (p *Publication) reach(d *Document) {
	if d == nil || slices.Contains(p.files, d) {
		return
	}
	p.files = append(p.files, d)
	for _, i := range d.Imports {
		p.reach(p.target(i))
	}
}

// target returns the file that an import stands for, also if it gives only a namespace, or a URL. It may be nil.
func (p *Publication) target(i *Import) *Document {
	if i.Target != nil && i.Target.Kind != Unknown {
		return i.Target
	}
	inSchema := i.Tag().URI == SchemaNamespace
	if inSchema && slices.Contains(i.Document.SchemaNamespaces, i.Namespace) {
		return nil
	}
	candidates := p.set.Documents
	if i.Location != "" {
		candidates = slices.Concat(candidates, outlineDocuments())
	}
	for _, d := range candidates {
		if d != i.Document && d.TargetNamespace == i.Namespace && (d.Kind == XSD || d.Kind == WSDL && !inSchema) {
			return d
		}
	}
	return nil
}

// needed returns the files that define the bindings, the port type, its messages and their parts.
func (p *Publication) needed() []*Document {
	var all []*Document
	for _, port := range p.ports {
		if port.Binding != nil {
			all = append(all, port.Binding.Document)
		}
	}
	portType := p.ports[SOAP11].PortType
	all = append(all, portType.Document)
	for _, o := range portType.Operations {
		for _, use := range o.uses() {
			m := p.set.Message(use.Message)
			if m == nil {
				continue
			}
			all = append(all, m.Document)
			for _, part := range m.Parts {
				if e := p.set.Element(part.Element); e != nil {
					all = append(all, e.Document)
				} else if t := p.set.Type(part.Type); t != nil && t.Document != nil {
					all = append(all, t.Document)
				}
			}
		}
	}
	return all
}
