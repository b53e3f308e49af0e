package graph

import (
	"cmp"
	"slices"
	"strings"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
)

// face is how an activity looks, and what it says, in any format.
type face struct {
	// kind is its keyword.
	kind  string
	form  form
	glyph glyph
	tone  *tone
	// name is the main text, and notes go in small print.
	name  string
	notes []string
}

func faceOf(a *dsl.Activity) face {
	kind, subject, _ := strings.Cut(a.Label, " ")
	f := face{kind: kind, tone: plainTone, name: subject}
	look := func(form form, glyph glyph, tone *tone) { f.form, f.glyph, f.tone = form, glyph, tone }
	switch k := a.Kind.(type) {
	case *dsl.Invoke:
		look(taskForm, gearGlyph, serviceTone)
		f.name, f.notes = k.Partner+"."+k.Operation, limits(nil, k.Retry)
	case *dsl.Send:
		look(taskForm, sentGlyph, messageTone)
		f.name = k.Partner + "." + k.Operation
	case *dsl.Receive:
		look(taskForm, messageGlyph, messageTone)
		f.name = k.Operation.Name
	case *dsl.Reply:
		look(taskForm, sentGlyph, messageTone)
		f.name, f.notes = k.Operation.Name, []string{k.Fault}
	case *dsl.Call:
		look(callForm, processGlyph, serviceTone)
		f.name, f.notes = k.Process, limits(k.Timeout, k.Retry)
		if k.Detach {
			f.notes = append(f.notes, "detach")
		}
	case *dsl.Task:
		look(taskForm, personGlyph, personTone)
		f.name, f.notes = k.Name, limits(k.Timeout, nil)
	case *dsl.Decide:
		look(taskForm, tableGlyph, personTone)
		f.name = k.Decision
	case *dsl.Assign:
		look(taskForm, scriptGlyph, plainTone)
		if strings.HasSuffix(subject, "…") {
			f.name = assigned(k)
		}
	case *dsl.Validate:
		look(taskForm, scriptGlyph, plainTone)
		f.name = strings.Join(k.Variables, ", ")
	case *dsl.Log:
		look(taskForm, scriptGlyph, plainTone)
		f.name = cmp.Or(literal(k.Value), k.Written)
	case *dsl.Milestone:
		look(intermediateForm, flagGlyph, personTone)
		f.name = k.Name
	case *dsl.Wait:
		look(intermediateForm, clockGlyph, timerTone)
	case *dsl.Throw:
		look(endForm, thrownGlyph, faultTone)
		f.name = k.Fault
	case *dsl.Rethrow:
		look(endForm, thrownGlyph, faultTone)
	case *dsl.Exit:
		look(endForm, terminateGlyph, faultTone)
	case *dsl.Compensate:
		look(intermediateForm, undoingGlyph, undoTone)
	case *dsl.Switch:
		look(gatewayForm, exclusiveGlyph, plainTone)
	case *dsl.Pick:
		look(gatewayForm, eventsGlyph, plainTone)
	case *dsl.Flow:
		look(gatewayForm, parallelGlyph, plainTone)
	case *dsl.While:
		look(frameForm, loopGlyph, plainTone)
		f.name = k.Condition.String()
	case *dsl.RepeatUntil:
		look(frameForm, loopGlyph, plainTone)
		f.name = k.Condition.String()
	case *dsl.ForEach:
		look(frameForm, inParallelGlyph, plainTone)
		if v, ok := k.Parallel.Literal(); ok && (v == nil || v == false) {
			f.glyph = inTurnGlyph
		}
	case *dsl.Sequence:
		switch kind {
		case "onMessage":
			look(intermediateForm, messageGlyph, messageTone)
		case "onAlarm":
			look(intermediateForm, clockGlyph, timerTone)
		default:
			f.form = frameForm
		}
	case *dsl.Scope:
		f.notes = limits(k.Timeout, k.Retry)
		switch {
		case k.Role == dsl.FaultScope:
			look(boundaryForm, errorGlyph, faultTone)
			catch := a.Catch()
			f.name = strings.Join(catch.Faults, ", ")
			if catch.When != nil {
				f.name += " when " + catch.When.String()
			}
		case k.Role == dsl.CompensationScope:
			look(boundaryForm, undoGlyph, undoTone)
		case k.Role == dsl.TerminationScope:
			look(boundaryForm, cancelGlyph, faultTone)
		case kind == "onEvent":
			look(passingStartForm, messageGlyph, messageTone)
		case kind == "onAlarm":
			look(passingStartForm, clockGlyph, timerTone)
		case k.Atomic:
			f.form, f.name, f.notes = atomicForm, "", append(f.notes, "atomic")
		default:
			f.form, f.name = frameForm, ""
		}
	}
	if f.name = strings.TrimSpace(f.name); f.name == "" {
		f.name = a.Name
	} else if a.Name != f.name {
		f.notes = append([]string{a.Name}, f.notes...)
	}
	if isUndo(a) && f.form.isTask() {
		f.tone = undoTone
	}
	return f
}

// headline is the keyword and the name.
func (f face) headline() string { return strings.TrimSpace(f.kind + " " + f.name) }

// words returns the main text of a task or an event, and the small print above it.
func (f face) words() (name, caption string) {
	if f.name == "" {
		return f.kind, dotted(f.notes...)
	}
	return f.name, dotted(f.kind, dotted(f.notes...))
}

func dotted(parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(s string) bool { return s == "" }), " · ")
}

func limits(timeout *expr.Template, retry *dsl.Retry) (notes []string) {
	if timeout != nil {
		notes = append(notes, strings.TrimSpace("timeout "+literal(timeout)))
	}
	if retry != nil {
		notes = append(notes, "retry")
	}
	return notes
}

// assigned names every variable of an assign whose label has no room for its targets.
func assigned(a *dsl.Assign) string {
	var names []string
	for _, c := range a.Copies {
		names = append(names, c.To.Variable())
	}
	return strings.Join(slices.Compact(names), ", ")
}

// literal is the text of a template, or empty if it is computed.
func literal(t *expr.Template) string {
	if v, ok := t.Literal(); ok && v != nil {
		return expr.Text(v)
	}
	return ""
}

// guard is what a branch of a switch says.
func guard(c dsl.Case) string {
	if c.When == nil {
		return "otherwise"
	}
	return c.When.String()
}

// joinWords is what the end of a flow says, if it does not wait for every branch.
var joinWords = map[dsl.FlowJoin]string{dsl.JoinAny: "any", dsl.JoinRace: "race"}

func linkWords(link *dsl.Link) string {
	switch {
	case link.After:
		return "after"
	case link.Condition != nil:
		return link.Name + ": " + link.Condition.String()
	}
	return link.Name
}

// spoken is the whole of what an activity's shape says.
func spoken(a *dsl.Activity) string {
	f := faceOf(a)
	return plain(dotted(f.headline(), dotted(f.notes...), a.Description))
}
