package generate

import "fmt"

func (g *generator) scope(c context) *activity { return g.scopeOf(c, nil) }

// scopeOf makes a scope whose body begins with what first makes, if that is not nil.
func (g *generator) scopeOf(c context, first func(context) []any) *activity {
	a, c := c.add()
	place := c.place
	c = g.enter(c, "s", ".${now()}")
	c.offer()
	c.variables = fields("place", place, "run", "${run}"+c.path)
	c.path, c.place = "", "${place}"
	a.set("scope", c.site.Name).set("variables", c.variables)
	if g.mishap() {
		c.variables.set("broken", "${input.missing}")
	}
	g.onFault(a.object, 10)
	// Nothing can come before a start activity, and it waits.
	atomic := g.business && first == nil && g.uses("atomic", 25)
	if !c.isolated && !c.atomic && g.uses("isolated", 20) {
		a.set("isolated", true)
		c.isolated, c.site.Isolated = true, true
	}
	if !atomic && !c.atomic && g.uses("timeout", 12) {
		a.set("timeout", g.duration())
	}
	if !c.atomic && g.uses("retry", 18) {
		a.set("retry", g.retry())
	}
	if g.uses("messageExchanges", 15) {
		c.exchanges = with(c.exchanges, g.newName("x"))
		a.set("messageExchanges", c.exchanges[len(c.exchanges)-1])
	}
	if g.uses("correlationSets", 18) {
		own := g.declareSet(a, c.site.Name+"set", "part", g.part(c))
		if c.sets = with(c.sets, own); first == nil && !g.mishap() {
			first = func(c context) []any { return []any{g.initiation(c, own)} }
		}
	}
	if atomic {
		a.set("do", g.body(g.atomicBody(c, a), first))
	} else if a.set("do", g.body(c, first)); !c.atomic {
		g.eventHandlers(c, a)
	}
	g.faultHandlers(c, a)
	if g.uses("terminationHandler", 25) {
		a.set("terminationHandler", g.handlerBody(c, Stopped, c.mark(Stopped)).list)
	}
	switch {
	case g.Chance(5):
		a.set("final", true)
		c.site.keeps = true
	case g.Chance(40):
		c.place = "${run}"
		a.set("compensationHandler", g.handlerBody(c, Undone, c.mark(Undone)).list)
	}
	return a
}

func (g *generator) retry() *object {
	retry := fields("attempts", g.value(2+g.IntN(2)))
	if g.Chance(30) {
		retry.set("delay", g.duration()).set("maxDelay", "3s")
	}
	if g.Chance(30) {
		retry.set("on", []any{"red", "timeout"})
	}
	return retry
}

func (g *generator) eventHandlers(c context, owner *activity) {
	var handlers []any
	for len(handlers) < 3 && g.left > 0 && g.uses("eventHandlers", 15) {
		c.site.Unsure = true
		if g.Chance(50) {
			handlers = append(handlers, g.onEvent(c))
		} else {
			handlers = append(handlers, g.onAlarm(c))
		}
	}
	if handlers != nil {
		owner.set("eventHandlers", handlers)
	}
}

func (g *generator) enterEvent(c context, suffix string) context {
	c = g.enter(c.sealed(), "e", suffix)
	c.site.Event, c.site.transparent, c.variables = true, true, nil
	return c
}

func (g *generator) onEvent(c context) *object {
	message := g.newName("event")
	c = g.enterEvent(c, ".${"+message+".token}")
	in := g.inbound(c, "onEvent")
	return in.set("into", message).set("do", g.body(c, func(c context) []any { return g.answer(c, in) }))
}

func (g *generator) onAlarm(c context) *object {
	if g.Chance(50) {
		return fields("onAlarm", g.when(), "do", g.body(g.enterEvent(c, ""), nil))
	}
	// Nothing that a firing is given tells it from the others, so it takes a number in a scope of its own.
	number := g.newName("t")
	c = g.enterEvent(c, ".${"+number+"}")
	c.site.transparent, c.variables = false, fields(number, 0)
	when := fields("repeatEvery", g.value(fmt.Sprint(2+g.IntN(4), "s")))
	if g.Chance(50) {
		when.set("for", g.duration())
	}
	takeNumber := func(context) []any {
		return []any{fields("assign", fields("n", "${n + 1}", number, "${n}"))}
	}
	return fields("onAlarm", when, "do", []any{fields("scope", nil, "variables", c.variables, "do", g.body(c, takeNumber))})
}
