package segno

import (
	"context"
	"math"
	"slices"

	"github.com/segno/segno/store"
)

// Newest lists instances as List does, but newest first: After selects those that are older. It needs a Limit, and takes no Fault.
func (e *Engine) Newest(ctx context.Context, filter Filter) (list []Summary, err error) {
	query := store.InstanceQuery{Process: filter.Process, Status: string(filter.Status)}
	if filter.Key != "" {
		query.Keys = e.catalog.Load().spellings(filter.Key)
	}
	if filter.Parent != "" {
		query.Parent = parseID(filter.Parent)
	}
	err = e.view(ctx, func(r store.Reader) error {
		rows, err := newestInstances(r, query, ceiling(filter.After), filter.Limit)
		list = make([]Summary, len(rows))
		for i, row := range rows {
			list[i] = summarize(row)
		}
		return err
	})
	return list, err
}

// NewestMessages lists messages newest first, without their bodies: After selects those that are older. It needs a Limit.
func (e *Engine) NewestMessages(ctx context.Context, filter MessageFilter) (list []Message, err error) {
	err = e.view(ctx, func(r store.Reader) error {
		rows, err := newest(ceiling(filter.After), filter.Limit, func(m store.Message) int64 { return m.ID }, func(after int64, limit int) ([]store.Message, error) {
			return r.Messages(store.MessageQuery{Process: filter.Process, Fate: filter.Fate, After: after, Limit: limit, WithoutBodies: true})
		})
		list = make([]Message, len(rows))
		for i := 0; i < len(rows) && err == nil; i++ {
			list[i], err = describeMessage(rows[i])
		}
		return err
	})
	return list, err
}

// Reacher is an instance that reached a milestone. If it has been purged, it has no Status, Version or Started.
type Reacher struct {
	Summary
	// Milestone has no Data.
	Milestone Milestone
}

// NewestReachers lists the instance of each milestone that matches, newest first: After selects older milestones. It needs a Limit.
func (e *Engine) NewestReachers(ctx context.Context, filter MilestoneFilter) (list []Reacher, _ error) {
	found, err := newest(ceiling(filter.After), filter.Limit, func(m reached) int64 { return m.id }, func(after int64, limit int) (page []reached, _ error) {
		probe := filter
		probe.After, probe.Limit = formatID(after), limit
		for m, err := range e.milestonesOf(ctx, probe, false) {
			if m.Data = (Value{}); err != nil {
				return nil, err
			}
			if page = append(page, m); len(page) == limit {
				break
			}
		}
		return page, nil
	})
	if err != nil {
		return nil, err
	}
	err = e.view(ctx, func(r store.Reader) error {
		list = make([]Reacher, len(found))
		for i, m := range found {
			rows, err := r.Instances(store.InstanceQuery{After: m.instance - 1, Limit: 1})
			if err != nil {
				return err
			}
			list[i] = Reacher{Summary{ID: m.Instance, Process: m.Process}, m.Milestone}
			if len(rows) > 0 && rows[0].ID == m.instance {
				list[i].Summary = summarize(rows[0])
			}
		}
		return nil
	})
	return list, err
}

func ceiling(after string) int64 {
	if after == "" {
		return math.MaxInt64
	}
	return parseID(after)
}

func newestInstances(r store.Reader, query store.InstanceQuery, below int64, limit int) ([]store.Instance, error) {
	return newest(below, limit, func(in store.Instance) int64 { return in.ID }, func(after int64, limit int) ([]store.Instance, error) {
		query.After, query.Limit = after, limit
		return r.Instances(query)
	})
}

// newest returns the limit rows with the highest ids below one, highest first. A store lists only upwards,
// so it halves the range of ids: that takes at most 64 pages, however many rows there are.
func newest[T any](below int64, limit int, id func(T) int64, page func(after int64, limit int) ([]T, error)) (found []T, _ error) {
	// What is still wanted lies between above and below. The first page settles it if there are few.
	for above, middle := int64(0), int64(0); len(found) < limit && above+1 < below; middle = above + (below-above-1)/2 {
		wanted := limit - len(found)
		rows, err := page(middle, wanted+1)
		if err != nil {
			return nil, err
		}
		if rows = slices.DeleteFunc(rows, func(row T) bool { return id(row) >= below }); len(rows) > wanted {
			above = id(rows[0])
			continue
		}
		slices.Reverse(rows)
		found, below = append(found, rows...), middle+1
	}
	return found, nil
}
