package sqlite

import (
	"bytes"
	"context"
	"embed"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"

	"github.com/ncruces/go-sqlite3/vfs"

	"github.com/segno/segno/store"
)

// applicationID marks an SQLite file as Segno's. It spells "Sgno".
const applicationID = 0x53676e6f

var errForeign = errors.New("the file is not a Segno store")

//go:embed migrations/*.sql
var migrationFiles embed.FS

// migrations returns the scripts in order. A store's user_version says how many it has had. A released one never changes.
var migrations = sync.OnceValue(func() (scripts []string) {
	// Embedded files are always there to read.
	names, _ := fs.Glob(migrationFiles, "migrations/*.sql")
	for _, name := range names {
		script, _ := migrationFiles.ReadFile(name)
		scripts = append(scripts, string(script))
	}
	return scripts
})

func checkFormat(format int64) error {
	if format < 0 {
		return errDamaged
	}
	if known := len(migrations()); format > int64(known) {
		return fmt.Errorf("the store is from a newer release of Segno: its format is %d, and this release reads up to %d", format, known)
	}
	return nil
}

// checkHeader refuses a file that is not for this release, without letting SQLite near it.
func checkHeader(file *os.File) (empty bool, err error) {
	info, err := file.Stat()
	if err != nil {
		return false, err
	}
	if !info.Mode().IsRegular() {
		return false, errForeign
	}
	var header [100]byte
	n, err := file.ReadAt(header[:], 0)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return false, err
	case n == 0:
		return true, nil
	case !bytes.HasPrefix(header[:], []byte("SQLite format 3\x00")) || binary.BigEndian.Uint32(header[68:]) != applicationID:
		return false, errForeign
	}
	return false, checkFormat(int64(int32(binary.BigEndian.Uint32(header[60:]))))
}

// checkLog refuses a store whose migration by a newer release is still only in the log, where a crash left it.
func checkLog(disk vfs.VFS, path string) error {
	if _, err := os.Stat(path + "-wal"); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	at := locate(frozenDisk{disk}, path)
	defer at.forget()
	// In this mode SQLite indexes the log in its own memory, and not in a file beside it.
	c, err := connect(at, `PRAGMA locking_mode = EXCLUSIVE`)
	if err != nil {
		return err
	}
	format := c.number(`PRAGMA user_version`)
	c.leaveLog()
	return errors.Join(c.err, checkFormat(format), c.close())
}

// stamp claims an empty file by writing one page. The mark is thus in the file itself before there is any log.
func stamp(at location) error {
	c, err := connect(at, commonSettings+fmt.Sprintf(`PRAGMA page_size = 4096; PRAGMA journal_mode = MEMORY;
		PRAGMA application_id = %d; PRAGMA journal_mode = WAL`, applicationID))
	if err != nil {
		return err
	}
	return c.close()
}

// migrate runs the scripts that the store has not had, all or none.
func (s *Store) migrate(scripts []string) error {
	return s.Update(context.Background(), func(store.Tx) error {
		c := s.writer
		format := c.number(`PRAGMA user_version`)
		if c.err != nil || format == int64(len(scripts)) {
			return c.err
		}
		if err := checkFormat(format); err != nil {
			return err
		}
		for i := int(format); i < len(scripts); i++ {
			if err := c.db.Exec(fmt.Sprintf("%s;\nPRAGMA user_version = %d", scripts[i], i+1)); err != nil {
				return fmt.Errorf("migrating to format %d: %w", i+1, err)
			}
		}
		return nil
	})
}
