package dsl

import "github.com/segno/segno/dsl/source"

// checkLinkBoundaries refuses links that cross what runs any number of times, and links into handlers.
// Each is reported at its end inside, and then has no part in the order of activities.
func (c *compiler) checkLinkBoundaries() {
	type ends struct{ source, target *Activity }
	joined := map[ends]*writtenLink{}
	var sound []*writtenLink
	for _, link := range c.links {
		sourceOK := c.staysInside(link, link.Source, link.sourcePos, "leave") && c.leavesScope(link)
		targetOK := c.staysInside(link, link.Target, link.targetPos, "enter") && c.entersNoHandler(link)
		if !sourceOK || !targetOK {
			c.linksBroken = true
			continue
		}
		sound = append(sound, link)
		if link.After {
			continue
		}
		if other := joined[ends{link.Source, link.Target}]; other != nil {
			c.errorf(link.targetPos, "%s is a duplicate: %s has the same source and the same target", link.title(), other.title()).
				Suggestion = "keep one link, and combine the conditions"
		}
		joined[ends{link.Source, link.Target}] = link
	}
	c.links = sound
}

// boundary names the loop or handler that a is the inside of, if no link may cross it in either direction.
func (c *compiler) boundary(a *Activity) string {
	switch a.Parent.Kind.(type) {
	case *While, *RepeatUntil, *ForEach:
		return c.written[a.Parent].form.what + " loop"
	}
	switch {
	case hasRole(a, EventScope):
		return "an event handler (eventHandlers)"
	case hasRole(a, CompensationScope):
		return "a compensation handler (compensationHandler)"
	}
	return ""
}

func (c *compiler) staysInside(link *writtenLink, end *Activity, pos source.Pos, verb string) bool {
	for a := end; a != link.Flow; a = a.Parent {
		if what := c.boundary(a); what != "" {
			c.errorf(pos, "%s cannot %s %s: a link that is used inside must not cross its boundary, and is declared by a flow inside it",
				link.title(), verb, what).Suggestion = "put the link's end on the whole loop or scope"
			return false
		}
	}
	return true
}

func handlerTitle(a *Activity) string {
	if hasRole(a, FaultScope) {
		return "a fault handler (faultHandlers)"
	}
	return "a termination handler (terminationHandler)"
}

func (c *compiler) entersNoHandler(link *writtenLink) bool {
	for a := link.Target; !c.contains(a, link.Source); a = a.Parent {
		if hasRole(a, FaultScope, TerminationScope) {
			c.errorf(link.targetPos, "%s cannot enter %s: a link may leave such a handler, but not cross into it", link.title(), handlerTitle(a))
			return false
		}
	}
	return true
}

func (c *compiler) leavesScope(link *writtenLink) bool {
	for a := link.Source; !c.contains(a, link.Target); a = a.Parent {
		if hasRole(a, FaultScope, TerminationScope) && c.contains(a.Parent, link.Target) {
			c.errorf(link.sourcePos, "%s leaves %s, so its target must be outside the handler's own scope", link.title(), handlerTitle(a))
			return false
		}
	}
	return true
}
