// Package sqlite is a store in one SQLite file. What an Update has committed survives a crash and a power cut.
package sqlite

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/vfs"

	"github.com/segno/segno/store"
)

const maxReaders = 4

var errClosed = errors.New("the store is closed")

// Store implements store.Store.
type Store struct {
	// file holds the lock that keeps other engines out.
	file     *os.File
	location location
	attached atomic.Bool
	closed   atomic.Bool

	// writing and reading have a token for each connection in use.
	writing, reading chan struct{}
	writer           *conn
	log              log

	mu   sync.Mutex
	idle []*conn
}

// Open opens the store at a path, or creates it, and has it to itself until Close or the end of the program.
// The error is store.ErrInUse if it is open already, here or in another process.
func Open(path string) (*Store, error) { return OpenOn(vfs.Find("os"), path) }

// OpenOn is Open with a layer between SQLite and the files, such as the failing disk of package sqlitetest.
func OpenOn(disk vfs.VFS, path string) (*Store, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	s := &Store{file: file, writing: make(chan struct{}, 1), reading: make(chan struct{}, maxReaders)}
	if err := s.open(disk); err != nil {
		_ = s.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

func (s *Store) open(disk vfs.VFS) error {
	if err := lock(s.file); err != nil {
		return err
	}
	empty, err := checkHeader(s.file)
	if err != nil {
		return err
	}
	path, err := realPath(s.file.Name())
	if err != nil {
		return err
	}
	s.location = locate(privateDisk{disk, path}, path)
	if empty {
		err = stamp(s.location)
	} else {
		err = checkLog(disk, path)
	}
	if err != nil {
		return err
	}
	if err := s.connectWriter(); err != nil {
		return err
	}
	if err := s.migrate(migrations()); err != nil {
		return err
	}
	// A process that was killed may have left a commit in the log unsynced, and the engine is about to act on it.
	// A checkpoint syncs the log first. If it then finds no room in the file, the store can still be read.
	_, _, _ = s.writer.db.WALCheckpoint("main", sqlite3.CHECKPOINT_PASSIVE)
	return nil
}

func (s *Store) connectWriter() (err error) {
	s.writer, err = connect(s.location, writerSettings)
	if err == nil {
		s.log.watch(s.writer.db)
	}
	return err
}

// Close waits for the transactions under way, folds the log into the file, and lets go of it.
func (s *Store) Close() error {
	if s.closed.Swap(true) {
		return nil
	}
	s.writing <- struct{}{}
	for range maxReaders {
		s.reading <- struct{}{}
	}
	var err error
	for _, c := range append(s.idle, s.writer) {
		if c != nil {
			err = errors.Join(err, c.close())
		}
	}
	s.location.forget()
	// Closing alone would leave the lock with a child process that is being started.
	unlock(s.file)
	<-s.writing
	for range maxReaders {
		<-s.reading
	}
	return errors.Join(err, s.file.Close())
}

// Attach implements store.Store.
func (s *Store) Attach() (func(), error) {
	if s.attached.Swap(true) {
		return nil, store.ErrInUse
	}
	return func() { s.attached.Store(false) }, nil
}

// enter takes one of the turns, which the caller gives back unless there is an error.
func (s *Store) enter(ctx context.Context, turns chan struct{}) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case turns <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	if s.closed.Load() {
		<-turns
		return errClosed
	}
	return nil
}

// View implements store.Store. It never waits for an Update.
func (s *Store) View(ctx context.Context, read func(store.Reader) error) error {
	if err := s.enter(ctx, s.reading); err != nil {
		return err
	}
	defer func() { <-s.reading }()
	c, err := s.takeReader()
	if err != nil {
		return err
	}
	defer s.returnReader(c)
	return c.transact("BEGIN", func() error { return read(c) })
}

// takeReader prefers the connection used last, so that a quiet store has only one.
func (s *Store) takeReader() (*conn, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.idle) == 0 {
		return connect(s.location, readerSettings)
	}
	c := s.idle[len(s.idle)-1]
	s.idle = s.idle[:len(s.idle)-1]
	return c, nil
}

func (s *Store) returnReader(c *conn) {
	if c.db != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.idle = append(s.idle, c)
	}
}

// Update implements store.Store. If it fails while syncing, a crash before the next commit may yet bring its writes back, whole.
func (s *Store) Update(ctx context.Context, write func(store.Tx) error) error {
	if err := s.enter(ctx, s.writing); err != nil {
		return err
	}
	defer func() { <-s.writing }()
	if s.writer == nil || s.writer.db == nil {
		if err := s.connectWriter(); err != nil {
			return err
		}
	}
	c := s.writer
	if err := c.transact("BEGIN IMMEDIATE", func() error { return write(c) }); err != nil {
		return err
	}
	s.log.trim(c.db)
	return nil
}
