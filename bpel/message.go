package bpel

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/segno/segno/bpel/document"
	"github.com/segno/segno/bpel/layout"
)

// variableIn returns the value of the variable that an attribute names, or nil.
func (t *translator) variableIn(e *document.Element, attribute string) *layout.Node {
	switch {
	case e.IsOpaque(attribute):
		return hole(opaqueCall)
	case e.Has(attribute):
		return hole("$" + t.variableName(e.Attr(attribute)))
	}
	return nil
}

// with returns what an invoke or a reply sends, or nil.
func (t *translator) with(e *document.Element, attribute string) *layout.Node {
	parts := layout.Map()
	for _, part := range lastOfEach(e.All("toParts", "toPart"), "part") {
		parts.Set(part.Attr("part"), t.variableIn(part, "fromVariable"))
	}
	return cmp.Or(parts.IfAny(), t.variableIn(e, attribute))
}

// into returns the variable that gets a message, or "". For fromParts that is a new one, and parts has the
// value of each toVariable.
func (t *translator) into(e *document.Element, attribute string) (name string, parts *layout.Node) {
	fromParts := e.All("fromParts", "fromPart")
	if len(fromParts) == 0 {
		return t.variableName(e.Attr(attribute)), nil
	}
	name = e.Attr("operation") + "Request"
	if e.Is("invoke") {
		name = e.Attr("operation") + "Response"
	}
	name, parts = t.newVariable(name), layout.Map()
	sigil := "$"
	if e.Is("onEvent") {
		sigil = ""
	}
	for _, part := range lastOfEach(fromParts, "toVariable") {
		if variable := part.Attr("toVariable"); variable != "" {
			parts.Set(sigil+t.variableName(variable), hole("$"+name+"."+part.Attr("part")))
		}
	}
	return name, parts.IfAny()
}

// lastOfEach leaves out the copies that a later one overwrites. The attribute names their destination.
func lastOfEach(copies []*document.Element, attribute string) []*document.Element {
	last := map[string]*document.Element{}
	for _, e := range copies {
		last[e.Attr(attribute)] = e
	}
	return slices.DeleteFunc(slices.Clone(copies), func(e *document.Element) bool { return last[e.Attr(attribute)] != e })
}

func assigning(parts *layout.Node) []*layout.Node {
	if parts == nil {
		return nil
	}
	return []*layout.Node{headed("assign", parts)}
}

// inbound translates a receive, an onMessage or an onEvent. parts is as into returns it.
func (t *translator) inbound(e *document.Element) (n, parts *layout.Node) {
	operation := t.operationName(e)
	into, parts := t.into(e, "variable")
	correlations := e.All("correlations", "correlation")
	mode := match
	if t.creates(e) {
		mode, t.starting[operation] = join, true
	}
	correlate := t.correlate(correlations, operation, e.Received(), mode, modeOf)

	byKey := slices.ContainsFunc(correlations, func(c *document.Element) bool { return !c.Yes("initiate") })
	switch {
	case t.creates(e):
	case !byKey:
		t.warn(e.Pos, "this <%s> neither starts an instance nor matches a correlation set, so it takes only messages that are addressed to its instance", e.Kind)
		correlate = cmp.Or(correlate, layout.Text("instance"))
	case e.Operation() != nil && e.Operation().Output != nil && !slices.Contains(t.held, operation):
		t.held = append(t.held, operation)
	}
	n = headed(e.Kind, layout.Text(operation)).
		Set("createInstance", flag(e.Is("receive") && t.creates(e))).
		Set("into", optional(into)).
		Set("correlate", correlate).
		Set("messageExchange", optional(e.Attr("messageExchange")))
	n.Origin = e
	return n, parts
}

func (t *translator) receive(e *document.Element) (n *layout.Node, after []*layout.Node) {
	if e.Operation() == nil {
		return unfinished(e), nil
	}
	n, parts := t.inbound(e)
	return n, assigning(parts)
}

// onEvent adds the variables of an event to the declarations of its scope.
func (t *translator) onEvent(e *document.Element, d *declarations) *layout.Node {
	n, parts := t.inbound(e)
	for _, name := range append(attributeOfEach(e.All("fromParts", "fromPart"), "toVariable"), e.Attr("variable")) {
		if v := e.Variable(name); v != nil {
			d.types.Set(t.variableName(name), t.typeName(v.Type, e))
		}
	}
	d.variables = cmp.Or(parts, d.variables)
	return n
}

func (t *translator) reply(e *document.Element) *layout.Node {
	if e.Sending() == nil {
		return unfinished(e)
	}
	operation := t.operationName(e)
	kind := operation + ".reply"
	if e.Has("faultName") {
		kind = operation + ".fault"
	}
	return headed("reply", layout.Text(operation)).
		Set("fault", optional(t.prefixes.fault(e))).
		Set("with", t.with(e, "variable")).
		Set("correlate", t.correlate(e.All("correlations", "correlation"), kind, e.Sent(), join, modeOf)).
		Set("messageExchange", optional(e.Attr("messageExchange")))
}

func (t *translator) invoke(e *document.Element, heading *layout.Node) []*layout.Node {
	if e.Operation() == nil {
		return []*layout.Node{titled(unfinished(e), heading)}
	}
	call := t.declaredAs[e.PartnerLink()].partner + "." + e.Attr("operation")
	into, parts := t.into(e, "outputVariable")
	var request, response []*document.Element
	for _, c := range e.All("correlations", "correlation") {
		if c.Attr("pattern") != "response" {
			request = append(request, c)
		}
		if c.Attr("pattern") == "response" || c.Attr("pattern") == "request-response" {
			response = append(response, c)
		}
	}
	n := headed("invoke", layout.Text(call)).
		Set("with", t.with(e, "inputVariable")).
		Set("into", optional(into)).
		Set("correlate", t.correlate(request, call, e.Sent(), join, modeOf)).
		Set("correlateResponse", t.correlate(response, call+".response", e.Received(), join, modeOfResponse))
	steps := append([]*layout.Node{n}, assigning(parts)...)

	handlers := t.handlers(e, e)
	if !isScope(e) || parts == nil && !undoSeesOtherwise(e) {
		titled(n, heading).Merge(handlers)
		return steps
	}
	scope := headed("scope", nameOrNothing(t.label(e))).Set("description", heading.Get("description"))
	return []*layout.Node{scope.Merge(handlers).Set("do", layout.List(steps...))}
}

// undoSeesOtherwise reports whether a variable would change its meaning in an invoke's own compensationHandler,
// where Segno has the call's request and its answer under those names.
func undoSeesOtherwise(invoke *document.Element) bool {
	undo, answer := invoke.Child("compensationHandler"), invoke.Attr("outputVariable")
	return undo != nil && (answer == "request" || slices.ContainsFunc(word.FindAllString(undo.Node().String(), -1), func(name string) bool {
		return name == "request" || name == answer
	}))
}

var word = regexp.MustCompile(`[\pL\pN\pM_-]+`)
