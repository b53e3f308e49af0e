package sqlite

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"

	"github.com/segno/segno/store"
)

// lockedByte is far past any that SQLite uses.
func lockedByte() *windows.Overlapped { return &windows.Overlapped{OffsetHigh: 1 << 30} }

// lock belongs to the handle, so it keeps out a second Open in this process too, and ends however the process does.
func lock(file *os.File) error {
	err := windows.LockFileEx(windows.Handle(file.Fd()), windows.LOCKFILE_EXCLUSIVE_LOCK|windows.LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, lockedByte())
	if errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
		return store.ErrInUse
	}
	return os.NewSyscallError("locking", err)
}

func unlock(file *os.File) {
	_ = windows.UnlockFileEx(windows.Handle(file.Fd()), 0, 1, 0, lockedByte())
}
