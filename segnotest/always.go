package segnotest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/trace"
)

// condition is an always.
type condition struct {
	pos     source.Pos
	program *expr.Program
	// counted has what it gives succeeded, and countsAny is true if some of that is computed.
	counted   []string
	countsAny bool
}

var (
	endingNames = []string{"status", "output", "fault"}

	// These find the names that a condition has as literals. A misspelt one could make it hold for ever.
	succeededLiteral = regexp.MustCompile(`\bsucceeded\(\s*["']([^"'\\]*)["']\s*\)`)
	statusLiteral    = regexp.MustCompile(`(?:^|[\s({$])status\s*[!=]?=\s*["'](\w+)["']`)
)

// conditions reads one condition or a list of them.
func (r *reader) conditions(n *source.Node) []condition {
	if n == nil {
		return nil
	}
	if n.Kind != source.List {
		return []condition{r.condition(n)}
	}
	if len(n.Items) == 0 {
		r.Errorf(n.Pos, "always is empty, so it could never fail")
	}
	conditions := make([]condition, len(n.Items))
	for i, item := range n.Items {
		conditions[i] = r.condition(item)
	}
	return conditions
}

func (r *reader) condition(n *source.Node) condition {
	context := r.context
	context.Declared = func(name string) bool { return slices.Contains(endingNames, name) }
	var counted []string
	for _, at := range succeededLiteral.FindAllStringSubmatchIndex(n.Text, -1) {
		counted = append(counted, n.Text[at[2]:at[3]])
		r.checkStoodIn(r.PosIn(n, at[2]), n.Text[at[2]:at[3]])
	}
	// The call that is missing may be the very mistake, so a name that is written out need not be invoked.
	known := slices.Sorted(slices.Values(slices.Concat(r.invoked, counted)))
	context.Functions = map[string]func(expr.Env, []expr.Value) (expr.Value, error){"succeeded": succeededAmong(known)}
	context.Language = languageOf(n.Text, context)
	for _, at := range statusLiteral.FindAllStringSubmatchIndex(n.Text, -1) {
		if status := n.Text[at[2]:at[3]]; !slices.Contains(statuses, segno.Status(status)) {
			r.unknown(r.PosIn(n, at[2]), "unknown status", status, texts(statuses))
		}
	}
	return condition{pos: n.Pos, program: r.Program(n, &context, endingNames), counted: counted, countsAny: strings.Count(n.Text, "succeeded") > len(counted)}
}

// languageOf returns the process's language if the condition compiles in it, and else expr. One that
// compiles in neither is taken for XPath if it has a $variable, so that its errors make sense.
func languageOf(text string, c expr.Context) expr.Language {
	own := c.Language
	if _, err := expr.Compile(text, &c); err == nil {
		return own
	}
	c.Language = expr.LanguageExpr
	if _, err := expr.Compile(text, &c); err != nil && strings.Contains(strings.ReplaceAll(text, "${", ""), "$") {
		return own
	}
	return expr.LanguageExpr
}

// ending is what a condition sees of an instance that has ended.
type ending struct {
	expr.Variables
	successes map[string]int
	// asked has the counts that the condition looked at.
	asked map[string]int
}

func succeededAmong(invoked []string) func(expr.Env, []expr.Value) (expr.Value, error) {
	return func(env expr.Env, args []expr.Value) (expr.Value, error) {
		if len(args) != 1 {
			return nil, expr.Faultf(expr.SubLanguageExecutionFault, `succeeded takes one argument, "PARTNER.OP"`)
		}
		name := expr.Text(args[0])
		if _, found := slices.BinarySearch(invoked, name); !found {
			return nil, expr.Faultf(expr.SubLanguageExecutionFault, "the process never invokes %s", quote(name))
		}
		e := env.(*ending)
		e.asked[name] = e.successes[name]
		return e.successes[name], nil
	}
}

// Ending is how an instance has ended.
type Ending struct {
	Instance string
	Time     time.Time
	Status   segno.Status
	Output   expr.Value
	Fault    *expr.Fault
	// Successes is by PARTNER.OP.
	Successes map[string]int
}

// check returns nil if the condition holds.
func (c condition) check(last Ending) *Failure {
	var fault expr.Value
	if last.Fault != nil {
		fault = last.Fault.Name
	}
	values := map[string]expr.Value{"status": string(last.Status), "output": last.Output, "fault": fault}
	e := &ending{Variables: expr.Variables{Values: values, Time: last.Time}, successes: last.Successes, asked: map[string]int{}}
	holds, err := c.program.Test(e)
	if holds && err == nil {
		return nil
	}
	message := "always does not hold when instance " + last.Instance + " ends"
	if err != nil {
		message = fmt.Sprintf("always cannot be computed when instance %s ends: %v", last.Instance, withoutFaultName(err))
	}
	var seen []string
	for name, count := range e.asked {
		seen = append(seen, fmt.Sprintf("succeeded(%s) is %d", quote(name), count))
	}
	for name, value := range values {
		if name == "status" || slices.Contains(c.program.Variables(), name) {
			seen = append(seen, name+" is "+trace.Value(value, itemWidth))
		}
	}
	slices.Sort(seen)
	return &Failure{Pos: c.pos, Message: message, Expected: c.program.String(), Actual: strings.Join(seen, ", ")}
}
