package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/segno/segno/store"
)

// A transaction sends what it has kept back, and forgets what it has read, once it has this many rows or bytes.
const (
	mostRows  = 4096
	mostBytes = 32 << 20
)

// tx implements store.Tx. What it has in memory it has locked, so that stays true until it ends.
type tx struct {
	reader
	store *Store
	// node is the id of the node whose transaction it is, and slot that node's; else they are 0 and -1.
	node, slot int32

	// locked has the advisory locks that it holds, unless it is exclusive and needs none.
	locked    map[digest]bool
	exclusive bool

	knowledge
	// presumed has the keys that it takes to be unused, until that is checked.
	presumed table

	changedInstances []*instance
	changedMessages  []*message
	changedKeys      map[keyOf]keyRow
	history          table
	counters         map[counter]tally
}

// knowledge is what a transaction has read or written.
type knowledge struct {
	// An instance or a message that is known not to exist has an entry that says so.
	instances map[int64]*instance
	messages  map[int64]*message
	keys      map[digest]*key
	// newest has, for each identity, the newest message with it, or 0.
	newest     map[digest]int64
	heldCounts map[counter]int
	bytes      int
}

func newKnowledge() knowledge {
	return knowledge{
		instances: map[int64]*instance{}, messages: map[int64]*message{}, keys: map[digest]*key{},
		newest: map[digest]int64{}, heldCounts: map[counter]int{},
	}
}

func (k *knowledge) rows() int { return len(k.instances) + len(k.messages) + len(k.keys) }

func newTx(ctx context.Context, s *Store, conn *pgx.Conn) *tx {
	t := &tx{
		reader: reader{session: session{ctx: ctx, conn: conn}}, store: s, slot: -1, locked: map[digest]bool{},
		knowledge: newKnowledge(), changedKeys: map[keyOf]keyRow{}, counters: map[counter]tally{},
	}
	t.flush = t.queueRows
	t.queue(`begin`)
	return t
}

// queueRows queues the writes of instances, messages and keys.
func (t *tx) queueRows() {
	t.checkPresumed()
	t.writeInstances()
	t.writeKeys()
	t.writeMessages()
}

// relieve bounds the transaction's memory, and the size of a statement. Entries that were in hand are stale after it.
func (t *tx) relieve(adding int) error {
	if t.bytes += adding; t.bytes < mostBytes && t.rows() < mostRows && (t.pending == nil || t.pending.Len() < mostRows) {
		return t.err
	}
	t.flush()
	clear(t.instances)
	clear(t.messages)
	clear(t.keys)
	clear(t.newest)
	t.bytes = adding
	return t.send()
}

func (t *tx) commit() error {
	t.flush()
	t.writeCounters()
	t.queue(`commit`)
	return t.send()
}

func (t *tx) LastIDs() (instance, message int64, err error) {
	err = t.query(into(&instance, &message), `select (select coalesce(max(id), 0) from instances), (select coalesce(max(id), 0) from messages)`)
	return instance, message, err
}

func (t *tx) NextWake() (store.Instance, error) {
	return firstOrZero(all(&t.reader, instanceFields,
		`select `+instanceColumns+` from instances where wake is not null order by wake, wake_order, id limit 1`))
}

func (t *tx) NextExpiry() (store.Message, error) {
	return firstOrZero(all(&t.reader, messageFields,
		`select `+messageColumns+` from messages where expires is not null and fate = 'held' order by expires, id limit 1`))
}
