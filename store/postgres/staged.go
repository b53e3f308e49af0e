package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/segno/segno/store"
)

// Tx returns what segno.In needs to start an instance or send a message within a transaction of the caller's,
// which must be on the store's database. It adds one row, and takes no lock that an engine waits for.
func (s *Store) Tx(tx pgx.Tx) store.Stager { return stager{s, tx} }

type stager struct {
	*Store
	tx pgx.Tx
}

func (s stager) Stage(ctx context.Context, m store.Staged) error {
	schema := pgx.Identifier{s.schema}.Sanitize()
	tag, err := s.tx.Exec(ctx, `with added as (
			insert into `+schema+`.staged select $1::int8, $2::bytea, $3::bytea, $4::bytea from `+schema+`.store where identity = $5 returning id
		) select pg_notify($6, $7) from added`,
		m.ID, []byte(m.Process), []byte(m.Operation), m.Data, s.identity, s.channel(), encodeNews(0, store.News{Staged: true}))
	if err == nil && tag.RowsAffected() == 0 {
		err = errors.New("the transaction is on another database than the store")
	}
	return err
}

func (n *node) Staged(ctx context.Context) (staged []store.Staged, err error) {
	err = n.view(ctx, func(r *reader) (err error) {
		staged, err = all(r, func(m *store.Staged) []any { return []any{&m.ID, (*text)(&m.Process), (*text)(&m.Operation), &m.Data} },
			`select id, process, operation, data from (
				select *, sum(octet_length(data)) over (order by id) - octet_length(data) as before from staged order by id limit 128
			) page where before < $1 order by id`, mostBytes)
		return err
	})
	return staged, err
}

func (n *node) IsStaged(ctx context.Context, id int64) (staged bool, err error) {
	err = n.pool.QueryRow(ctx, `select exists (select from staged where id = $1)`, id).Scan(&staged)
	return staged, err
}

func (t *sharedTx) StillStaged(ids []int64) ([]int64, error) {
	return all(&t.reader, itself[int64], `select id from staged where id = any($1)`, ids)
}

func (t *sharedTx) Unstage(id int64) { t.queue(`delete from staged where id = $1`, id) }
