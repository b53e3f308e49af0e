package dsl

import (
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

// NATSBinding is to come.
type NATSBinding struct{}

var natsBinding = connector{
	name: "nats",
	keys: object{"nats": object{}},
	read: func(f *source.File, n *source.Node, _ *expr.Context) any {
		f.Errorf(n.Pos, "nats is not supported by this version")
		return &NATSBinding{}
	},
}

// NATSSource is to come.
type NATSSource struct{}

var natsSource = connector{
	name: "nats",
	keys: object{"nats": object{}},
	read: func(f *source.File, n *source.Node, _ *expr.Context) any {
		f.Errorf(n.Pos, "nats is not supported by this version")
		return &NATSSource{}
	},
}
