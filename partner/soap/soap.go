// Package soap is the partner that is reached by SOAP 1.1 or 1.2. Package http carries its calls, and package
// envelope writes and reads them.
package soap

import (
	"context"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/partner"
	"github.com/segno/segno/partner/http"
	"github.com/segno/segno/partner/soap/envelope"
)

// Config says how a partner is spoken to.
type Config struct {
	Version envelope.Version
	// Addressing says whether calls have WS-Addressing headers. If it is nil, those do that need them.
	Addressing *bool
	// Actions has the operations whose action is other than PortType says.
	Actions map[string]string
	// PortType is nil if no WSDL describes the partner.
	PortType []*envelope.Operation
}

// Partner is a partner.Partner. It is safe for concurrent use.
type Partner struct {
	config  Config
	carrier *http.Partner
}

// New returns a partner whose address, credentials and connections are those of carrier.
func New(carrier *http.Partner, c Config) *Partner { return &Partner{c, carrier} }

// Speaking returns the partner as a WSDL describes it. The two share their connections.
func (p *Partner) Speaking(version envelope.Version, portType []*envelope.Operation) *Partner {
	described := *p
	described.config.Version, described.config.PortType = version, portType
	return &described
}

// At returns the partner at another's address, with the credentials that belong to that, if a call's At could lead there.
func (p *Partner) At(other *Partner) (moved *Partner, allowed bool) {
	return New(other.carrier, p.config), p.carrier.Allows(other.carrier)
}

// Close drops the connections that are kept for reuse.
func (p *Partner) Close() error { return p.carrier.Close() }

// Call sends the message and reads the answer. The error is a fault, unless ctx was cancelled.
func (p *Partner) Call(ctx context.Context, call partner.Call) (expr.Value, error) {
	name := call.Partner + "." + call.Operation
	if call.At == "" && !p.carrier.HasURL() {
		return nil, expr.Faultf(expr.UninitializedPartnerRole, "%s was not called: its binding has no URL, and no endpoint reference has been assigned", name)
	}
	x := &exchange{Config: &p.config, call: call}
	for _, o := range p.config.PortType {
		if o.Name == call.Operation {
			x.operation = o
		}
	}
	if x.operation == nil && p.config.PortType != nil {
		return nil, expr.Faultf(expr.Rejected, "%s was not called: the partner's port type has no such operation", name)
	}
	if call.Endpoint != nil {
		var err error
		if x.to, err = envelope.ReadReference(call.Endpoint); err != nil {
			return nil, expr.Faultf(expr.UnsupportedReference, "%s cannot be called at its endpoint reference: %v", name, err)
		}
	}
	return p.carrier.Carry(ctx, call, x)
}
