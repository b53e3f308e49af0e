package service

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/segno/segno/store"
	"github.com/segno/segno/store/storecopy"
)

// CopyStore copies a stopped store into an empty one, and verifies the copy. Both are named as for a server.
func CopyStore(ctx context.Context, from, to string) (totals storecopy.Totals, err error) {
	if from == inMemory || to == inMemory {
		return totals, errors.New("a store in memory can be neither copied nor copied into; name a SQLite file or a PostgreSQL URL")
	}
	if namesFile(from) {
		// Opening a misspelt name would make an empty store, and copy that.
		info, err := os.Stat(from)
		if err != nil {
			return totals, err
		}
		if info.Size() == 0 {
			return totals, fmt.Errorf("%s is empty, and so no store", from)
		}
		if other, err := os.Stat(to); err == nil && os.SameFile(info, other) {
			return totals, fmt.Errorf("%s and %s are the same file", from, to)
		}
	}
	source, closeSource, err := openStore(from)
	if err != nil {
		return totals, forCopy(from, err)
	}
	defer func() { err = errors.Join(err, closeSource()) }()
	target, closeTarget, err := openStore(to)
	if err != nil {
		return totals, forCopy(to, err)
	}
	defer func() { err = errors.Join(err, closeTarget()) }()
	return storecopy.Copy(ctx, source, target)
}

func namesFile(name string) bool {
	return !postgresAddress.MatchString(name) && !otherURL.MatchString(name)
}

// forCopy drops the advice to a second server, which is about its --store.
func forCopy(name string, err error) error {
	if errors.Is(err, store.ErrInUse) && namesFile(name) {
		return fmt.Errorf("%s is in use: %w; stop that server first", name, store.ErrInUse)
	}
	return err
}
