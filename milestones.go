package segno

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/segno/segno/store"
)

// Milestone records that an instance got somewhere. Purge does not delete it.
type Milestone struct {
	ID, Instance  string
	Process, Name string
	Time          time.Time
	Data          Value
}

// MilestoneFilter selects milestones. A field that is zero selects all.
type MilestoneFilter struct {
	Process, Name, Instance string
	// Data selects those that have each value at its path, such as "customer.tier": "gold". A list has the values
	// of all its items, and XML those of its elements and attributes, by their local names. A number may be in any form.
	Data map[string]string
	// From and To select the times from the one up to but not including the other.
	From, To time.Time
	// After is the id of the last milestone of the page before.
	After string
	Limit int
}

// MilestoneCount is the number of milestones of one name in one process.
type MilestoneCount = store.MilestoneCount

// milestonePage is how many milestones one look at the store reads.
const milestonePage = 1024

// Milestones lists milestones in the order in which they were reached.
func (e *Engine) Milestones(ctx context.Context, filter MilestoneFilter) (list []Milestone, _ error) {
	for m, err := range e.milestonesOf(ctx, filter, true) {
		if err != nil {
			return nil, err
		}
		if list = append(list, m.Milestone); len(list) == filter.Limit {
			break
		}
	}
	return list, nil
}

// MilestoneCounts counts the milestones that match, by process and name. After and Limit play no part.
// With no more than a Process and a Name, it is quick however many there are.
func (e *Engine) MilestoneCounts(ctx context.Context, filter MilestoneFilter) (counts []MilestoneCount, err error) {
	if len(filter.Data) == 0 && filter.Instance == "" && filter.From.IsZero() && filter.To.IsZero() {
		err = e.view(ctx, func(r store.Reader) (err error) {
			counts, err = r.MilestoneCounts()
			return err
		})
		return slices.DeleteFunc(slices.Clone(counts), func(c MilestoneCount) bool {
			return c.Process != cmp.Or(filter.Process, c.Process) || c.Name != cmp.Or(filter.Name, c.Name)
		}), err
	}
	filter.After, filter.Limit = "", 0
	tally := map[MilestoneCount]int{}
	for m, err := range e.milestonesOf(ctx, filter, false) {
		if err != nil {
			return nil, err
		}
		tally[MilestoneCount{Process: m.Process, Name: m.Name}]++
	}
	counts = slices.SortedFunc(maps.Keys(tally), func(a, b MilestoneCount) int {
		return cmp.Or(cmp.Compare(a.Process, b.Process), cmp.Compare(a.Name, b.Name))
	})
	for i, c := range counts {
		counts[i].Count = tally[c]
	}
	return counts, nil
}

// reached is a milestone with its ids as numbers.
type reached struct {
	Milestone
	id, instance int64
}

// milestonesOf yields all that match, reading a page at a time. An error is the last thing that it yields.
func (e *Engine) milestonesOf(ctx context.Context, f MilestoneFilter, withData bool) iter.Seq2[reached, error] {
	terms, exact := searchTerms(f.Data)
	query := store.MilestoneQuery{
		Process: f.Process, Name: f.Name, Terms: terms, From: f.From, To: f.To, After: parseID(f.After),
		Limit: min(cmp.Or(max(f.Limit, 0), milestonePage), milestonePage), WithoutData: exact && !withData,
	}
	if f.Instance != "" {
		query.Instance = parseID(f.Instance)
	}
	return func(yield func(reached, error) bool) {
		for query, more := query, true; more; {
			var rows []store.Milestone
			err := e.view(ctx, func(r store.Reader) (err error) {
				rows, err = r.Milestones(query)
				return err
			})
			for i := 0; i < len(rows) && err == nil; i++ {
				row := rows[i]
				var data payload
				data, err = decodePayload(row.Data)
				m := Milestone{ID: formatID(row.ID), Instance: formatID(row.Instance), Process: row.Process, Name: row.Name, Time: row.Time, Data: Value{data.value}}
				if query.After = row.ID; err == nil && (exact || hasAll(data.value, f.Data)) && !yield(reached{m, row.ID, row.Instance}, nil) {
					return
				}
			}
			if more = err == nil && len(rows) == query.Limit; err != nil {
				yield(reached{}, err)
			}
		}
	}
}
