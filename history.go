package segno

import (
	"context"
	"time"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/expr/codec"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/store"
)

// Entry is one line of an instance's history.
type Entry struct {
	Instance string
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
	var row store.Instance
	var records []store.HistoryRecord
	err := e.config.Store.View(ctx, func(r store.Reader) (err error) {
		if row, err = r.Instance(parseID(id)); err == nil {
			records, err = r.History(row.ID)
		}
		return err
	})
	if err != nil {
		return nil, about("instance", id, err)
	}
	entries, err := e.decodeHistory(row, records)
	return entries, about("instance", id, err)
}

func (e *Engine) decodeHistory(row store.Instance, records []store.HistoryRecord) ([]Entry, error) {
	d, err := e.versionOf(row)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	limits, next := e.config.Limits, 0
	for _, record := range records {
		c := codec.Reader(record.Data)
		for i := range record.Count {
			var stored interp.Entry
			stored.Code(c)
			if c.End(); c.Err() != nil || stored.Activity < 0 || stored.Activity >= len(d.Activities) {
				return nil, codec.ErrDamaged
			}
			entry := d.entry(row.ID, record, i, stored)
			// The store drops whole records, so it may still have some entries past the limit.
			if entry.Number >= limits.HistoryHead && entry.Number < row.Entries-limits.HistoryTail {
				continue
			}
			if entry.Number > next {
				entries = append(entries, Entry{Instance: entry.Instance, Number: next, Time: entry.Time, Dropped: entry.Number - next})
			}
			entries, next = append(entries, entry), entry.Number+1
		}
	}
	return entries, nil
}

func (d *deployment) entry(instance int64, record store.HistoryRecord, index int, e interp.Entry) Entry {
	return Entry{
		Instance: formatID(instance), Number: record.First + index, Time: record.Time,
		Kind: e.Kind, Activity: d.Activities[e.Activity], Text: e.Text, Value: Value{e.Value}, Fault: ownFault(e.Fault),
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
	b.then(func() {
		for i, entry := range entries {
			b.config.OnHistory(a.process.entry(a.row.ID, record, i, entry))
		}
	})
}
