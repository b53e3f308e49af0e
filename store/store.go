// Package store is the contract between the engine and where it keeps things. A store knows nothing of the
// language: states, bodies and history are bytes to it, and it finds them by a few indexes.
package store

import (
	"context"
	"errors"
)

var (
	// ErrNotFound means that there is no instance or message with that id.
	ErrNotFound = errors.New("not found")
	// ErrInUse means that another engine is running on the store.
	ErrInUse = errors.New("another engine is using the store")
)

// Store keeps instances, their keys and history, and messages. It never changes the slices that it is
// given or returns, and neither may its caller.
type Store interface {
	// Attach reserves the store for one engine, until it calls detach.
	Attach() (detach func(), err error)
	// View calls read with what has been committed.
	View(ctx context.Context, read func(Reader) error) error
	// Update calls write, and commits all that it did or, if it returns an error, nothing. Its reads see its writes.
	Update(ctx context.Context, write func(Tx) error) error
}

// Reader looks things up for people.
type Reader interface {
	Instance(id int64) (Instance, error)
	// State returns an instance's last whole state, followed by all that was appended to it.
	State(id int64) ([]byte, error)
	// Instances returns those that match, oldest first.
	Instances(InstanceQuery) ([]Instance, error)
	// History returns an instance's records, oldest first.
	History(id int64) ([]HistoryRecord, error)
	Message(id int64) (Message, error)
	// Messages returns those that match, oldest first.
	Messages(MessageQuery) ([]Message, error)
}

// Tx is what the engine needs to run steps. Where a method finds nothing, it returns the zero value.
type Tx interface {
	Reader
	// LastIDs returns the highest ids in use.
	LastIDs() (instance, message int64, err error)

	// PutInstance adds or replaces an instance.
	PutInstance(Instance, Change) error
	// NextWake returns the instance with the earliest Wake.
	NextWake() (Instance, error)

	// PutKey gives a key of a process to an instance or, if that is 0, releases it.
	PutKey(process, key string, instance int64) error
	// Holder returns the instance that holds a key.
	Holder(process, key string) (int64, error)
	// Keys returns the keys that an instance holds, sorted. It may be slow.
	Keys(instance int64) ([]string, error)

	// PutMessage adds or replaces a message.
	PutMessage(Message) error
	// NextHeld returns the held message under a key with the lowest id above after. An empty operation means any.
	NextHeld(process, key, operation string, after int64) (Message, error)
	// CountHeld returns how many messages are held for an operation.
	CountHeld(process, operation string) (int, error)
	// NextExpiry returns the held message with the earliest Expires.
	NextExpiry() (Message, error)
	// Original returns the newest message that has an Identity.
	Original(process, identity string) (Message, error)
}
