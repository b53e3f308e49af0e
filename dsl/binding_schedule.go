package dsl

import (
	"time"

	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/expr/cron"
)

// ScheduleSource brings a message at each tick of a schedule.
type ScheduleSource struct{ Schedule *cron.Schedule }

var scheduleSource = connector{
	name: "schedule",
	keys: object{
		"schedule": object{"type": "string", "description": "When: five cron fields, six with seconds first, @daily and the like, or @every DURATION."},
		"zone":     object{"type": "string", "description": "The IANA time zone of the schedule. UTC by default."},
	},
	read: func(f *source.File, n *source.Node, _ *expr.Context) any {
		zone, when := readScheduleZone(f, n.Get("zone")), n.Get("schedule")
		if when.Kind != source.Text {
			f.Errorf(when.Pos, `schedule must be text, such as "0 6 * * MON", not %s`, when.Kind)
			return &ScheduleSource{}
		}
		schedule, err := cron.Parse(when.Text, zone)
		if err != nil {
			f.Errorf(when.Pos, "invalid schedule: %v", err)
		}
		return &ScheduleSource{schedule}
	},
}

func readScheduleZone(f *source.File, n *source.Node) *time.Location {
	if n == nil {
		return time.UTC
	}
	zone, err := expr.LoadZone(n.Text)
	if err != nil {
		f.Errorf(n.Pos, "%v", err)
		return time.UTC
	}
	return zone
}
