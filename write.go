package segno

import (
	"time"

	"github.com/segno/segno/interp"
	"github.com/segno/segno/store"
)

// write stores what a step has done, and arranges what follows from it.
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
