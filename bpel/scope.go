package bpel

import (
	"cmp"
	"slices"

	"github.com/segno/segno/bpel/document"
	"github.com/segno/segno/bpel/layout"
)

// declarations are a scope's types and its variables, which have the initial values.
type declarations struct{ types, variables *layout.Node }

func newDeclarations() *declarations { return &declarations{layout.Map(), layout.Map()} }

// scope translates the options and the body of a scope or the process. d, which may be nil, has what the loop or
// the event around it declares.
func (t *translator) scope(e *document.Element, d *declarations) *layout.Node {
	d = cmp.Or(d, newDeclarations())
	t.declareEndpoints(e, d)
	for _, v := range e.All("variables", "variable") {
		t.declareVariable(v, d)
	}
	handlers := t.handlers(e, e.Child("faultHandlers")).Set("eventHandlers", t.events(e.Child("eventHandlers"), d))
	body := t.body(e)
	if e == t.root {
		for _, name := range t.scratch {
			d.variables.Set(name, layout.Bare(""))
		}
	}

	n := layout.Map().Set("isolated", flag(e.Yes("isolated")))
	if exits := e.Inherited("exitOnStandardFault"); e != nil && exits != e.Parent.Inherited("exitOnStandardFault") {
		n.Set("exitOnStandardFault", boolean(exits))
	}
	exchanges := layout.Names(attributeOfEach(e.All("messageExchanges", "messageExchange"), "name")...)
	return n.Set("types", d.types.IfAny().Note(t.on(e.Child("variables"))...)).
		Set("variables", d.variables.IfAny()).
		Set("correlationSets", t.correlationSets(e)).
		Set("messageExchanges", exchanges.IfAny().Note(t.within(e.Child("messageExchanges"))...)).
		Merge(handlers).
		Set("do", body)
}

func (t *translator) declareVariable(e *document.Element, d *declarations) {
	v := e.Variable(e.Attr("name"))
	if v == nil {
		return
	}
	name, typeName := t.variableName(v.Name), t.typeName(v.Type, e)
	d.types.Set(name, typeName.Note(t.within(e)...))
	if from := cmp.Or(e.Child("from"), e.Child("opaqueFrom")); from.Is("from") {
		initial := t.from(from, v.Type)
		if throw := t.foreseen(from); throw != "" {
			initial = hole(throw)
		}
		initial.Origin = from
		d.variables.Set(name, initial)
	} else if from != nil || typeName == nil {
		d.variables.Set(name, hole(opaqueCall))
	}
}

// typeName returns nil for a type that is not given.
func (t *translator) typeName(of document.Type, at *document.Element) *layout.Node {
	var n *layout.Node
	switch {
	case !of.Message.IsZero():
		n = headed("message", layout.Text(t.prefixes.name(of.Message, at))).Inline()
	case !of.Element.IsZero():
		n = headed("element", layout.Text(t.prefixes.name(of.Element, at))).Inline()
	case !of.Type.IsZero():
		n = layout.Text(t.prefixes.name(of.Type, at))
	default:
		return nil
	}
	n.Origin = at
	return n
}

// handlers translates the fault, compensation and termination handlers of a scope or an invoke. faults holds the catches.
func (t *translator) handlers(e, faults *document.Element) *layout.Node {
	catches := slices.Concat(faults.All("catch"), faults.All("catchAll"))
	slices.SortStableFunc(catches, func(a, b *document.Element) int { return slices.Compare(t.rank(a), t.rank(b)) })
	hasUndo := len(catches) > 0 && has(e.Activity(), "compensationHandler")
	var items []*layout.Node
	for _, catch := range catches {
		items = append(items, t.catch(catch, hasUndo))
	}
	n := layout.Map().Set("faultHandlers", layout.List(items...).IfAny().Note(t.on(faults)...))
	for _, kind := range []string{"compensationHandler", "terminationHandler"} {
		if handler := e.Child(kind); handler != nil {
			n.Set(kind, t.body(handler).Note(t.within(handler)...))
		}
	}
	return n
}

// rank puts catches in an order in which the first that matches is the one that 12.5 chooses: a name before
// none; then a message, an element, the nearest of a substitution group first, and no type.
func (t *translator) rank(catch *document.Element) []int {
	rank := []int{1, 2, 0}
	if catch.Has("faultName") {
		rank[0] = 0
	}
	if catch.Has("faultMessageType") {
		rank[1] = 0
	} else if catch.Has("faultElement") {
		rank[1], rank[2] = 1, -len(t.Definitions.Heads(catch.QName("faultElement")))
	}
	return rank
}

func (t *translator) catch(e *document.Element, hasUndo bool) *layout.Node {
	n := layout.Map()
	switch {
	case e.IsOpaque("faultName") || e.IsOpaque("faultVariable") && !e.Has("faultName"):
		n.Set("catch", layout.Text("opaque")).Set("when", layout.Text(opaqueCall))
	case e.Is("catch") && !e.Has("faultName") && !e.Has("faultVariable"):
		t.warn(e.Pos, "this <catch> names neither a fault nor a type, so it catches nothing")
		n.Set("catch", layout.Text("nothing")).Set("when", layout.Text("false()"))
	default:
		n.Set("catch", optional(t.prefixes.fault(e)))
	}
	if v := e.Variable(e.Attr("faultVariable")); v != nil {
		n.Set("type", t.typeName(v.Type, e)).Set("into", layout.Text(t.variableName(v.Name)))
	}
	n.Set("keep", flag(hasUndo && !compensates(e)))
	if n.Origin = e; n.Get("catch") == nil {
		return n.Set("catchAll", t.body(e)).Note(t.within(e)...)
	}
	return n.Set("do", t.body(e)).Note(t.within(e)...)
}

func compensates(handler *document.Element) bool {
	for e := range handler.Walk() {
		if e.Is("compensate", "compensateScope") && e.Enclosing(handlers...) == handler {
			return true
		}
	}
	return false
}

func (t *translator) compensateScope(e *document.Element) *layout.Node {
	target := t.aimedAt[e]
	if target == nil {
		return unfinished(e)
	}
	return headed("compensate", layout.Text(t.label(target)))
}

func (t *translator) throw(e *document.Element) *layout.Node {
	if e.Attr("faultName") == "" {
		return unfinished(e)
	}
	return headed("throw", layout.Text(t.prefixes.fault(e))).Set("with", t.variableIn(e, "faultVariable"))
}

// events translates event handlers, each merged with its scope. around has the declarations of the scope that has them.
func (t *translator) events(handlers *document.Element, around *declarations) *layout.Node {
	var items []*layout.Node
	for _, e := range slices.Concat(handlers.All("onEvent"), handlers.All("onAlarm")) {
		d, scope := newDeclarations(), e.Child("scope")
		var n *layout.Node
		if e.Is("onEvent") {
			n = t.onEvent(e, d)
		} else {
			t.timersOf = around
			n = headed("onAlarm", t.moment(e))
		}
		n.Origin = e
		n.Set("name", optional(t.label(scope))).Set("description", t.description(e, scope))
		items = append(items, n.Merge(t.scope(scope, d)).Note(t.within(e)...))
	}
	return layout.List(items...).IfAny().Note(t.on(handlers)...)
}
