package sqlite_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"

	"github.com/segno/segno/store"
	"github.com/segno/segno/store/sqlite"
)

// folder returns the content of each file beside a path.
func folder(t *testing.T, path string) map[string]string {
	t.Helper()
	files := map[string]string{}
	entries, err := os.ReadDir(filepath.Dir(path))
	must(t, err)
	for _, e := range entries {
		data, err := os.ReadFile(filepath.Join(filepath.Dir(path), e.Name()))
		must(t, err)
		files[e.Name()] = string(data)
	}
	return files
}

func wantFiles(t *testing.T, path string, want ...string) {
	t.Helper()
	entries, err := os.ReadDir(filepath.Dir(path))
	must(t, err)
	var got []string
	for _, e := range entries {
		got = append(got, e.Name())
		info, err := e.Info()
		if must(t, err); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("%s has the mode %v", e.Name(), info.Mode())
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("the files are %q, want %q", got, want)
	}
}

// runSQL uses a file as another program would. With crash, it leaves the log behind.
func runSQL(t *testing.T, path, sql string, crash bool) {
	t.Helper()
	db, err := sqlite3.OpenFlags(path, 0)
	must(t, err)
	_, err = db.Config(sqlite3.DBCONFIG_NO_CKPT_ON_CLOSE, crash)
	must(t, err)
	must(t, db.Exec(sql))
	must(t, db.Close())
}

func TestAPathIsAPath(t *testing.T) {
	names := []string{"a#b", "a%41", "a b&c=é+"}
	if runtime.GOOS != "windows" {
		names = append(names, ":memory:", "file:a", "a?mode=memory", "\xc3\xa9\n")
	}
	for _, name := range names {
		t.Chdir(t.TempDir())
		s := open(t, name)
		update(t, s, entry(1))
		wantFiles(t, name, name, name+"-shm", name+"-wal")
		must(t, sqlite.Backup(t.Context(), name, name+"2"))
		must(t, s.Close())
		wantFiles(t, name, name, name+"2")
		s = open(t, name+"2")
		t.Chdir(t.TempDir())
		wantEntries(t, s, 1)
	}
	for _, path := range []string{"", filepath.Join("missing", "segno.db")} {
		_, err := sqlite.Open(path)
		wantError(t, err, fs.ErrNotExist)
	}
}

func TestOtherFilesAreRefusedUntouched(t *testing.T) {
	const foreign, newer = "not a Segno store", "newer release"
	for name, c := range map[string]struct {
		text, sql string
		crash     bool
		message   string
	}{
		"text":               {text: "process: order\n", message: foreign},
		"a cut header":       {text: "SQLite format 3\x00", message: foreign},
		"a database":         {sql: "CREATE TABLE t (x)", message: foreign},
		"one with a log":     {sql: "PRAGMA journal_mode = WAL; CREATE TABLE t (x)", crash: true, message: foreign},
		"a newer store":      {sql: "PRAGMA user_version = 9999", message: newer},
		"newer, with no log": {sql: "PRAGMA journal_mode = DELETE; PRAGMA user_version = 9999", message: newer},
		"newer in its log":   {sql: "PRAGMA user_version = 9999", crash: true, message: newer},
	} {
		t.Run(name, func(t *testing.T) {
			path := newPath(t)
			if c.message == newer {
				must(t, open(t, path).Close())
			}
			if c.text != "" {
				must(t, os.WriteFile(path, []byte(c.text), 0o600))
			} else {
				runSQL(t, path, c.sql, c.crash)
			}
			before, copied := folder(t, path), newPath(t)
			_, opening := sqlite.Open(path)
			if !maps.Equal(before, folder(t, path)) {
				t.Error("the files changed")
			}
			for _, err := range []error{opening, sqlite.Backup(t.Context(), path, copied)} {
				if err == nil || !strings.Contains(err.Error(), c.message) || !strings.Contains(err.Error(), path) {
					t.Errorf("the error is %v", err)
				}
			}
			wantFiles(t, copied)
		})
	}
}

func TestMigrationsAreAllOrNone(t *testing.T) {
	path := newPath(t)
	s := open(t, path)
	update(t, s, entry(1))
	const add = "ALTER TABLE instances ADD COLUMN later INTEGER"
	if err := s.Migrate(add, "not SQL"); err == nil {
		t.Fatal("a broken migration passed")
	}
	must(t, s.Close())
	s = open(t, path)
	must(t, s.Migrate(add))
	must(t, s.Migrate(add))
	update(t, s, entry(2))
	wantEntries(t, s, 2)
}

func TestASecondOpenIsRefused(t *testing.T) {
	path, link := newPath(t), newPath(t)
	s := open(t, path)
	paths := []string{path, path}
	if os.Symlink(path, link) == nil && os.Link(path, link+"2") == nil {
		paths = append(paths, link, link+"2")
	}
	for _, p := range paths {
		_, err := sqlite.Open(p)
		wantError(t, err, store.ErrInUse)
	}
	update(t, s, entry(1))
	must(t, s.Close())
	wantEntries(t, open(t, path), 1)
}

// otherEngine is the variable that makes the test binary write to a store until it is killed.
const otherEngine = "SEGNO_TEST_STORE"

func TestMain(m *testing.M) {
	path := os.Getenv(otherEngine)
	if path == "" {
		m.Run()
		return
	}
	go func() { _, _ = io.Copy(io.Discard, os.Stdin); os.Exit(1) }()
	s, err := sqlite.Open(path)
	for id := int64(1); err == nil; id++ {
		if err = s.Update(context.Background(), entry(id)); err == nil {
			fmt.Println(id)
		}
	}
	panic(err)
}

func TestAnotherProcessIsBackedUpAndKilled(t *testing.T) {
	path, copied := newPath(t), newPath(t)
	self, err := os.Executable()
	must(t, err)
	other := exec.CommandContext(t.Context(), self)
	other.Env, other.Stderr = append(os.Environ(), otherEngine+"="+path), os.Stderr
	_, err = other.StdinPipe()
	must(t, err)
	out, err := other.StdoutPipe()
	must(t, err)
	must(t, other.Start())
	committed, lines := int64(0), bufio.NewScanner(out)
	for committed < 50 && lines.Scan() {
		committed++
	}

	_, err = sqlite.Open(path)
	wantError(t, err, store.ErrInUse)
	must(t, sqlite.Backup(t.Context(), path, copied))
	wantFiles(t, copied, "segno.db")
	backup := open(t, copied)
	if got := holds(t, backup); got < 50 {
		t.Errorf("the copy has %d entries", got)
	}
	wantIntact(t, backup)

	must(t, other.Process.Kill())
	for lines.Scan() {
		committed++
	}
	_ = other.Wait()
	if got := holds(t, open(t, path)); got < committed {
		t.Errorf("the store has %d entries, and %d were committed", got, committed)
	}
}

func TestBackupLeavesNothingWhenItFails(t *testing.T) {
	path, to := newPath(t), newPath(t)
	wantError(t, sqlite.Backup(t.Context(), path, to), fs.ErrNotExist)
	wantFiles(t, path)
	must(t, open(t, path).Close())

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	wantError(t, sqlite.Backup(cancelled, path, to), context.Canceled)
	wantError(t, sqlite.Backup(t.Context(), path, filepath.Join(to, "missing")), fs.ErrNotExist)
	wantError(t, sqlite.Backup(t.Context(), path, path), fs.ErrExist)
	wantFiles(t, to)
	wantFiles(t, path, "segno.db")

	for _, taken := range []string{to, to + "-wal"} {
		must(t, os.WriteFile(taken, []byte("mine"), 0o600))
		wantError(t, sqlite.Backup(t.Context(), path, to), fs.ErrExist)
		if got := folder(t, to); !maps.Equal(got, map[string]string{filepath.Base(taken): "mine"}) {
			t.Errorf("the files are %q", got)
		}
		must(t, os.Remove(taken))
	}
}
