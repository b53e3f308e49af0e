package sqlite_test

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/segno/segno/store"
	"github.com/segno/segno/store/sqlite"
	"github.com/segno/segno/store/sqlite/sqlitetest"
	"github.com/segno/segno/store/storetest"
)

func newPath(t testing.TB) string { return filepath.Join(t.TempDir(), "segno.db") }

func must(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}

func wantError(t testing.TB, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("the error is %v, want %v", got, want)
	}
}

func open(t testing.TB, path string) *sqlite.Store { return openWith(t, sqlite.Open, path) }

func openWith(t testing.TB, open func(string) (*sqlite.Store, error), path string) *sqlite.Store {
	t.Helper()
	s, err := open(path)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func update(t testing.TB, s store.Store, write func(store.Tx) error) {
	t.Helper()
	must(t, s.Update(t.Context(), write))
}

func size(t testing.TB, path string) int64 {
	t.Helper()
	info, err := os.Stat(path)
	must(t, err)
	return info.Size()
}

func noise(seed byte, size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	return data
}

// entry is a write that touches most tables, and that holds can check.
func entry(id int64) func(store.Tx) error {
	return func(tx store.Tx) error {
		data := noise(byte(id), 3000)
		// It goes on after an error, as a careless caller would.
		return errors.Join(
			tx.PutInstance(store.Instance{ID: id, Process: "p", Status: "waiting"}, store.Change{State: data, History: store.HistoryRecord{Count: 1, Data: data[:99]}}),
			tx.PutKey("p", id, store.Key{Key: string(data[:8]), Held: true}),
			tx.PutMessage(store.Message{ID: id, Process: "p", Operation: "op", Fate: store.Held, Body: data[:500]}),
		)
	}
}

// holds returns n if the store has exactly entries 1 to n, each of them whole.
func holds(t testing.TB, s store.Store) (n int64) {
	t.Helper()
	must(t, s.View(t.Context(), func(r store.Reader) error {
		instances, _ := r.Instances(store.InstanceQuery{Status: "waiting"})
		messages, _ := r.Messages(store.MessageQuery{})
		counts, err := r.Counts()
		if n = int64(len(instances)); err == nil && (len(messages) != len(instances) || n > 0 && int64(counts[0].Instances) != n) {
			t.Fatalf("%d instances, %d messages, and the counts %v", n, len(messages), counts)
		}
		for id := int64(1); id <= n && err == nil; id++ {
			var state []byte
			keys, _ := r.Keys(id)
			history, _ := r.History(id, 0, 0)
			if state, err = r.State(id); err == nil && (!bytes.Equal(state, noise(byte(id), 3000)) || len(keys) != 1 || len(history) != 1) {
				t.Fatalf("entry %d is not whole", id)
			}
		}
		return err
	}))
	return n
}

func wantEntries(t testing.TB, s store.Store, want int64) {
	t.Helper()
	if got := holds(t, s); got != want {
		t.Fatalf("the store has %d entries, want %d", got, want)
	}
}

func TestContract(t *testing.T) {
	storetest.Run(t, func(t *testing.T) store.Store { return open(t, newPath(t)) })
}

func TestReadsAndWritesDoNotWaitForEachOther(t *testing.T) {
	s := open(t, newPath(t))
	update(t, s, func(tx store.Tx) error {
		must(t, entry(1)(tx))
		wantEntries(t, s, 0)
		return nil
	})
	must(t, s.View(t.Context(), func(r store.Reader) error {
		_, err := r.Instance(1)
		update(t, s, entry(2))
		_, later := r.Instance(2)
		wantError(t, later, store.ErrNotFound)
		return err
	}))
	wantEntries(t, s, 2)
}

func TestManyReadersSeeWholeCommits(t *testing.T) {
	s := openWith(t, new(sqlitetest.Disk).Open, newPath(t))
	var readers sync.WaitGroup
	for range 8 {
		readers.Go(func() {
			for range 30 {
				holds(t, s)
			}
		})
	}
	for id := range int64(50) {
		update(t, s, entry(id+1))
	}
	readers.Wait()
	wantEntries(t, s, 50)
}

func TestAPanicRollsBack(t *testing.T) {
	s := open(t, newPath(t))
	func() {
		defer func() { _ = recover() }()
		_ = s.Update(t.Context(), func(tx store.Tx) error { panic(errors.Join(entry(2)(tx), errors.New("bug"))) })
	}()
	update(t, s, entry(1))
	wantEntries(t, s, 1)
}

func TestWaitingForTheWriterEndsWithTheContext(t *testing.T) {
	s := open(t, newPath(t))
	update(t, s, func(store.Tx) error {
		ctx, cancel := context.WithCancel(t.Context())
		go cancel()
		wantError(t, s.Update(ctx, entry(1)), context.Canceled)
		return nil
	})
}

func TestAClosedStoreSaysSo(t *testing.T) {
	s := open(t, newPath(t))
	must(t, s.Close())
	for _, err := range []error{s.Update(t.Context(), entry(1)), s.View(t.Context(), nil)} {
		if err == nil || !strings.Contains(err.Error(), "closed") {
			t.Errorf("the error is %v", err)
		}
	}
}
