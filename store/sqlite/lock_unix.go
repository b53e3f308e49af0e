//go:build linux || darwin

package sqlite

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"

	"github.com/segno/segno/store"
)

// lock takes a byte of the store far past any that SQLite uses. The lock belongs to the open file and not to the
// process, so it keeps out a second Open in this process too, and ends however the process does.
func lock(file *os.File) error {
	err := setLock(file, unix.F_WRLCK)
	if errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.EACCES) {
		return store.ErrInUse
	}
	return os.NewSyscallError("locking", err)
}

func unlock(file *os.File) { _ = setLock(file, unix.F_UNLCK) }

func setLock(file *os.File, kind int16) error {
	return unix.FcntlFlock(file.Fd(), setOpenFileLock, &unix.Flock_t{Type: kind, Start: 1 << 62, Len: 1})
}
