package solo

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/internal/survey"
)

// waitsShown bounds the places at which one instance is said to wait.
const waitsShown = 10

// explanation collects problems, each with its line of the process file.
type explanation struct {
	process  *segno.Process
	file     *source.File
	problems source.Errors
}

// add records a problem. The caller may set its Suggestion.
func (x *explanation) add(pos source.Pos, format string, args ...any) *source.Error {
	problem := x.source().Errorf(pos, format, args...)
	if problem.Message != "" && !slices.ContainsFunc(x.problems, func(e *source.Error) bool { return e.String() == problem.String() }) {
		x.problems = append(x.problems, problem)
	}
	return problem
}

func (x *explanation) source() *source.File {
	if x.file == nil {
		// The file was within its limits when it was loaded, whatever they were.
		const unlimited = 1 << 28
		x.file = source.Read(x.process.File, x.process.Source, source.Limits{FileBytes: unlimited, Nodes: unlimited, Depth: unlimited})
	}
	return x.file
}

// unboundPartners names each partner that is invoked and has no binding.
func unboundPartners(p *segno.Process, bindings segno.Bindings) error {
	file := (&explanation{process: p}).source()
	survey.ReportUnbound(file, p, bindings)
	return file.Err()
}

func hasOutput(p *segno.Process) bool { return p.Root.Kind.(*dsl.Scope).Result != nil }

// explain says why each instance that has not completed has not, and then the same of the called ones that are unfinished.
func (r *run) explain(instances, unfinished []*segno.Instance) (problems source.Errors) {
	x := &explanation{process: r.Process}
	for i, in := range instances {
		who := "the instance"
		if len(instances) > 1 {
			who = fmt.Sprintf("instance #%d", i+1)
		}
		r.explainOne(x, who, in)
	}
	problems = x.problems
	for _, p := range append([]*segno.Process{r.Process}, r.Others...) {
		x := &explanation{process: p}
		for _, in := range unfinished {
			if s := r.journal.stories[in.ID]; s != nil && s.Called == p.Name {
				r.explainOne(x, "the called instance of "+p.Name, in)
			}
		}
		problems = append(problems, x.problems...)
	}
	return problems
}

func (r *run) explainOne(x *explanation, who string, in *segno.Instance) {
	s := cmp.Or(r.journal.stories[in.ID], &story{})
	s.last = cmp.Or(s.last, x.process.Root)
	for _, e := range s.dead {
		x.add(e.Activity.Pos, "%s gave up its send to %s: %v", who, e.Text, e.Fault).Suggestion = dataOf(e.Fault)
	}
	if at := slices.IndexFunc(in.WaitingFor, func(w segno.Wait) bool { return w.Send }); at >= 0 {
		x.add(in.WaitingFor[at].Activity.Pos, "%s has not delivered its send to %s", who, in.WaitingFor[at].Call)
	} else if in.Owes && len(s.dead) == 0 {
		x.add(x.process.Root.Pos, "%s has not delivered all of its sends", who)
	}
	switch in.Status {
	case segno.Completed:
	case segno.Faulted:
		x.add(x.origin(s, in.Fault), "%s faulted with %v", who, in.Fault).Suggestion = dataOf(in.Fault)
	case segno.Suspended:
		pos := s.last.Pos
		if in.Fault != nil {
			pos = x.origin(s, in.Fault)
		}
		x.add(pos, "%s is suspended: %s", who, in.Reason).Suggestion = dataOf(in.Fault)
	case segno.Exited:
		x.add(s.last.Pos, "%s exited", who)
	case segno.Cancelled, segno.Terminated:
		x.add(x.process.Root.Pos, "%s was %s", who, in.Status).SourceLine = ""
	default:
		r.explainWaits(x, who, in)
	}
}

// quotedExpression finds the expression, or the start of it, that a fault's message ends with.
var quotedExpression = regexp.MustCompile(", in `([^`…]+)…?`$")

// origin returns where a fault was raised. History names only an activity, so for the process's own
// variables and output it looks for the expression that failed.
func (x *explanation) origin(s *story, fault *segno.Fault) source.Pos {
	root := x.process.Root
	at := cmp.Or(s.origins[idOf(fault)], root)
	quoted := quotedExpression.FindStringSubmatch(fault.Message)
	if at != root || quoted == nil {
		return at.Pos
	}
	key := "output"
	if s.origins[idOf(fault)] == nil && s.last == root {
		key = "variables"
	}
	return cmp.Or(x.find(x.source().Root.Get(key), quoted[1]), root.Pos)
}

// find returns the first place in a value that has a hole that starts with some text, or zero.
func (x *explanation) find(n *source.Node, text string) (pos source.Pos) {
	if n == nil {
		return pos
	}
	if offset := strings.Index(n.Text, "${"+text); offset >= 0 {
		return x.source().PosIn(n, offset)
	}
	for _, item := range n.Items {
		pos = cmp.Or(pos, x.find(item, text))
	}
	for _, entry := range n.Entries {
		pos = cmp.Or(pos, x.find(entry.Value, text))
	}
	return pos
}

func dataOf(fault *segno.Fault) string {
	if fault == nil || fault.Data == nil {
		return ""
	}
	return "its data: " + string(expr.JSON(fault.Data))
}

func (r *run) explainWaits(x *explanation, who string, in *segno.Instance) {
	first := len(x.problems)
	for _, wait := range in.WaitingFor {
		switch {
		case len(x.problems) >= first+waitsShown:
		case wait.Operation != "" && x.process == r.Process:
			x.add(receiverOf(wait), "%s waits for %v", who, wait).Suggestion = "send it with --send " + wait.Operation + "=VALUE"
		case wait.Operation != "" || wait.Instance != "":
			x.add(receiverOf(wait), "%s waits for %v", who, wait)
		case wait.Task != "":
			x.add(wait.Activity.Pos, "%s waits for %v", who, wait).Suggestion = "a person completes it on a server (segno serve, segno tasks), or a step of a test file does"
		}
	}
	if at := slices.IndexFunc(in.WaitingFor, isTimer); at >= 0 && r.gaveUp {
		x.add(alarmOf(in.WaitingFor[at].Activity), "%s was given up: nothing but repeating alarms has happened for %d firings", who, r.idleAlarms()).
			Suggestion = "if it does end, raise the limit with --limit idle-alarms=N"
	}
	if len(x.problems) == first {
		x.add(x.process.Root.Pos, "%s can go no further, and waits for no message", who)
	}
}

func isTimer(w segno.Wait) bool {
	return w.Operation == "" && w.Task == "" && w.Instance == "" && !w.Send
}

// receiverOf returns the position of the receive, onMessage or onEvent that waits.
func receiverOf(wait segno.Wait) source.Pos {
	var arms []*dsl.OnMessage
	switch kind := wait.Activity.Kind.(type) {
	case *dsl.Pick:
		arms = kind.Messages
	case *dsl.Scope:
		arms = kind.OnEvents
	}
	for _, arm := range arms {
		if arm.Operation.Name == wait.Operation {
			return arm.Pos
		}
	}
	return wait.Activity.Pos
}

// alarmOf returns the position of an activity's alarm that repeats.
func alarmOf(a *dsl.Activity) source.Pos {
	switch kind := a.Kind.(type) {
	case *dsl.Pick:
		return kind.Alarms[0].Pos
	case *dsl.Scope:
		for _, alarm := range kind.OnAlarms {
			if alarm.When.RepeatEvery != nil {
				return alarm.Pos
			}
		}
	}
	return a.Pos
}
