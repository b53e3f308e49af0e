package main

import (
	"context"
	"errors"
	"math/rand/v2"

	"github.com/ncruces/go-sqlite3"
)

// bareTrials show the limit of SQLite itself, with Segno's driver: synced commits that insert rows of 200 bytes. The rate is of rows, and the times are of commits.
func bareTrials() []trial {
	var last int64
	adjacent := func() int64 { last++; return last }
	return []trial{bareTrial("one-row", 1, adjacent), bareTrial("adjacent-rows", 64, adjacent), bareTrial("scattered-rows", 64, rand.Int64)}
}

func bareTrial(name string, rows int, id func() int64) trial {
	return trial{subject{"bare", "sqlite", name, 1}, func(ctx context.Context, l *lab) (_ figures, err error) {
		db, err := sqlite3.Open(l.freshFile())
		if err != nil {
			return figures{}, err
		}
		defer func() { err = errors.Join(err, db.Close()) }()
		err = db.Exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA cache_size = -16384;
			CREATE TABLE rows (id INTEGER PRIMARY KEY, data BLOB)`)
		if err != nil {
			return figures{}, err
		}
		insert, _, err := db.Prepare(`INSERT INTO rows VALUES (?, zeroblob(200))`)
		if err != nil {
			return figures{}, err
		}
		defer func() { err = errors.Join(err, insert.Close()) }()
		f, err := l.measure(ctx, loop{clients: 1, do: func(context.Context, int) error {
			err := db.Exec("BEGIN IMMEDIATE")
			for range rows {
				err = errors.Join(err, insert.BindInt64(1, id()), insert.Exec())
			}
			return errors.Join(err, db.Exec("COMMIT"))
		}})
		f.PerSecond *= float64(rows)
		return f, err
	}}
}
