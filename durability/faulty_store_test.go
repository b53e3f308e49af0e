package durability_test

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/segno/segno/store"
)

// Besides the methods of store.Tx, these can fail.
const (
	view      = "View"
	begin     = "Update"
	commit    = "commit"
	committed = "commit, which takes effect"
)

var errInjected = errors.New("an injected failure")

// faultyStore counts the operations of a store, and fails those that it is told to.
type faultyStore struct {
	store.Store
	// fails is asked before the nth use of an operation.
	fails func(operation string, nth int) bool

	mu       sync.Mutex
	uses     map[string]int
	failures int
	// gate, while it is set and open, keeps transactions from beginning.
	gate chan struct{}
}

func newFaultyStore(db store.Store, fails func(string, int) bool) *faultyStore {
	return &faultyStore{Store: db, fails: fails, uses: map[string]int{}}
}

func (s *faultyStore) use(operation string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.uses[operation]++; !s.fails(operation, s.uses[operation]) {
		return nil
	}
	s.failures++
	return errInjected
}

// hold keeps transactions from beginning until release is called.
func (s *faultyStore) hold() (release func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	gate := make(chan struct{})
	s.gate = gate
	return func() { close(gate) }
}

func (s *faultyStore) View(ctx context.Context, read func(store.Reader) error) error {
	if err := s.use(view); err != nil {
		return err
	}
	return s.Store.View(ctx, func(r store.Reader) error { return read(faultyReader{r, s}) })
}

func (s *faultyStore) Update(ctx context.Context, write func(store.Tx) error) error {
	s.mu.Lock()
	gate := s.gate
	s.mu.Unlock()
	if gate != nil {
		<-gate
	}
	if err := s.use(begin); err != nil {
		return err
	}
	err := s.Store.Update(ctx, func(tx store.Tx) error {
		if err := write(faultyTx{faultyReader{tx, s}, tx}); err != nil {
			return err
		}
		return s.use(commit)
	})
	if err != nil {
		return err
	}
	return s.use(committed)
}

// Neither faultyReader nor faultyTx embeds what it wraps, so a new method of a store cannot be left out.
type faultyReader struct {
	reader store.Reader
	store  *faultyStore
}

type faultyTx struct {
	faultyReader
	tx store.Tx
}

func look[T any](s *faultyStore, operation string, get func() (T, error)) (none T, _ error) {
	if err := s.use(operation); err != nil {
		return none, err
	}
	return get()
}

func (f faultyReader) Instance(id int64) (store.Instance, error) {
	return look(f.store, "Instance", func() (store.Instance, error) { return f.reader.Instance(id) })
}

func (f faultyReader) State(id int64) ([]byte, error) {
	return look(f.store, "State", func() ([]byte, error) { return f.reader.State(id) })
}

func (f faultyReader) Instances(q store.InstanceQuery) ([]store.Instance, error) {
	return look(f.store, "Instances", func() ([]store.Instance, error) { return f.reader.Instances(q) })
}

func (f faultyReader) Counts() ([]store.Count, error) {
	return look(f.store, "Counts", f.reader.Counts)
}

func (f faultyReader) Keys(id int64) ([]store.Key, error) {
	return look(f.store, "Keys", func() ([]store.Key, error) { return f.reader.Keys(id) })
}

func (f faultyReader) History(id int64, from, limit int) ([]store.HistoryRecord, error) {
	return look(f.store, "History", func() ([]store.HistoryRecord, error) { return f.reader.History(id, from, limit) })
}

func (f faultyReader) Message(id int64) (store.Message, error) {
	return look(f.store, "Message", func() (store.Message, error) { return f.reader.Message(id) })
}

func (f faultyReader) Messages(q store.MessageQuery) ([]store.Message, error) {
	return look(f.store, "Messages", func() ([]store.Message, error) { return f.reader.Messages(q) })
}

func (f faultyReader) Version(hash string) (store.Version, error) {
	return look(f.store, "Version", func() (store.Version, error) { return f.reader.Version(hash) })
}

func (f faultyReader) Mark(name string) (string, error) {
	return look(f.store, "Mark", func() (string, error) { return f.reader.Mark(name) })
}

func (f faultyReader) Task(instance int64, number int) (store.Task, error) {
	return look(f.store, "Task", func() (store.Task, error) { return f.reader.Task(instance, number) })
}

func (f faultyReader) Tasks(q store.TaskQuery) ([]store.Task, error) {
	return look(f.store, "Tasks", func() ([]store.Task, error) { return f.reader.Tasks(q) })
}

func (f faultyReader) Milestones(q store.MilestoneQuery) ([]store.Milestone, error) {
	return look(f.store, "Milestones", func() ([]store.Milestone, error) { return f.reader.Milestones(q) })
}

func (f faultyReader) MilestoneCounts() ([]store.MilestoneCount, error) {
	return look(f.store, "MilestoneCounts", f.reader.MilestoneCounts)
}

func (f faultyReader) Versions() ([]store.ListedVersion, error) {
	return look(f.store, "Versions", f.reader.Versions)
}

func (f faultyReader) Marks() ([]store.Mark, error) {
	return look(f.store, "Marks", f.reader.Marks)
}

func (f faultyTx) LastMilestone() (int64, error) {
	return look(f.store, "LastMilestone", f.tx.LastMilestone)
}

func (f faultyTx) Latest(process string) (string, error) {
	return look(f.store, "Latest", func() (string, error) { return f.tx.Latest(process) })
}

func (f faultyTx) NextWake() (store.Instance, error) {
	return look(f.store, "NextWake", f.tx.NextWake)
}

func (f faultyTx) Holder(process, key string, after int64) (int64, error) {
	return look(f.store, "Holder", func() (int64, error) { return f.tx.Holder(process, key, after) })
}

func (f faultyTx) NextHeld(process, key, operation string, after int64) (store.Message, error) {
	return look(f.store, "NextHeld", func() (store.Message, error) { return f.tx.NextHeld(process, key, operation, after) })
}

func (f faultyTx) CountHeld(process, operation string) (int, error) {
	return look(f.store, "CountHeld", func() (int, error) { return f.tx.CountHeld(process, operation) })
}

func (f faultyTx) NextExpiry() (store.Message, error) {
	return look(f.store, "NextExpiry", f.tx.NextExpiry)
}

func (f faultyTx) Original(process, identity string) (store.Message, error) {
	return look(f.store, "Original", func() (store.Message, error) { return f.tx.Original(process, identity) })
}

func (f faultyTx) LastIDs() (instance, message int64, err error) {
	if err := f.store.use("LastIDs"); err != nil {
		return 0, 0, err
	}
	return f.tx.LastIDs()
}

// A write that fails has been made all the same, so only a rollback can hide it.

func (f faultyTx) PutVersion(v store.Version) error {
	return cmp.Or(f.tx.PutVersion(v), f.store.use("PutVersion"))
}

func (f faultyTx) PutInstance(in store.Instance, c store.Change) error {
	return cmp.Or(f.tx.PutInstance(in, c), f.store.use("PutInstance"))
}

func (f faultyTx) DeleteInstance(id int64) error {
	return cmp.Or(f.tx.DeleteInstance(id), f.store.use("DeleteInstance"))
}

func (f faultyTx) PutKey(process string, id int64, key store.Key) error {
	return cmp.Or(f.tx.PutKey(process, id, key), f.store.use("PutKey"))
}

func (f faultyTx) PutMessage(m store.Message) error {
	return cmp.Or(f.tx.PutMessage(m), f.store.use("PutMessage"))
}

func (f faultyTx) DeleteMessage(id int64) error {
	return cmp.Or(f.tx.DeleteMessage(id), f.store.use("DeleteMessage"))
}

func (f faultyTx) PutMark(name, value string) error {
	return cmp.Or(f.tx.PutMark(name, value), f.store.use("PutMark"))
}

func (f faultyTx) PutTask(task store.Task) error {
	return cmp.Or(f.tx.PutTask(task), f.store.use("PutTask"))
}

func (f faultyTx) PutMilestone(m store.Milestone) error {
	return cmp.Or(f.tx.PutMilestone(m), f.store.use("PutMilestone"))
}
