package service

import (
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/segno/segno/store"
	"github.com/segno/segno/store/memory"
	"github.com/segno/segno/store/postgres"
	"github.com/segno/segno/store/sqlite"
)

const inMemory = "memory"

var (
	postgresAddress = regexp.MustCompile(`(?i)^\s*postgres(ql)?:|(^|\s)(host|dbname|password)\s*=`)
	otherURL        = regexp.MustCompile(`^\s*[A-Za-z][\w+.:-]+://`)
)

// errOtherURL does not repeat the URL, which may have a password.
var errOtherURL = errors.New("the store must be a SQLite file, a postgres:// URL or memory; no other URL is supported")

// openStore also sees that no engine has a SQLite store, so that a second server hears of that, and not of the port that they share.
func openStore(ctx context.Context, name string) (db store.Store, closeStore func() error, err error) {
	switch {
	case name == inMemory:
		return memory.New(), func() error { return nil }, nil
	case postgresAddress.MatchString(name):
		shared, err := postgres.Open(ctx, name)
		if err != nil {
			return nil, nil, err
		}
		return shared, shared.Close, nil
	case otherURL.MatchString(name):
		return nil, nil, errOtherURL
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

// storeName returns what to call a store in a log or an error. It has no password.
func storeName(name string, db store.Store) string {
	if shared, ok := db.(*postgres.Store); ok {
		return shared.String()
	}
	return name
}

func aboutStore(name string, err error) error {
	switch {
	case !errors.Is(err, store.ErrInUse):
		return err
	case postgresAddress.MatchString(name):
		return fmt.Errorf("the PostgreSQL store is in use: %w, for itself alone; wait until 'segno store copy' has ended", store.ErrInUse)
	}
	return fmt.Errorf("%s is in use: %w; stop that server first, or give this one another --store", name, store.ErrInUse)
}

// Backup copies a store, which may be in use, into a new file.
func Backup(ctx context.Context, name, to string) error {
	switch {
	case name == inMemory:
		return errors.New("a store in memory cannot be copied; give --store the name of a SQLite file")
	case postgresAddress.MatchString(name):
		return errors.New("backup copies a SQLite store; back a PostgreSQL store up with pg_dump --schema, or with its database")
	case otherURL.MatchString(name):
		return errOtherURL
	}
	return sqlite.Backup(ctx, name, to)
}
