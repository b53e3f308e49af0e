package postgres

import (
	"errors"
	"math"

	"github.com/segno/segno/store"
)

// Instances and messages are locked by their rows. Keys, identities and marks, which matter also while they
// have no row, are locked by advisory locks on their digests. A statement that reads one always comes after
// that which locks it, and so sees what the lock's last holder committed.
//
// The other advisory locks are pairs of the store's class and one of these, or a node's id (held by its
// transaction) or the negative of that (held by its keeper).
const (
	// storeLock is shared by every transaction of a node, and held alone by one that excludes them.
	storeLock = 0
	// presenceLock is shared by the nodes, and held alone by whoever has attached the store.
	presenceLock = math.MinInt32
)

// mostLocks bounds a transaction's advisory locks, as the server has room for only some thousands. One that needs more excludes all others.
const mostLocks = 1024

func keyDigest(n store.Name) digest      { return digestOf("key", n.Process, n.Name) }
func identityDigest(n store.Name) digest { return digestOf("identity", n.Process, n.Name) }
func markDigest(name string) digest      { return digestOf("mark", name) }

// lockOf keeps the locks of two stores in one database apart.
func (t *tx) lockOf(d digest) int64 { return d.lock() ^ t.store.identity }

// lock queues the taking of an advisory lock.
func (t *tx) lock(d digest) {
	switch {
	case t.exclusive || t.locked[d]:
	case len(t.locked) >= mostLocks:
		t.exclude()
	default:
		t.locked[d] = true
		t.queue(`select pg_advisory_xact_lock($1)`, t.lockOf(d))
	}
}

// exclude waits longer than is usual, since every other node must finish a transaction.
func (t *tx) exclude() {
	if !t.exclusive {
		t.exclusive = true
		t.queue(`set local lock_timeout = '1s'`)
		t.queue(`select pg_advisory_xact_lock($1, $2)`, t.store.class, storeLock)
	}
}

// sendFor is send, for statements that wait for a lock.
func (t *tx) sendFor(wanted store.Need) error {
	if t.err != nil {
		return t.err
	}
	if conflict, ok := errors.AsType[*store.Conflict](t.send()); ok {
		conflict.Wanted = wanted
	}
	return t.err
}
