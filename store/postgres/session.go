package postgres

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/segno/segno/store"
)

// patience is how long a round trip may take before the connection is given up.
const patience = time.Minute

// The codes of PostgreSQL's errors that mean that another transaction was in the way.
const (
	lockNotAvailable = "55P03"
	deadlockDetected = "40P01"
)

// session is a transaction on a connection. Its statements wait in a queue until the result of one is needed.
type session struct {
	ctx     context.Context
	conn    *pgx.Conn
	pending *pgx.Batch
	// err is the first failure, after which nothing more is sent.
	err error
}

func (s *session) queue(sql string, args ...any) *pgx.QueuedQuery {
	if s.pending == nil {
		s.pending = &pgx.Batch{}
	}
	return s.pending.Queue(sql, args...)
}

// each queues a query, and has visit called for each of its rows once it is sent.
func (s *session) each(visit func(pgx.Rows) error, sql string, args ...any) {
	s.queue(sql, args...).Query(func(rows pgx.Rows) error {
		for rows.Next() {
			if err := visit(rows); err != nil {
				return err
			}
		}
		return rows.Err()
	})
}

// into is a visit that scans a row.
func into(targets ...any) func(pgx.Rows) error {
	return func(row pgx.Rows) error { return row.Scan(targets...) }
}

// appendTo is a visit that adds a row to a list. fields says where its columns go.
func appendTo[T any](all *[]T, fields func(*T) []any) func(pgx.Rows) error {
	return func(row pgx.Rows) error {
		*all = append(*all, *new(T))
		return row.Scan(fields(&(*all)[len(*all)-1])...)
	}
}

func itself[T any](value *T) []any { return []any{value} }

// send makes one round trip with all that is queued.
func (s *session) send() error {
	batch := s.pending
	if s.pending = nil; batch == nil || s.err != nil {
		return s.err
	}
	ctx, cancel := context.WithTimeout(s.ctx, patience)
	defer cancel()
	s.err = s.conn.SendBatch(ctx, batch).Close()
	if e, ok := errors.AsType[*pgconn.PgError](s.err); ok && (e.Code == lockNotAvailable || e.Code == deadlockDetected) {
		s.err = &store.Conflict{}
	}
	return s.err
}

// rollBack ends the transaction, if it has begun and not ended. If that fails, so does the connection, which has the same effect.
func (s *session) rollBack() {
	if s.conn.IsClosed() || s.conn.PgConn().TxStatus() == 'I' {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(s.ctx), patience)
	defer cancel()
	if _, err := s.conn.Exec(ctx, "rollback"); err != nil {
		_ = s.conn.Close(ctx)
	}
}

// filter builds the conditions of a query.
type filter struct {
	conditions []string
	args       []any
}

// add adds a condition if it applies. Each ? in it stands for the next of the values.
func (f *filter) add(applies bool, condition string, values ...any) {
	if applies {
		f.conditions = append(f.conditions, f.bind(condition, values...))
	}
}

func (f *filter) bind(sql string, values ...any) string {
	for _, value := range values {
		f.args = append(f.args, value)
		sql = strings.Replace(sql, "?", fmt.Sprint("$", len(f.args)), 1)
	}
	return sql
}

func (f *filter) equal(column, value string) { f.add(value != "", column+" = ?", []byte(value)) }

// page returns the end of the query. A limit of 0 is none.
func (f *filter) page(order string, limit int) string {
	return " where " + strings.Join(append(f.conditions, "true"), " and ") + " order by " + order + f.bind(" limit nullif(?::int8, 0)", limit)
}
