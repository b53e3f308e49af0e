package dsl

import (
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

// PublishBinding publishes each message to all processes of the same engine that have its operation.
type PublishBinding struct{}

var publishBinding = connector{
	name: "publish",
	keys: object{"publish": object{"const": true, "description": "Publishes to every process of the same engine that has the operation."}},
	read: func(f *source.File, n *source.Node, _ *expr.Context) any {
		if value := n.Get("publish"); !isTrue(value) {
			f.Errorf(value.Pos, "publish must be true, not %s", describe(value)).Suggestion = "the operation is the one after the dot, in send: PARTNER.OP"
		}
		return &PublishBinding{}
	},
}
