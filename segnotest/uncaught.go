package segnotest

import (
	"github.com/segno/segno"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/interp"
)

// FaultWatch reads one instance's history for WS-BPEL's standard faults that nothing catches: those at which it
// is suspended, exits or ends.
type FaultWatch struct {
	// Awaited is true if the instance has a caller that gets its fault, and may yet catch it.
	Awaited bool

	rising *expr.Fault
}

// Uncaught takes the next entry, and returns such a fault if this is where it has its effect.
func (w *FaultWatch) Uncaught(kind interp.EntryKind, text string, fault *expr.Fault) *expr.Fault {
	switch kind {
	case interp.EntryFaulted:
		w.rising = fault
		return nil
	case interp.EntryStarted, interp.EntryCaught, interp.EntryCommanded, interp.EntryRecalled:
		w.rising = nil
		return nil
	case interp.EntrySuspended:
		fault = w.rising
	case interp.EntryEnded:
		if interp.Status(text) == interp.Exited {
			fault = w.rising
		} else if w.Awaited {
			return nil
		}
	default:
		return nil
	}
	if fault == nil || !interp.IsStandardFault(fault.Name) {
		return nil
	}
	return fault
}

// uncaught gathers those faults of all instances.
type uncaught struct {
	watches map[string]FaultWatch
	faults  []fact
}

func (u *uncaught) follow(e segno.Entry) {
	if u.watches == nil {
		u.watches = map[string]FaultWatch{}
	}
	if call, ok := e.Activity.Kind.(*dsl.Call); ok && e.Kind == interp.EntrySpawned {
		u.watches[e.Text] = FaultWatch{Awaited: !call.Detach}
	}
	watch := u.watches[e.Instance]
	if fault := watch.Uncaught(e.Kind, e.Text, e.Fault); fault != nil {
		u.faults = append(u.faults, fact{"name": fault.Name, "message": fault.Message})
	}
	u.watches[e.Instance] = watch
}

func (r *reader) standardFault(n *source.Node) *factPattern {
	name := r.word(n, "the name of a standard fault")
	if r.process != nil {
		name = r.process.FaultName(name)
	}
	if name != "" && !interp.IsStandardFault(name) {
		r.Errorf(n.Pos, "%s is not one of WS-BPEL's standard faults, which are all that uncaught lists", quote(name)).Suggestion = "expect any other under fault"
	}
	return &factPattern{pos: n.Pos, name: name}
}
