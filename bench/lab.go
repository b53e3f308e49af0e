package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"github.com/jackc/pgx/v5"

	"github.com/segno/segno/store/postgres/pgtest"
)

// lab has what the measurements of one run share, and gives each a fresh store.
type lab struct {
	options
	dir    string
	stores int
	// server is started when it is first needed.
	server *pgtest.Server
	// full is the file with many instances, once that has been filled.
	full string
}

func newLab(o options) (*lab, error) {
	dir, err := os.MkdirTemp("", "segno-bench-")
	return &lab{options: o, dir: dir}, err
}

func (l *lab) close() error {
	if l.server != nil {
		l.server.Close()
	}
	return os.RemoveAll(l.dir)
}

// fresh returns the address of an empty store: nothing for memory, a path for SQLite and a URL for PostgreSQL.
func (l *lab) fresh(ctx context.Context, store string) (string, error) {
	switch store {
	case "sqlite":
		return l.freshFile(), nil
	case "postgres":
		return l.freshDatabase(ctx)
	}
	return "", nil
}

func (l *lab) freshFile() string {
	l.stores++
	return filepath.Join(l.dir, fmt.Sprint(l.stores, ".db"))
}

// freshDatabase drops the last one, so that no measurement shares the server with the vacuuming of another's rows.
func (l *lab) freshDatabase(ctx context.Context) (_ string, err error) {
	if l.server == nil {
		binaries, err := pgtest.Binaries()
		if err != nil {
			return "", err
		}
		if l.server, err = pgtest.Launch(binaries, "fsync=on", "synchronous_commit=on"); err != nil {
			return "", err
		}
	}
	conn, err := pgx.Connect(ctx, l.server.URL())
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, conn.Close(ctx)) }()
	for _, sql := range []string{"drop database if exists bench with (force)", "create database bench", "checkpoint"} {
		if _, err := conn.Exec(ctx, sql); err != nil {
			return "", err
		}
	}
	address, err := url.Parse(l.server.URL())
	if err != nil {
		return "", err
	}
	address.Path = "/bench"
	return address.String(), nil
}
