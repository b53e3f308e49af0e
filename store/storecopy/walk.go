package storecopy

import (
	"errors"
	"iter"
	"slices"

	"github.com/segno/segno/store"
)

// How many things are read at once: few of those that may each be as large as a message.
const (
	lightPage = 500
	heavyPage = 32
)

var errStopped = errors.New("no more records are wanted")

// records yields all that a store has, in an order that is the same for every store and in which it can be written.
func records(r store.Reader) iter.Seq2[record, error] {
	return func(yield func(record, error) bool) {
		w := walker{r, func(found record) error {
			if !yield(found, nil) {
				return errStopped
			}
			return nil
		}}
		for _, part := range []func() error{w.versions, w.marks, w.instances, w.tasks, w.messages, w.milestones, w.counts} {
			if err := part(); err != nil {
				if !errors.Is(err, errStopped) {
					yield(nil, err)
				}
				return
			}
		}
	}
}

type walker struct {
	r    store.Reader
	emit func(record) error
}

// paged visits the pages that each follow the last item of the one before, or at first the zero item, until one is empty.
func paged[T any](after func(last T) ([]T, error), visit func(T) error) error {
	for last := *new(T); ; {
		page, err := after(last)
		if err != nil || len(page) == 0 {
			return err
		}
		for _, last = range page {
			if err := visit(last); err != nil {
				return err
			}
		}
	}
}

// versions gives the latest ones last, since to write a version makes it the latest.
func (w walker) versions() error {
	listed, err := w.r.Versions()
	if err != nil {
		return err
	}
	for _, latest := range []bool{false, true} {
		for _, l := range listed {
			if l.Latest != latest {
				continue
			}
			v, err := w.r.Version(l.Hash)
			if err != nil {
				return err
			}
			if err := w.emit(version{v, latest}); err != nil {
				return err
			}
		}
	}
	return nil
}

// ownMarks leaves out the one that says that a copy is under way.
func ownMarks(r store.Reader) ([]store.Mark, error) {
	marks, err := r.Marks()
	return slices.DeleteFunc(slices.Clone(marks), func(m store.Mark) bool { return m.Name == store.CopyMark }), err
}

func (w walker) marks() error {
	marks, err := ownMarks(w.r)
	for i := 0; i < len(marks) && err == nil; i++ {
		err = w.emit(mark(marks[i]))
	}
	return err
}

func (w walker) instances() error {
	return paged(func(last store.Instance) ([]store.Instance, error) {
		return w.r.Instances(store.InstanceQuery{After: last.ID, Limit: lightPage})
	}, w.instance)
}

func (w walker) instance(in store.Instance) error {
	state, err := w.r.State(in.ID)
	if err != nil {
		return err
	}
	keys, err := w.r.Keys(in.ID)
	if err != nil {
		return err
	}
	in.Calling = orNil(in.Calling)
	if err := w.emit(instance{in, orNil(state), keys}); err != nil {
		return err
	}
	return w.history(in)
}

// history stops at a page that is short, which for most instances saves a round trip.
func (w walker) history(in store.Instance) error {
	for from, entries := 0, heavyPage; entries >= heavyPage; {
		page, err := w.r.History(in.ID, from, heavyPage)
		if err != nil {
			return err
		}
		entries = 0
		for _, h := range page {
			if err := w.emit(history{h, in}); err != nil {
				return err
			}
			from, entries = h.First+h.Count, entries+h.Count
		}
	}
	return nil
}

func (w walker) tasks() error {
	return paged(func(last store.Task) ([]store.Task, error) {
		return w.r.Tasks(store.TaskQuery{After: last.ID(), Limit: heavyPage})
	}, func(t store.Task) error {
		t.Candidates = orNil(t.Candidates)
		return w.emit(task(t))
	})
}

func (w walker) messages() error {
	return paged(func(last store.Message) ([]store.Message, error) {
		return w.r.Messages(store.MessageQuery{After: last.ID, Limit: heavyPage})
	}, func(m store.Message) error {
		m.Keys, m.Identities = orNil(m.Keys), orNil(m.Identities)
		return w.emit(message(m))
	})
}

func (w walker) milestones() error {
	return paged(func(last store.Milestone) ([]store.Milestone, error) {
		return w.r.Milestones(store.MilestoneQuery{After: last.ID, Limit: heavyPage})
	}, func(m store.Milestone) error {
		m.Terms = orNil(m.Terms)
		return w.emit(milestone(m))
	})
}

func (w walker) counts() error {
	instances, err := w.r.Counts()
	if err != nil {
		return err
	}
	milestones, err := w.r.MilestoneCounts()
	if err != nil {
		return err
	}
	return w.emit(counts{instances, milestones})
}

// orNil is for what a store may give back either empty or nil.
func orNil[T any](list []T) []T {
	if len(list) == 0 {
		return nil
	}
	return list
}
