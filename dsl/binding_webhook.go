package dsl

import (
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

// WebhookSource is to come.
type WebhookSource struct{ Path string }

var webhookSource = connector{
	name: "webhook",
	keys: object{"webhook": object{}},
	read: func(f *source.File, n *source.Node, _ *expr.Context) any {
		f.Errorf(n.Pos, "webhook is not supported by this version")
		return &WebhookSource{}
	},
}
