package dsl

import (
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

// ProcessBinding calls another process of the same engine.
type ProcessBinding struct{ Process string }

var processBinding = connector{
	name: "process",
	keys: object{"process": object{"type": "string", "description": "The name of another process of the same engine."}},
	read: func(f *source.File, n *source.Node, _ *expr.Context) any {
		name := n.Get("process")
		if name.Kind == source.Null || name.Text == "" {
			f.Errorf(name.Pos, "process must be the name of a process, not %s", name.Kind)
		}
		return &ProcessBinding{name.Text}
	},
}
