package sqlite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/ncruces/go-sqlite3/vfs"
)

// pagesAtOnce is how much a backup copies before it looks at its context again.
const pagesAtOnce = 1024

// Backup copies a store as it is at one moment, without holding up an engine that is using it. The copy is one file,
// which has the name to only once it is whole and synced. Nothing is ever overwritten.
func Backup(ctx context.Context, from, to string) error {
	source, err := checkSource(from)
	if err != nil {
		return err
	}
	// SQLite would take a log of that name for the copy's own, and damage the copy with it.
	if err := cmp.Or(vacant(to), vacant(to+"-wal")); err != nil {
		return err
	}
	dir, name := filepath.Split(to)
	dir = cmp.Or(dir, ".")
	partial, err := os.CreateTemp(dir, "."+name+".*.partial")
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return &fs.PathError{Op: "create", Path: to, Err: failure.Err}
	} else if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	if err := cmp.Or(copyPages(ctx, source, partial.Name()), partial.Sync(), partial.Close()); err != nil {
		return fmt.Errorf("copying %s to %s: %w", from, to, err)
	}
	if err := publish(partial.Name(), to); err != nil {
		return err
	}
	return syncDir(dir)
}

// checkSource returns the real path of a store.
func checkSource(path string) (string, error) {
	// Opening a named pipe would wait for a writer.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s: %w", path, errForeign)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	empty, err := checkHeader(file)
	if empty {
		err = errForeign
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return realPath(path)
}

func vacant(path string) error {
	_, err := os.Lstat(path)
	if err == nil {
		return fmt.Errorf("%s: %w", path, fs.ErrExist)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func copyPages(ctx context.Context, from, to string) error {
	to, err := realPath(to)
	if err != nil {
		return err
	}
	at := locate(privateDisk{vfs.Find("os"), from}, from)
	defer at.forget()
	c, err := connect(at, readerSettings)
	if err != nil {
		return err
	}
	defer c.close()
	// Within one read, other commits do not make the copy start again.
	return c.transact("BEGIN", func() error {
		if format := c.number(`PRAGMA user_version`); c.err != nil || checkFormat(format) != nil {
			c.leaveLog()
			return cmp.Or(c.err, checkFormat(format))
		}
		pages, err := c.db.BackupInit("main", location{to, at.disk}.uri()+"&_pragma=journal_mode(off)&_pragma=synchronous(off)")
		if err != nil {
			return err
		}
		for done := false; !done && err == nil; {
			if err = ctx.Err(); err == nil {
				done, err = pages.Step(pagesAtOnce)
			}
		}
		return cmp.Or(err, pages.Close())
	})
}

// publish gives a file its name, unless another has taken it meanwhile.
func publish(partial, to string) error {
	if os.Link(partial, to) == nil {
		return os.Remove(partial)
	}
	// Some file systems, such as those of memory sticks, have no links.
	if err := vacant(to); err != nil {
		return err
	}
	return os.Rename(partial, to)
}

func syncDir(path string) error {
	if runtime.GOOS == "windows" {
		return nil // It cannot sync a folder.
	}
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	defer dir.Close()
	return dir.Sync()
}
