package sqlite

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"math/bits"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/segno/segno/store"
)

const (
	// fullfsync makes macOS flush the drive's cache, as other systems do unasked.
	commonSettings = `PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA temp_store = MEMORY; PRAGMA foreign_keys = OFF;`
	writerSettings = commonSettings + `PRAGMA journal_mode = WAL; PRAGMA cache_size = -16384; PRAGMA journal_size_limit = 16777216;`
	readerSettings = commonSettings + `PRAGMA query_only = ON; PRAGMA cache_size = -2048;`

	// lockPatience is how long to wait for another program that has locked the file, such as the sqlite3 shell.
	lockPatience = 5 * time.Second
	// addressSpace is reserved for each connection, and used only as far as its cache and the longest key need.
	addressSpace = 128 << 20 << (bits.UintSize / 64 * 4)
)

// conn is a connection, and the store.Tx of the transaction that it is in.
type conn struct {
	// db is nil once it is closed.
	db         *sqlite3.Conn
	statements map[string]*sqlite3.Stmt
	classes    classes
	// recent has what this connection last filed for some live instances. No other connection writes.
	recent map[int64]filed
	// unwritten has new messages that the transaction has yet to write.
	unwritten []*store.Message
	// err is the first failure in the transaction. Nothing runs after it, since SQLite may have rolled back
	// already, and would then commit each later statement by itself.
	err error
}

func connect(at location, settings string) (*conn, error) {
	db, err := sqlite3.OpenContext(sqlite3.WithMaxMemory(context.Background(), addressSpace), at.uri())
	if err != nil {
		return nil, err
	}
	// Stable plans are never prepared again for the sake of their arguments.
	_, err = db.Config(sqlite3.DBCONFIG_ENABLE_QPSG, true)
	if err := cmp.Or(err, db.BusyTimeout(lockPatience), db.Exec(settings)); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &conn{db: db, statements: map[string]*sqlite3.Stmt{}, classes: newClasses(), recent: map[int64]filed{}}, nil
}

func (c *conn) close() error {
	for _, s := range c.statements {
		_ = s.Close() // It only repeats the statement's last error.
	}
	db := c.db
	c.db, c.statements = nil, nil
	return db.Close()
}

// transact commits what do did, unless anything failed or panicked. It closes a connection that cannot roll back.
func (c *conn) transact(begin string, do func() error) error {
	committed := false
	defer func() {
		if !committed {
			c.rollBack()
		}
	}()
	if c.exec(begin); c.err != nil {
		return c.err
	}
	if err := do(); err != nil {
		// After a failure, do may have drawn its conclusions from rows that were never read.
		if c.err != nil && !errors.Is(err, c.err) {
			return errors.Join(c.err, err)
		}
		return err
	}
	c.writeUnwritten()
	c.saveSizes()
	c.exec("COMMIT")
	committed = c.err == nil
	return c.err
}

func (c *conn) rollBack() {
	c.err, c.classes, c.unwritten = nil, newClasses(), nil
	clear(c.recent)
	if !c.db.GetAutocommit() && c.db.Exec("ROLLBACK") != nil {
		_ = c.close()
	}
}

func (c *conn) fail(err error) {
	if c.err == nil {
		c.err = err
	}
}

// statement returns a statement ready to run, or nil after a failure.
func (c *conn) statement(sql string, args []any) *sqlite3.Stmt {
	if c.err != nil {
		return nil
	}
	s := c.statements[sql]
	if s == nil {
		if s, _, c.err = c.db.PrepareFlags(sql, sqlite3.PREPARE_PERSISTENT); c.err != nil {
			return nil
		}
		c.statements[sql] = s
	}
	for i, arg := range args {
		if c.err = bind(s, i+1, arg); c.err != nil {
			return nil
		}
	}
	return s
}

func (c *conn) exec(sql string, args ...any) {
	if s := c.statement(sql, args); s != nil {
		c.fail(s.Exec())
	}
}

// rows runs a query. The body of the loop may run any statement but the same one.
func (c *conn) rows(sql string, args ...any) iter.Seq[*row] {
	return func(yield func(*row) bool) { c.scan(c.statement(sql, args), yield) }
}

func (c *conn) scan(s *sqlite3.Stmt, yield func(*row) bool) {
	if s == nil {
		return
	}
	defer func() { c.fail(s.Reset()) }()
	r := row{conn: c, stmt: s}
	for c.err == nil && s.Step() && yield(&r) {
		r.column = 0
	}
	c.fail(s.Err())
}

// number returns the first column of the first row, or 0.
func (c *conn) number(sql string, args ...any) (n int64) {
	if s := c.statement(sql, args); s != nil {
		if s.Step() {
			n = s.ColumnInt64(0)
		}
		c.fail(cmp.Or(s.Err(), s.Reset()))
	}
	return n
}

// leaveLog stops close from folding the log into the file.
func (c *conn) leaveLog() {
	_, err := c.db.Config(sqlite3.DBCONFIG_NO_CKPT_ON_CLOSE, true)
	c.fail(err)
}
