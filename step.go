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

func (r *runner) tiredSince(began time.Time) func() bool {
	r.stepBegan = began
	return r.tired
}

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
	a.instance.HandleUntil(b.tiredSince(now), s, interp.Moment{Time: now, Order: b.order}, event)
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
