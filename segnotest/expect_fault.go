package segnotest

import (
	"cmp"
	"fmt"
	"time"

	"github.com/segno/segno/expr"
	"github.com/segno/segno/trace"
)

// expectedFault is a pattern with its values computed.
type expectedFault struct {
	name string
	// parts has message and data, if they are given.
	parts map[string]any
	zone  *time.Location
}

func (p *player) computeFault(pattern *faultPattern) *expectedFault {
	if pattern == nil {
		return nil
	}
	e := &expectedFault{name: pattern.name, parts: map[string]any{}, zone: p.zone}
	if pattern.message != nil {
		e.parts["message"] = p.compute(pattern.message)
	}
	if pattern.data != nil {
		e.parts["data"] = p.compute(pattern.data)
	}
	return e
}

// differs says how a fault, which may be nil, differs. It returns "" if it does not.
func (e *expectedFault) differs(actual *expr.Fault) string {
	switch {
	case actual == nil && e.name == "":
		return ""
	case actual == nil:
		return fmt.Sprintf("expected the fault %s, but there is none", e.name)
	case actual.Name != e.name:
		return fmt.Sprintf("expected %s, but the fault is %s", cmp.Or(e.name, "no fault"), actual.Name)
	}
	whole, parts := actual.Value().(map[string]any), map[string]any{}
	for key := range e.parts {
		parts[key] = whole[key]
	}
	return compare(e.parts, parts, e.zone).of("fault")
}

func (e *expectedFault) String() string {
	if len(e.parts) == 0 {
		return cmp.Or(e.name, "no fault")
	}
	return e.name + " " + trace.Value(e.parts, valueWidth)
}
