package sources

import (
	"errors"

	"github.com/segno/segno/bindings"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/partner"
)

// Drivers are for segno.Config.Drivers: they build the bindings whose libraries that package does not link.
var Drivers []bindings.Driver

// The name says what the source takes, and not where that goes: two sources with one name are refused.
func buildNATS(*dsl.Source, *dsl.NATSSource, bindings.Site) (name string, source partner.Source, err error) {
	return "", nil, errors.ErrUnsupported
}
