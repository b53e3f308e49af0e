package dsl

import (
	"cmp"
	"maps"
	"net/url"
	"slices"

	"github.com/segno/segno/dsl/source"
)

func (r *resolver) services(n *source.Node) {
	r.process.Services = map[string]*Service{}
	for _, e := range entriesOf(n) {
		name, portType := r.name(e.Key, "a service"), r.portType(e.Value)
		if name != "" && portType != nil {
			r.process.Services[name] = &Service{
				Name: name, Pos: e.Key.Pos, PortType: portType, Operations: map[string]*Operation{},
				Path: "/soap/" + url.PathEscape(r.process.Name) + "/" + url.PathEscape(name),
			}
		}
	}
}

// serviceOperations ties each operation of a service to the process's SERVICE.OP, or else to its OP.
func (r *resolver) serviceOperations() {
	for _, name := range slices.Sorted(maps.Keys(r.process.Services)) {
		service := r.process.Services[name]
		for _, offered := range service.PortType.Operations {
			op := cmp.Or(r.process.Operations[name+"."+offered.Name], r.process.Operations[offered.Name])
			if op == nil {
				continue
			}
			service.Operations[offered.Name], op.Request = op, offered.Output != nil
			service.ByAddress = service.ByAddress || slices.ContainsFunc(op.Receivers, func(in *Inbound) bool {
				return !in.CreateInstance && len(in.Correlations)+len(in.Own) == 0
			})
		}
	}
}
