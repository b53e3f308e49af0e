package bindings

import (
	"errors"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/partner"
)

func buildFile(*dsl.Binding, *dsl.FileBinding, Site) (partner.Partner, error) {
	return nil, errors.ErrUnsupported
}
