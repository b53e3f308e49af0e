package storecopy

import (
	"context"
	"errors"

	"github.com/segno/segno/store"
)

// target is the store that is written.
type target struct {
	store.Store
	// begun is true if it had an unfinished copy, and lastMilestone is how far that had got with the milestones.
	begun         bool
	lastMilestone int64
}

// claim marks an empty store as an unfinished copy, before anything else is written to it.
func (t *target) claim(ctx context.Context) error {
	return t.Update(ctx, func(tx store.Tx) (err error) {
		if err = store.CheckWhole(tx); errors.Is(err, store.ErrUnfinished) {
			t.begun = true
			t.lastMilestone, err = tx.LastMilestone()
			return err
		} else if err != nil {
			return err
		}
		for r, err := range records(tx) {
			if _, last := r.(counts); err == nil && !last {
				err = ErrNotEmpty
			}
			if err != nil {
				return err
			}
		}
		return tx.PutMark(store.CopyMark, "begun")
	})
}

// clear removes what an earlier attempt wrote, since an engine may have changed the source since. Versions and milestones
// can be neither changed nor removed, so those that it wrote are still right.
func (t *target) clear(ctx context.Context) error {
	for more := t.begun; more; {
		err := t.Update(ctx, func(tx store.Tx) (err error) {
			for n := 0; n < batchRecords && more && err == nil; n += heavyPage {
				more, err = deleteSome(tx)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func deleteSome(tx store.Tx) (some bool, _ error) {
	instances, err1 := tx.Instances(store.InstanceQuery{Limit: heavyPage})
	messages, err2 := tx.Messages(store.MessageQuery{Limit: heavyPage, WithoutBodies: true})
	marks, err3 := ownMarks(tx)
	if err := errors.Join(err1, err2, err3); err != nil {
		return false, err
	}
	for _, in := range instances {
		if err := tx.DeleteInstance(in.ID); err != nil {
			return false, err
		}
	}
	for _, m := range messages {
		if err := tx.DeleteMessage(m.ID); err != nil {
			return false, err
		}
	}
	for _, m := range marks {
		if err := tx.PutMark(m.Name, ""); err != nil {
			return false, err
		}
	}
	return len(instances)+len(messages) > 0, nil
}
