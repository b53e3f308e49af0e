package interp

import (
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/decision"
	"github.com/segno/segno/expr"
)

func (s *Step) runDecide(f *frame, decide *dsl.Decide) error {
	table, asked := s.tables[decide.Decision]
	if !asked {
		s.Question = &Question{Decision: decide.Decision}
		return errAsked
	}
	if table == nil {
		return expr.Faultf(expr.Unavailable, "there is no decision table %s", decide.Decision)
	}
	input, err := decide.With.Eval(s.envOf(f.scope))
	if err != nil {
		return err
	}
	result, err := table.Evaluate(input, s.in.now)
	rows := make([]any, len(result.Rows))
	for i, row := range result.Rows {
		rows[i] = row
	}
	entry := Entry{Kind: EntryDecided, Text: table.Name, Value: map[string]any{
		"version": table.Version, "rows": rows, "names": asList(result.Names), "output": result.Output,
	}}
	if err != nil {
		entry.Fault = raisedFrom(err).fault
	} else {
		err = store(f.scope, decide.Into, result.Output, nil)
	}
	if s.record(f.activity, entry); err != nil {
		return err
	}
	return s.complete(f)
}

// Decide answers a question about a Decision, with nil if there is no such table, and goes on with the step.
func (s *Step) Decide(table *decision.Table) {
	if s.tables == nil {
		s.tables = map[string]*decision.Table{}
	}
	s.tables[s.Question.Decision] = table
	s.run()
}
