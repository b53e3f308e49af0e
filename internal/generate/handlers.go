package generate

// handler is a fault, compensation or termination handler that is being made.
type handler struct {
	owner       *Site
	list        []any
	compensates bool
	// thorough is true if it compensates everything before it does anything else.
	thorough bool
}

func (g *generator) faultHandlers(c context, owner *activity) {
	if !g.uses("faultHandlers", 25) {
		return
	}
	var catches []any
	add := func(key string, catch *object) {
		h := g.handlerBody(c, Caught, c.mark(Caught))
		if catch.set(key, h.list); !h.compensates {
			catch.set("keep", true)
		}
		catches = append(catches, catch)
	}
	if g.Chance(50) {
		catch := fields("catch", oneOf(g.dice, []any{"red"}, []any{"blue", "timeout"}, []any{"unavailable", "correlationViolation"}))
		if g.Chance(30) {
			catch.set("when", g.condition())
		}
		add("do", catch)
	}
	if catches == nil || g.Chance(50) {
		add("catchAll", fields())
	}
	owner.set("faultHandlers", catches)
}

// handlerBody makes a handler of the context's site, which begins with a mark.
func (g *generator) handlerBody(c context, kind MarkKind, mark *object) *handler {
	h := &handler{owner: c.site, list: []any{mark}}
	part, c := c.enclose()
	part.sealed, part.handler = kind == Undone, true
	c = g.enter(c, string(kind), "")
	c.handler, c.inFault, c.later = h, kind == Caught, c.later || kind == Undone
	// What a fault handler does can be undone in its turn. What the others do stands.
	c.site.keeps = !c.inFault
	if g.Chance(65) {
		// If one of these fails, the undo is still owed.
		if g.Chance(15) && !c.atomic {
			h.list = append(h.list, g.plainInvoke(c))
		} else if g.uses("a mishap before compensate", 15) {
			h.list = append(h.list, fields("assign", fields("n", "${input.missing}")))
		}
		h.list, h.compensates, h.thorough = append(h.list, "compensate"), true, true
	} else {
		h.owner.keeps = true
		for len(h.owner.inner) > 0 && g.Chance(40) {
			h.list = append(h.list, g.compensate(c))
		}
	}
	if g.left < 4 && g.spare > 0 && g.Chance(50) {
		g.spare--
		g.left = 3 + g.IntN(6)
	}
	if g.Chance(70) {
		h.list = append(h.list, g.list(c)...)
	}
	if c.inFault && g.Chance(25) {
		h.list = append(h.list, "rethrow")
	}
	return h
}

func (g *generator) compensate(c context) *activity {
	h := c.handler
	if h == nil && c.atomic {
		return g.trifle(c)
	} else if h == nil {
		return g.invoke(c)
	}
	a, _ := c.add("compensate", nil)
	if len(h.owner.inner) > 0 && g.Chance(60) {
		a.set("compensate", oneOf(g.dice, h.owner.inner...))
	}
	h.compensates = true
	h.owner.chooses = h.owner.chooses || !h.thorough
	return a
}
