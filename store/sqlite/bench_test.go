package sqlite_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/segno/segno/store"
	"github.com/segno/segno/store/sqlite"
)

// firstID is as large as the ids that an engine takes from its clock.
const firstID = 1 << 60

// step writes a state of 200 bytes and a history record of 100.
func step(tx store.Tx, id int64, n int) error {
	now := time.Unix(1<<31, int64(n))
	data := make([]byte, 200)
	data[0] = byte(n)
	return tx.PutInstance(
		store.Instance{ID: id, Process: "order", Version: "v", Status: "waiting", Started: time.Unix(1<<31, 0), Calling: []string{"stock"}, WholeBytes: 200, Entries: n + 1},
		store.Change{State: data, History: store.HistoryRecord{First: n, Count: 1, Time: now, Data: data[:100]}},
	)
}

// BenchmarkStep commits one step each of a batch of instances. After a life of so many steps, new ones take their place.
func BenchmarkStep(b *testing.B) {
	for _, c := range []struct{ batch, life int }{{1, 6}, {64, 6}, {64, 1000}} {
		b.Run(fmt.Sprintf("batch=%d/life=%d", c.batch, c.life), func(b *testing.B) {
			s := open(b, newPath(b))
			b.ReportAllocs()
			for n := 0; b.Loop(); n++ {
				update(b, s, func(tx store.Tx) error {
					for i := range c.batch {
						if err := step(tx, firstID+int64(n/c.life*c.batch+i), n%c.life); err != nil {
							return err
						}
					}
					return nil
				})
			}
			b.ReportMetric(float64(b.N*c.batch)/b.Elapsed().Seconds(), "steps/s")
		})
	}
}

// BenchmarkOpen opens a store and reads what an engine needs to start.
func BenchmarkOpen(b *testing.B) {
	for _, instances := range []int64{10_000, 1_000_000} {
		b.Run(fmt.Sprint(instances), func(b *testing.B) {
			path := newPath(b)
			s := open(b, path)
			for from := int64(0); from < instances; from += 10_000 {
				update(b, s, func(tx store.Tx) (err error) {
					for i := int64(0); i < 10_000 && err == nil; i++ {
						err = step(tx, firstID+from+i, 0)
					}
					return err
				})
			}
			must(b, s.Close())
			for b.Loop() {
				s, err := sqlite.Open(path)
				must(b, err)
				update(b, s, func(tx store.Tx) error {
					_, _, _ = tx.LastIDs()
					_, _ = tx.NextWake()
					_, err := tx.Counts()
					return err
				})
				must(b, s.Close())
			}
			b.ReportMetric(float64(size(b, path))/float64(instances), "file-B/instance")
		})
	}
}
