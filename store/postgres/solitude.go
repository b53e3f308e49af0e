package postgres

import (
	"slices"
	"time"

	"github.com/segno/segno/store"
)

// A busy node that is alone goes on from what its last transaction knew, and so needs no round trip before the commit.
// Such a transaction excludes all others, and its first statement ends it if any may have run since that was learnt.
const (
	// longestGap is the time between transactions after which the node asks first. A connection that was lost while
	// it was idle is then found out before anything is in doubt.
	longestGap = 2 * time.Millisecond
	// longestTrust is how often it asks in any case, which sets its clock and lets go of what it knew.
	longestTrust = 250 * time.Millisecond
	// presumptionPause is how long it presumes no key to be unused, after one was not.
	presumptionPause = 10 * time.Second
)

// countArrival tells a node that it is no longer alone.
const countArrival = `update arrivals set arrivals = arrivals + 1`

// solitude is what a node learnt when it last found itself alone.
type solitude struct {
	arrivals int64
	since    time.Time
}

// mayBeTrusted reports whether the next transaction can go on from this one, which was committed.
func (t *sharedTx) mayBeTrusted() bool {
	return t != nil && time.Since(t.ended) < longestGap && time.Since(t.solitude.since) < longestTrust &&
		t.bytes < mostBytes/2 && t.rows() < mostRows/2
}

// goOnFrom begins a transaction with what the last one knew.
func (t *sharedTx) goOnFrom(last *sharedTx) {
	t.knowledge, t.generation, t.solitude = last.knowledge, last.generation, last.solitude
	t.exclusive, t.trusting = true, true
	t.queue(`select pg_advisory_xact_lock($1, $2), pg_advisory_xact_lock($1, $3)`, t.store.class, storeLock, t.node)
	t.queue(`select begin_again() where not exists (select from arrivals, nodes where arrivals = $1 and id = $2 and slot is not null)`,
		t.solitude.arrivals, t.node)
}

// unknown returns those of the wishes that a transaction has yet to read.
func (k *knowledge) unknown(w wishes) wishes {
	return wishes{
		instances:  slices.DeleteFunc(w.instances, func(id int64) bool { return k.instances[id] != nil }),
		messages:   slices.DeleteFunc(w.messages, func(id int64) bool { return k.messages[id] != nil }),
		keys:       slices.DeleteFunc(w.keys, func(d digest) bool { return k.keys[d] != nil }),
		identities: slices.DeleteFunc(w.identities, func(d digest) bool { _, known := k.newest[d]; return known }),
	}
}

func (t *sharedTx) LikelyUnused(name store.Name) {
	if !t.mayPresume {
		return
	}
	if d := keyDigest(name); t.keys[d] == nil {
		t.keys[d], t.hasPresumed = &key{}, true
		t.presumed.add(d)
	}
}

// checkPresumed must come before the writes that rest on it.
func (t *tx) checkPresumed() {
	t.presumed.write(&t.session, `select begin_again() from unnest($1::bytea[]) u (name), lateral (
		(select from keys where name = u.name and place is not null limit 1) union all (select from held where name = u.name limit 1)) found`)
}
