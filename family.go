package segno

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/segno/segno/interp"
	"github.com/segno/segno/store"
)

// A called process is started, answered and recalled in the transaction of the step that asks for it. That goes
// through a queue, so that no step begins inside another, however deep the calls are.

// errand is a start or a signal, which a step has left for another instance.
type errand struct {
	from   store.Instance
	start  *interp.Start
	signal interp.Signal
}

// ticksAtOnce bounds the called instances that one event lets run straight away. The rest are stored as running, and take their turn.
const ticksAtOnce = 64

// allottedMark keeps the last sequential id that was given to a call, as a microflow's is in no row.
const allottedMark = "allotted"

// calleeFor says what a call starts, but for its id.
func (c *catalog) calleeFor(process string) interp.Callee {
	switch d := c.callee(process); {
	case d == nil:
		return interp.Callee{Refusal: fmt.Sprintf("the process %s is not deployed", process)}
	case d.StartsByMessage:
		return interp.Callee{Refusal: fmt.Sprintf("the process %s is started by a message, so it cannot be called", process)}
	default:
		return interp.Callee{Microflow: d.Microflow}
	}
}

func (b *batch) allot(s *interp.Step) (err error) {
	callee := b.catalog.calleeFor(s.Question.Process)
	if callee.Refusal == "" {
		if callee.ID = formatID(b.instances.next(b.now())); b.instances.sequential {
			err = b.tx.PutMark(allottedMark, callee.ID)
		}
	} else if b.catalog.callee(s.Question.Process) == nil {
		err = b.checkUndeployed(s.Question.Process)
	}
	s.Allot(callee)
	return err
}

func (b *batch) passAllotted() error {
	if !b.instances.sequential {
		return nil
	}
	mark, err := b.tx.Mark(allottedMark)
	last, _ := strconv.ParseInt(mark, 10, 64)
	b.instances.pass(last)
	return err
}

func (b *batch) queueErrands(from store.Instance, effects *interp.Effects) {
	for i := range effects.Starts {
		b.errands = append(b.errands, errand{from: from, start: &effects.Starts[i]})
	}
	for _, signal := range effects.Signals {
		b.errands = append(b.errands, errand{from: from, signal: signal})
	}
}

// followUp does all that steps have left to do in their transaction.
func (b *batch) followUp() error {
	for b.ticksLeft = ticksAtOnce; ; {
		if err := b.rerouteLeftovers(); err != nil || len(b.errands) == 0 {
			return err
		}
		next := b.errands[0]
		b.errands = b.errands[1:]
		var err error
		if next.start != nil {
			err = b.startCalled(next.from, *next.start)
		} else {
			err = b.deliver(next.from, next.signal)
		}
		if err != nil {
			return err
		}
	}
}

func (b *batch) mayTick() bool {
	b.ticksLeft--
	return b.ticksLeft >= 0 && !b.yielded
}

func (b *batch) startCalled(caller store.Instance, start interp.Start) error {
	d := b.catalog.callee(start.Process)
	if d.Microflow {
		b.then(func() { b.launch(b.calledMicroflow(d, start, caller.Trace)) })
		return nil
	}
	a := b.createAs(parseID(start.ID), d, func(now time.Time) *interp.Instance { return interp.NewCalled(d.Process, now, start) })
	if a.row.Parent, a.row.Trace = caller.ID, caller.Trace; b.mayTick() {
		return b.step(a, interp.Tick{})
	}
	// Its input has been measured with its caller's history.
	change, err := encodeState(a, math.MaxInt)
	if err != nil {
		return err
	}
	return b.write(a, &interp.Effects{}, change)
}

func (b *batch) deliver(from store.Instance, signal interp.Signal) error {
	recall, isRecall := signal.Event.(interp.Recall)
	a, err := b.load(parseID(signal.To))
	if err == nil && recall == interp.RecallCompensate {
		return b.compensate(a)
	}
	switch gone := errors.Is(err, ErrNotFound); {
	case gone && isRecall && recall != interp.RecallTerminate:
		b.then(func() {
			b.config.Logger.Error("a called instance is gone, so its work is not undone", "instance", signal.To, "parent", formatID(from.ID))
		})
		b.report(from.ID, interp.Report{From: signal.To, Status: Terminated})
	case gone:
	case err != nil:
		return err
	case !isRecall:
		return b.step(a, signal.Event)
	case a.instance != nil:
		return b.recall(a, recall)
	case recall == interp.RecallTerminate && !Status(a.row.Status).Ended():
		return b.terminateUnreadable(a)
	}
	return nil
}

// compensate has a completed child undo its work. One that cannot be read is suspended with that still to do, and its caller waits.
func (b *batch) compensate(a *active) error {
	err := b.loadEnded(a)
	if err == nil && a.instance != nil {
		err = b.recall(a, interp.RecallCompensate)
	}
	if err != nil || a.instance != nil {
		return err
	}
	a.row.Status, a.row.Ended, a.row.Unreadable = string(Suspended), time.Time{}, false
	return b.setAside(a, errors.New("its caller waits for its work to be undone"))
}

// recall hands a child its caller's word, and lets it act on that.
func (b *batch) recall(a *active, recall interp.Recall) error {
	yielded := b.yielded
	if err := b.step(a, recall); err != nil || Status(a.row.Status) != Running {
		return err
	}
	if b.yielded = yielded; !b.mayTick() {
		b.yielded = true
		return nil
	}
	return b.step(a, interp.Tick{})
}

func (b *batch) report(to int64, r interp.Report) {
	b.errands = append(b.errands, errand{signal: interp.Signal{To: formatID(to), Event: r}})
}

// missedReports returns the ends that a suspended instance still waits for, which it has missed while its state could not
// be read. unreadable is a called instance whose end cannot be told, as its own state cannot be read now.
func (b *batch) missedReports(a *active) (reports []interp.Report, unreadable string, _ error) {
	for _, wait := range a.instance.Waits(math.MaxInt) {
		if wait.Instance == "" {
			continue
		}
		row, err := b.row(parseID(wait.Instance))
		if errors.Is(err, ErrNotFound) || err == nil && !Status(row.Status).Ended() {
			// A microflow has no row.
			continue
		}
		called := &active{row: row}
		if err == nil {
			err = b.loadEnded(called)
		}
		switch {
		case err != nil:
			return nil, "", err
		case called.instance != nil && called.instance.Status() == Status(row.Status):
			reports = append(reports, called.instance.Report())
		case Status(row.Status) == Terminated:
			// That was done without its state.
			reports = append(reports, interp.Report{From: wait.Instance, Status: Terminated})
		default:
			unreadable = wait.Instance
		}
	}
	return reports, unreadable, nil
}

// repeatCancel cancels a child that has missed its caller's word while its state could not be read.
func (b *batch) repeatCancel(a *active) error {
	if a.instance == nil || !a.instance.Caller().Child {
		return nil
	}
	caller, err := b.load(a.row.Parent)
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	if err != nil || caller.instance == nil || !caller.instance.Cancels(formatID(a.row.ID)) {
		return err
	}
	return b.step(a, interp.RecallCancel)
}

// leaveFamily does for an instance that is terminated without its state what its last step would have done.
func (b *batch) leaveFamily(row store.Instance) error {
	if row.Parent != 0 {
		b.report(row.Parent, interp.Report{From: formatID(row.ID), Status: Terminated})
	}
	called, err := b.tx.Instances(store.InstanceQuery{Parent: row.ID})
	for i := 0; i < len(called) && err == nil; i++ {
		var a *active
		if Status(called[i].Status).Ended() {
			continue
		}
		if a, err = b.load(called[i].ID); err == nil && a.instance != nil && a.instance.Caller().Child {
			b.errands = append(b.errands, errand{from: row, signal: interp.Signal{To: formatID(a.row.ID), Event: interp.RecallTerminate}})
		}
	}
	return err
}
