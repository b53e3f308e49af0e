package dsl

import (
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

// FileBinding is to come.
type FileBinding struct{}

var fileBinding = connector{
	name: "file",
	keys: object{"file": object{}},
	read: func(f *source.File, n *source.Node, _ *expr.Context) any {
		f.Errorf(n.Pos, "file is not supported by this version")
		return &FileBinding{}
	},
}

// FileSource is to come.
type FileSource struct{}

var fileSource = connector{
	name: "file",
	keys: object{"file": object{}},
	read: func(f *source.File, n *source.Node, _ *expr.Context) any {
		f.Errorf(n.Pos, "file is not supported by this version")
		return &FileSource{}
	},
}
