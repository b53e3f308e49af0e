package segno

import (
	"context"
	"errors"

	"github.com/segno/segno/store"
)

// Filter selects instances. A field that is zero selects all.
type Filter struct {
	Process string
	Status  Status
	// Key selects those that hold or have held a correlation key: "4711", or "byOrder=4711" for one set's.
	// The parts of a key are written with commas between them.
	Key string
	// Fault selects those that a fault of this name has ended or suspended. It reads the state of each that could be one.
	Fault string
	// Parent selects those that an instance has called.
	Parent string
	// After is the id of the last instance of the page before.
	After string
	Limit int
}

// List lists instances in the order in which they started.
func (e *Engine) List(ctx context.Context, filter Filter) (list []Summary, err error) {
	if filter.Fault != "" {
		return e.listByFault(ctx, filter)
	}
	query := store.InstanceQuery{Process: filter.Process, Status: string(filter.Status), After: parseID(filter.After), Limit: filter.Limit}
	if filter.Key != "" {
		query.Keys = e.catalog.Load().spellings(filter.Key)
	}
	if filter.Parent != "" {
		query.Parent = parseID(filter.Parent)
	}
	err = e.view(ctx, func(r store.Reader) error {
		rows, err := r.Instances(query)
		for _, row := range rows {
			list = append(list, summarize(row))
		}
		return err
	})
	return list, err
}

// faultPage is how many instances are listed at a time, to look for a fault among them.
const faultPage = 256

func (e *Engine) listByFault(ctx context.Context, f Filter) (list []Summary, _ error) {
	wider := f
	for wider.Fault, wider.Limit = "", faultPage; ; {
		page, err := e.List(ctx, wider)
		if err != nil || len(page) == 0 {
			return list, err
		}
		for _, s := range page {
			if wider.After = s.ID; s.Status != Suspended && s.Status != Faulted {
				continue
			}
			in, err := e.look(ctx, s.ID, func(now Status) bool { return now == s.Status })
			if err != nil && !errors.Is(err, ErrNotFound) {
				return nil, err
			}
			if in != nil && f.selectsFault(in.Fault) {
				if list = append(list, in.Summary); len(list) == f.Limit {
					return list, nil
				}
			}
		}
	}
}

func (f Filter) selectsFault(fault *Fault) bool {
	return f.Fault == "" || fault != nil && fault.Name == f.Fault
}
