package dsl

import (
	"cmp"
	"slices"

	"github.com/segno/segno/dsl/source"
)

// writtenLink is a link with the positions of its declaration and its ends.
type writtenLink struct {
	*Link
	pos, sourcePos, targetPos source.Pos
	// misspelt is true if an end that is reported as unknown was probably meant for this link.
	misspelt bool
}

// title is how errors speak of the link.
func (l *writtenLink) title() string {
	if l.After {
		return "the link made by " + shorten(l.Name)
	}
	return `the link "` + shorten(l.Name) + `"`
}

func (r *resolver) addLink(a *Activity, name string, pos source.Pos) *writtenLink {
	flow := a.Kind.(*Flow)
	link := &writtenLink{Link: &Link{Name: name, Flow: a, Index: len(flow.Links)}, pos: pos}
	flow.Links = append(flow.Links, link.Link)
	r.links = append(r.links, link)
	return link
}

func (r *resolver) declareLinks(flow *Activity, n *source.Node) {
	for _, name := range r.names(n, "a link") {
		r.visibleLinks.declare(name.Text, r.addLink(flow, name.Text, name.Pos))
	}
}

// linkEnds resolves the link keys of an activity.
func (r *resolver) linkEnds(a *Activity, f *fields) {
	targets := r.names(f.get("targets"), "a link")
	for _, name := range targets {
		if link := r.link(name, "targets"); link != nil && r.isFree(link, link.Target, name, "target") {
			link.Target, link.targetPos = a, name.Pos
			a.Targets = append(a.Targets, link.Link)
		}
	}
	r.joinCondition(a, f, targets)
	for _, name := range r.names(f.get("after"), "an activity") {
		r.after(a, name)
	}

	conditions := map[*source.Node]*source.Node{}
	for _, e := range entriesOf(f.get("sources")) {
		if aCondition.fits(e.Value) {
			conditions[e.Key] = e.Value
		} else if e.Value.Kind != source.Null {
			r.errorf(e.Key.Pos, "the condition of the link %q must be an expression, not %s", shorten(e.Key.Text), describe(e.Value))
		}
	}
	for _, name := range r.names(f.get("sources"), "a link") {
		condition := r.condition(conditions[name])
		if link := r.link(name, "sources"); link != nil && r.isFree(link, link.Source, name, "source") {
			link.Source, link.sourcePos, link.Condition = a, name.Pos, condition
			a.Sources = append(a.Sources, link.Link)
		}
	}
}

func (r *resolver) link(name *source.Node, key string) *writtenLink {
	link := r.visibleLinks.lookup(name.Text)
	if link == nil {
		r.linksBroken = true
		near := r.unknown(name.Pos, "link", name.Text,
			"a link in "+key+" must be declared under links of a flow around this activity", r.visibleLinks.names)
		if near != "" {
			r.visibleLinks.lookup(near).misspelt = true
		}
	}
	return link
}

func (r *resolver) isFree(link *writtenLink, taken *Activity, name *source.Node, end string) bool {
	if taken != nil {
		r.errorf(name.Pos, "%s already has a %s, on line %d: a link has exactly one source and one target, not two %[2]ss",
			link.title(), end, taken.Pos.Line).Suggestion = "declare a second link"
	}
	return taken == nil
}

func (r *resolver) joinCondition(a *Activity, f *fields, targets []*source.Node) {
	n := f.get("joinCondition")
	if n == nil {
		return
	}
	if len(targets) == 0 {
		if !f.isRefused("targets") {
			r.errorf(f.pos("joinCondition"), "a joinCondition needs targets: it is a condition over the names of the links in its activity's targets")
		}
		return
	}
	var links chain[bool]
	for _, name := range targets {
		links.declare(name.Text, true)
	}
	a.JoinCondition = r.program(n, view{declared: links.lookup, names: links.names, rule: "a joinCondition sees only the links in its own activity's targets"})
}

// after links the named activity to a, in the nearest flow that has both inside it.
func (r *resolver) after(a *Activity, name *source.Node) {
	for flow := a.Parent; flow != nil; flow = flow.Parent {
		if _, ok := flow.Kind.(*Flow); !ok {
			continue
		}
		found := r.namedInside(flow, name.Text)
		if len(found) == 2 && slices.Contains(found, a) {
			found = slices.DeleteFunc(slices.Clone(found), func(b *Activity) bool { return b == a })
		}
		switch len(found) {
		case 0:
			continue
		case 1:
			link := r.addLink(flow, "after: "+name.Text, name.Pos)
			link.After, link.Source, link.Target = true, found[0], a
			link.sourcePos, link.targetPos = r.written[found[0]].pos("name"), name.Pos
			a.Targets, found[0].Sources = append(a.Targets, link.Link), append(found[0].Sources, link.Link)
		default:
			r.linksBroken = true
			r.errorf(name.Pos, "after: %s is ambiguous: the activities on lines %d and %d both have that name, which must be unique in the flow",
				shorten(name.Text), found[0].Pos.Line, found[1].Pos.Line)
		}
		return
	}
	r.linksBroken = true
	if others := r.named[name.Text]; len(others) > 0 {
		r.errorf(name.Pos, "after: %s makes a link, so this activity and %[1]q (line %d) must be inside one flow", shorten(name.Text), others[0].Pos.Line)
		return
	}
	r.unknown(name.Pos, "activity", name.Text, "after takes the name of another activity inside the same flow", r.activityNames)
}

// namedInside returns the activities of that name that lie strictly inside a.
func (c *compiler) namedInside(a *Activity, name string) []*Activity {
	all := c.named[name]
	byID := func(b *Activity, id int) int { return cmp.Compare(b.ID, id) }
	from, _ := slices.BinarySearchFunc(all, a.ID+1, byID)
	to, _ := slices.BinarySearchFunc(all, c.last[a.ID]+1, byID)
	return all[from:to]
}

// finishLinks drops the links that lack an end, and notes on the others what they leave and enter.
func (r *resolver) finishLinks() {
	r.links = slices.DeleteFunc(r.links, func(link *writtenLink) bool {
		var missing []string
		if link.Source == nil {
			missing = append(missing, "no source")
		}
		if link.Target == nil {
			missing = append(missing, "no target")
		}
		if missing != nil && !link.misspelt && !r.lost.words[link.Name] {
			r.errorf(link.pos, "%s has %s: exactly one activity inside the flow must list it under sources, and one under targets",
				link.title(), list(missing, "and"))
		}
		r.linksBroken = r.linksBroken || missing != nil
		return missing != nil
	})
	for _, link := range r.links {
		for a := link.Source; a != link.Flow; a = a.Parent {
			a.Exits = append(a.Exits, link.Link)
			if s, ok := a.Kind.(*Scope); ok && (s.Isolated || s.Atomic || s.Retry != nil) && a != link.Source && !r.contains(a, link.Target) {
				link.HeldBy = a
			}
		}
		for a := link.Target.Parent; !r.contains(a, link.Source); a = a.Parent {
			if s, ok := a.Kind.(*Scope); ok && s.Isolated {
				s.Entries = append(s.Entries, link.Link)
			}
		}
	}
}
