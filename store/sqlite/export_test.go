package sqlite

import "github.com/ncruces/go-sqlite3"

// Migrate runs the migrations of this release and some more.
func (s *Store) Migrate(more ...string) error {
	return s.migrate(append(migrations()[:len(migrations()):len(migrations())], more...))
}

// Plans returns the steps of the plan of each statement that the writer has run.
func (s *Store) Plans() map[string][]string {
	plans := map[string][]string{}
	for sql := range s.writer.statements {
		explain, _, err := s.writer.db.Prepare("EXPLAIN QUERY PLAN " + sql)
		if err != nil {
			panic(err)
		}
		for explain.Step() {
			plans[sql] = append(plans[sql], explain.ColumnText(3))
		}
		_ = explain.Close()
	}
	return plans
}

// Work returns how many instructions SQLite has run for the writer since the last call.
func (s *Store) Work() (instructions int) {
	for _, statement := range s.writer.statements {
		instructions += statement.Status(sqlite3.STMTSTATUS_VM_STEP, true)
	}
	return instructions
}

// RowsBesideClasses counts the rows of all other tables.
func (s *Store) RowsBesideClasses() (rows int64) {
	for r := range s.writer.rows(`SELECT name FROM sqlite_schema WHERE type = 'table' AND name != 'classes'`) {
		rows += s.writer.number(`SELECT count(*) FROM ` + r.text())
	}
	return rows
}

// Integrity is "ok" if SQLite finds nothing wrong with the file.
func (s *Store) Integrity() (verdict string) {
	for r := range s.writer.rows(`PRAGMA integrity_check`) {
		verdict += r.text()
	}
	return verdict
}
