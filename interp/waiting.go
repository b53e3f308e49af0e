package interp

import (
	"strings"
	"time"

	"github.com/segno/segno/correlation"
	"github.com/segno/segno/dsl"
)

// Wait is something that an instance waits for. It has an Operation, a Call or a time.
type Wait struct {
	Activity *dsl.Activity
	// Operation is that of a message, which must have all of Keys. With ByAddress it must be sent to the instance's id.
	Operation string
	Keys      []correlation.Key
	ByAddress bool
	// Call is PARTNER.OP, xslt(SHEET) or validate.
	Call  string
	Until time.Time
}

// Waits returns up to limit of the things from outside that the instance waits for.
func (in *Instance) Waits(limit int) []Wait {
	if in.root == nil {
		return nil
	}
	var waits []Wait
	in.root.walk(func(f *frame) bool {
		switch {
		case f.job == listening && f.phase != begun:
			keys, _ := f.requiredKeys()
			waits = append(waits, Wait{Activity: f.activity, Operation: f.filed.operation, Keys: keys, ByAddress: f.filed.key == byAddress})
		case in.paused() && f == in.pause.frame && in.transformCall().Operation == Validation:
			waits = append(waits, Wait{Activity: f.activity, Call: "validate"})
		case in.paused() && f == in.pause.frame:
			waits = append(waits, Wait{Activity: f.activity, Call: "xslt(" + in.transformCall().Operation + ")"})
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
