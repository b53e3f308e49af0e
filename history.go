package segno

import (
	"context"
	"slices"
	"time"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr/codec"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/store"
)

// Entry is one line of an instance's history.
type Entry struct {
	// Parent is the instance that called Instance, if one did.
	Instance, Process, Parent string
	// Number counts the instance's entries from 0.
	Number int
	Time   time.Time
	// Kind says what happened, and so what Text, Value and Fault have.
	Kind interp.EntryKind
	// Activity is what it happened to; the process's own scope if it happened to the instance.
	Activity *dsl.Activity
	Text     string
	Value    Value
	Fault    *Fault
	// Dropped, if not zero, makes this a marker for so many entries that the limit has removed. It has no Kind or Activity.
	Dropped int
}

// History returns an instance's history, oldest first.
func (e *Engine) History(ctx context.Context, id string) ([]Entry, error) {
	entries, _, err := e.HistoryPage(ctx, id, 0, 0)
	return entries, err
}

// HistoryPage returns up to limit entries (0: all) from the one numbered from, and the number from which
// the next page starts, or 0 if there is none.
func (e *Engine) HistoryPage(ctx context.Context, id string, from, limit int) (entries []Entry, next int, err error) {
	var row store.Instance
	var records []store.HistoryRecord
	page := historyPage{next: from, limit: limit}
	err = e.view(ctx, func(r store.Reader) (err error) {
		if row, err = r.Instance(parseID(id)); err != nil {
			return err
		}
		page.gapFrom, page.gapTo = e.config.Limits.HistoryHead, row.Entries-e.config.Limits.HistoryTail
		if from >= page.gapFrom {
			from = max(from, page.gapTo)
		}
		records, err = r.History(row.ID, from, limit)
		return err
	})
	var process *Process
	if err == nil {
		process, err = e.Version(ctx, row.Version)
	}
	for i := 0; i < len(records) && err == nil; i++ {
		err = page.add(process, row, records[i])
	}
	if err != nil {
		return nil, 0, about("instance", id, err)
	}
	if page.next < row.Entries && len(page.entries) > 0 {
		next = page.next
	}
	return page.entries, next, nil
}

// historyPage gathers entries from records. The store drops whole records, so it may still have some entries of the gap.
type historyPage struct {
	entries        []Entry
	next, limit    int
	gapFrom, gapTo int
}

func (p *historyPage) add(process *Process, instance store.Instance, record store.HistoryRecord) error {
	c := codec.Reader(record.Data)
	for i := range record.Count {
		var stored interp.Entry
		stored.Code(c)
		if c.End(); c.Err() != nil || stored.Activity < 0 || stored.Activity >= len(process.Activities) {
			return codec.ErrDamaged
		}
		entry := entryOf(process, instance, record, i, stored)
		if entry.Number < p.next || entry.Number >= p.gapFrom && entry.Number < p.gapTo {
			continue
		}
		if entry.Number > p.next {
			p.put(Entry{Instance: entry.Instance, Process: entry.Process, Parent: entry.Parent, Number: p.next, Time: entry.Time, Dropped: entry.Number - p.next})
		}
		p.put(entry)
	}
	return nil
}

func (p *historyPage) put(e Entry) {
	if p.limit == 0 || len(p.entries) < p.limit {
		p.entries, p.next = append(p.entries, e), e.Number+max(e.Dropped, 1)
	}
}

func entryOf(process *Process, instance store.Instance, record store.HistoryRecord, index int, e interp.Entry) Entry {
	return Entry{
		Instance: formatID(instance.ID), Process: instance.Process, Parent: formatID(instance.Parent), Number: record.First + index, Time: record.Time,
		Kind: e.Kind, Activity: process.Activities[e.Activity], Text: e.Text, Value: Value{e.Value}, Fault: ownFault(e.Fault),
	}
}

func encodeHistory(first int, now time.Time, entries []interp.Entry, limit int) (record store.HistoryRecord, err error) {
	record = store.HistoryRecord{First: first, Count: len(entries), Time: now}
	c := codec.Writer(limit)
	for i := range entries {
		entries[i].Code(c)
		c.End()
	}
	record.Data, err = c.Bytes()
	return record, err
}

// observe passes a step's history to OnHistory, once it is committed.
func (b *batch) observe(a *active, record store.HistoryRecord, entries []interp.Entry) {
	if b.config.OnHistory == nil {
		return
	}
	process, kept := b.catalog.versions[a.row.Version].Process, slices.Clone(entries)
	b.then(func() {
		for i, entry := range kept {
			b.config.OnHistory(entryOf(process, a.row, record, i, entry))
		}
	})
}
