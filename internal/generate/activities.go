package generate

import "fmt"

// deepest bounds nesting, and with it the number of times that the innermost activity runs.
const deepest = 12

// kind is a way to make an activity, or a few that belong together.
type kind struct {
	weight int
	traits trait
	make   func(*generator, context) []any
}

type trait uint8

const (
	// nests: it has other activities inside.
	nests trait = 1 << iota
	waits
	business
)

var kinds []kind

// init breaks the cycle between the table and the functions in it.
func init() {
	one := func(f func(*generator, context) *activity) func(*generator, context) []any {
		return func(g *generator, c context) []any { return []any{f(g, c)} }
	}
	kinds = []kind{
		{14, waits, one((*generator).invoke)},
		{5, waits, (*generator).receive},
		{4, waits, one((*generator).wait)},
		{4, 0, one((*generator).trifle)},
		{2, 0, one((*generator).throw)},
		{4, 0, one((*generator).compensate)},
		{20, nests, one((*generator).scope)},
		{12, nests, one((*generator).flow)},
		{2, nests, one((*generator).sequence)},
		{4, nests, one((*generator).choice)},
		{3, nests, (*generator).loop},
		{5, nests, one((*generator).forEach)},
		{3, nests | waits, one((*generator).pick)},
		{10, business, (*generator).send},
		{2, business, one((*generator).instant)},
		{12, business | waits, one((*generator).subprocess)},
		{6, business | waits, one((*generator).task)},
	}
}

func (g *generator) activities(c context) []any {
	g.left--
	leaf := g.left <= 0 || c.depth >= deepest
	weight := func(i int) int {
		if leaf && kinds[i].traits&nests != 0 || c.atomic && kinds[i].traits&waits != 0 {
			return 0
		}
		return g.weights[i]
	}
	total := 1
	for i := range kinds {
		total += weight(i)
	}
	choice := g.IntN(total)
	for i, kind := range kinds {
		if choice -= weight(i); choice < 0 {
			return kind.make(g, c)
		}
	}
	if c.atomic {
		return g.send(c)
	}
	return []any{g.invoke(c)}
}

func (g *generator) list(c context) []any {
	list := g.activities(c)
	for g.left > 0 && g.Chance(55-2*c.depth) {
		list = append(list, g.activities(c)...)
	}
	return list
}

// body makes the do of a site, which begins with what first makes, if that is not nil.
func (g *generator) body(c context, first func(context) []any) []any {
	var list []any
	if first != nil {
		list = first(c)
	}
	list = append(list, g.list(c)...)
	for c.site.Parent == nil && g.left > 4 {
		list = append(list, g.list(c)...)
	}
	if c.site.Parent == nil && g.Chance(30) || g.Chance(5) {
		// A fault at the end has the most to undo.
		list = append(list, g.throw(c))
	}
	return append(list, c.mark(Ended))
}

func (g *generator) trifle(c context) *activity {
	a, _ := c.add()
	switch {
	case g.Chance(2) || g.business && g.Chance(6):
		a.set("exit", nil)
	case g.Chance(20):
		a.set("empty", nil)
	case g.Chance(50):
		a.object = c.mark(Passed)
	default:
		a.set("assign", []any{fields("n", "${n + 1}"), fields("n", g.value("${n}"))})
	}
	return a
}

var faults = []string{"red", "blue", "timeout", "unavailable"}

func (g *generator) throw(c context) *activity {
	a, _ := c.add("throw", oneOf(g.dice, faults...))
	if c.inFault && g.Chance(50) {
		a.object = fields("rethrow", nil)
	}
	return a
}

func (g *generator) wait(c context) *activity {
	a, _ := c.add("wait", g.when())
	return a
}

func (g *generator) when() any {
	switch g.IntN(8) {
	case 0:
		return "0s"
	case 1:
		return fields("until", fmt.Sprintf("2030-01-01T00:00:0%dZ", g.IntN(10)))
	}
	return g.duration()
}

func (g *generator) sequence(c context) *activity {
	a, c := c.add()
	a.set("sequence", g.list(c))
	return a
}

func (g *generator) flow(c context) *activity {
	a, c := c.add()
	a.flow = true
	simple := g.business && g.join(c, a)
	var branches []any
	for range 2 + g.IntN(2) {
		branch, inside := c.add()
		makeSteps := g.list
		if simple {
			makeSteps = g.simpleSteps
		}
		steps := makeSteps(inside)
		branch.set("sequence", steps)
		if len(steps) == 1 {
			branch.object = nil
			branches = append(branches, steps[0])
		} else {
			branches = append(branches, branch)
		}
	}
	a.set("flow", branches)
	return a
}

func (g *generator) choice(c context) *activity {
	a, c := c.add()
	var cases []any
	for range 1 + g.IntN(2) {
		cases = append(cases, fields("when", g.condition(), "do", g.list(c)))
	}
	if g.Chance(50) {
		cases = append(cases, fields("otherwise", g.list(c)))
	}
	a.set("switch", cases)
	return a
}

// loop makes a while or a repeatUntil, which counts its rounds.
func (g *generator) loop(c context) []any {
	if c.variables == nil {
		return []any{g.scopeOf(c, g.loop)}
	}
	counter := g.newName("w")
	c.variables.set(counter, 0)
	reset := fields("assign", fields(counter, 0))
	a, c := c.add("while", fmt.Sprint(counter, " < ", g.IntN(4)))
	if g.Chance(40) {
		a.object = fields("repeatUntil", fmt.Sprint(counter, " >= ", g.IntN(3)))
	}
	c = c.sealed()
	c.rounds += ".${" + counter + "}"
	c.place += ".${" + counter + "}"
	a.set("do", append([]any{fields("assign", fields(counter, "${"+counter+" + 1}"))}, g.list(c)...))
	return []any{reset, a}
}

func (g *generator) forEach(c context) *activity {
	item, count := g.newName("i"), oneOf(g.dice, 0, 1, 2, 2, 3, 3)
	a, c := c.add("forEach", item)
	c = g.enter(c.sealed(), "f", ".${"+item+"}")
	c.site.transparent, c.iterationNumber = true, "${"+item+"}"
	c.offer()
	if a.set("name", c.site.Name); g.Chance(50) {
		a.set("from", 1).set("to", g.value(count))
	} else {
		a.set("in", g.value(fmt.Sprint("${1..", count, "}")))
	}
	if g.Chance(65) {
		a.set("parallel", oneOf[any](g.dice, true, true, 2))
		c.variables = nil
	}
	if g.Chance(30) {
		a.set("completeAfter", g.value(g.IntN(count+1))).set("successfulOnly", g.Chance(50))
	}
	if g.Chance(30) {
		result := g.value(c.iterationNumber)
		a.set("collect", result).set("into", g.newName("results"))
		c.site.Unsure = result != c.iterationNumber
	}
	a.set("do", g.body(c, nil))
	g.faultHandlers(c, a)
	return a
}
