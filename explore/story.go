package explore

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/segnotest"
	"github.com/segno/segno/trace"
)

// line is one thing that happened, so long after the test's start.
type line struct {
	after expr.Duration
	text  string
}

// valueWidth is as much of a message as a story shows.
const valueWidth = 60

func (m micros) duration() expr.Duration {
	const day = micros(24 * time.Hour / time.Microsecond)
	return expr.Duration{Days: int(m / day), Clock: time.Duration(m%day) * time.Microsecond}
}

// tell puts the run into words.
func (r *Run) tell() {
	r.story = nil
	for i, t := range r.turns {
		for _, text := range slices.Concat([]string{r.event(t)}, r.consequences(t), r.holdUps(t)) {
			if text != "" {
				r.story = append(r.story, line{r.times.events[i+1].duration(), trace.Printable(text)})
			}
		}
	}
	r.story = foldRepeats(r.story)
	broken := r.last().broken
	if r.reason = broken.reason(); broken.always != nil {
		r.Failure = *broken.always
		return
	}
	r.Failure = segnotest.Failure{Pos: r.model.test.Pos, Message: trace.Printable("nothing catches " + broken.fault.Error())}
	// A fault is recorded at each scope that it leaves, and first where it is raised.
	for _, t := range slices.Backward(r.turns) {
		for _, e := range slices.Backward(t.history) {
			if (e.Kind == interp.EntryFaulted || e.Kind == interp.EntryEnded) && e.Fault != nil && e.Fault.Name == broken.fault.Name && e.Fault.Message == broken.fault.Message {
				r.Failure.Pos = e.activity.Pos
			}
		}
	}
}

// Report tells the story, with times if any passes, and then what is wrong. Each line ends in a line break.
func (r *Run) Report() string {
	var text strings.Builder
	var now expr.Duration
	for _, line := range r.story {
		if line.after != now {
			now = line.after
			fmt.Fprintf(&text, "  after %s:\n", now)
		}
		fmt.Fprintf(&text, "    %s\n", line.text)
	}
	return text.String() + (&segnotest.Result{Failures: []segnotest.Failure{r.Failure}}).Report()
}

// who names an instance, by its id only if the run has several.
func (r *Run) who(id int) string {
	if r.last().lastID == 1 {
		return "the instance"
	}
	return fmt.Sprint("instance ", id)
}

func (r *Run) of(preposition string, id int) string {
	if r.last().lastID == 1 || id == 0 {
		return ""
	}
	return " " + preposition + " " + r.who(id)
}

func (r *Run) event(t *turn) string {
	switch p, act := t.came(), t.acted(); {
	case act != nil:
		return r.action(t, act)
	case p == nil && t.lastID > 0:
		return r.who(1) + " started"
	case p == nil:
		return ""
	case p.message != nil:
		return "no instance came for " + p.message.operation.Name + " while it was held"
	case p.call == nil:
		owner := p.instance
		if microflow := t.before.instance(owner); microflow.answers == p.order {
			owner = microflow.caller
		}
		return timerName(p.activity) + r.of("in", owner) + t.meanwhile(p.instance)
	case t.move.fault != nil:
		return p.call.name() + " failed with " + t.move.fault.Fault + r.of("for", p.instance) + r.missingData(t.move.fault)
	case p.call.outcome.Fault != nil:
		return p.call.name() + " failed with " + p.call.outcome.Fault.Name + r.of("for", p.instance) + ", as in the test"
	case r.model.Answers[p.call.name()] == nil && t.readsAnswer():
		return p.call.name() + " succeeded" + r.of("for", p.instance) + t.meanwhile(p.instance) + " (with null, as the test gives it no answer)"
	default:
		return p.call.name() + " succeeded" + r.of("for", p.instance) + t.meanwhile(p.instance)
	}
}

func (r *Run) action(t *turn, act *segnotest.Act) string {
	switch {
	case act.Verb != "":
		by := act.By.Name
		if by == "" {
			by = "an operator"
		}
		return fmt.Sprintf("%s %sed the task %s%s", by, strings.TrimSuffix(string(act.Verb), "e"), act.Task, r.of("of", t.target))
	case act.Command != "":
		return fmt.Sprintf("an operator gave the command %s%s", act.Command, r.of("to", t.target))
	}
	text := act.Operation
	if body := t.compute(act, act.With); body != nil {
		text += " " + trace.Value(body, valueWidth)
	}
	if text += " arrived"; t.fate != "" {
		text += ", and " + t.fate
	} else if t.lastID > t.before.lastID && t.history[0].instance > t.before.lastID {
		text += ", and started " + r.who(t.history[0].instance)
	}
	return text
}

// holdUps tells of the calls that a turn made which are then out for longer than their timeouts.
func (r *Run) holdUps(t *turn) (lines []string) {
	for _, p := range t.started {
		if _, heldUp := r.times.out(p); heldUp {
			lines = append(lines, p.call.name()+" was held up"+r.of("for", p.instance)+", by other calls or an outage, so its timeout did not begin")
		}
	}
	return lines
}

// missingData points out a fault that was made up, if the run then goes wrong in reading the data of one.
func (r *Run) missingData(f *fault) string {
	if broken := r.last().broken.fault; f.Source == nil && broken != nil && strings.Contains(broken.Message, "fault.data") {
		return " (with no data, as no test gives it any)"
	}
	return ""
}

// readsAnswer reports whether the turn puts an answer into a variable.
func (t *turn) readsAnswer() bool {
	return slices.ContainsFunc(t.history, func(e entry) bool {
		invoke, ok := e.activity.Kind.(*dsl.Invoke)
		return ok && e.Kind == interp.EntryAnswered && invoke.Into != ""
	})
}

// meanwhile names the calls of an instance that the turn's event overtook.
func (t *turn) meanwhile(instance int) string {
	var names []string
	for _, p := range t.before.pending {
		if came := t.came(); p.call != nil && p.instance == instance && !p.call.abandoned && (came.call == nil || p.order < came.order) {
			names = append(names, p.call.name())
		}
	}
	if names == nil {
		return ""
	}
	slices.Sort(names)
	return ", before " + strings.Join(slices.Compact(names), " or ") + " had answered"
}

// timerName says what it means that a timer of an activity is due. That is left open if it has several kinds.
func timerName(a *dsl.Activity) string {
	const retried, expired, alarmed = "%s was tried again", "%s ran out of time", "the alarm of %s fired"
	var has map[string]bool
	switch kind := a.Kind.(type) {
	case *dsl.Wait:
		return located(a) + " was over"
	case *dsl.Invoke, *dsl.Send:
		has = map[string]bool{retried: true}
	case *dsl.Pick:
		has = map[string]bool{alarmed: true}
	case *dsl.Call:
		has = map[string]bool{retried: kind.Retry != nil, expired: kind.Timeout != nil}
	case *dsl.Task:
		has = map[string]bool{"%s was escalated": kind.Escalate != nil, expired: kind.Timeout != nil}
	case *dsl.Scope:
		has = map[string]bool{retried: kind.Retry != nil, expired: kind.Timeout != nil, alarmed: len(kind.OnAlarms) > 0}
	}
	maps.DeleteFunc(has, func(_ string, possible bool) bool { return !possible })
	if meanings := slices.Collect(maps.Keys(has)); len(meanings) == 1 {
		return fmt.Sprintf(meanings[0], located(a))
	}
	return "a timer of " + located(a) + " fired"
}

func located(a *dsl.Activity) string { return fmt.Sprintf("%s (line %d)", a.Label, a.Pos.Line) }

// consequences says what of a turn's history a reader could not guess: faults that the process raised or caught, and endings.
func (r *Run) consequences(t *turn) (lines []string) {
	var known *expr.Fault
	for _, e := range t.history {
		switch e.Kind {
		case interp.EntryAnswered, interp.EntryReturned:
			known = e.Fault
		case interp.EntryFaulted:
			if (known == nil || known.Name != e.Fault.Name) && !r.raisedBefore(t, e) {
				lines = append(lines, located(e.activity)+" raised "+e.Fault.Name+r.of("in", e.instance))
			}
			known = e.Fault
		case interp.EntryCaught:
			lines = append(lines, fmt.Sprintf("the handler at line %d caught %s%s", e.activity.Pos.Line, e.Fault.Name, r.of("in", e.instance)))
		case interp.EntrySpawned:
			lines = append(lines, located(e.activity)+" started "+r.who(number(e.Text)))
		case interp.EntrySuspended:
			lines = append(lines, r.who(e.instance)+" was suspended")
		case interp.EntryEnded:
			lines = append(lines, r.who(e.instance)+" ended as "+e.Text+outcomeOf(e))
		}
	}
	return lines
}

// raisedBefore is true of a fault that a scope passes on, once it has undone its work.
func (r *Run) raisedBefore(t *turn, e entry) bool {
	_, isScope := e.activity.Kind.(*dsl.Scope)
	return isScope && slices.ContainsFunc(r.turns[:t.events-1], func(earlier *turn) bool {
		return slices.ContainsFunc(earlier.history, func(other entry) bool {
			return other.Kind == interp.EntryFaulted && other.instance == e.instance && other.Fault.Name == e.Fault.Name
		})
	})
}

func outcomeOf(last entry) string {
	switch {
	case last.Fault != nil:
		return ", with " + last.Fault.Name
	case last.Value != nil:
		return ", with the output " + trace.Value(last.Value, valueWidth)
	}
	return ""
}
