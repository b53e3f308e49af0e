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
		given := func(name string) bool {
			_, forCallee := m.example(p, callee, name)
			return forCallee
		}
		names = append(names, m.namedAround(p, a, given, map[*dsl.Process]bool{})...)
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

// namedAround returns the faults that the scopes around an activity name, and those around the calls of its process.
// It leaves out those that the process throws itself, unless a test has given them to the partner.
func (m *model) namedAround(p *dsl.Process, a *dsl.Activity, given func(string) bool, seen map[*dsl.Process]bool) (names []string) {
	for ; a != nil; a = a.Parent {
		var retry *dsl.Retry
		var named []string
		switch kind := a.Kind.(type) {
		case *dsl.Call:
			retry = kind.Retry
		case *dsl.Scope:
			retry = kind.Retry
			for _, catch := range kind.Catches {
				named = append(named, catch.Faults...)
			}
		}
		if retry != nil {
			named = append(named, retry.On...)
		}
		names = append(names, slices.DeleteFunc(named, func(name string) bool { return m.isOwn(name, p, a) && !given(name) })...)
	}
	if seen[p] {
		return names
	}
	seen[p] = true
	for _, caller := range m.Processes {
		for _, site := range caller.Activities {
			if call, ok := site.Kind.(*dsl.Call); ok && call.Process == p.Name && !call.Detach {
				names = append(names, m.namedAround(caller, site, given, seen)...)
			}
		}
	}
	return names
}

// isOwn reports whether a fault is thrown in the work of a scope, or in a process that is called there.
func (m *model) isOwn(name string, p *dsl.Process, scope *dsl.Activity) bool {
	throws := func(a *dsl.Activity) bool {
		throw, ok := a.Kind.(*dsl.Throw)
		return ok && throw.Fault == name
	}
	return slices.ContainsFunc(p.Activities, func(a *dsl.Activity) bool {
		call, calls := a.Kind.(*dsl.Call)
		if !throws(a) && (!calls || m.process(call.Process) == nil || !slices.ContainsFunc(m.process(call.Process).Activities, throws)) {
			return false
		}
		for ; a != nil && a != scope; a = a.Parent {
			if handler, ok := a.Kind.(*dsl.Scope); ok && handler.Role == dsl.FaultScope && a.Parent == scope {
				return false
			}
		}
		return a != nil
	})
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
