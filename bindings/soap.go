package bindings

import (
	"fmt"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/wsdl"
	"github.com/segno/segno/partner"
	"github.com/segno/segno/partner/soap"
	"github.com/segno/segno/partner/soap/envelope"
)

func buildSOAP(b *dsl.Binding, settings *dsl.SOAPBinding, site Site) (partner.Partner, error) {
	carrier, err := buildHTTP(b, &settings.HTTP, site)
	if err != nil {
		return nil, err
	}
	return soap.New(carrier, soap.Config{Version: soapVersions[settings.Version], Addressing: settings.Addressing, Actions: settings.Actions}), nil
}

var soapVersions = map[string]envelope.Version{"1.1": envelope.V11, "1.2": envelope.V12}

// Describe returns what Build made of a binding, speaking as a port type says if it speaks SOAP. It needs no closing of its own.
func Describe(built partner.Partner, b *dsl.Binding, definitions *wsdl.Set, portType *wsdl.PortType) (partner.Partner, error) {
	p, ok := built.(*soap.Partner)
	if !ok {
		return built, nil
	}
	version, written := soapVersions[b.Settings.(*dsl.SOAPBinding).Version]
	wanted := wsdl.SOAP11
	if version == envelope.V12 {
		wanted = wsdl.SOAP12
	}
	port, err := definitions.Port(portType, wanted)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", b.Pos, err)
	}
	if !written && port.Binding != nil && port.Binding.Version == wsdl.SOAP12 {
		version = envelope.V12
	}
	return p.Speaking(version, Envelopes(port)), nil
}
