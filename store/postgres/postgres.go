// Package postgres is a store in a schema of a PostgreSQL database, which any number of engines can share.
//
// Transactions are READ COMMITTED, and lock what they read (locks.go). They keep what they have read and
// written in memory, and send their writes as a few statements of many rows, along with the commit.
package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/segno/segno/store"
)

// Store implements store.Shared.
type Store struct {
	address
	pool *pgxpool.Pool
	// identity tells the store from all others, and class from those of its database.
	identity int64
	class    int32
}

// Open connects to a database, given as a URL or as keywords and values, and makes or upgrades the store's
// schema. Besides libpq's settings and the PG* variables, it knows these:
//
//	schema          the schema's name (segno)
//	lease           how long a silent node keeps its work (10s)
//	pool_max_conns  how many connections serve reads (4, or the number of processors); a node has two more
func Open(ctx context.Context, url string) (*Store, error) {
	a, err := parseAddress(url)
	if err != nil {
		return nil, err
	}
	s := &Store{address: a}
	if s.pool, err = pgxpool.NewWithConfig(context.WithoutCancel(ctx), a.config); err != nil {
		return nil, fmt.Errorf("%s: %w", s, err)
	}
	if err := s.migrate(ctx); err != nil {
		s.pool.Close()
		return nil, fmt.Errorf("%s: %w", s, err)
	}
	return s, nil
}

// Close closes the store's connections. Close its engines first.
func (s *Store) Close() error {
	s.pool.Close()
	return nil
}

// Attach implements store.Store. It is refused while there are nodes, and none can join until it is over.
func (s *Store) Attach() (func(), error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	conn, err := s.connect(ctx)
	if err != nil {
		return nil, err
	}
	detach := sync.OnceFunc(func() { hangUp(conn) })
	var alone bool
	if err := conn.QueryRow(ctx, `select pg_try_advisory_lock($1, $2)`, s.class, presenceLock).Scan(&alone); err != nil || !alone {
		detach()
		return nil, cmp.Or(err, store.ErrInUse)
	}
	return detach, nil
}

// View implements store.Store.
func (s *Store) View(ctx context.Context, read func(store.Reader) error) error {
	return s.view(ctx, func(r *reader) error { return read(r) })
}

func (s *Store) view(ctx context.Context, read func(*reader) error) error {
	return s.pool.AcquireFunc(ctx, func(c *pgxpool.Conn) error {
		r := &reader{session: session{ctx: ctx, conn: c.Conn()}}
		r.queue(`begin isolation level repeatable read, read only`)
		defer r.rollBack()
		return read(r)
	})
}

// Update implements store.Store. No node's transaction runs beside it.
func (s *Store) Update(ctx context.Context, write func(store.Tx) error) error {
	return s.pool.AcquireFunc(ctx, func(c *pgxpool.Conn) error {
		t := newTx(ctx, s, c.Conn())
		defer t.rollBack()
		t.queue(`select pg_advisory_xact_lock($1, $2)`, s.class, storeLock)
		t.exclusive = true
		if err := write(t); err != nil {
			return err
		}
		t.queue(countArrival)
		return t.commit()
	})
}

// connect makes a connection outside the pool.
func (s *Store) connect(ctx context.Context) (*pgx.Conn, error) {
	conn, err := pgx.ConnectConfig(ctx, s.config.ConnConfig)
	if err != nil {
		return nil, err
	}
	if err := s.setUp(ctx, conn); err != nil {
		return nil, errors.Join(err, conn.Close(ctx))
	}
	return conn, nil
}

// hangUp closes a connection. It lets go of the locks first, or they would outlast the call.
func hangUp(conn *pgx.Conn) {
	if conn != nil {
		ctx, cancel := context.WithTimeout(context.Background(), partingPatience)
		defer cancel()
		_, _ = conn.Exec(ctx, `select pg_advisory_unlock_all()`)
		_ = conn.Close(ctx)
	}
}
