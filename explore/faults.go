package explore

import (
	"maps"
	"slices"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/segnotest"
)

// fault is a way in which a call can be made to fail. It has no Source unless a test has written it.
type fault struct{ segnotest.Answer }

// faultsFor returns the ways in which an invoke or a send can fail: the two that any call can, those that
// the test gives its operation, and those that a handler or a retry around it names.
func (m *model) faultsFor(p *dsl.Process, a *dsl.Activity) []*fault {
	if faults, known := m.faultsOf[a]; known {
		return faults
	}
	callee := segnotest.Callee(a)
	var faults []*fault
	has := func(name string) bool {
		return slices.ContainsFunc(faults, func(f *fault) bool { return p.FaultName(f.Fault) == name })
	}
	for _, answer := range m.Answers[callee] {
		if answer.Fault != "" && !slices.ContainsFunc(faults, func(f *fault) bool { return sameNode(f.Source, answer.Source) }) {
			faults = append(faults, &fault{answer})
		}
	}
	names := []string{expr.Unavailable, expr.Timeout}
	if invoke, ok := a.Kind.(*dsl.Invoke); ok {
		if invoke.Retry != nil {
			names = append(names, invoke.Retry.On...)
		}
		for _, named := range m.namedAround(p, a, map[*dsl.Process]bool{}) {
			if _, given := m.example(p, callee, named.fault); given || !named.lapse {
				names = append(names, named.fault)
			}
		}
	}
	for _, name := range names {
		// A standard fault is the engine's, not a partner's.
		if !has(name) && !interp.IsStandardFault(name) {
			example, _ := m.example(p, callee, name)
			faults = append(faults, example)
		}
	}
	m.faultsOf[a] = faults
	return faults
}

// naming is a fault that a handler or a retry names.
type naming struct {
	fault string
	// lapse is true if it is thrown inside that scope, and only by alarms. It then says that time has run out,
	// which is not for a partner to say.
	lapse bool
}

// namedAround returns the faults that the scopes around an activity name, and those around the calls of its process.
func (m *model) namedAround(p *dsl.Process, a *dsl.Activity, seen map[*dsl.Process]bool) (named []naming) {
	for ; a != nil; a = a.Parent {
		for _, name := range namedBy(a) {
			throws := m.throwsWithin(p, a, name, map[*dsl.Process]bool{})
			named = append(named, naming{name, len(throws) > 0 && !slices.ContainsFunc(throws, outsideAlarms)})
		}
	}
	if seen[p] {
		return named
	}
	seen[p] = true
	for _, caller := range m.Processes {
		for _, site := range caller.Activities {
			if call, ok := site.Kind.(*dsl.Call); ok && call.Process == p.Name && !call.Detach {
				named = append(named, m.namedAround(caller, site, seen)...)
			}
		}
	}
	return named
}

func namedBy(a *dsl.Activity) (names []string) {
	var retry *dsl.Retry
	switch kind := a.Kind.(type) {
	case *dsl.Call:
		retry = kind.Retry
	case *dsl.Scope:
		retry = kind.Retry
		for _, catch := range kind.Catches {
			names = append(names, catch.Faults...)
		}
	}
	if retry != nil {
		names = append(names, retry.On...)
	}
	return names
}

// throwsWithin returns the throws of a fault inside an activity and the processes that it waits for. With no activity, that is all of p.
func (m *model) throwsWithin(p *dsl.Process, outer *dsl.Activity, fault string, seen map[*dsl.Process]bool) (throws []*dsl.Activity) {
	for _, a := range p.Activities {
		if outer != nil && !within(a, outer) {
			continue
		}
		switch kind := a.Kind.(type) {
		case *dsl.Throw:
			if kind.Fault == fault {
				throws = append(throws, a)
			}
		case *dsl.Call:
			if called := m.process(kind.Process); called != nil && !kind.Detach && !seen[called] {
				seen[called] = true
				throws = append(throws, m.throwsWithin(called, nil, fault, seen)...)
			}
		}
	}
	return throws
}

func outsideAlarms(a *dsl.Activity) bool {
	for ; a.Parent != nil; a = a.Parent {
		if slices.ContainsFunc(alarmsOf(a.Parent), func(alarm *dsl.OnAlarm) bool { return alarm.Do == a }) {
			return false
		}
	}
	return true
}

func alarmsOf(a *dsl.Activity) []*dsl.OnAlarm {
	switch kind := a.Kind.(type) {
	case *dsl.Pick:
		return kind.Alarms
	case *dsl.Scope:
		return kind.OnAlarms
	}
	return nil
}

// example returns a fault with the data that a test of the file gives it, as its handler may read that.
// Data that is computed from the message will do only for the same operation.
func (m *model) example(p *dsl.Process, callee, name string) (_ *fault, forCallee bool) {
	best := segnotest.Answer{Answer: dsl.Answer{Fault: name}}
	for _, test := range m.file.Tests {
		answers := test.Answers()
		for _, operation := range slices.Sorted(maps.Keys(answers)) {
			for _, answer := range answers[operation] {
				switch {
				case answer.Fault == "" || p.FaultName(answer.Fault) != name:
				case operation == callee:
					return &fault{answer}, true
				case best.With == nil && answer.With != nil && isLiteral(answer.With) && (answer.Message == nil || isLiteral(answer.Message)):
					best = answer
				}
			}
		}
	}
	return &fault{best}, false
}

func isLiteral(t *expr.Template) bool {
	_, literal := t.Literal()
	return literal
}
