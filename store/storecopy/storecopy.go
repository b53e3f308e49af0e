// Package storecopy copies one engine's store into a store of any kind, whole, and verifies the copy.
package storecopy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/segno/segno/store"
)

// A transaction ends once it has this many records, or bytes.
const (
	batchRecords = 2000
	batchBytes   = 8 << 20
)

var (
	// ErrNotEmpty means that the target has something other than an unfinished copy.
	ErrNotEmpty = errors.New("the target is not empty")
	// ErrShared means that the source is a store.Shared. What is staged in one, and which of its calls may have been made,
	// cannot be read through a store.Reader.
	ErrShared = errors.New("a PostgreSQL store can be copied into, but not from; move one with pg_dump --schema")
)

// Totals says how much a store has.
type Totals struct {
	Versions, Instances, HistoryEntries, Keys, Tasks, Messages, Milestones, Marks int
}

// Copy copies a store into an empty one, and then reads both again and compares them. It keeps engines out of both meanwhile,
// and only reads the source. Until it has succeeded the target fails store.CheckWhole, and calling it again starts over.
func Copy(ctx context.Context, from, to store.Store) (totals Totals, err error) {
	if _, shared := from.(store.Shared); shared {
		return Totals{}, ErrShared
	}
	detachSource, err := from.Attach()
	if err != nil {
		return Totals{}, fmt.Errorf("the source: %w", err)
	}
	defer detachSource()
	detachTarget, err := to.Attach()
	if err != nil {
		return Totals{}, fmt.Errorf("the target: %w", err)
	}
	defer detachTarget()
	if err := from.View(ctx, store.CheckWhole); err != nil {
		return Totals{}, fmt.Errorf("the source: %w", err)
	}
	t := target{Store: to}
	if err := t.claim(ctx); err != nil {
		return Totals{}, err
	}
	if totals, err = t.fill(ctx, from); err != nil {
		return Totals{}, fmt.Errorf("the copy is unfinished: %w", err)
	}
	return totals, nil
}

func (t *target) fill(ctx context.Context, from store.Store) (totals Totals, err error) {
	if err := t.clear(ctx); err != nil {
		return totals, err
	}
	if err := from.View(ctx, func(r store.Reader) error { return t.write(ctx, records(r)) }); err != nil {
		return totals, err
	}
	err = from.View(ctx, func(source store.Reader) error {
		return t.View(ctx, func(copied store.Reader) (err error) {
			totals, err = t.compare(ctx, records(source), records(copied))
			return err
		})
	})
	if err != nil {
		return totals, err
	}
	return totals, t.Update(ctx, func(tx store.Tx) error { return tx.PutMark(store.CopyMark, "") })
}

func (t *target) write(ctx context.Context, source iter.Seq2[record, error]) error {
	var batch []record
	size := 0
	commit := func() error {
		defer func() { batch, size = nil, 0 }()
		return t.Update(ctx, func(tx store.Tx) error {
			for _, r := range batch {
				if err := r.put(tx); err != nil {
					return fmt.Errorf("writing %v: %w", r, err)
				}
			}
			return nil
		})
	}
	for r, err := range source {
		if err != nil {
			return fmt.Errorf("reading the source: %w", err)
		}
		if m, ok := r.(milestone); ok && m.ID <= t.lastMilestone {
			continue
		}
		if batch, size = append(batch, r), size+r.size(); len(batch) == batchRecords || size >= batchBytes {
			if err := commit(); err != nil {
				return err
			}
		}
	}
	return commit()
}

func (t *target) compare(ctx context.Context, source, copied iter.Seq2[record, error]) (totals Totals, _ error) {
	next, stop := iter.Pull2(copied)
	defer stop()
	for want, sourceErr := range source {
		got, targetErr, _ := next()
		if err := cmp.Or(ctx.Err(), sourceErr, targetErr); err != nil {
			return totals, fmt.Errorf("verifying: %w", err)
		}
		if !same(got, want) {
			return totals, t.difference(got, want)
		}
		totals.add(want)
	}
	return totals, nil
}

func (t *target) difference(got, want record) error {
	err := fmt.Errorf("the target has %v where the source has %v", got, want)
	if got.String() == want.String() {
		err = fmt.Errorf("the target differs from the source in %v", want)
	}
	if t.begun {
		return fmt.Errorf("%w; if its copy was begun from another store, copy into an empty one instead", err)
	}
	return err
}

func (t *Totals) add(r record) {
	switch r := r.(type) {
	case version:
		t.Versions++
	case mark:
		t.Marks++
	case instance:
		t.Instances++
		t.Keys += len(r.keys)
	case history:
		t.HistoryEntries += r.Count
	case task:
		t.Tasks++
	case message:
		t.Messages++
	case milestone:
		t.Milestones++
	}
}
