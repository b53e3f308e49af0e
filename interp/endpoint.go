package interp

import (
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/xmltree"
	"github.com/segno/segno/scopes"
)

// Addresses say where the process's services and its partners are.
type Addresses struct {
	// Base is the start of every service's address.
	Base string
	// Partners has the address of each partner whose binding has one.
	Partners map[string]string
}

// serviceAddress returns "" if the process has no such service.
func (in *Instance) serviceAddress(name string) string {
	service := in.process.Services[name]
	if service == nil {
		return ""
	}
	address := service.Path
	if service.ByAddress {
		address += "?instance=" + in.id
	}
	if in.Addresses == nil {
		return address
	}
	return in.Addresses.Base + address
}

// ServiceAddress implements expr.Server.
func (e *env) ServiceAddress(service string) string { return e.in.serviceAddress(service) }

// boundEndpoint returns the reference for the address in a partner's binding.
func (in *Instance) boundEndpoint(partner string) (expr.Value, error) {
	if in.Addresses == nil || in.Addresses.Partners[partner] == "" {
		return nil, noAddress(partner)
	}
	return expr.Reference(in.Addresses.Partners[partner])
}

func noAddress(partner string) error {
	return expr.Faultf(expr.UninitializedPartnerRole, "the partner %s has no address: its binding gives none, and none has been assigned", partner)
}

// endpointVariable returns the nearest scope that has a variable for a partner's endpoint, or nil, and that variable's slot.
func endpointVariable(scope *scopes.Scope, partner string) (*scopes.Scope, int) {
	for ; scope != nil; scope = scope.Parent {
		if slot, ok := scope.Def.Endpoints[partner]; ok {
			return scope, slot
		}
	}
	return nil, 0
}

// assignedEndpoint returns the reference that an invoke goes to, or nil if it goes where the binding says.
func (in *Instance) assignedEndpoint(scope *scopes.Scope, invoke *dsl.Invoke) (*xmltree.Node, error) {
	declaring, slot := endpointVariable(scope, invoke.Partner)
	if declaring != nil {
		if reference, ok := declaring.Get(slot); ok {
			return reference.(*xmltree.Node), nil
		}
	}
	if (declaring != nil || invoke.Input != nil) && in.Addresses != nil && in.Addresses.Partners[invoke.Partner] == "" {
		return nil, noAddress(invoke.Partner)
	}
	return nil, nil
}

// takeReplyTo makes a request's ReplyTo the endpoint of the partner that has its service's name.
func takeReplyTo(scope *scopes.Scope, op *dsl.Operation, replyTo expr.Value) {
	for _, service := range op.Services {
		if declaring, slot := endpointVariable(scope, service); declaring != nil && replyTo != nil {
			declaring.Set(slot, replyTo)
			return
		}
	}
}
