package analysis

import "github.com/segno/segno/bpel/document"

// compensating are the handlers that may compensate: the standard's FCT-handlers.
var compensating = []string{"catch", "catchAll", "compensationHandler", "terminationHandler"}

// enclosures are what a scope can be immediately enclosed in (12.4.3).
var enclosures = append([]string{"process", "scope"}, compensating...)

// ownerOf returns the process, scope or invoke whose handler this is.
func ownerOf(handler *document.Element) *document.Element {
	return handler.Enclosing("process", "scope", "invoke")
}

func hasHandler(e *document.Element) bool {
	return e.Child("compensationHandler") != nil || e.Child("faultHandlers") != nil || e.Child("catch") != nil || e.Child("catchAll") != nil
}

// isScope reports whether an element is a scope, or an invoke that its handlers make one.
func isScope(e *document.Element) bool { return e.Is("scope") || e.Is("invoke") && hasHandler(e) }

// An enclosedName is the name of an activity in what immediately encloses it.
type enclosedName struct {
	enclosure *document.Element
	name      string
}

// compensation checks SA00007, SA00008, SA00077 to SA00079, and SA00092.
func (c *checker) compensation() {
	named := c.scopeNames()
	// A scope with no handler is still worth compensating if its default handler has work to do.
	holdsHandler := map[*document.Element]bool{}
	for _, handler := range c.all("compensationHandler") {
		owner := handler.Parent
		if outer := owner.Enclosing(enclosures...); outer.Is(compensating...) {
			c.error(79, handler, "this <%s> is outermost in the <%s> at line %d, so nothing could run its compensation handler", owner.Kind, outer.Kind, outer.Pos.Line)
		}
		for e := owner; e.Is("scope", "invoke") && !holdsHandler[e]; e = e.Enclosing(enclosures...) {
			holdsHandler[e] = true
		}
	}
	for _, e := range c.all("compensate") {
		if e.Enclosing(compensating...) == nil {
			c.error(8, e, "<compensate> can only stand in a fault, compensation or termination handler")
		}
	}
	for _, e := range c.all("compensateScope") {
		handler, name := e.Enclosing(compensating...), e.Attr("target")
		if handler == nil {
			c.error(7, e, "<compensateScope> can only stand in a fault, compensation or termination handler")
			continue
		}
		switch target := named[enclosedName{ownerOf(handler), name}]; {
		case name == "":
		case target == nil:
			c.breaks([]Rule{77, 78}, e, "target", "no scope or invoke named %q is immediately enclosed in the <%s> whose handler this is", name, ownerOf(handler).Kind)
		case !target.Is("scope", "invoke"):
			c.breaks([]Rule{77, 78}, e, "target", "%q is the <%s> at line %d; only a scope or an invoke can be compensated", name, target.Kind, target.Pos.Line)
		case !hasHandler(target) && !holdsHandler[target] && !c.Abstract:
			c.errorAt(78, e, "target", "the <%s> %q, at line %d, has no fault handler and no compensation handler", target.Kind, name, target.Pos.Line)
		}
	}
}

// scopeNames checks SA00092, and returns the activities that have names. A scope goes before others of its name.
func (c *checker) scopeNames() map[enclosedName]*document.Element {
	named := map[enclosedName]*document.Element{}
	for _, e := range c.elements {
		if !e.IsActivity() || e.Attr("name") == "" {
			continue
		}
		key := enclosedName{e.Enclosing(enclosures...), e.Attr("name")}
		switch other := named[key]; {
		case !isScope(other):
			named[key] = e
		case isScope(e):
			c.errorAt(92, e, "name", "the <%s> at line %d, in the same scope, is named %q too", other.Kind, other.Pos.Line, key.name)
		}
	}
	return named
}
