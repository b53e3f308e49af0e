package bindings

import (
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/partner"
	"github.com/segno/segno/partner/soap"
	"github.com/segno/segno/partner/soap/envelope"
)

func buildSOAP(b *dsl.Binding, settings *dsl.SOAPBinding, site Site) (partner.Partner, error) {
	carrier, err := buildHTTP(b, &settings.HTTP, site)
	if err != nil {
		return nil, err
	}
	config := soap.Config{Addressing: settings.Addressing, Actions: settings.Actions}
	if settings.Version == "1.2" {
		config.Version = envelope.V12
	}
	return soap.New(carrier, config), nil
}
