package segno

import (
	"errors"
	"fmt"
	"math"
	"runtime/debug"
	"time"

	"github.com/segno/segno/expr/codec"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/store"
)

// smallState is the size below which writing a state whole costs no more than appending to it.
const smallState = 1024

// longestStep is the time after which a step yields, as all instances share the runner.
const longestStep = 10 * time.Millisecond

// harm is a failure that concerns one instance, and so must not fail the batch.
type harm struct{ reason string }

func (h *harm) Error() string { return h.reason }

// step has an instance handle an event, and writes all that follows. Nothing is written until the step has
// succeeded, so one that panics or grows too large can be thrown away.
func (b *batch) step(a *active, event interp.Event) error {
	if _, recall := event.(interp.Recall); a.instance == nil || a.instance.Status().Ended() && !a.row.Owes && !recall {
		return nil
	}
	b.steps++
	// A step that fails has others run inside it, so the spare one may be taken.
	s := b.spareStep
	if b.spareStep = nil; s == nil {
		s = new(interp.Step)
	}
	defer func() {
		s.Reset()
		b.spareStep = s
	}()
	change, err := b.attempt(a, s, event)
	if h, ok := errors.AsType[*harm](err); ok {
		return b.halt(a, event, h.reason)
	}
	if err != nil {
		return err
	}
	return b.write(a, &s.Effects, change)
}

func (b *batch) attempt(a *active, s *interp.Step, event interp.Event) (change store.Change, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			b.config.Logger.Error("a step panicked", "instance", formatID(a.row.ID), "panic", cause, "stack", string(debug.Stack()))
			err = &harm{fmt.Sprint("a step panicked: ", cause)}
		}
	}()
	limit := b.config.Limits.StateBytes
	if runsNothing(a.instance, event) {
		limit = math.MaxInt
	}
	now := b.now()
	a.instance.Addresses = b.catalog.addresses(a.row.Version)
	a.instance.HandleUntil(func() bool { return b.now().Sub(now) > longestStep }, s, interp.Moment{Time: now, Order: b.order}, event)
	if err := b.answerQuestions(a, s); err != nil {
		return change, err
	}
	if change, err = encodeState(a, limit); err == nil {
		change.History, err = encodeHistory(a.row.Entries, now, s.History, limit)
	}
	switch {
	case errors.Is(err, codec.ErrTooLarge):
		err = &harm{fmt.Sprintf("its state would be larger than the limit of %d bytes", limit)}
	case err != nil:
		err = &harm{err.Error()}
	}
	return change, err
}

// runsNothing is true of the events that must be stored however large the instance is, and cannot add much.
func runsNothing(in *interp.Instance, event interp.Event) bool {
	switch event := event.(type) {
	case interp.Halt, interp.Recall:
		return true
	case interp.Repair:
		return false
	case interp.Command:
		return event == interp.Terminate || event == interp.Suspend
	}
	return in.Status() == Suspended || in.Status().Ended()
}

// encodeState appends what changed until that has doubled the state, and then writes it whole. So what is
// written, and what is read back, stays in proportion to what changed.
func encodeState(a *active, limit int) (change store.Change, err error) {
	whole, appended := a.row.WholeBytes, a.row.AppendedBytes
	mayBePastLimit := whole+appended > limit && appended > whole/16
	// An instance shrinks as it ends, and again once it owes nothing.
	shrinks := a.instance.Status().Ended() && (!Status(a.row.Status).Ended() || !a.instance.Owes())
	change.Append = whole > smallState && appended < whole && !mayBePastLimit && !shrinks
	if change.Append {
		change.State, err = a.instance.EncodeChanges(limit)
	} else {
		change.State, err = a.instance.Encode(limit)
	}
	return change, err
}

// halt takes an instance back to before a step that failed, and suspends it there. What it was given is kept for when it resumes.
func (b *batch) halt(a *active, event interp.Event, reason string) error {
	if a.anew != nil {
		a.instance = a.anew()
	} else {
		state, err := b.tx.State(a.row.ID)
		if err != nil {
			return err
		}
		if a.instance, err = b.decode(a.row, state); err != nil || runsNothing(a.instance, event) {
			a.instance = nil
			b.cache.drop(a)
			return b.setAside(a, errors.New(reason))
		}
	}
	if err := b.step(a, interp.Halt{Reason: reason}); err != nil {
		return err
	}
	switch event.(type) {
	case interp.Answer, interp.Report, interp.TaskAction, interp.Resend:
		return b.step(a, event)
	}
	return nil
}

func (b *batch) write(a *active, effects *interp.Effects, change store.Change) error {
	before := a.row
	b.updateRow(a, &change)
	for _, id := range effects.Consumed {
		if err := b.consume(id, a); err != nil {
			return err
		}
	}
	if err := b.tx.PutInstance(a.row, change); err != nil {
		return err
	}
	if err := b.writeKeys(a, effects); err != nil {
		return err
	}
	if err := b.writeRecords(a.row, effects, change.History.Time); err != nil {
		return err
	}
	b.queueErrands(a.row, effects)
	b.observe(a, change.History, effects.History)
	for _, reply := range effects.Replies {
		if err := b.reply(reply); err != nil {
			return err
		}
	}
	if len(effects.Calls) > 0 && b.firstCall == never {
		b.firstCall = interp.Moment{Time: b.now(), Order: effects.Calls[0].Order}
	}
	if b.shared != nil {
		if err := b.noteEffects(a, effects); err != nil {
			return err
		}
	} else if len(effects.Calls)+len(effects.Abandoned)+len(effects.Unwanted) > 0 {
		by, calls, abandoned, unwanted := callerOf(&a.row), effects.Calls, effects.Abandoned, effects.Unwanted
		b.then(func() {
			b.calls.place(by, calls)
			b.calls.withdraw(by, abandoned, unwanted)
		})
	}
	if status := a.instance.Status(); status.Ended() && a.row.Status != before.Status || status == Suspended && a.row.Reason != before.Reason {
		b.announce(a)
	}
	return nil
}

// writeRecords writes what a step has for people to find: tasks, milestones and dead sends.
func (b *batch) writeRecords(row store.Instance, effects *interp.Effects, now time.Time) error {
	for _, task := range effects.Tasks {
		if err := b.tx.PutTask(taskRow(row, task)); err != nil {
			return err
		}
	}
	for _, m := range effects.Milestones {
		err := b.tx.PutMilestone(store.Milestone{
			ID: b.milestones.next(now), Instance: row.ID, Process: row.Process, Name: m.Name, Time: now, Data: payload{value: m.Data}.encode(), Terms: termsOf(m.Data),
		})
		if err != nil {
			return err
		}
	}
	for _, send := range effects.Dead {
		if err := b.burySend(row, send); err != nil {
			return err
		}
	}
	return nil
}

func (b *batch) updateRow(a *active, change *store.Change) {
	in, row, limits := a.instance, &a.row, b.config.Limits
	status := in.Status()
	wake, wakes := in.Wake()
	if !status.Ended() {
		row.Ended = time.Time{}
	} else if row.Status != string(status) {
		row.Ended = change.History.Time
	}
	row.Status, row.Reason, row.Unreadable, row.Owes = string(status), in.Suspension(), false, in.Owes()
	row.Wake, row.WakeOrder, row.Calling = wake.Time, wake.Order, in.Calling()
	if !wakes {
		row.Wake, wake = time.Time{}, never
	}
	if change.Append {
		row.AppendedBytes += len(change.State)
	} else {
		row.WholeBytes, row.AppendedBytes = len(change.State), 0
	}
	if row.Entries += change.History.Count; row.Entries > limits.HistoryHead+limits.HistoryTail {
		change.DropFrom, change.DropTo = limits.HistoryHead, row.Entries-limits.HistoryTail
	}
	if a.anew = nil; status.Ended() && !row.Owes {
		b.cache.drop(a)
	} else {
		b.cache.put(a)
	}
	b.nextWake, b.order = earlier(b.nextWake, wake), max(b.order, in.Order())
	b.yielded = b.yielded || status == Running && wakes
}

// announce tells those who wait for an instance that it has ended or is suspended.
func (b *batch) announce(a *active) {
	row := a.row
	b.tell(store.News{Instances: []int64{row.ID}})
	b.then(func() {
		if row.Reason != "" {
			b.config.Logger.Warn("an instance is suspended", "process", row.Process, "instance", formatID(row.ID), "reason", row.Reason)
		}
		if !row.Ended.IsZero() {
			b.config.Meter.Ended(summarize(row))
		}
		if d := b.catalog.versions[row.Version]; d == nil || d.callees != nil {
			// Its children are in the store.
			b.endings.wake([]int64{row.ID})
		} else if a.row.Status == row.Status {
			b.endings.tell(row.ID, func() *Instance { return describe(a.row, a.instance) })
		}
	})
}
