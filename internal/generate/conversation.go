package generate

import "fmt"

// set is a correlation set. Its key is in the field of its own name, or else in one that every kind of message has.
type set struct {
	name, field string
	keys        *object
	// part is the template of the key that the process's own calls give it.
	part any
}

func (g *generator) declareSet(owner *activity, name, field string, part any) *set {
	s := &set{name: name, field: field, keys: fields(), part: part}
	owner.set("correlationSets", fields(name, s.keys))
	return s
}

// use gives the set a key for a kind of message, and returns its name.
func (s *set) use(kind string) string {
	s.keys.set(kind, "message."+s.name+" ?? message."+s.field)
	return s.name
}

func (g *generator) part(c context) any {
	if c.iterationNumber != "" && g.Chance(80) {
		return c.iterationNumber
	}
	return 1 + g.IntN(Parts)
}

type operation struct {
	name    string
	request bool
}

func (g *generator) newOperation(request bool) operation {
	name, options := g.newName("m"), fields("reply", request, "hold", "10s")
	if g.Chance(30) {
		options.set("id", "message.event")
	}
	if g.Chance(15) {
		options.set("when", "message.wanted")
	}
	g.operations.set(name, options)
	g.process.Operations = append(g.process.Operations, name)
	return operation{name, request}
}

// inbound is a receive, an onMessage or an onEvent.
type inbound struct {
	*object
	operation operation
	exchange  string
}

func (g *generator) inbound(c context, key string) inbound {
	var in inbound
	if len(g.received) > 0 && g.Chance(20) {
		in.operation = oneOf(g.dice, g.received...)
	} else {
		in.operation = g.newOperation(g.Chance(45))
		g.received = append(g.received, in.operation)
	}
	in.object = fields(key, in.operation.name, "correlate", "instance")
	if !g.Chance(20) {
		sets := fields(c.sets[len(c.sets)-1].use(in.operation.name), oneOf(g.dice, "match", "match", "join"))
		if g.Chance(30) {
			sets.set(oneOf(g.dice, c.sets...).use(in.operation.name), "match")
		}
		in.set("correlate", sets)
	}
	if in.operation.request {
		if len(c.exchanges) > 0 && g.Chance(60) {
			in.exchange = oneOf(g.dice, c.exchanges...)
			in.set("messageExchange", in.exchange)
		}
		for s := c.site; s != nil; s = s.Parent {
			s.Unsure = true
		}
	}
	return in
}

// answer makes what follows the receipt of a request: maybe some work, and nearly always the reply.
func (g *generator) answer(c context, in inbound) []any {
	var list []any
	if in.operation.request && g.Chance(50) {
		list = g.list(c)
	}
	if in.operation.request && !g.mishap() {
		reply := g.reply(c, in)
		if g.business && g.Chance(30) {
			reply = g.atomically(c, reply)
		}
		list = append(list, reply)
	}
	return list
}

func (g *generator) reply(c context, in inbound) *object {
	reply := fields("reply", in.operation.name, "with", g.value(fields("id", "${input.id}")))
	if in.exchange != "" {
		reply.set("messageExchange", in.exchange)
	}
	if g.Chance(15) {
		reply.set("fault", "red")
	}
	if g.Chance(15) {
		reply.set("correlate", c.sets[0].use(in.operation.name+".reply"))
	}
	return reply
}

func (g *generator) receive(c context) []any {
	in := g.inbound(c, "receive")
	a, _ := c.add()
	a.object = in.object
	return append([]any{a}, g.answer(c, in)...)
}

func (g *generator) pick(c context) *activity {
	a, c := c.add()
	var arms []any
	for range 1 + g.IntN(2) {
		in := g.inbound(c, "onMessage")
		arms = append(arms, in.set("do", append(g.answer(c, in), g.list(c)...)))
	}
	for range g.IntN(3) {
		arms = append(arms, fields("onAlarm", g.when(), "do", g.list(c)))
	}
	a.set("pick", arms)
	return a
}

// initiation makes an activity that initiates a set.
func (g *generator) initiation(c context, s *set) *object {
	if c.atomic || g.business && g.Chance(30) {
		to := Partner + "." + g.newName("send")
		return g.atomically(c, fields("send", to, "with", g.request(c), "correlate", fields(s.use(to), "initiate")))
	}
	if s.field == "part" && g.Chance(30) {
		operation := g.newOperation(false)
		return fields("receive", operation.name, "correlate", fields(s.use(operation.name), oneOf(g.dice, "join", "initiate")))
	}
	c = g.enter(c, "c", "")
	return g.call(c).set("correlate", fields(s.use(Partner+"."+c.site.Name), "initiate"))
}

// call makes the invoke of the context's site.
func (g *generator) call(c context) *object {
	return fields("invoke", Partner+"."+c.site.Name, "with", g.request(c))
}

func (g *generator) request(c context) *object {
	return fields("id", "${input.id}", "part", c.sets[len(c.sets)-1].part, "path", c.path, "place", c.place)
}

func (g *generator) plainInvoke(c context) *object { return g.call(g.enter(c, "c", "")) }

func (g *generator) invoke(c context) *activity {
	a, c := c.add()
	c = g.enter(c, "c", "")
	a.object = g.call(c).set("name", c.site.Name)
	kind := Partner + "." + c.site.Name
	if g.Chance(20) {
		a.set("retry", g.retry())
	}
	if g.Chance(20) {
		a.set("timeout", g.duration())
	}
	if g.Chance(10) {
		a.set("correlate", oneOf(g.dice, c.sets[0], c.sets[len(c.sets)-1]).use(kind))
	}
	if g.Chance(10) {
		a.set("correlateResponse", c.sets[len(c.sets)-1].use(kind+".response"))
	}
	g.onFault(a.object, 10)
	g.callHandlers(c, a, 70, "token")
	return a
}

// callHandlers gives handlers to an invoke, a call or a task, whose result has its token at a path.
func (g *generator) callHandlers(c context, a *activity, compensable int, token string) {
	if g.left > 0 && g.Chance(40) {
		g.faultHandlers(c, a)
	}
	if c.handler == nil && g.Chance(compensable) || g.left > 0 && g.Chance(20) {
		c.offer()
		c.site.Compensable = true
		answer := g.newName("answer")
		// Loop counters will have moved on by then, so the handler takes its path from what the call sent.
		c.path, c.variables = fmt.Sprintf("${request.path}.${%s.%s}", answer, token), nil
		c.place = "${run}" + c.path
		mark := fields("log", fmt.Sprintf("%s ${run}%s ${%s.%s}", Undone, c.path, answer, token))
		a.set("into", answer).set("compensationHandler", g.handlerBody(c, Undone, mark).list)
	}
}
