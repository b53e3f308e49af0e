package interp_test

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/internal/generate"
	"github.com/segno/segno/interp"
)

// callees plays the instances that are called, whose recalls and reports take their time. It checks that no child
// outlives its caller, and that one which completed is undone at most once, and surely if all the caller's work is.
type callees struct {
	*generate.Case
	all map[string]*callee
	// allotted counts the ids that were given out before the step.
	allotted int
}

type callee struct {
	interp.Start
	site *generate.Site
	// call is the Order of a microflow's call.
	call int
	// busy is true until its caller has been told that it has ended.
	busy, undoable bool
	recalls        []interp.Recall
}

func (p *callees) observe(in *interp.Instance, effects interp.Effects) {
	for _, start := range effects.Starts {
		p.start(start, 0)
	}
	for _, call := range effects.Calls {
		if call.Start != nil {
			p.start(*call.Start, call.Order)
		}
	}
	for _, signal := range effects.Signals {
		if recall, ok := signal.Event.(interp.Recall); ok {
			p.recall(p.all[signal.To], recall)
		}
	}
	waits := in.Waits(math.MaxInt)
	for id, c := range p.all {
		awaited := slices.ContainsFunc(waits, func(w interp.Wait) bool { return w.Instance == id })
		if terminated := slices.Contains(c.recalls, interp.RecallTerminate); c.busy && c.Caller.Child && awaited == terminated {
			p.Failf("the child %s runs, after the recalls %v; is it waited for? %v", id, c.recalls, awaited)
		}
	}
}

func (p *callees) start(start interp.Start, call int) {
	if p.all[start.ID] != nil {
		p.Failf("the instance %s is started twice", start.ID)
	}
	// A microflow is waited for like a partner, and is never recalled.
	start.Caller.Child = start.Caller.Child && call == 0
	site, _ := start.Input.(map[string]any)["site"].(string)
	if heirOf, ok := start.Doubts[""].(string); ok {
		if p.Reach("doubts inherited"); p.all[heirOf].site != p.Process.Sites[site] || p.all[heirOf].Process != start.Process {
			p.Failf("the instance %s inherits from %s, which another call has started", start.ID, heirOf)
		}
	}
	p.all[start.ID] = &callee{Start: start, site: p.Process.Sites[site], call: call, busy: start.Caller.Reports || call != 0}
}

func (p *callees) recall(c *callee, recall interp.Recall) {
	compensates := recall == interp.RecallCompensate
	if !c.Caller.Child || slices.Contains(c.recalls, recall) || c.busy == compensates || compensates && !c.undoable {
		p.Failf("%s is sent to %+v", recall, *c)
	}
	p.Reach("a child told to " + string(recall))
	c.recalls, c.busy = append(c.recalls, recall), true
}

// event ends one of the callees, or returns nil. It adds what succeeds, and is waited for, to succeeded.
func (p *callees) event(in *interp.Instance, succeeded map[int]*generate.Site) interp.Event {
	busy := maps.Clone(p.all)
	if maps.DeleteFunc(busy, func(_ string, c *callee) bool { return !c.busy }); len(busy) == 0 {
		return nil
	}
	c := busy[pick(p.Case, busy)]
	c.busy = false
	report := interp.Report{From: c.ID, Status: interp.Completed}
	if c.Caller.Repeats {
		report.Doubts = interp.Doubts{"": c.ID}
	}
	switch report.Output, report.Fault = p.Answer(c.Input); {
	case report.Fault != nil:
		report.Status = interp.Faulted
	case c.call == 0 && (c.undoable || len(c.recalls) > 0 && p.Chance(50) || p.Chance(3)):
		report.Status, report.Output = interp.Cancelled, nil
	case slices.ContainsFunc(in.Waits(math.MaxInt), func(w interp.Wait) bool { return w.Instance == c.ID }):
		succeeded[generate.Token(report.Output)] = c.site
		if c.undoable = c.Caller.Child && p.Chance(85); c.undoable && len(c.recalls) > 0 {
			p.Reach("a child that completes as it is cancelled")
		}
		report.Undoable = c.undoable
	}
	if c.call != 0 {
		return interp.Answer{Call: c.call, Value: report.Output, Fault: report.Fault, Doubts: report.Doubts}
	}
	return report
}

// allot answers the nth such question of a step.
func (p *callees) allot(process string, n int) interp.Callee {
	if (p.allotted+n)%17 == 0 {
		return interp.Callee{Refusal: "it is not deployed"}
	}
	return interp.Callee{ID: "c" + strconv.Itoa(p.allotted+n), Microflow: process == generate.Microflow}
}

// finish is for an instance all of whose work is to have been undone.
func (p *callees) finish() {
	for _, c := range p.all {
		if c.undoable && !c.site.Compensable && c.site.Owed() {
			if p.Reach("an owed undo of a child"); !slices.Contains(c.recalls, interp.RecallCompensate) {
				p.Failf("the child %s, of %s, was never undone", c.ID, c.site.Name)
			}
		}
	}
}

func isKind[K dsl.Kind](a *dsl.Activity) bool {
	_, ok := a.Kind.(K)
	return ok
}

// checkReports holds that a called instance tells its caller of each ending, and of nothing else.
func checkReports(c *generate.Case, in *interp.Instance, effects interp.Effects) {
	var told, want []expr.Value
	for _, signal := range effects.Signals {
		if report, ok := signal.Event.(interp.Report); ok {
			told = append(told, signal.To+" "+string(report.Status))
		}
	}
	for _, e := range effects.History {
		if e.Kind == interp.EntryEnded && in.Caller().Reports {
			want = append(want, in.Caller().ID+" "+e.Text)
		}
	}
	if !slices.Equal(told, want) {
		c.Failf("the reports are %v, and not %v", told, want)
	}
}
