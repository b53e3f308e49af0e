package trace

import (
	"fmt"
	"strings"

	"github.com/segno/segno"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/interp"
)

// versionWidth is as much of a version's hash as tells it from the others.
const versionWidth = 12

// describeBusiness has the entries of sends, calls, tasks, decisions and milestones.
func describeBusiness(e segno.Entry) string {
	label := e.Activity.Label
	switch e.Kind {
	case interp.EntrySent:
		return label + " is in the outbox"
	case interp.EntryDead:
		return label + " is given up, and is a dead message: " + Fault(e.Fault)
	case interp.EntryResent:
		return label + " is back in the outbox"
	case interp.EntryRolledBack:
		return label + " is rolled back"
	case interp.EntrySpawned:
		return label + " → " + outcome(e) + " (instance " + e.Text + ")"
	case interp.EntryReturned:
		if e.Fault != nil && e.Fault.Name == string(segno.Cancelled) {
			return label + " ← cancelled"
		}
		return label + " ← " + outcome(e)
	case interp.EntryRecalled:
		return "the caller says: " + e.Text
	case interp.EntryRecalling:
		return label + ": " + expr.Text(e.Value.Raw()) + " instance " + e.Text
	case interp.EntryTask:
		return taskChanged(e)
	case interp.EntryDecided:
		return decided(e)
	case interp.EntryMilestone:
		if e.Value.Raw() == nil {
			return "milestone " + e.Text
		}
		return "milestone " + e.Text + " " + outcome(e)
	}
	return label + " " + e.Kind.String()
}

func taskChanged(e segno.Entry) string {
	fields, _ := e.Value.Raw().(map[string]any)
	text := fmt.Sprintf("%s (%s) %s", e.Activity.Label, e.Text, expr.Text(fields["change"]))
	if by, _ := fields["by"].(string); by != "" {
		text += " by " + cut(by, valueWidth)
	}
	if candidates, _ := fields["candidates"].([]any); len(candidates) > 0 {
		text += " for " + Value(candidates, valueWidth)
	}
	if data := fields["data"]; data != nil {
		text += " with " + Value(data, valueWidth)
	}
	return text
}

func decided(e segno.Entry) string {
	fields, _ := e.Value.Raw().(map[string]any)
	rows, _ := fields["rows"].([]any)
	names, _ := fields["names"].([]any)
	var matched []string
	for i, row := range rows[:min(len(rows), valueWidth)] {
		matched = append(matched, expr.Text(row))
		if i < len(names) && names[i] != "" {
			matched[i] += " (" + expr.Text(names[i]) + ")"
		}
	}
	by := "no row"
	if len(rows) == 1 {
		by = "row " + matched[0]
	} else if len(rows) > 1 {
		by = "rows " + strings.Join(matched, ", ")
	}
	result := Value(fields["output"], valueWidth)
	if e.Fault != nil {
		result = outcome(e)
	}
	return fmt.Sprintf("decide %s ← %s, by %s of version %.*s", e.Text, result, cut(by, valueWidth), versionWidth, expr.Text(fields["version"]))
}
