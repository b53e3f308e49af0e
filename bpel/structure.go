package bpel

import (
	"cmp"
	"slices"
	"strings"

	"github.com/segno/segno/bpel/document"
	"github.com/segno/segno/bpel/layout"
)

func (t *translator) flow(e *document.Element) *layout.Node {
	var branches []*layout.Node
	for _, child := range e.Activities() {
		if steps := t.steps(child); len(steps) > 0 {
			branches = append(branches, single(steps))
		}
	}
	if len(branches) == 0 {
		return headed("sequence", layout.List())
	}
	links := layout.Names(attributeOfEach(e.All("links", "link"), "name")...).IfAny()
	return layout.Map().Set("links", links.Note(t.within(e.Child("links"))...)).Set("flow", layout.List(branches...))
}

// links translates the ends of links that an activity has.
func (t *translator) links(e *document.Element) *layout.Node {
	n := layout.Map().Set("targets", oneOrList(attributeOfEach(e.All("targets", "target"), "linkName")))
	if join := e.Child("targets").Child("joinCondition"); join != nil {
		n.Set("joinCondition", t.condition(join))
	}
	sources := e.All("sources", "source")
	if len(e.All("sources", "source", "transitionCondition")) == 0 {
		return n.Set("sources", oneOrList(attributeOfEach(sources, "linkName")))
	}
	conditions := layout.Map()
	for _, source := range sources {
		condition := layout.Bare("")
		if written := source.Child("transitionCondition"); written != nil {
			condition = t.condition(written)
		}
		conditions.Set(source.Attr("linkName"), condition.Note(t.within(source)...))
	}
	return n.Set("sources", conditions)
}

// suppressJoinFailure writes that option where it differs from what the YAML inherits, and there is a join for it to affect.
func (t *translator) suppressJoinFailure(n *layout.Node, e *document.Element) {
	if wanted := e.Inherited("suppressJoinFailure"); wanted != t.suppressed && has(e, "targets") {
		n.Set("suppressJoinFailure", boolean(wanted))
		t.suppressed = wanted
	}
}

func (t *translator) choice(e *document.Element) *layout.Node {
	var cases []*layout.Node
	for _, branch := range append([]*document.Element{e}, e.All("elseif")...) {
		n := headed("when", t.condition(branch.Child("condition"))).Set("do", t.body(branch))
		cases = append(cases, n.Note(t.on(branch)...).Note(t.on(branch.Child("condition"))...))
	}
	if otherwise := e.Child("else"); otherwise != nil {
		cases = append(cases, headed("otherwise", t.body(otherwise)).Note(t.on(otherwise)...))
	}
	return headed("switch", layout.List(cases...))
}

// forEach merges the loop with its scope, and so completes the loop's heading.
func (t *translator) forEach(e *document.Element, heading *layout.Node) *layout.Node {
	scope := e.Child("scope")
	n := headed("forEach", layout.Text(t.variableName(cmp.Or(e.Attr("counterName"), "counter")))).
		Set("from", t.count(e.Child("startCounterValue"))).
		Set("to", t.count(e.Child("finalCounterValue"))).
		Set("parallel", flag(e.Yes("parallel")))
	if branches := e.Child("completionCondition").Child("branches"); branches != nil {
		n.Set("completeAfter", t.count(branches)).Set("successfulOnly", flag(branches.Yes("successfulBranchesOnly")))
	}
	if inner := t.label(scope); inner != "" && inner != t.label(e) {
		t.comments[scope] = append(t.comments[scope], "Each iteration is the scope "+inner+".")
	}
	if heading.Get("description") == nil {
		heading.Set("description", t.description(scope))
	}
	return n.Merge(t.scope(scope, t.counter(e)))
}

// counter gives a loop's variable its type, if the process changes or validates it.
func (t *translator) counter(loop *document.Element) *declarations {
	d, name := newDeclarations(), loop.Attr("counterName")
	for e := range loop.Walk() {
		written := []string{e.Attr("variables"), e.Attr("toVariable")}
		if e.Is("to") {
			written = append(written, e.Attr("variable"), strings.TrimPrefix(e.Expression(), "$"))
		}
		if v := e.Variable(name); v != nil && v.Declaration == loop && slices.Contains(strings.Fields(strings.Join(written, " ")), name) {
			d.types.Set(t.variableName(name), t.typeName(v.Type, loop))
			break
		}
	}
	return d
}

func (t *translator) pick(e *document.Element) *layout.Node {
	var arms []*layout.Node
	for _, arm := range e.All("onMessage") {
		n, parts := t.inbound(arm)
		arms = append(arms, n.Set("do", t.body(arm).Prepend(assigning(parts)...)).Note(t.within(arm)...))
	}
	for _, arm := range e.All("onAlarm") {
		arms = append(arms, headed("onAlarm", t.moment(arm)).Set("do", t.body(arm)).Note(t.within(arm)...))
	}
	return layout.Map().Set("createInstance", flag(t.creates(e))).Set("pick", layout.List(arms...))
}
