package dsl

import (
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

// ExecBinding is to come.
type ExecBinding struct{}

var execBinding = connector{
	name: "exec",
	keys: object{"exec": object{}},
	read: func(f *source.File, n *source.Node, _ *expr.Context) any {
		f.Errorf(n.Pos, "exec is not supported by this version")
		return &ExecBinding{}
	},
}
