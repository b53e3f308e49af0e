package dsl

import (
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

// ScheduleSource is to come.
type ScheduleSource struct{}

var scheduleSource = connector{
	name: "schedule",
	keys: object{"schedule": object{}},
	read: func(f *source.File, n *source.Node, _ *expr.Context) any {
		f.Errorf(n.Pos, "schedule is not supported by this version")
		return &ScheduleSource{}
	},
}
