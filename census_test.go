package segno_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/segno/segno"
	"github.com/segno/segno/store"
	"github.com/segno/segno/store/memory"
	"github.com/segno/segno/store/sqlite"
)

const waitsOrFails = `
onFault: suspend
do:
  - log: ${1 / input}
  - wait: 1000d
`

func TestCensusAndStanding(t *testing.T) {
	r := newRig(t, waitsOrFails, segno.Config{})
	settle := func() {
		_, err := r.Settle(t.Context())
		r.must(err)
	}
	failed := r.start(0)
	old := r.instance(failed).Version
	r.start(1)
	r.change(waitsOrFails+"  - empty\n", false)
	var last string
	for range 260 {
		last = r.start(1)
	}
	settle()
	for version, want := range map[string]string{old: "{2 2 map[3:1] map[2:1]}", r.instance(last).Version: "{260 250 map[3:250] map[]}"} {
		if c, err := r.Census(t.Context(), version); err != nil || fmt.Sprint(c) != want {
			t.Errorf("got %v, %v, want %s", c, err, want)
		}
	}
	for id, want := range map[string]string{failed: "{[] [2] [cancel terminate retry skip fail]}", last: "{[3] [] [suspend cancel terminate]}"} {
		if s, err := r.Standing(t.Context(), id); err != nil || fmt.Sprint(s) != want {
			t.Errorf("got %v, %v, want %s", s, err, want)
		}
	}
}

// crowd returns an engine whose store has a waiting instance, and a copy of it for each of some gaps between ids.
func crowd(t testing.TB, db store.Store, copies int, gap func() int64) *rig {
	r := newRig(t, waitsOrFails, segno.Config{Store: db})
	id, _ := strconv.ParseInt(r.start(1), 10, 64)
	_, err := r.Settle(t.Context())
	r.must(err)
	r.must(db.Update(t.Context(), func(tx store.Tx) error {
		row, _ := tx.Instance(id)
		state, err := tx.State(id)
		for i := 0; i < copies && err == nil; i++ {
			row.ID += gap()
			err = tx.PutInstance(row, store.Change{State: state})
		}
		return err
	}))
	return r
}

func TestNewestIsTheListBackwards(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	r := crowd(t, memory.New(), 200, func() int64 { return 1 << (random.IntN(2) * random.IntN(54)) })
	want, err := r.List(t.Context(), segno.Filter{})
	r.must(err)
	slices.Reverse(want)
	for _, limit := range []int{1, 2, 7, 200, 201, 202} {
		var got []segno.Summary
		for filter := (segno.Filter{Limit: limit}); len(got) < len(want); filter.After = got[len(got)-1].ID {
			page, err := r.Newest(t.Context(), filter)
			if err != nil || len(page) != min(limit, len(want)-len(got)) {
				t.Fatalf("a page of %d after %d has %d, %v", limit, len(got), len(page), err)
			}
			got = append(got, page...)
		}
		wantEqual(t, "the pages", got, want)
	}
}

// BenchmarkAmongAMillion times what the monitor asks of SQLite with a million live instances.
func BenchmarkAmongAMillion(b *testing.B) {
	db, err := sqlite.Open(filepath.Join(b.TempDir(), "segno.db"))
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { db.Close() })
	copies := 1_000_000
	if testing.Short() {
		copies = 1000
	}
	r := crowd(b, db, copies, func() int64 { return 1 << 30 })
	b.Run("page", func(b *testing.B) {
		for b.Loop() {
			_, err := r.Newest(b.Context(), segno.Filter{Status: segno.Waiting, Limit: 26})
			r.must(err)
		}
	})
	b.Run("census", func(b *testing.B) {
		for b.Loop() {
			_, err := r.Census(b.Context(), r.Processes()[0].Version)
			r.must(err)
		}
	})
}
