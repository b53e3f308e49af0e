package bindings

import (
	"errors"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/partner"
)

func buildExec(*dsl.Binding, *dsl.ExecBinding, Site) (partner.Partner, error) {
	return nil, errors.ErrUnsupported
}
