package segno

import (
	"context"
	"math"
	"slices"

	"github.com/segno/segno/interp"
	"github.com/segno/segno/store"
)

// Census says where the live instances of one version are.
type Census struct {
	// Live is how many have not ended, and Counted how many of them were looked at.
	Live, Counted int
	// Waiting and Failed have, by the ID of an activity, how many of the counted wait there, or are suspended at its fault.
	Waiting, Failed map[int]int
}

// For each status a census counts so many instances, with so many bytes of state, and looks through so many pages for them.
const (
	censusSize  = 250
	censusBytes = 8 << 20
	censusPages = 8
)

// Census counts a bounded number of instances: the newest of the version that is served, and the oldest of any other.
func (e *Engine) Census(ctx context.Context, version string) (c Census, _ error) {
	process, err := e.Version(ctx, version)
	if err != nil {
		return c, err
	}
	current := slices.ContainsFunc(e.Processes(), func(p *Process) bool { return p.Version == version })
	err = e.view(ctx, func(r store.Reader) error {
		c = Census{Waiting: map[int]int{}, Failed: map[int]int{}}
		counts, err := r.Counts()
		for i := 0; i < len(counts) && err == nil; i++ {
			if count := counts[i]; count.Version == version && !Status(count.Status).Ended() {
				c.Live += count.Instances
				err = c.take(r, process, count, current)
			}
		}
		return err
	})
	return c, err
}

// take counts some of the instances in one status.
func (c *Census) take(r store.Reader, process *Process, count store.Count, newestFirst bool) (err error) {
	query := store.InstanceQuery{Process: count.Process, Status: count.Status, Limit: censusSize}
	below, wanted, room := int64(math.MaxInt64), min(count.Instances, censusSize), censusBytes
	for range censusPages {
		var rows []store.Instance
		if newestFirst {
			rows, err = newestInstances(r, store.InstanceQuery{Process: count.Process, Status: count.Status}, below, censusSize)
		} else {
			rows, err = r.Instances(query)
		}
		if err != nil || len(rows) == 0 {
			return err
		}
		for _, row := range rows {
			if below, query.After = row.ID, row.ID; row.Version != count.Version {
				continue
			}
			state, err := r.State(row.ID)
			if err == nil {
				err = c.place(r, process, row, state)
			}
			if wanted, room = wanted-1, room-len(state); err != nil || wanted == 0 || room <= 0 {
				return err
			}
		}
	}
	return nil
}

func (c *Census) place(r store.Reader, process *Process, row store.Instance, state []byte) error {
	c.Counted++
	s, err := standingOf(r, process, row, state)
	for _, id := range s.Waiting {
		c.Waiting[id]++
	}
	for _, id := range s.Failed {
		c.Failed[id]++
	}
	return err
}

// Standing says where one instance is, and what an operator can do about it.
type Standing struct {
	// Waiting has the IDs of the activities at which it waits, and Failed that of the one at whose fault it is suspended.
	Waiting, Failed []int
	// Commands are those that it would take now.
	Commands []interp.Command
}

// Standing looks an instance up by its id.
func (e *Engine) Standing(ctx context.Context, id string) (s Standing, _ error) {
	var row store.Instance
	err := e.view(ctx, func(r store.Reader) (err error) {
		row, err = r.Instance(parseID(id))
		return err
	})
	if err != nil {
		return s, about("instance", id, err)
	}
	process, err := e.Version(ctx, row.Version)
	if err != nil && !row.Unreadable {
		return s, err
	}
	err = e.view(ctx, func(r store.Reader) (err error) {
		var state []byte
		if row, err = r.Instance(row.ID); err == nil {
			state, err = r.State(row.ID)
		}
		if err == nil {
			s, err = standingOf(r, process, row, state)
		}
		return err
	})
	return s, about("instance", id, err)
}

// faultLookBack is how many of the last entries of a history are searched for the fault at which it is suspended.
const faultLookBack = 64

func standingOf(r store.Reader, process *Process, row store.Instance, state []byte) (s Standing, _ error) {
	in := readable(process, state)
	if in == nil || row.Unreadable {
		if row.Unreadable && Status(row.Status) == Suspended {
			s.Commands = []interp.Command{interp.Resume, interp.Terminate}
		}
		return s, nil
	}
	for _, wait := range in.Waits(waitsShown) {
		s.Waiting = append(s.Waiting, wait.Activity.ID)
	}
	slices.Sort(s.Waiting)
	s.Waiting = slices.Compact(s.Waiting)
	s.Commands = slices.DeleteFunc(slices.Clone(interp.Commands), func(c interp.Command) bool { return in.Check(c) != nil })
	fault := in.Fault()
	if fault == nil || in.Status() != Suspended {
		return s, nil
	}
	page := historyPage{next: max(row.Entries-faultLookBack, 0)}
	records, err := r.History(row.ID, page.next, 0)
	for i := 0; i < len(records) && err == nil; i++ {
		err = page.add(process, row, records[i])
	}
	for _, entry := range page.entries {
		if entry.Kind == interp.EntryFaulted && entry.Fault != nil && entry.Fault.Name == fault.Name && entry.Fault.Message == fault.Message {
			s.Failed = []int{entry.Activity.ID}
		}
	}
	return s, err
}

// readable is nil if a state cannot be decoded. Such an instance is nowhere, and must not hide the others.
func readable(process *Process, state []byte) *interp.Instance {
	if process != nil {
		if in, err := interp.Decode(process, state); err == nil {
			return in
		}
	}
	return nil
}
