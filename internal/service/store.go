package service

import (
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/segno/segno/store"
	"github.com/segno/segno/store/memory"
	"github.com/segno/segno/store/sqlite"
)

const inMemory = "memory"

var (
	postgresAddress = regexp.MustCompile(`(?i)^\s*postgres(ql)?:|(^|\s)(host|dbname|password)\s*=`)
	otherURL        = regexp.MustCompile(`^\s*[A-Za-z][\w+.:-]+://`)
)

// refuseURL does not repeat the name, which may have a password.
func refuseURL(name string) error {
	switch {
	case postgresAddress.MatchString(name):
		return errors.New("a PostgreSQL store is not supported by this version; give --store the name of a SQLite file")
	case otherURL.MatchString(name):
		return errors.New("a URL as the store is not supported by this version; give --store the name of a SQLite file")
	}
	return nil
}

// openStore also sees that no engine has the store, so that a second server hears of that, and not of the port that they share.
func openStore(name string) (db store.Store, closeStore func() error, err error) {
	if name == inMemory {
		return memory.New(), func() error { return nil }, nil
	}
	if err := refuseURL(name); err != nil {
		return nil, nil, err
	}
	file, err := sqlite.Open(name)
	if err != nil {
		return nil, nil, aboutStore(name, err)
	}
	detach, err := file.Attach()
	if err != nil {
		return nil, nil, errors.Join(aboutStore(name, err), file.Close())
	}
	detach()
	return file, file.Close, nil
}

func aboutStore(name string, err error) error {
	if errors.Is(err, store.ErrInUse) {
		return fmt.Errorf("%s is in use: %w; stop that server first, or give this one another --store", name, store.ErrInUse)
	}
	return err
}

// Backup copies a store, which may be in use, into a new file.
func Backup(ctx context.Context, name, to string) error {
	if name == inMemory {
		return errors.New("a store in memory cannot be copied; give --store the name of a SQLite file")
	}
	if err := refuseURL(name); err != nil {
		return err
	}
	return sqlite.Backup(ctx, name, to)
}
