// Package store is the contract between the engine and where it keeps things. A store knows nothing of the
// language: states, bodies and history are bytes to it, and it finds them by a few indexes.
package store

import (
	"context"
	"errors"
)

var (
	// ErrNotFound means that there is no such instance, message, task or version.
	ErrNotFound = errors.New("not found")
	// ErrInUse means that another engine is running on the store.
	ErrInUse = errors.New("another engine is using the store")
)

// Store keeps versions of processes, instances with their keys, history and tasks, messages, and milestones. It never changes
// the slices that it is given or returns, and neither may its caller.
type Store interface {
	// Attach reserves the store for one engine, until it calls detach.
	Attach() (detach func(), err error)
	// View calls read with what has been committed.
	View(ctx context.Context, read func(Reader) error) error
	// Update calls write, and commits all that it did or, if it returns an error, nothing. Its reads see its writes.
	Update(ctx context.Context, write func(Tx) error) error
}

// Reader looks things up. Times come back in UTC, and a list that is empty comes back nil.
type Reader interface {
	Instance(id int64) (Instance, error)
	// State returns an instance's last whole state, followed by all that was appended to it.
	State(id int64) ([]byte, error)
	// Instances returns those that match, oldest first.
	Instances(InstanceQuery) ([]Instance, error)
	// Counts says how many instances there are of each version in each status, in time that does not grow
	// with their number. It is sorted by process, version and status, and has no zeros.
	Counts() ([]Count, error)
	// Keys returns the keys that an instance holds or has held, sorted.
	Keys(instance int64) ([]Key, error)
	// History returns an instance's records that have an entry numbered from or later, oldest first.
	// It stops once they have limit such entries, unless that is 0.
	History(instance int64, from, limit int) ([]HistoryRecord, error)

	Message(id int64) (Message, error)
	// Messages returns those that match, oldest first.
	Messages(MessageQuery) ([]Message, error)

	Task(instance int64, number int) (Task, error)
	// Tasks returns those that match, by instance and then number. Those of one instance, and the open ones of some
	// candidates or of an assignee, are found in time that does not grow with the number of others.
	Tasks(TaskQuery) ([]Task, error)

	// Milestones returns those that match, by id. It has indexes for a name, a term and an instance.
	Milestones(MilestoneQuery) ([]Milestone, error)
	// MilestoneCounts says how many there are of each name, in time that does not grow with their number.
	// It is sorted by process and name, and has no zeros.
	MilestoneCounts() ([]MilestoneCount, error)

	Version(hash string) (Version, error)
	// Versions lists them all, sorted by hash.
	Versions() ([]ListedVersion, error)
	// Mark returns the value last put under a name, or "".
	Mark(name string) (string, error)
	// Marks returns all whose value is not "", sorted by name.
	Marks() ([]Mark, error)
}

// Tx is what the engine needs to run steps. Where one of its own methods finds nothing, it returns the zero value.
type Tx interface {
	Reader
	// LastIDs returns the highest ids in use.
	LastIDs() (instance, message int64, err error)

	// PutMark keeps a small value under a short name, such as how far a source has got.
	PutMark(name, value string) error

	// PutVersion adds a version, unless it is there, and makes it the latest of its process.
	PutVersion(Version) error
	// Latest returns the hash of a process's latest version.
	Latest(process string) (string, error)

	// PutInstance adds or replaces an instance. Its Process, Version and Parent never change.
	PutInstance(Instance, Change) error
	// DeleteInstance removes an instance, if it is there, with its state, history, keys and tasks. Its milestones stay.
	DeleteInstance(id int64) error
	// NextWake returns the instance with the earliest Wake, then the lowest WakeOrder, then the lowest id.
	NextWake() (Instance, error)

	// PutKey records that an instance of a process holds a key, or that it once did.
	PutKey(process string, instance int64, key Key) error
	// Holder returns the instance with the lowest id above after that holds a key.
	Holder(process, key string, after int64) (int64, error)

	// PutMessage adds or replaces a message. Its Process, Operation, Body, Outbound and Identities never change.
	PutMessage(Message) error
	// DeleteMessage removes a message, if it is there.
	DeleteMessage(id int64) error
	// NextHeld returns the held message under a key with the lowest id above after. An empty operation means any.
	NextHeld(process, key, operation string, after int64) (Message, error)
	// CountHeld returns how many messages are held for an operation, in time that does not grow with their number.
	CountHeld(process, operation string) (int, error)
	// NextExpiry returns the held message with the earliest Expires, then the lowest id.
	NextExpiry() (Message, error)
	// Original returns the newest message that has an identity.
	Original(process, identity string) (Message, error)

	// PutTask adds or replaces a task, whose instance is there by the end of the transaction. Its Process and Name never change.
	PutTask(Task) error

	// PutMilestone adds a milestone, whose id no other has.
	PutMilestone(Milestone) error
	// LastMilestone returns the highest id of any milestone.
	LastMilestone() (int64, error)
}
