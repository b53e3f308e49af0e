package sources

import (
	"errors"

	"github.com/segno/segno/bindings"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/partner"
)

// The name says what the source takes, and not where that goes: two sources with one name are refused.
func buildFile(*dsl.Source, *dsl.FileSource, bindings.Site) (name string, source partner.Source, err error) {
	return "", nil, errors.ErrUnsupported
}
