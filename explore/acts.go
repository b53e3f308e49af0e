package explore

import (
	"fmt"
	"slices"
	"strings"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/segnotest"
)

// acted returns the test's act that the turn plays, or nil.
func (t *turn) acted() *segnotest.Act {
	if t.move.act < 0 {
		return nil
	}
	return &t.model.acts[t.move.act][t.before.played[t.move.act]]
}

// act plays one of the test's acts. A message may come at any time, and the others whenever they would not be refused.
func (t *turn) act() (possible bool) {
	act := t.acted()
	t.played = slices.Clone(t.played)
	t.played[t.move.act]++
	with := t.compute(act, act.With)
	switch {
	case t.err != nil:
		return false
	case act.Verb != "":
		return t.doTask(act, with)
	case act.Command == segnotest.Resend:
		return t.resend(number(act.Instance))
	case act.Command != "":
		return t.command(act, with)
	case act.Process == "":
		t.publish(act.Operation, with)
	default:
		process := t.model.process(act.Process)
		// The instance may be a called one, whose process has an operation of the same name.
		if in := t.instance(number(act.Instance)); in != nil && in.process.Operations[act.Operation] != nil {
			process = in.process
		}
		t.send(process, act.Operation, with, number(act.Instance))
	}
	return true
}

func (t *turn) compute(act *segnotest.Act, value *expr.Template) expr.Value {
	computed, err := value.Eval(expr.Variables{Time: t.now})
	if err != nil {
		t.err = fmt.Errorf("%s: the value cannot be computed: %s", act.Source.Pos, expr.AsFault(err, "").Message)
	}
	return computed
}

func (t *turn) publish(operation string, body expr.Value) {
	for _, p := range slices.SortedFunc(slices.Values(t.model.Processes), func(a, b *dsl.Process) int { return strings.Compare(a.Name, b.Name) }) {
		if p.Operations[operation] != nil {
			t.send(p, operation, body, 0)
		}
	}
	t.fate = ""
}

// command goes to the instance that is named or, as in a test, to the only one that it can be meant for.
func (t *turn) command(act *segnotest.Act, with expr.Value) bool {
	forSuspended := slices.Contains([]interp.Command{interp.Resume, interp.Retry, interp.Skip, interp.Fail}, act.Command)
	meant := slices.DeleteFunc(slices.Clone(t.instances), func(in *instance) bool {
		switch {
		case act.Instance != "":
			return in.id != number(act.Instance)
		case forSuspended:
			return in.status != interp.Suspended
		}
		return in.caller != 0 || in.status.Ended()
	})
	if len(meant) != 1 || meant[0].process.Microflow {
		return false
	}
	a := t.wake(meant[0].id)
	var event interp.Event = act.Command
	refusal := a.machine.Check(act.Command)
	if act.With != nil || act.Variables != nil {
		variables, _ := t.compute(act, act.Variables).(map[string]any)
		repair := interp.Repair{Command: act.Command, Variables: variables, With: with, HasWith: act.With != nil}
		event, refusal = repair, a.machine.CheckRepair(repair)
	}
	if refusal == nil {
		t.target = a.id
		t.step(a, event)
	}
	return refusal == nil
}

// resend sends the oldest dead message again.
func (t *turn) resend(instance int) bool {
	at := slices.IndexFunc(t.dead, func(m *message) bool { return instance == 0 || m.holder == instance })
	if at < 0 {
		return false
	}
	m := t.dead[at]
	t.dead = slices.Delete(slices.Clone(t.dead), at, at+1)
	if m.send != "" {
		t.step(t.wake(m.holder), interp.Resend{Key: m.send})
		return true
	}
	return !strings.HasPrefix(t.route(m, false), "was refused")
}

// doTask claims, releases or completes the open task that a step most plainly means.
func (t *turn) doTask(act *segnotest.Act, data expr.Value) bool {
	var owner *awake
	var task interp.Task
	rank := func(task interp.Task) int { return act.Rank(task.Candidates, task.Exclude, task.Assignee) }
	for _, in := range t.instances {
		if in.status.Ended() || act.Instance != "" && in.id != number(act.Instance) {
			continue
		}
		a := t.wake(in.id)
		for _, open := range a.machine.Tasks() {
			if open.Name == act.Task && (owner == nil || rank(open) < rank(task)) {
				owner, task = a, open
			}
		}
	}
	action := interp.TaskAction{Task: task.Number, Verb: act.Verb, By: act.By, Data: data}
	if owner == nil || owner.machine.CheckTask(action, t.now) != nil {
		return false
	}
	if act.Verb == interp.Complete {
		var violation string
		if violation, t.err = t.model.programs.violation(task.Activity.Kind.(*dsl.Task).Schema, data); violation != "" || t.err != nil {
			return false
		}
	}
	t.target = owner.id
	owner.keep()
	t.step(owner, action)
	return true
}
