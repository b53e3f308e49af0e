package sqlite_test

import (
	"errors"
	"os"
	"reflect"
	"testing"

	"github.com/ncruces/go-sqlite3"

	"github.com/segno/segno/store"
)

// query returns the rows that another program would see.
func query(t *testing.T, path, sql string) (rows []string) {
	t.Helper()
	db, err := sqlite3.OpenFlags(path, 0)
	must(t, err)
	s, _, err := db.Prepare(sql)
	must(t, err)
	for s.Step() {
		rows = append(rows, s.ColumnText(0))
	}
	must(t, errors.Join(s.Err(), s.Close(), db.Close()))
	return rows
}

func TestTheFirstReleasesStoreMigratesWhole(t *testing.T) {
	released, err := os.ReadFile("../../durability/testdata/fixture/1.db")
	must(t, err)
	path, fresh := newPath(t), newPath(t)
	must(t, os.WriteFile(path, released, 0o600))
	if format := query(t, path, `PRAGMA user_version`); format[0] != "1" {
		t.Fatalf("the fixture has the format %v", format)
	}
	// For each table, a query for every value in the columns that it has now.
	dumps := query(t, path, `SELECT 'SELECT ' || group_concat('quote(' || c.name || ')', ' || '','' || ') || ' FROM ' || t.name || ' ORDER BY 1'
		FROM sqlite_schema AS t, pragma_table_info(t.name) AS c WHERE t.type = 'table' GROUP BY t.name`)
	dump := func() (rows []string) {
		for _, sql := range dumps {
			rows = append(rows, query(t, path, sql)...)
		}
		return rows
	}
	before := dump()
	must(t, errors.Join(open(t, path).Close(), open(t, fresh).Close()))
	if after := dump(); len(before) < 100 || !reflect.DeepEqual(after, before) {
		t.Errorf("the %d rows became %d, or changed", len(before), len(after))
	}
	const schema = `SELECT sql FROM sqlite_schema ORDER BY name`
	if got, want := query(t, path, schema), query(t, fresh, schema); !reflect.DeepEqual(got, want) {
		t.Errorf("the schema is %q\nand that of a new store %q", got, want)
	}

	s := open(t, path)
	update(t, s, func(tx store.Tx) error {
		old, _ := tx.Instance(1)
		message, _ := tx.Message(1)
		if old.ID != 1 || old.Parent != 0 || old.Owes || message.ID != 1 || message.Outbound {
			t.Errorf("an old instance is %+v, and an old message %+v", old, message)
		}
		old.Owes = true
		must(t, errors.Join(
			tx.PutInstance(old, store.Change{}), tx.PutInstance(store.Instance{ID: 1000, Parent: 1}, store.Change{}),
			tx.PutTask(store.Task{Instance: 1, Assignee: "ann"}), tx.PutMilestone(store.Milestone{ID: 1, Instance: 1, Terms: []string{"x"}}),
		))
		children, _ := tx.Instances(store.InstanceQuery{Parent: 1})
		tasks, _ := tx.Tasks(store.TaskQuery{Assignee: "ann", Open: true})
		milestones, _ := tx.Milestones(store.MilestoneQuery{Terms: []string{"x"}})
		counts, err := tx.Counts()
		owing := 0
		for _, count := range counts {
			owing += count.Owing
		}
		if len(children) != 1 || len(tasks) != 1 || len(milestones) != 1 || owing != 1 {
			t.Errorf("found %v, %v, %v and %d that owe", children, tasks, milestones, owing)
		}
		return err
	})
	wantIntact(t, s)
}
