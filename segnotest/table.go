package segnotest

import (
	"cmp"
	"fmt"
	"time"

	"github.com/segno/segno/dsl/decision"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/trace"
)

// tableStep is the whole of a test of a decision table: it decides about the input, and checks the result.
type tableStep struct {
	located
	table        *decision.Table
	input        *value
	output, rows *value
	fault        *faultPattern
}

// compileTable takes the zone and namespaces from what is written, as compile does.
func (r *reader) compileTable(f *source.File, root *source.Node) {
	r.readSettings(root)
	if name := root.Get("timeZone"); name != nil {
		r.context.Zone, _ = time.LoadLocation(name.Text) // The table reports a wrong one.
	}
	r.table = decision.Compile(f, root)
}

func (r *reader) tableTest(n *source.Node, number int) *Test {
	r.Fields(n, "a test of a decision table", "name", "description", "now", "input", "expect")
	t, expect := r.testHead(n, number), n.Get("expect")
	if expect == nil || expect.Kind == source.Null || expect.Kind == source.Map && len(expect.Entries) == 0 {
		r.Errorf(n.Pos, "the test expects nothing, so it could never fail").Suggestion = "add expect, with any of output, rows and fault"
	} else if r.Fields(expect, "expect", "output", "rows", "fault") {
		t.steps = []step{&tableStep{
			located: located{expect.Pos}, table: r.table, input: t.input,
			output: r.value(expect.Get("output")), rows: r.value(expect.Get("rows")), fault: r.faultPattern(expect.Get("fault")),
		}}
	}
	return t
}

func (s *tableStep) take(p *player) error {
	input := p.compute(s.input)
	if err := p.verdict(); err != nil {
		return err
	}
	result, err := s.table.Evaluate(input, p.now())
	var fault *expr.Fault
	if err != nil {
		fault = expr.AsFault(err, expr.SubLanguageExecutionFault)
	}
	rows := make([]any, len(result.Rows))
	for i, row := range result.Rows {
		rows[i] = row
	}
	pattern := cmp.Or(s.fault, &faultPattern{pos: s.pos})
	if expected := p.computeFault(pattern); expected.differs(fault) != "" {
		p.fail(Failure{Pos: pattern.pos, Message: expected.differs(fault), Expected: expected.String(), Actual: trace.Fault(fault)})
		return errFailed
	}
	p.checkValue("output", s.output, result.Output, fmt.Sprintf(", by the rows %v", result.Rows))
	p.checkValue("rows", s.rows, rows, "")
	return p.verdict()
}

func (p *player) checkValue(name string, want *value, actual expr.Value, remark string) {
	if want == nil {
		return
	}
	expected := p.compute(want)
	if d := compare(expected, actual, p.zone); d != nil {
		p.fail(Failure{Pos: want.pos, Message: d.of(name), Expected: trace.Value(expected, valueWidth), Actual: trace.Value(actual, valueWidth) + remark})
	}
}
