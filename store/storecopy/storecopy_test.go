package storecopy_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/segno/segno/store"
	"github.com/segno/segno/store/memory"
	"github.com/segno/segno/store/postgres"
	"github.com/segno/segno/store/postgres/pgtest"
	"github.com/segno/segno/store/sqlite"
	"github.com/segno/segno/store/storecopy"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("the error is %v, want %v", got, want)
	}
}

func inFile(t testing.TB) store.Store {
	s, err := sqlite.Open(filepath.Join(t.TempDir(), "segno.db"))
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func inPostgres(t testing.TB, url string) *postgres.Store {
	s, err := postgres.Open(t.Context(), url)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

// fill writes n of most things. The first instance has a history of many pages, with a gap.
func fill(t testing.TB, s store.Store, n int) store.Store {
	now := time.Date(2030, 1, 1, 0, 0, 0, 1, time.UTC)
	must(t, s.Update(t.Context(), func(tx store.Tx) error {
		must(t, errors.Join(
			tx.PutVersion(store.Version{Hash: "c", Process: "p", Files: []byte("1")}), tx.PutVersion(store.Version{Hash: "a", Process: "p", Files: []byte("2")}),
			tx.PutVersion(store.Version{Hash: "b", Process: "p", Files: []byte("3")}), tx.PutMark("m\x00", "1"),
		))
		for i := range n {
			id, text := int64(2*i+1), fmt.Sprint(i, "\x00\xff")
			data := []byte(text)
			in := store.Instance{
				ID: id, Process: "p", Version: "a", Status: "waiting", Started: now, Wake: now, Calling: []string{"s"}, Parent: id - 1, Owes: i%2 == 0,
			}
			must(t, errors.Join(
				tx.PutInstance(in, store.Change{State: data, History: store.HistoryRecord{Count: 2, Time: now, Data: data}}),
				tx.PutInstance(in, store.Change{State: data, Append: true}),
				tx.PutKey("p", id, store.Key{Key: text, Held: true}), tx.PutKey("p", id, store.Key{Key: "given up"}),
				tx.PutTask(store.Task{Instance: 1, Number: i, Process: "p", Name: "t", Candidates: []string{text}, Created: now, Data: data}),
				tx.PutMessage(store.Message{
					ID: id, Process: "p", Operation: "op", Body: data, Fate: []store.Fate{store.Held, store.Dead}[i%2], Outbound: i%2 == 1,
					Keys: []string{text}, Identities: []string{text}, Outcome: [][]byte{nil, {}, data}[i%3],
				}),
				tx.PutMilestone(store.Milestone{ID: id, Instance: id + 1, Process: "p", Name: "m", Time: now, Data: data, Terms: []string{text}}),
			))
			for entry := 50; i == 0 && entry < 150; entry++ {
				must(t, tx.PutInstance(in, store.Change{History: store.HistoryRecord{First: entry, Count: 1, Time: now, Data: data}}))
			}
		}
		return nil
	}))
	return s
}

// contents reads a store without pages, and so without the code under test.
func contents(t *testing.T, s store.Store) (all []any) {
	note := func(result any, err error) { must(t, err); all = append(all, result) }
	must(t, s.Update(t.Context(), func(tx store.Tx) error {
		instances, err := tx.Instances(store.InstanceQuery{})
		note(instances, err)
		for _, in := range instances {
			note(tx.State(in.ID))
			note(tx.Keys(in.ID))
			note(tx.History(in.ID, 0, 0))
		}
		note(tx.Messages(store.MessageQuery{}))
		note(tx.Tasks(store.TaskQuery{}))
		note(tx.Milestones(store.MilestoneQuery{}))
		note(tx.Marks())
		note(tx.Versions())
		note(tx.Latest("p"))
		note(tx.NextWake())
		note(tx.Holder("p", "2\x00\xff", 0))
		note(tx.NextHeld("p", "2\x00\xff", "", 0))
		note(tx.Original("p", "2\x00\xff"))
		return nil
	}))
	return all
}

func wantContents(t *testing.T, s store.Store, want []any) {
	t.Helper()
	for i, got := range contents(t, s) {
		if !reflect.DeepEqual(got, want[i]) {
			t.Fatalf("got %.300s\nwant %.300s", fmt.Sprint(got), fmt.Sprint(want[i]))
		}
	}
}

// spied calls before ahead of each Update, and lets wrap stand between it and the store.
type spied struct {
	store.Store
	before func() error
	wrap   func(store.Tx) store.Tx
}

func (s spied) Update(ctx context.Context, write func(store.Tx) error) error {
	if s.before != nil {
		if err := s.before(); err != nil {
			return err
		}
	}
	return s.Store.Update(ctx, func(tx store.Tx) error {
		if s.wrap != nil {
			tx = s.wrap(tx)
		}
		return write(tx)
	})
}

var errCut = errors.New("the power is cut")

// cutAfter lets only some Updates through.
func cutAfter(updates int, s store.Store) store.Store {
	return spied{Store: s, before: func() error {
		if updates--; updates < 0 {
			return errCut
		}
		return nil
	}}
}

func TestEverythingIsCopied(t *testing.T) {
	t.Run("SQLite", func(t *testing.T) { copyThrough(t, inFile(t), inFile(t), memory.New()) })
	t.Run("PostgreSQL", func(t *testing.T) { copyThrough(t, inFile(t), inPostgres(t, pgtest.URL(t))) })
}

// copyThrough copies each store into the next.
func copyThrough(t *testing.T, stores ...store.Store) {
	const n = 600
	from := fill(t, memory.New(), n)
	want := contents(t, from)
	for _, to := range stores {
		totals, err := storecopy.Copy(t.Context(), cutAfter(0, from), to)
		must(t, err)
		if totals != (storecopy.Totals{Versions: 3, Instances: n, HistoryEntries: 2*n + 100, Keys: 2 * n, Tasks: n, Messages: n, Milestones: n, Marks: 1}) {
			t.Errorf("the totals are %+v", totals)
		}
		wantContents(t, to, want)
		from = to
	}
}

func TestAnInterruptedCopyIsRedone(t *testing.T) {
	for updates := 1; ; updates++ {
		from, to := fill(t, memory.New(), 900), memory.New()
		_, err := storecopy.Copy(t.Context(), from, cutAfter(updates, to))
		if err == nil && updates > 4 {
			return
		}
		wantError(t, err, errCut)
		wantError(t, to.View(t.Context(), store.CheckWhole), store.ErrUnfinished)
		_, err = storecopy.Copy(t.Context(), to, memory.New())
		wantError(t, err, store.ErrUnfinished)

		// An engine has run on the source meanwhile.
		must(t, from.Update(t.Context(), func(tx store.Tx) error {
			return errors.Join(
				tx.DeleteInstance(3), tx.DeleteMessage(3), tx.PutMark("m\x00", ""), tx.PutVersion(store.Version{Hash: "c", Process: "p"}),
				tx.PutMilestone(store.Milestone{ID: 5000}),
			)
		}))
		_, err = storecopy.Copy(t.Context(), from, cutAfter(2, to))
		wantError(t, err, errCut)
		_, err = storecopy.Copy(t.Context(), from, to)
		must(t, err)
		wantContents(t, to, contents(t, from))
	}
}

func TestACopyOfAnotherStoreIsNotFinished(t *testing.T) {
	to := memory.New()
	_, err := storecopy.Copy(t.Context(), fill(t, memory.New(), 3), cutAfter(2, to))
	wantError(t, err, errCut)
	_, err = storecopy.Copy(t.Context(), fill(t, memory.New(), 2), to)
	if !strings.Contains(fmt.Sprint(err), "the target has milestone 5 where the source has its closing counts; if its copy was begun from another store") {
		t.Errorf("the error is %v", err)
	}
	wantError(t, to.View(t.Context(), store.CheckWhole), store.ErrUnfinished)
}

func TestATargetWithAnythingIsRefused(t *testing.T) {
	for _, write := range []func(store.Tx) error{
		func(tx store.Tx) error { return tx.PutVersion(store.Version{Hash: "h"}) },
		func(tx store.Tx) error { return tx.PutMark("m", "1") },
		func(tx store.Tx) error { return tx.PutInstance(store.Instance{ID: 1}, store.Change{}) },
		func(tx store.Tx) error { return tx.PutMessage(store.Message{ID: 1}) },
		func(tx store.Tx) error { return tx.PutMilestone(store.Milestone{ID: 1}) },
	} {
		to := memory.New()
		must(t, to.Update(t.Context(), write))
		before := contents(t, to)
		_, err := storecopy.Copy(t.Context(), fill(t, memory.New(), 1), to)
		wantError(t, err, storecopy.ErrNotEmpty)
		wantContents(t, to, before)
	}
}

func TestNoEngineRunsMeanwhile(t *testing.T) {
	from, to := fill(t, memory.New(), 1), memory.New()
	for _, s := range []store.Store{from, to} {
		detach, err := s.Attach()
		must(t, err)
		_, err = storecopy.Copy(t.Context(), from, to)
		wantError(t, err, store.ErrInUse)
		detach()
	}
	_, err := storecopy.Copy(t.Context(), from, spied{Store: to, before: func() error {
		for _, s := range []store.Store{from, to} {
			_, err := s.Attach()
			wantError(t, err, store.ErrInUse)
		}
		return nil
	}})
	must(t, err)
}

func TestASharedStoreIsNotCopied(t *testing.T) {
	_, err := storecopy.Copy(t.Context(), inPostgres(t, pgtest.URL(t)), memory.New())
	wantError(t, err, storecopy.ErrShared)
}

// lossy is a store with a fault.
type lossy struct {
	store.Tx
	loses string
}

func (l lossy) PutInstance(in store.Instance, change store.Change) error {
	switch l.loses {
	case "nanoseconds":
		in.Wake = in.Wake.Truncate(time.Microsecond)
	case "state":
		change.State = bytes.ToValidUTF8(change.State, nil)
	case "history":
		return errors.Join(l.Tx.PutInstance(in, change), l.Tx.PutInstance(in, store.Change{DropTo: 2}))
	}
	return l.Tx.PutInstance(in, change)
}

func (l lossy) PutKey(process string, instance int64, key store.Key) error {
	key.Held = key.Held && l.loses != "holding"
	return l.Tx.PutKey(process, instance, key)
}

func (l lossy) PutMessage(m store.Message) error {
	if l.loses == "empty outcomes" && len(m.Outcome) == 0 {
		m.Outcome = nil
	}
	return l.Tx.PutMessage(m)
}

func (l lossy) PutTask(task store.Task) error {
	if l.loses == "tasks" {
		return nil
	}
	return l.Tx.PutTask(task)
}

func TestVerifyingFindsWhatWasLost(t *testing.T) {
	for loses, message := range map[string]string{
		"nanoseconds":    "differs from the source in instance 1",
		"state":          "differs from the source in instance 1",
		"holding":        "differs from the source in instance 1",
		"history":        "has entry 50 of the history of instance 1 where the source has entry 0",
		"empty outcomes": "differs from the source in message 3",
		"tasks":          "has message 1 where the source has task 1-0",
	} {
		to := spied{Store: memory.New(), wrap: func(tx store.Tx) store.Tx { return lossy{tx, loses} }}
		if _, err := storecopy.Copy(t.Context(), fill(t, memory.New(), 2), to); !strings.Contains(fmt.Sprint(err), message) {
			t.Errorf("with %s lost, the error is %v", loses, err)
		}
		wantError(t, to.View(t.Context(), store.CheckWhole), store.ErrUnfinished)
	}
}

func TestLargeValuesAreCommittedAFewAtATime(t *testing.T) {
	from, body := memory.New(), make([]byte, 4<<20)
	must(t, from.Update(t.Context(), func(tx store.Tx) error {
		for id := range int64(20) {
			must(t, tx.PutMessage(store.Message{ID: id + 1, Body: body}))
		}
		return nil
	}))
	_, err := storecopy.Copy(t.Context(), from, cutAfter(10, memory.New()))
	wantError(t, err, errCut)
}

func BenchmarkCopy(b *testing.B) {
	const instances = 20_000
	from := fill(b, inFile(b), instances)
	for name, empty := range map[string]func(testing.TB) store.Store{
		"SQLite": inFile, "PostgreSQL": func(b testing.TB) store.Store { return inPostgres(b, pgtest.URL(b)) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := storecopy.Copy(b.Context(), from, empty(b))
				must(b, err)
			}
			b.ReportMetric(float64(b.N*instances)/b.Elapsed().Seconds(), "instances/s")
		})
	}
}
