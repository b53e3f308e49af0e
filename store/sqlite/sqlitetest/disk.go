// Package sqlitetest has a disk for the SQLite store that fills up, fails and loses power when a test says so.
package sqlitetest

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"slices"
	"sync"
	"syscall"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/vfs"

	"github.com/segno/segno/store/sqlite"
)

// Disk stands between a store and its real files. The zero Disk works, and is safe for concurrent use.
type Disk struct {
	mu       sync.Mutex
	full     bool
	off      bool
	counts   Counts
	failures Counts
	// cutAt is the number of writes and syncs together at which the power goes.
	cutAt    int
	unsynced []change
}

// Counts says what a disk has been asked to do, whether or not it did. Truncating and deleting count as writes.
type Counts struct{ Reads, Writes, Syncs, BytesWritten int }

// Open is sqlite.Open on this disk.
func (d *Disk) Open(path string) (*sqlite.Store, error) {
	return sqlite.OpenOn(layer{vfs.Find("os"), d}, path)
}

func (d *Disk) locked(do func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	do()
}

// Counts returns the totals so far.
func (d *Disk) Counts() (counts Counts) {
	d.locked(func() { counts = d.counts })
	return counts
}

// SetFull makes every write fail with ENOSPC, even one within a file, as on a copy-on-write file system.
func (d *Disk) SetFull(full bool) { d.locked(func() { d.full = full }) }

// FailRead makes the nth read from now fail with EIO. The next is 1, and 0 calls the failure off.
func (d *Disk) FailRead(n int) { d.locked(func() { d.failures.Reads = d.counts.Reads + n }) }

// FailWrite is FailRead for writes.
func (d *Disk) FailWrite(n int) { d.locked(func() { d.failures.Writes = d.counts.Writes + n }) }

// FailSync is FailRead for syncs.
func (d *Disk) FailSync(n int) { d.locked(func() { d.failures.Syncs = d.counts.Syncs + n }) }

// CutPower makes the nth write or sync from now fail, and everything after it. With 0 the power goes at once.
func (d *Disk) CutPower(n int) {
	d.locked(func() { d.cutAt, d.off = d.counts.Writes+d.counts.Syncs+n, d.off || n == 0 })
}

// RestorePower loses the writes that were not synced: all of them, or those that luck picks if it is not nil.
// Close the store first, and open it again afterwards.
func (d *Disk) RestorePower(luck *rand.Rand) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	var err error
	for _, c := range slices.Backward(d.unsynced) {
		err = errors.Join(err, c.before.restore(c.path, c.offset))
	}
	// Losing one write in a few makes holes, and losing hardly any lets whole commits through.
	if luck != nil {
		odds := 2 << luck.IntN(6)
		for _, c := range d.unsynced {
			if luck.IntN(odds) > 0 {
				err = errors.Join(err, c.after.restore(c.path, c.offset))
			}
		}
	}
	d.unsynced, d.off, d.cutAt = nil, false, 0
	return err
}

// change is a write or a truncation that has not been synced.
type change struct {
	path          string
	offset        int64
	before, after extent
}

// extent is some bytes of a file, and its size unless that is negative.
type extent struct {
	data []byte
	size int64
}

func (e extent) restore(path string, offset int64) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if _, err = file.WriteAt(e.data, offset); err == nil && e.size >= 0 {
		err = file.Truncate(e.size)
	}
	return errors.Join(err, file.Close())
}

// attempt counts an operation, and says whether it fails.
func (d *Disk) attempt(count *int, failure int, code sqlite3.ExtendedErrorCode) error {
	*count++
	if d.cutAt > 0 && d.counts.Writes+d.counts.Syncs >= d.cutAt {
		d.off = true
	}
	if d.off || *count == failure {
		return vfs.SystemError(fmt.Errorf("test disk: %w", syscall.EIO), code)
	}
	return nil
}

// settle forgets how to lose a file's changes.
func (d *Disk) settle(path string) {
	d.unsynced = slices.DeleteFunc(d.unsynced, func(c change) bool { return c.path == path })
}
