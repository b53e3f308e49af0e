package sqlite

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/util/vfsutil"
	"github.com/ncruces/go-sqlite3/vfs"
)

// location is a file, and the name under which SQLite knows the disk that it is on.
type location struct{ path, disk string }

var disks atomic.Int64

func locate(disk vfs.VFS, path string) location {
	at := location{path, fmt.Sprint("segno-", disks.Add(1))}
	vfs.Register(at.disk, disk)
	return at
}

func (at location) forget() { vfs.Unregister(at.disk) }

// uri opens the file only if it is there.
func (at location) uri() string { return "file:" + url.PathEscape(at.path) + "?mode=rw&vfs=" + at.disk }

// realPath returns the name of a file that is the same whatever the links to it and the working directory.
func realPath(path string) (string, error) {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", err
	}
	if strings.HasPrefix(path, "..") {
		// Abs would take a leading ".." off a working directory that may itself be named through a link.
		dir, err := os.Getwd()
		if err != nil {
			return "", err
		}
		return filepath.EvalSymlinks(dir + string(filepath.Separator) + path)
	}
	if path, err = filepath.Abs(path); err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// privateDisk gives the log and its index the permissions of the store, where the driver would let anybody read them.
type privateDisk struct {
	vfs.VFS
	path string
}

func (d privateDisk) OpenFilename(name *vfs.Filename, flags vfs.OpenFlag) (vfs.File, vfs.OpenFlag, error) {
	if flags&vfs.OPEN_WAL != 0 {
		info, err := os.Stat(d.path)
		if err != nil {
			return nil, flags, err
		}
		for _, suffix := range []string{"-wal", "-shm"} {
			// If this fails, either the file is there or SQLite is about to fail likewise.
			if file, err := os.OpenFile(d.path+suffix, os.O_CREATE|os.O_EXCL|os.O_WRONLY, info.Mode().Perm()); err == nil {
				_ = file.Close()
			}
		}
	}
	return vfsutil.WrapOpenFilename(d.VFS, name, flags)
}

// frozenDisk lets SQLite read a store, but not change, lock, create or delete anything.
type frozenDisk struct{ vfs.VFS }

func (frozenDisk) Delete(string, bool) error { return sqlite3.READONLY }

func (d frozenDisk) OpenFilename(name *vfs.Filename, flags vfs.OpenFlag) (vfs.File, vfs.OpenFlag, error) {
	file, flags, err := vfsutil.WrapOpenFilename(d.VFS, name, flags&^(vfs.OPEN_READWRITE|vfs.OPEN_CREATE)|vfs.OPEN_READONLY)
	if err != nil {
		return nil, flags, err
	}
	return frozenFile{file}, flags, nil
}

type frozenFile struct{ vfs.File }

func (frozenFile) Lock(vfs.LockLevel) error   { return nil }
func (frozenFile) Unlock(vfs.LockLevel) error { return nil }
