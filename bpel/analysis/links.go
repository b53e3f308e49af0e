package analysis

import "github.com/segno/segno/bpel/document"

// repeatable are the constructs that may run more than once, so that no link can cross their boundaries.
var repeatable = []string{"while", "repeatUntil", "forEach", "eventHandlers", "compensationHandler"}

// A link is a declaration with the source and target elements that name it.
type link struct {
	declaration      *document.Element
	sources, targets []*document.Element
}

// activityOf returns the activity of a source or target.
func activityOf(end *document.Element) *document.Element { return end.Parent.Parent }

// links checks SA00064 to SA00071, and returns the links.
func (c *checker) links() []*link {
	var links []*link
	byDeclaration := map[*document.Element]*link{}
	confined := map[string]*document.Element{} // a repeatable construct that has a link of each name in it
	for _, flow := range c.all("flow") {
		declarations := flow.All("links", "link")
		c.unique(64, declarations, "name", "the flow already has a link %q")
		for _, declaration := range declarations {
			if flow.Declared("link", declaration.Attr("name")) == declaration {
				byDeclaration[declaration] = &link{declaration: declaration}
				links = append(links, byDeclaration[declaration])
			}
			if construct := flow.Enclosing(repeatable...); construct != nil {
				confined[declaration.Attr("name")] = construct
			}
		}
	}
	for _, e := range c.elements {
		if !e.IsActivity() {
			continue
		}
		sources, targets := e.All("sources", "source"), e.All("targets", "target")
		c.unique(68, sources, "linkName", "the activity is already the source of the link %q")
		c.unique(69, targets, "linkName", "the activity is already the target of the link %q")
		for _, end := range append(sources, targets...) {
			switch l := byDeclaration[end.Link()]; {
			case l == nil && end.Attr("linkName") != "":
				c.undeclaredLink(end, confined[end.Attr("linkName")])
			case l == nil:
			case end.Is("source"):
				l.sources = append(l.sources, end)
			default:
				l.targets = append(l.targets, end)
			}
		}
	}
	joined := map[[2]*document.Element]*link{}
	for _, l := range links {
		c.linkEnds(l, "source", l.sources)
		c.linkEnds(l, "target", l.targets)
		c.linkBoundaries(l)
		if len(l.sources) == 0 || len(l.targets) == 0 {
			continue
		}
		pair := [2]*document.Element{activityOf(l.sources[0]), activityOf(l.targets[0])}
		if first := joined[pair]; first != nil {
			c.error(67, l.declaration, "the links %q and %q join the same two activities; keep one", first.name(), l.name())
		}
		joined[pair] = l
	}
	return links
}

func (c *checker) undeclaredLink(end, construct *document.Element) {
	c.errorAt(65, end, "linkName", "no flow around this activity declares a link %q", end.Attr("linkName"))
	if construct != nil && !construct.Contains(end) {
		c.errorAt(70, end, "linkName", "the link %q is declared in the <%s> at line %d, and cannot cross its boundary", end.Attr("linkName"), construct.Kind, construct.Pos.Line)
	}
}

func (l *link) name() string { return l.declaration.Attr("name") }

func (c *checker) linkEnds(l *link, kind string, ends []*document.Element) {
	if len(ends) == 0 && !c.Abstract {
		c.error(66, l.declaration, "the link %q has no %s", l.name(), kind)
	}
	for _, end := range ends[min(1, len(ends)):] {
		c.error(66, end, "the link %q already has a %s, at line %d", l.name(), kind, ends[0].Pos.Line)
	}
}

func (c *checker) linkBoundaries(l *link) {
	flow := l.declaration.Parent.Parent
	for _, ends := range [][]*document.Element{l.sources, l.targets} {
		for _, end := range ends {
			for e := activityOf(end).Parent; e != flow; e = e.Parent {
				switch {
				case e.Is(repeatable...):
					c.error(70, end, "the link %q is declared outside the <%s> at line %d, and cannot cross its boundary", l.name(), e.Kind, e.Pos.Line)
				case e.Is("catch", "catchAll", "terminationHandler"):
					c.linkOfHandler(l, end, e)
				}
			}
		}
	}
}

// linkOfHandler checks the end of a link that lies in a fault or termination handler, if the other end does not.
func (c *checker) linkOfHandler(l *link, end, handler *document.Element) {
	others := l.sources
	if end.Is("source") {
		others = l.targets
	}
	switch {
	case len(others) == 0 || handler.Contains(others[0]):
	case end.Is("target"):
		c.error(71, end, "the link %q enters the <%s> at line %d; a link may only leave it", l.name(), handler.Kind, handler.Pos.Line)
	case ownerOf(handler).Contains(others[0]):
		c.error(71, end, "the link %q leaves a <%s>, so its target must be outside that handler's scope", l.name(), handler.Kind)
	}
}
