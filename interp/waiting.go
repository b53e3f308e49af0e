package interp

import (
	"strings"
	"time"

	"github.com/segno/segno/correlation"
	"github.com/segno/segno/dsl"
)

// Wait is something that an instance waits for. It has an Operation, a Call, a Task or a time.
type Wait struct {
	Activity *dsl.Activity
	// Operation is that of a message, which must have all of Keys. With ByAddress it must be sent to the instance's id.
	Operation string
	Keys      []correlation.Key
	ByAddress bool
	// Call is PARTNER.OP, xslt(SHEET) or validate; or a process, if Instance has the id of one that was called.
	Call, Instance string
	// Send is true if Call is the oldest send to a partner. Until is then the time of its next attempt, unless it is in flight.
	Send bool
	// Task is the id of an open task, and Until then the time at which it expires, if it does.
	Task  string
	Until time.Time
}

// Waits returns up to limit of the things from outside that the instance waits for.
func (in *Instance) Waits(limit int) []Wait {
	var waits []Wait
	if in.root != nil {
		waits = in.frameWaits(limit)
	}
	for _, l := range in.lines {
		if o := l.queue[0]; len(waits) < limit {
			waits = append(waits, Wait{Activity: o.activity, Call: o.name(), Send: true, Until: l.due.Time})
		}
	}
	return waits
}

func (in *Instance) frameWaits(limit int) (waits []Wait) {
	in.root.walk(func(f *frame) bool {
		switch {
		case f.job == listening && f.phase != begun:
			keys, _ := f.requiredKeys()
			waits = append(waits, Wait{Activity: f.activity, Operation: f.filed.operation, Keys: keys, ByAddress: f.filed.key == byAddress})
		case in.paused() && f == in.pause.frame && in.transformCall().Operation == Validation:
			waits = append(waits, Wait{Activity: f.activity, Call: "validate"})
		case in.paused() && f == in.pause.frame:
			waits = append(waits, Wait{Activity: f.activity, Call: "xslt(" + in.transformCall().Operation + ")"})
		case f.phase == attending || f.phase == calling && isCall(f.activity):
			waits = append(waits, Wait{Activity: f.activity, Call: f.activity.Kind.(*dsl.Call).Process, Instance: f.call.callee})
		case f.phase == offered:
			waits = append(waits, Wait{Activity: f.activity, Task: in.name(f.task.number), Until: f.task.due})
		case f.phase == calling:
			c := in.callOf(f)
			waits = append(waits, Wait{Activity: f.activity, Call: c.Partner + "." + c.Operation})
		case f.planned() && f.phase != answered:
			waits = append(waits, Wait{Activity: f.activity, Until: f.due.Time})
		}
		return len(waits) < limit
	})
	return waits
}

// String says what is waited for, as in "the message pay with the key byOrder=7".
func (w Wait) String() string {
	switch {
	case w.Task != "":
		return "the task " + w.Activity.Kind.(*dsl.Task).Name + ", whose id is " + w.Task
	case w.Instance != "":
		return "the instance " + w.Instance + " of " + w.Call
	case w.Send && !w.Until.IsZero():
		return "the next attempt to send " + w.Call + ", at " + w.Until.Format(time.RFC3339Nano)
	case w.Send:
		return "the delivery of " + w.Call
	case w.Call != "":
		return "the answer of " + w.Call
	case w.Operation == "":
		return "the time " + w.Until.Format(time.RFC3339Nano)
	case w.ByAddress:
		return "the message " + w.Operation + ", addressed to its id"
	}
	var text strings.Builder
	text.WriteString("the message " + w.Operation)
	joint := " with the key "
	for _, key := range w.Keys {
		text.WriteString(joint + string(key))
		joint = " and "
	}
	return text.String()
}
