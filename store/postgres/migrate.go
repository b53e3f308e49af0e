package postgres

import (
	"context"
	"embed"
	"fmt"
	"io/fs"

	"github.com/jackc/pgx/v5"
)

// migrations are run in the order of their names. One that has been released never changes.
//
//go:embed migrations/*.sql
var migrations embed.FS

// migrate brings the schema to this release's format. Of nodes that start together, one does so while the others wait.
func (s *Store) migrate(ctx context.Context) error {
	files, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return err
	}
	return pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `select pg_advisory_xact_lock($1)`, digestOf("migration", s.schema).lock()); err != nil {
			return err
		}
		format, err := s.format(ctx, tx)
		if err != nil {
			return err
		}
		if format > len(files) {
			return fmt.Errorf("the store has format %d, and this release knows only up to %d; use a newer release of Segno", format, len(files))
		}
		for ; format < len(files); format++ {
			script, err := migrations.ReadFile(files[format])
			if err == nil {
				_, err = tx.Exec(ctx, fmt.Sprintf("%s; insert into segno_migrations values (%d)", script, format+1))
			}
			if err != nil {
				return fmt.Errorf("cannot bring the store to format %d: %w", format+1, err)
			}
		}
		return tx.QueryRow(ctx, `select identity, 'store'::regclass::oid::int4 from store`).Scan(&s.identity, &s.class)
	})
}

// format returns the number of the last migration, having begun the store if there is none. It needs no right to create what is there.
func (s *Store) format(ctx context.Context, tx pgx.Tx) (format int, err error) {
	var exists, occupied, ours bool
	err = tx.QueryRow(ctx, `select count(n.oid) > 0, count(c.oid) > 0, coalesce(bool_or(c.relname = 'segno_migrations'), false)
		from pg_namespace n left join pg_class c on c.relnamespace = n.oid and c.relkind in ('r', 'p') where n.nspname = $1`, s.schema).Scan(&exists, &occupied, &ours)
	switch {
	case err != nil:
		return 0, err
	case occupied && !ours:
		return 0, fmt.Errorf("the schema has tables of another program; name a new or empty one, as in ?schema=%s_workflows", defaultSchema)
	case !exists:
		if _, err := tx.Exec(ctx, "create schema "+pgx.Identifier{s.schema}.Sanitize()); err != nil {
			return 0, fmt.Errorf("cannot create the schema; grant the role CREATE on the database, or create an empty schema that it owns: %w", err)
		}
	}
	if !ours {
		_, err = tx.Exec(ctx, `create table segno_migrations (number int4 primary key, applied timestamptz not null default now())`)
		return 0, err
	}
	err = tx.QueryRow(ctx, `select coalesce(max(number), 0) from segno_migrations`).Scan(&format)
	return format, err
}
