package generate

import "fmt"

// What a process with the business extensions needs from outside.
const (
	// OtherPartner is only sent to.
	OtherPartner = "q"
	// Callee and Microflow are the processes that it calls, with what an invoke sends, and Decision its table.
	Callee    = "callee"
	Microflow = "micro"
	Decision  = "table"
	// Table is the file of that table. It has no rule for one input in three.
	Table = "segno: 1\ndecision: table\ninputs: {k: input % 3}\nrules: [{when: {k: 0}, then: 1}, {when: {k: 1}, then: 2}]\n"
	// Tally is a variable of the process. Only atomic scopes change it, each time sending its new value as the field
	// tally, and recording that as a milestone. Every other send has the value that it saw, as the field seen.
	Tally = "tally"
)

// The candidates of each task are the group Clerks, but for the person Excluded; it escalates to Boss.
const (
	Clerks   = "clerks"
	Excluded = "eve"
	Boss     = "boss"
)

func (g *generator) send(c context) []any {
	to := oneOf(g.dice, Partner, OtherPartner) + "." + g.newName("send")
	if !c.atomic {
		a, _ := c.add("send", to, "with", g.value(fields("seen", "${"+Tally+"}")))
		return []any{a}
	}
	if c.later {
		return []any{fields("send", to, "with", fields("id", 1))}
	}
	return []any{
		fields("assign", fields(Tally, "${"+Tally+" + 1}")),
		fields("send", to, "with", fields(Tally, "${"+Tally+"}")),
		fields("milestone", Tally, "with", "${"+Tally+"}"),
	}
}

// instant makes an activity of the extensions that does not wait.
func (g *generator) instant(c context) *activity {
	a, _ := c.add("decide", Decision, "with", "${n}", "into", g.newName("decided"))
	if g.Chance(50) {
		a.object = fields("call", oneOf(g.dice, Callee, Microflow), "autonomy", "peer", "detach", true, "with", fields("id", 1))
	}
	return a
}

// atomicBody makes the scope atomic, and returns the context of its body.
func (g *generator) atomicBody(c context, a *activity) context {
	a.set("atomic", true)
	body, c := c.enclose()
	body.exitOnly = true
	c.atomic, c.later, c.handler, c.site.Unsure = true, false, nil, true
	return c
}

// atomically makes an atomic scope around an activity. If that aborts, the activity is done without it.
func (g *generator) atomically(c context, activity *object) *object {
	c.atomic, c.later = true, false
	body := append([]any{activity}, g.send(c)...)
	if g.Chance(50) {
		body = append(body, fields("throw", "aborted"))
	}
	return fields("scope", nil, "atomic", true, "do", body, "faultHandlers", []any{fields("catch", "aborted", "do", []any{activity})})
}

func (g *generator) join(c context, flow *activity) (simple bool) {
	join := oneOf(g.dice, "all", "any", "race")
	if flow.set("join", join); join != "any" {
		return false
	}
	c.site.Lingers = true
	// Losers that outlast their round would read the next round's counter, and so take its runs for their own.
	return c.rounds != ""
}

// simpleSteps makes a branch that has no site.
func (g *generator) simpleSteps(c context) []any {
	var steps []any
	if !c.atomic {
		steps = append(steps, g.wait(c))
	}
	return append(append(steps, g.send(c)...), g.trifle(c))
}

func (g *generator) onFault(a *object, percent int) {
	if g.business && g.uses("onFault", percent) {
		a.set("onFault", oneOf(g.dice, "suspend", "suspend", "suspend", "propagate"))
	}
}

func (g *generator) subprocess(c context) *activity {
	a, c := c.add()
	c = g.enter(c, "c", "")
	a.object = fields("call", oneOf(g.dice, Callee, Callee, Callee, Microflow), "name", c.site.Name, "with", g.request(c).set("site", c.site.Name))
	if g.Chance(20) {
		a.set("autonomy", "peer")
	}
	if g.Chance(20) {
		a.set("retry", g.retry())
	}
	if g.Chance(25) {
		a.set("timeout", g.duration())
	}
	g.callHandlers(c, a, 25, "token")
	return a
}

func (g *generator) task(c context) *activity {
	a, c := c.add()
	c = g.enter(c, "c", "")
	a.object = fields("task", c.site.Name, "name", c.site.Name, "with", g.request(c), "candidates", g.value(Clerks), "exclude", Excluded)
	if g.Chance(40) {
		a.set("timeout", g.duration())
	}
	if g.Chance(40) {
		a.set("escalate", fields("after", g.duration(), "to", Boss))
	}
	if g.Chance(30) {
		remind := fields("send", fmt.Sprint(OtherPartner, ".", g.newName("remind")), "with", fields("task", "${task.id}"))
		a.set("eventHandlers", []any{fields("onAlarm", fields("repeatEvery", "2s"), "do", []any{remind})})
	}
	g.callHandlers(c, a, 40, "data.token")
	return a
}
