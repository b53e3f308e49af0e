package service

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/segno/segno/store"
	"github.com/segno/segno/store/storecopy"
)

// CopyStore copies a stopped SQLite store into an empty store, and verifies the copy. Both are named as for a server.
func CopyStore(ctx context.Context, from, to string) (totals storecopy.Totals, err error) {
	if err := checkCopy(from, to); err != nil {
		return totals, err
	}
	source, closeSource, err := openStore(ctx, from)
	if err != nil {
		return totals, forCopy(from, err)
	}
	defer func() { err = errors.Join(err, closeSource()) }()
	target, closeTarget, err := openStore(ctx, to)
	if err != nil {
		return totals, forCopy(to, err)
	}
	defer func() { err = errors.Join(err, closeTarget()) }()
	return storecopy.Copy(ctx, source, target)
}

// checkCopy comes before opening, which would make an empty store of a misspelt name.
func checkCopy(from, to string) error {
	switch {
	case from == inMemory || to == inMemory:
		return errors.New("a store in memory can be neither copied nor copied into")
	case postgresAddress.MatchString(from):
		return storecopy.ErrShared
	case otherURL.MatchString(from):
		return errOtherURL
	}
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	if info.Size() == 0 {
		return fmt.Errorf("%s is empty, and so no store", from)
	}
	if other, err := os.Stat(to); err == nil && os.SameFile(info, other) {
		return fmt.Errorf("%s and %s are the same file", from, to)
	}
	return nil
}

// forCopy drops the advice to a second server, which is about its --store.
func forCopy(name string, err error) error {
	if errors.Is(err, store.ErrInUse) && !postgresAddress.MatchString(name) {
		return fmt.Errorf("%s is in use: %w; stop that server first", name, store.ErrInUse)
	}
	return err
}
