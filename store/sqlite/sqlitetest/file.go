package sqlitetest

import (
	"bytes"
	"errors"
	"io"
	"syscall"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/util/vfsutil"
	"github.com/ncruces/go-sqlite3/vfs"
)

// layer is a Disk as SQLite sees it.
type layer struct {
	vfs.VFS
	disk *Disk
}

func (l layer) OpenFilename(name *vfs.Filename, flags vfs.OpenFlag) (vfs.File, vfs.OpenFlag, error) {
	f, flags, err := vfsutil.WrapOpenFilename(l.VFS, name, flags)
	if err != nil {
		return nil, flags, err
	}
	return &file{f, l.disk, name.String()}, flags, nil
}

func (l layer) Delete(path string, syncDir bool) error {
	d := l.disk
	d.mu.Lock()
	defer d.mu.Unlock()
	if err := d.attempt(&d.counts.Writes, d.failures.Writes, sqlite3.IOERR_DELETE); err != nil {
		return err
	}
	d.settle(path)
	return l.VFS.Delete(path, syncDir)
}

type file struct {
	vfs.File
	*Disk
	path string
}

func (f *file) SharedMemory() vfs.SharedMemory { return vfsutil.WrapSharedMemory(f.File) }

func (f *file) ReadAt(p []byte, offset int64) (n int, err error) {
	if f.locked(func() { err = f.attempt(&f.counts.Reads, f.failures.Reads, sqlite3.IOERR_READ) }); err != nil {
		return 0, err
	}
	return f.File.ReadAt(p, offset)
}

func (f *file) WriteAt(p []byte, offset int64) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.counts.BytesWritten += len(p)
	if err := f.attempt(&f.counts.Writes, f.failures.Writes, sqlite3.IOERR_WRITE); err != nil {
		return 0, err
	}
	if f.full {
		return 0, vfs.SystemError(syscall.ENOSPC, sqlite3.FULL)
	}
	if err := f.note(offset, int64(len(p)), extent{bytes.Clone(p), -1}); err != nil {
		return 0, err
	}
	return f.File.WriteAt(p, offset)
}

func (f *file) Truncate(size int64) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if err := f.attempt(&f.counts.Writes, f.failures.Writes, sqlite3.IOERR_TRUNCATE); err != nil {
		return err
	}
	if err := f.note(size, 1<<62, extent{size: size}); err != nil {
		return err
	}
	return f.File.Truncate(size)
}

// note keeps what a change is about to replace.
func (f *file) note(offset, length int64, after extent) error {
	size, err := f.Size()
	if err != nil {
		return err
	}
	before := make([]byte, max(0, min(length, size-offset)))
	if _, err := f.File.ReadAt(before, offset); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	f.unsynced = append(f.unsynced, change{f.path, offset, extent{before, size}, after})
	return nil
}

// Sync leaves the real disk alone, since only this one loses power.
func (f *file) Sync(vfs.SyncFlag) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if err := f.attempt(&f.counts.Syncs, f.failures.Syncs, sqlite3.IOERR_FSYNC); err != nil {
		return err
	}
	f.settle(f.path)
	return nil
}
