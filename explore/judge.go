package explore

import (
	"cmp"
	"fmt"
	"maps"
	"strconv"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/segnotest"
)

// breach is what makes a run bad: an always that does not hold, or a standard fault that nothing catches.
type breach struct {
	instance int
	always   *segnotest.Failure
	fault    *expr.Fault
}

// ending is how an instance of the test's process has ended.
type ending struct {
	segnotest.Ending
	bad bool
}

func (e ending) equal(other ending) bool {
	return e.Instance == other.Instance && e.Status == other.Status && e.bad == other.bad
}

// entry is a line of history.
type entry struct {
	interp.Entry
	instance int
	activity *dsl.Activity
}

// observe judges a step by its history, as a test does.
func (t *turn) observe(a *awake, history []interp.Entry) {
	for _, e := range history {
		activity := a.process.Activities[e.Activity]
		if t.model.telling {
			t.history = append(t.history, entry{e, a.id, activity})
		}
		if fault := a.watch.Uncaught(e.Kind, e.Text, e.Fault); fault != nil {
			t.broken = cmp.Or(t.broken, &breach{instance: a.id, fault: fault})
		}
		switch {
		case e.Kind == interp.EntryAnswered && e.Fault == nil:
			t.count(a, segnotest.Callee(activity))
		case e.Kind == interp.EntryEnded && a.head == a.id:
			t.judge(a, e)
		}
	}
}

// count adds a success to those that always reads.
func (t *turn) count(a *awake, callee string) {
	if head := t.instance(a.head); head != nil && head.head == head.id && t.model.Counts(callee) {
		counter := t.wake(a.head)
		successes := map[string]int{}
		maps.Copy(successes, counter.successes)
		successes[callee]++
		counter.successes = successes
	}
}

// judge holds an instance that has ended to always. Nothing counts for it after that.
func (t *turn) judge(a *awake, last interp.Entry) {
	e := segnotest.Ending{
		Instance: strconv.Itoa(a.id), Time: t.now, Status: interp.Status(last.Text), Output: last.Value, Fault: last.Fault, Successes: a.successes,
	}
	if a.head, a.successes = 0, nil; a.process != t.model.file.Process {
		return
	}
	failure := t.model.Check(e)
	t.endings = append(t.endings, ending{e, failure != nil})
	// A test stops at a broken always, so that is what it would report.
	if failure != nil && (t.broken == nil || t.broken.always == nil) {
		t.broken = &breach{instance: a.id, always: failure, fault: last.Fault}
	}
}

// reason says what is wrong, for a test's name.
func (b *breach) reason() string {
	if b.always != nil {
		return "always does not hold"
	}
	return fmt.Sprint("nothing catches ", b.fault.Name)
}
