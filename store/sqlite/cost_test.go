package sqlite_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/segno/segno/store"
	"github.com/segno/segno/store/sqlite/sqlitetest"
)

const page = 4096 + 24 // as the log has it

func TestWritesCostWhatChanged(t *testing.T) {
	var disk sqlitetest.Disk
	s := openWith(t, disk.Open, newPath(t))
	large := noise(1, 1<<20)
	in, version := store.Instance{ID: 1}, store.Version{Hash: "h", Process: "p"}
	m := store.Message{ID: 1, Fate: store.Held, Keys: []string{"k"}, Body: large}
	update(t, s, func(tx store.Tx) error {
		return errors.Join(tx.PutInstance(in, store.Change{State: large}), tx.PutMessage(m), tx.PutVersion(version), step(tx, 2, 0))
	})
	in.Status, m.Fate = "suspended", store.Consumed
	for _, c := range []struct {
		name  string
		pages int
		write func(store.Tx) error
	}{
		{"nothing", 0, func(tx store.Tx) error { _, err := tx.Counts(); return err }},
		{"what is there", 0, func(tx store.Tx) error { return errors.Join(tx.PutVersion(version), tx.DeleteInstance(9)) }},
		{"a step", 2, func(tx store.Tx) error { return step(tx, 2, 1) }},
		{"a status", 4, func(tx store.Tx) error { return tx.PutInstance(in, store.Change{}) }},
		{"an append", 2, func(tx store.Tx) error { return tx.PutInstance(in, store.Change{State: []byte("x"), Append: true}) }},
		{"a fate", 5, func(tx store.Tx) error { return tx.PutMessage(m) }},
	} {
		before := disk.Counts()
		update(t, s, c.write)
		after := disk.Counts()
		if written, syncs := after.BytesWritten-before.BytesWritten, after.Syncs-before.Syncs; written > c.pages*page || syncs != min(c.pages, 1) {
			t.Errorf("%s took %d syncs and %d pages, want at most %d", c.name, syncs, written/page, c.pages)
		}
	}
}

func TestPagesAreUsedAgain(t *testing.T) {
	path, large := newPath(t), noise(1, 300_000)
	var sizes []int64
	for id := int64(1); id <= 3; id++ {
		s, in := open(t, path), store.Instance{ID: id}
		m := store.Message{ID: id, Fate: store.Held, Body: large, Outcome: large, Keys: []string{string(large)}, Identities: []string{string(large)}}
		for n := range 3 {
			update(t, s, func(tx store.Tx) error {
				return errors.Join(
					tx.PutInstance(in, store.Change{State: large, History: store.HistoryRecord{First: n, Count: 1, Data: large}, DropTo: n}),
					tx.PutInstance(in, store.Change{State: large, Append: true}),
					tx.PutKey("", id, store.Key{Key: string(large), Held: n == 0}), tx.PutMessage(m),
					tx.PutTask(store.Task{Instance: id, Number: n / 2, Candidates: []string{string(large[n:])}, Data: large}),
				)
			})
		}
		update(t, s, func(tx store.Tx) error { return errors.Join(tx.DeleteInstance(id), tx.DeleteMessage(id)) })
		if left := s.RowsBesideClasses(); left != 0 {
			t.Errorf("%d rows are left", left)
		}
		must(t, s.Close())
		sizes = append(sizes, size(t, path))
	}
	if sizes[2] > sizes[0] {
		t.Errorf("the file grew: %v", sizes)
	}
}

func TestTheLogShrinksAfterALongRead(t *testing.T) {
	path, data := newPath(t), noise(1, 1<<20)
	s := openWith(t, new(sqlitetest.Disk).Open, path)
	write := func(megabytes int) {
		for range megabytes {
			data = append(data[1:], data[0])
			update(t, s, func(tx store.Tx) error { return tx.PutInstance(store.Instance{ID: 1}, store.Change{State: data}) })
		}
	}
	const limit = 16 << 20
	if write(20); size(t, path+"-wal") > limit {
		t.Errorf("the log has %d bytes", size(t, path+"-wal"))
	}
	must(t, s.View(t.Context(), func(r store.Reader) error {
		_, err := r.Instance(1)
		write(20)
		return err
	}))
	during := size(t, path+"-wal")
	if write(3); during <= limit || size(t, path+"-wal") > limit {
		t.Errorf("the log had %d bytes during the read and %d after", during, size(t, path+"-wal"))
	}
}

func TestTheLargestValues(t *testing.T) {
	if testing.Short() {
		t.Skip("it writes 300 MB")
	}
	s := open(t, newPath(t))
	state := bytes.Repeat(noise(1, 1<<20+1), 256)[:256<<20]
	key := strings.Repeat("k", 16<<20)
	update(t, s, func(tx store.Tx) error {
		return errors.Join(tx.PutInstance(store.Instance{ID: 1}, store.Change{State: state}),
			tx.PutMessage(store.Message{ID: 1, Fate: store.Held, Keys: []string{key}, Body: state[:16<<20]}))
	})
	update(t, s, func(tx store.Tx) error {
		got, _ := tx.State(1)
		m, err := tx.NextHeld("", key, "", 0)
		if !bytes.Equal(got, state) || !bytes.Equal(m.Body, state[:16<<20]) {
			t.Errorf("a state of %d bytes and a body of %d came back different", len(got), len(m.Body))
		}
		return err
	})
}
