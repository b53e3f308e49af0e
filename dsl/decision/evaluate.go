package decision

import (
	"fmt"
	"time"

	"github.com/segno/segno/expr"
)

// The faults of a table. The data of each is {decision, inputs, rows}.
const (
	// NoMatchingRule is raised when no rule matches, there is no default, and the policy needs a match.
	NoMatchingRule = "noMatchingRule"
	// AmbiguousDecision is raised when several rules match under unique.
	AmbiguousDecision = "ambiguousDecision"
)

// Result is what a table decided.
type Result struct {
	Output expr.Value
	// Rows are the rules that matched, counted from 1: none if the default decided.
	Rows []int
	// Names has the name of each of Rows, or "".
	Names []string
}

// evaluation is what the expressions of a table see.
type evaluation struct {
	table  *Table
	input  expr.Value
	inputs map[string]any
	now    time.Time
}

func (e *evaluation) Now() time.Time { return e.now }

func (e *evaluation) Variable(name string) (expr.Value, error) {
	if name == "input" {
		return e.input, nil
	}
	if v, ok := e.inputs[name]; ok {
		return v, nil
	}
	return expr.Variables{Values: e.table.constants}.Variable(name)
}

// Evaluate decides about input. It depends on nothing but its arguments, of which now is what now() gives.
// The error is an *expr.Fault, and beside it Rows has the rules that had matched.
func (t *Table) Evaluate(input expr.Value, now time.Time) (Result, error) {
	e := &evaluation{table: t, input: input, inputs: make(map[string]any, len(t.inputs)), now: now}
	matched, err := e.match()
	var result Result
	for _, r := range matched {
		result.Rows, result.Names = append(result.Rows, r.row), append(result.Names, r.name)
	}
	switch {
	case err != nil:
	case len(matched) == 0 && t.fallback != nil:
		result.Output, err = t.fallback.Eval(e)
		err = e.within("the default", err)
	case len(matched) == 0 && (t.policy != collect || t.aggregate == "min" || t.aggregate == "max"):
		err = e.fault(NoMatchingRule, "no rule matches", nil)
	case len(matched) > 1 && t.policy == unique:
		err = e.fault(AmbiguousDecision, "only one rule may match, but "+rowsText(result.Rows)+" match", result.Rows)
	default:
		result.Output, err = e.output(matched)
	}
	return result, err
}

func (e *evaluation) match() ([]*rule, error) {
	t := e.table
	places := make([]int, len(t.inputs))
	for i, in := range t.inputs {
		v, err := in.program.Eval(e)
		if err == nil {
			places[i], err = in.locate(v)
		}
		if err != nil {
			return nil, e.within("the input "+in.name, err)
		}
		e.inputs[in.name] = v
	}
	var matched []*rule
	for _, r := range t.rules {
		holds := r.cells.has(places)
		if holds && r.condition != nil {
			var err error
			if holds, err = r.condition.Test(e); err != nil {
				return matched, e.within(r.String(), err)
			}
		}
		if holds {
			if matched = append(matched, r); t.policy == first {
				break
			}
		}
	}
	return matched, nil
}

var aggregators = map[string]*expr.Program{"sum": formula("sum(a)"), "min": formula("min(a)"), "max": formula("max(a)"), "count": formula("len(a)")}

func (e *evaluation) output(matched []*rule) (expr.Value, error) {
	t := e.table
	outputs := make([]any, len(matched))
	for i, r := range matched {
		v, err := r.then.Eval(e)
		if wants := t.aggregateWants(v); err == nil && wants != "" {
			err = expr.Faultf(expr.InvalidExpressionValue, "%s needs %s, not %s", t.aggregate, wants, expr.TypeName(v))
		}
		if err != nil {
			return nil, e.within(r.String(), err)
		}
		outputs[i] = v
	}
	switch {
	case t.policy != collect:
		return outputs[0], nil
	case t.aggregate == "":
		return outputs, nil
	}
	v, err := aggregators[t.aggregate].Eval(operands{outputs})
	return v, e.within("the aggregate", err)
}

// aggregateWants names what the aggregate takes, unless it takes v. Text is refused, since "9" is above "10".
func (t *Table) aggregateWants(v expr.Value) string {
	switch kind := expr.TypeName(v); {
	case t.aggregate == "" || t.aggregate == "count" || kind == numberType || kind == durationType:
	case t.aggregate == "sum":
		return "numbers or durations"
	case kind != timeType:
		return "numbers, times or durations"
	}
	return ""
}

// within says in which part of the table a fault arose, if one did.
func (e *evaluation) within(part string, err error) error {
	if err == nil {
		return nil
	}
	fault := *expr.AsFault(err, expr.SubLanguageExecutionFault)
	fault.Message = fmt.Sprintf("decision %s, %s: %s", e.table.Name, part, fault.Message)
	return &fault
}

func (e *evaluation) fault(name, message string, rows []int) error {
	var parts []string
	for _, in := range e.table.inputs {
		parts = append(parts, in.name+" = "+show(e.inputs[in.name]))
	}
	if parts == nil {
		parts = []string{show(e.input)}
	}
	numbers := make([]any, len(rows))
	for i, row := range rows {
		numbers[i] = row
	}
	return &expr.Fault{
		Name:    name,
		Message: fmt.Sprintf("decision %s: %s %s", e.table.Name, message, list(parts, "and")),
		Data:    map[string]any{"decision": e.table.Name, "inputs": e.inputs, "rows": numbers},
	}
}
