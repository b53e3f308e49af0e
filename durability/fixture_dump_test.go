package durability_test

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/segno/segno"
	"github.com/segno/segno/store"
	"github.com/segno/segno/store/postgres"
	"github.com/segno/segno/store/postgres/pgtest"
	"github.com/segno/segno/store/storecopy"
)

// stagedCase is the case, in the first fixture, of whose request a repeat is staged.
const stagedCase = "request"

// generateDump copies the SQLite fixture, and adds what only nodes write.
func (f fixture) generateDump(t *testing.T) {
	url := pgtest.URL(t)
	db, sql := openPostgres(t, url), pgtest.Connect(t, url)
	_, err := storecopy.Copy(t.Context(), openStore(t, f.releasedFile(t)), db)
	must(t, err)
	node, err := db.Join(func(store.News) {})
	must(t, err)
	defer func() { must(t, node.Leave()) }()
	must(t, node.Update(t.Context(), nil, f.own))
	if i := slices.IndexFunc(f.cases, func(s stored) bool { return s.name == stagedCase }); i >= 0 {
		stageRepeat(t, f.load(t, f.cases[i]), db, sql)
	}
	file, err := os.OpenFile(f.dumpFile(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	must(t, err)
	_, err = file.WriteString(dump(t, sql))
	must(t, errors.Join(err, file.Close()))
}

// own takes the calls of every other instance, so that the rest stay on offer, and holds keys as a node does.
func (f fixture) own(tx store.SharedTx) error {
	for i, s := range f.cases {
		id := int64(i + 1)
		keys, err := tx.Keys(id)
		for _, key := range keys {
			if key.Held && s.yaml != sharing {
				err = errors.Join(err, tx.PutSoleKey(s.name, id, key.Key))
			}
		}
		if s.name == "appended" {
			err = errors.Join(err, splitState(tx, id))
		}
		if i%2 == 0 {
			err = errors.Join(err, tx.SetOwner(id, store.Self))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// splitState stores what was appended to a state apart again, as a copy joins it to the rest.
func splitState(tx store.Tx, id int64) error {
	row, rowErr := tx.Instance(id)
	state, err := tx.State(id)
	if err := errors.Join(rowErr, err); err != nil {
		return err
	}
	return errors.Join(tx.PutInstance(row, store.Change{State: state[:row.WholeBytes]}), tx.PutInstance(row, store.Change{State: state[row.WholeBytes:], Append: true}))
}

// stageRepeat uses an engine of another store, which therefore does not admit it.
func stageRepeat(t *testing.T, process *segno.Process, db *postgres.Store, sql *pgx.Conn) {
	r := newRigOn(t, openPostgres(t, pgtest.URL(t)), process)
	r.open()
	must(t, pgx.BeginFunc(t.Context(), sql, func(tx pgx.Tx) error {
		r.send(stagedCase, "ask", 4, segno.IdempotencyKey("ask 4"), segno.In(db.Tx(tx)))
		return nil
	}))
}

// dump returns SQL that makes a store again, with its leases run out.
func dump(t *testing.T, sql *pgx.Conn) string {
	var text strings.Builder
	text.WriteString("create table segno_migrations (number int4 primary key, applied timestamptz not null default now());\n")
	for i, script := range migrations(t) {
		text.WriteString(framed(i, script))
	}
	text.WriteString("delete from store;\ndelete from arrivals;\n")
	for _, table := range column[string](t, sql, "select tablename from pg_tables where schemaname = current_schema order by 1") {
		literals := column[string](t, sql, `select format('quote_nullable(%I)', attname) from pg_attribute where attrelid = $1::text::regclass and attnum > 0 order by attnum`, table)
		if rows := column[string](t, sql, "select '(' || concat_ws(', ', "+strings.Join(literals, ", ")+") || ')' from "+table+" order by 1"); len(rows) > 0 {
			fmt.Fprintf(&text, "insert into %s overriding system value values\n%s;\n", table, strings.Join(rows, ",\n"))
		}
	}
	text.WriteString("update nodes set lease = '2000-01-01';\nselect setval('nodes_id_seq', max(id)) from nodes;\n")
	return text.String()
}
