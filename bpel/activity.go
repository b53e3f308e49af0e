package bpel

import (
	"slices"
	"strconv"
	"strings"

	"github.com/segno/segno/bpel/document"
	"github.com/segno/segno/bpel/layout"
)

// body translates the activity inside an element.
func (t *translator) body(e *document.Element) *layout.Node {
	if e.Activity() == nil {
		return layout.List(opaque("an activity"))
	}
	return layout.List(t.steps(e.Activity())...)
}

func (t *translator) sequence(e *document.Element) (steps []*layout.Node) {
	for _, child := range e.Activities() {
		steps = append(steps, t.steps(child)...)
	}
	return steps
}

// steps translates an activity into those that do its work one after another.
func (t *translator) steps(e *document.Element) []*layout.Node {
	defer func(suppressed bool, early *layout.Node) { t.suppressed, t.early = suppressed, early }(t.suppressed, t.early)
	t.early = layout.Map()
	links := t.links(e)
	beforeLinks := t.takeEarly()
	t.suppressJoinFailure(links, e)

	heading := layout.Map()
	if !e.Is("scope") {
		heading.Set("name", optional(t.label(e)))
	}
	heading.Set("description", t.description(e))
	comments := t.on(e)

	var steps []*layout.Node
	switch bare := links.IfAny() == nil; {
	case e.Is("sequence") && bare && heading.IfAny() == nil:
		steps = t.sequence(e)
	case e.Is("empty", "exit", "rethrow", "compensate") && bare && heading.IfAny() == nil:
		steps = []*layout.Node{layout.Text(e.Kind)}
	default:
		steps = t.activity(e, heading)
		steps = slices.Concat(t.takeEarly(), steps, beforeLinks)
		if !bare {
			steps = []*layout.Node{linked(single(steps), links)}
		}
	}
	comments = append(comments, t.within(e)...)
	if len(steps) == 0 {
		t.comments[e.Parent] = append(t.comments[e.Parent], comments...)
		return nil
	}
	steps[0].Comments = append(comments, steps[0].Comments...)
	if steps[0].Origin == nil {
		steps[0].Origin = e
	}
	return steps
}

// mayPrecedeStart reports whether a start activity lies beside an activity, or after it.
func (t *translator) mayPrecedeStart(e *document.Element) bool {
	return slices.ContainsFunc(t.starts, func(start *document.Element) bool {
		for branch := e; branch.Parent != nil; branch = branch.Parent {
			if around := branch.Parent; around.Contains(start) {
				before := around.Children[:slices.Index(around.Children, branch)]
				return around.Is("flow") || around.Is("sequence") && !slices.ContainsFunc(before, func(b *document.Element) bool { return b.Contains(start) })
			}
		}
		return false
	})
}

// activity translates an activity but for its links. heading has its name and description.
func (t *translator) activity(e *document.Element, heading *layout.Node) []*layout.Node {
	var n *layout.Node
	var after []*layout.Node
	switch e.Kind {
	case "receive":
		n, after = t.receive(e)
	case "reply":
		n = t.reply(e)
	case "invoke":
		return t.invoke(e, heading)
	case "assign":
		n = t.assign(e)
	case "validate":
		n = t.validate(e)
	case "throw":
		n = t.throw(e)
	case "wait":
		n = headed("wait", t.moment(e))
	case "sequence":
		n = headed("sequence", layout.List(t.sequence(e)...))
	case "flow":
		n = t.flow(e)
	case "if":
		n = t.choice(e)
	case "while", "repeatUntil":
		n = headed(e.Kind, t.condition(e.Child("condition"))).Set("do", t.body(e))
	case "forEach":
		n = t.forEach(e, heading)
	case "pick":
		n = t.pick(e)
	case "scope":
		n = headed("scope", nameOrNothing(t.label(e))).Merge(t.scope(e, nil))
	case "compensateScope":
		n = t.compensateScope(e)
	case "extensionActivity":
		n = headed("empty", layout.Bare(""))
		if t.mayPrecedeStart(e) {
			n = headed("sequence", layout.List()) // even an empty activity may not
		}
		n.Note(leftOut(e.Child("")))
	case "opaqueActivity":
		n = opaque("an activity")
	default:
		n = headed(e.Kind, layout.Bare(""))
	}
	return append([]*layout.Node{titled(n, heading)}, after...)
}

func headed(key string, value *layout.Node) *layout.Node { return layout.Map().Set(key, value) }

// titled puts more keys at the top of an activity: after its own key, unless a block hangs from that.
func titled(n, more *layout.Node) *layout.Node {
	at := 0
	for at < len(n.Keys()) && !n.Get(n.Keys()[at]).IsBlock() && (at == 0 || n.Keys()[at] == "name" || n.Keys()[at] == "description") {
		at++
	}
	if first := n.Keys()[0]; at == 1 && (first == "links" || first == "createInstance" || first == "validated") {
		at = 0
	}
	for i, key := range more.Keys() {
		n.Insert(at+i, key, more.Get(key))
	}
	return n
}

// linked adds the keys of links, which a reader should not have to look for below a block.
func linked(n, links *layout.Node) *layout.Node {
	if slices.ContainsFunc(n.Keys(), func(key string) bool { return n.Get(key).IsBlock() }) {
		return titled(n, links)
	}
	return n.Merge(links)
}

// single makes one activity of several.
func single(steps []*layout.Node) *layout.Node {
	if len(steps) == 1 {
		return steps[0]
	}
	return headed("sequence", layout.List(steps...))
}

func opaque(what string) *layout.Node { return headed("opaque", layout.Text(what)) }

// unfinished stands for an activity of an abstract process that lacks what it takes to write it.
func unfinished(e *document.Element) *layout.Node {
	words := []string{e.Kind}
	for _, a := range e.Attributes {
		if a.Name.Local != "name" {
			words = append(words, a.Name.String()+"="+a.Value)
		}
	}
	return opaque(strings.Join(words, " "))
}

func leftOut(extension *document.Element) string {
	if extension == nil {
		return "An empty extension is left out."
	}
	return "This extension is left out:\n" + strings.Join(appendProse(nil, withoutDeclarations(extension.Node(), nil)), "")
}

func optional(text string) *layout.Node {
	if text == "" {
		return nil
	}
	return layout.Text(text)
}

func nameOrNothing(name string) *layout.Node {
	if name == "" {
		return layout.Bare("")
	}
	return layout.Text(name)
}

func boolean(b bool) *layout.Node { return layout.Bare(strconv.FormatBool(b)) }

// flag is true, or is left out.
func flag(b bool) *layout.Node {
	if !b {
		return nil
	}
	return boolean(true)
}

// oneOrList is a list of names, in which one may stand alone.
func oneOrList(names []string) *layout.Node {
	if len(names) == 1 {
		return layout.Text(names[0])
	}
	return layout.Names(names...).IfAny()
}

func attributeOfEach(elements []*document.Element, attribute string) (values []string) {
	for _, e := range elements {
		if value := e.Attr(attribute); value != "" {
			values = append(values, value)
		}
	}
	return values
}

// has reports whether an element, or one inside it, is of a kind.
func has(e *document.Element, kind string) bool {
	for inner := range e.Walk() {
		if inner.Is(kind) {
			return true
		}
	}
	return false
}
