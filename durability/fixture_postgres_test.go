package durability_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/segno/segno/store"
	"github.com/segno/segno/store/postgres/pgtest"
)

func (f fixture) dumpFile() string { return "testdata/fixture/" + f.name + ".sql" }

func TestStoredInstancesStillFinishOnPostgreSQL(t *testing.T) {
	t.Parallel()
	for _, f := range fixtures {
		t.Run(f.name, func(t *testing.T) {
			if *generate {
				f.generateDump(t)
			}
			url := pgtest.URL(t)
			sql := f.loadDump(t, url)
			staged := column[string](t, sql, "select id::text from staged")
			db := openPostgres(t, url)
			f.checkAtRest(t, db)
			reapTheDead(t, url, sql)
			r := newRigOn(t, db)
			r.open()
			awaitNone(t, sql, "staged")
			f.finishStored(t, r)
			for _, id := range staged {
				reply, err := r.Reply(t.Context(), id)
				want(t, "the reply to the repeat that was staged", fmt.Sprint(reply, err), "44 <nil>")
			}
		})
	}
}

// loadDump fills an empty schema, and holds that the migrations that made the dump are still as they were.
func (f fixture) loadDump(t *testing.T, url string) *pgx.Conn {
	dump, err := os.ReadFile(f.dumpFile())
	must(t, err)
	sql := pgtest.Connect(t, url)
	_, err = sql.Exec(t.Context(), "create schema "+column[string](t, sql, "show search_path")[0]+";"+string(dump))
	must(t, err)
	for i, script := range migrations(t)[:len(column[int](t, sql, "select number from segno_migrations"))] {
		if !strings.Contains(string(dump), framed(i, script)) {
			t.Errorf("migration %d has been released, and so must not change; add another", i+1)
		}
	}
	return sql
}

// reapTheDead has a node fence the fixture's, and leave. An engine would do that too, but not before the test's clock moves on.
func reapTheDead(t *testing.T, url string, sql *pgx.Conn) {
	node, err := openPostgres(t, url+"&lease=1s").Join(func(store.News) {})
	must(t, err)
	defer func() { must(t, node.Leave()) }()
	awaitNone(t, sql, "nodes where id = 1")
}

func awaitNone(t *testing.T, sql *pgx.Conn, rows string) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); len(column[int](t, sql, "select 1 from "+rows)) > 0; time.Sleep(5 * time.Millisecond) {
		want(t, "the store keeps "+rows, time.Now().After(deadline), false)
	}
}

func column[T any](t *testing.T, sql *pgx.Conn, query string, args ...any) []T {
	t.Helper()
	rows, _ := sql.Query(t.Context(), query, args...)
	values, err := pgx.CollectRows(rows, pgx.RowTo[T])
	must(t, err)
	return values
}

func migrations(t *testing.T) (scripts []string) {
	files, err := filepath.Glob("../store/postgres/migrations/*.sql")
	must(t, err)
	for _, file := range files {
		script, err := os.ReadFile(file)
		must(t, err)
		scripts = append(scripts, string(script))
	}
	return scripts
}

func framed(i int, script string) string {
	return fmt.Sprintf("-- Migration %d begins.\n%s-- Migration %[1]d ends.\n", i+1, script)
}
