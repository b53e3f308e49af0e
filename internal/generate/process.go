// Package generate makes random valid processes, and the messages and answers to run them with, for
// property tests. All that it makes follows from the random source that it is given.
//
// A generated process reports on itself. Its scopes and handlers log a Mark, so that a test can tell what
// ran, and in what order, without looking inside the interpreter.
package generate

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Name is the name of every generated process, and Partner that of its one partner.
const (
	Name    = "generated"
	Partner = "p"
)

// Process is a generated process. It ends by itself, given the answers and messages that it waits for, and time.
type Process struct {
	YAML string
	// Operations are those that it receives, and Starts those of them that start it.
	Operations, Starts []string
	// Sites has its scopes, handlers and invokes by name. An invoke's name is that of the operation that it calls.
	Sites map[string]*Site
}

// generator is the state of making one process.
type generator struct {
	dice
	process  *Process
	business bool
	// left is how many more activities to make before only leaves are made.
	left int
	// spare is how many more handlers may be given activities of their own, as the bodies before them use up what is left.
	spare      int
	serial     int
	weights    []int
	favours    map[string]int
	operations *object
	// received has the operations that another activity may receive too.
	received []operation
	// mishaps is the chance, in percent, that an expression fails or an activity is wrongly used.
	mishaps int
}

// NewProcess makes a process that has none of the business extensions.
func NewProcess(r *rand.Rand) *Process { return newProcess(r, false) }

// NewBusinessProcess makes a process that may have them.
func NewBusinessProcess(r *rand.Rand) *Process { return newProcess(r, true) }

func newProcess(r *rand.Rand, extended bool) *Process {
	g := &generator{dice: dice{r}, business: extended, process: &Process{Sites: map[string]*Site{}}, operations: fields(), favours: map[string]int{}}
	g.left = 4 + g.IntN(1+g.IntN(50))
	g.spare = g.IntN(4)
	g.mishaps = oneOf(g.dice, 0, 0, 2, 6)
	// Each process favours some kinds of activity and lacks others, which makes rare combinations likelier.
	g.weights = make([]int, len(kinds))
	for i, kind := range kinds {
		if extended || kind.traits&business == 0 {
			g.weights[i] = kind.weight * oneOf(g.dice, 0, 1, 1, 1, 4)
		}
	}

	root := &activity{object: fields("segno", 1, "process", Name, "partners", fields(Partner, nil))}
	root.set("operations", g.operations).set("suppressJoinFailure", g.Chance(80)).set("output", g.value("${n}"))
	root.set("variables", fields("n", 0, "run", rootSite, "place", rootSite))
	if extended {
		root.child("partners").set(OtherPartner, nil)
		root.child("variables").set(Tally, 0)
		g.onFault(root.object, 30)
	}
	c := context{parent: root, place: "${place}", variables: root.child("variables")}
	c.site = g.newSite(rootSite, nil)
	c.site.Unsure = true
	c.sets = []*set{g.declareSet(root, "main", "id", 1)}
	root.set("do", g.processBody(c))
	g.eventHandlers(c, root)
	g.faultHandlers(c, root)
	g.link(root)

	var text strings.Builder
	root.write(&text, "", "")
	g.process.YAML = text.String()
	return g.process
}

// processBody starts the process directly, or by messages, which a scope may be around.
func (g *generator) processBody(c context) []any {
	main := c.sets[0]
	switch {
	case g.Chance(25):
		return g.body(c, func(c context) []any { return []any{g.initiation(c, main)} })
	case g.Chance(20):
		return g.body(c, func(c context) []any { return []any{g.scopeOf(c, g.start)} })
	}
	return g.body(c, g.start)
}

// start makes one start activity, a pick of two, or two that run side by side.
func (g *generator) start(c context) []any {
	var replies []any
	starter := func(key, mode string) *object {
		operation := g.newOperation(g.Chance(50))
		g.process.Starts = append(g.process.Starts, operation.name)
		if operation.request {
			replies = append(replies, g.reply(c, inbound{operation: operation}))
		}
		return fields(key, operation.name, "correlate", fields(c.sets[0].use(operation.name), mode))
	}
	var first *object
	switch g.IntN(5) {
	case 0:
		first = fields("flow", []any{starter("receive", "join").set("createInstance", true), starter("receive", "join").set("createInstance", true)})
	case 1:
		var arms []any
		for range 2 {
			arm := starter("onMessage", "join")
			arms, replies = append(arms, arm.set("do", replies)), nil
		}
		first = fields("pick", arms, "createInstance", true)
	default:
		first = starter("receive", oneOf(g.dice, "join", "initiate")).set("createInstance", true)
	}
	if g.Chance(50) {
		return append(append([]any{first}, g.list(c)...), replies...)
	}
	return append([]any{first}, replies...)
}

func (g *generator) newName(prefix string) string {
	g.serial++
	return fmt.Sprint(prefix, g.serial)
}

// uses decides whether to use an option, which some processes do far more often than the given percent.
func (g *generator) uses(option string, percent int) bool {
	if g.favours[option] == 0 {
		g.favours[option] = oneOf(g.dice, 1, 2, 8)
	}
	return g.Chance(min(percent*g.favours[option]/2, 85))
}

func (g *generator) mishap() bool { return g.Chance(g.mishaps) }

// value is the given one, or now and then an expression that fails.
func (g *generator) value(v any) any {
	if g.mishap() {
		return "${input.missing}"
	}
	return v
}

func (g *generator) condition() string {
	if g.mishap() {
		return oneOf(g.dice, "input.missing", "1 / (n % 2) > 0")
	}
	return oneOf(g.dice, "true", "false", "n % 2 == 0", "n % 3 != 1", "input.part == 1")
}

func (g *generator) duration() any { return g.value(fmt.Sprint(1+g.IntN(4), "s")) }

// dice are the random choices.
type dice struct{ *rand.Rand }

// Chance is true so many times in a hundred.
func (d dice) Chance(percent int) bool { return d.IntN(100) < percent }

func oneOf[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }
