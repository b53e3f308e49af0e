package postgres

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/segno/segno/store"
)

// lockWait is how long a node's transaction, and so all its work, waits for a lock. It also ends deadlocks.
const lockWait = 100 * time.Millisecond

// partingPatience is how long each step of leaving waits for a server that does not answer.
const partingPatience = 2 * time.Second

// node implements store.Node. It has one connection for its transactions, and one for its keeper.
type node struct {
	*Store
	hear   func(store.News)
	writer *pgx.Conn
	clock  clock
	// id is 0 from when the node finds that it is fenced until it has joined again.
	id, slot atomic.Int32
	// last is its last transaction, if that was committed. It presumes nothing before presumeAfter.
	last         *sharedTx
	presumeAfter time.Time

	stop    context.CancelFunc
	keeping sync.WaitGroup
}

// Join implements store.Shared.
func (s *Store) Join(hear func(store.News)) (store.Node, error) {
	ctx, stop := context.WithCancel(context.Background())
	n := &node{Store: s, hear: hear, stop: stop}
	k := &keeper{node: n}
	err := k.connect(ctx)
	if err == nil {
		err = n.prepare(ctx)
	}
	if err != nil {
		stop()
		hangUp(k.conn)
		hangUp(n.writer)
		return nil, err
	}
	n.keeping.Go(func() { k.run(ctx) })
	return n, nil
}

// prepare sees that the node has a connection and an id.
func (n *node) prepare(ctx context.Context) error {
	connected := n.writer != nil && !n.writer.IsClosed()
	if connected && n.id.Load() != 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if !connected {
		conn, err := n.connect(ctx)
		if err != nil {
			return err
		}
		if _, err := conn.Exec(ctx, fmt.Sprintf(`set plan_cache_mode = force_generic_plan; set lock_timeout = %d`, lockWait.Milliseconds())); err != nil {
			return errors.Join(err, conn.Close(ctx))
		}
		n.writer = conn
	}
	for n.id.Load() == 0 {
		var id, slot int32
		var now time.Time
		s := session{ctx: ctx, conn: n.writer}
		s.queue(countArrival)
		// Nothing comes back if another node takes the slot first.
		s.each(into(&id, &slot, &now), `insert into nodes (slot, lease)
			select min(s), clock_timestamp() + $1 from generate_series(0, $2 - 1) s where not exists (select from nodes where slot = s)
			having count(*) > 0 on conflict do nothing returning id, slot, clock_timestamp()`, n.lease, store.Slots)
		err := s.send()
		if _, slow := errors.AsType[*store.Conflict](err); slow {
			// Nodes arrive one at a time, and a commit can take longer than lockWait.
			continue
		}
		if err != nil {
			return err
		}
		if id != 0 {
			n.clock.set(now)
			n.slot.Store(slot)
			n.id.Store(id)
		}
	}
	return nil
}

func (n *node) Now() time.Time { return n.clock.now() }

// Slot is shifted by the store's identity, so that the first nodes of two stores are unlikely to make the same ids.
func (n *node) Slot() int64 { return (int64(n.slot.Load()) + n.identity) % store.Slots }

func (n *node) Update(ctx context.Context, needs []store.Need, write func(store.SharedTx) error) error {
	reused := n.writer
	t, err := n.begin(ctx, needs)
	if err != nil && n.writer == reused && reused.IsClosed() && t != nil {
		// The connection may have been lost while it was idle, and nothing has been done yet.
		t, err = n.begin(ctx, needs)
	}
	if t == nil {
		return err
	}
	defer t.rollBack()
	if err == nil {
		err = write(t)
	}
	if err == nil {
		t.announce()
		err = t.commit()
	}
	if t.ended = time.Now(); err == nil {
		n.last = t
	} else if t.hasPresumed {
		n.presumeAfter = t.ended.Add(presumptionPause)
	}
	return err
}

// begin fences the transaction. It holds the node's lock and then reads its row; whoever fences the node
// holds that lock while they change the row. So it either sees that it is fenced, or ends before it is.
func (n *node) begin(ctx context.Context, needs []store.Need) (*sharedTx, error) {
	last := n.last
	n.last = nil
	if err := n.prepare(ctx); err != nil {
		return nil, err
	}
	t := &sharedTx{tx: newTx(ctx, n.Store, n.writer)}
	t.node, t.slot = n.id.Load(), n.slot.Load()
	if last.mayBeTrusted() {
		t.goOnFrom(last)
		t.mayPresume = time.Now().After(n.presumeAfter)
		return t, t.gather(needs)
	}
	t.queue(`select pg_advisory_xact_lock_shared($1, $2), pg_advisory_xact_lock($1, $3)`, n.class, storeLock, t.node)
	var leased, alone bool
	var now time.Time
	t.each(into(&t.generation, &leased, &alone, &t.solitude.arrivals, &now), `select generation, exists (select from nodes where id = $1 and slot is not null),
		not exists (select from nodes where id <> $1), arrivals, clock_timestamp() from store, arrivals`, t.node)
	if err := t.gather(needs); err != nil {
		return t, err
	}
	if n.clock.set(now); !leased {
		n.id.Store(0)
		return t, store.ErrFenced
	}
	if alone {
		t.solitude.since = time.Now()
	}
	return t, nil
}

func (n *node) Concluded(ctx context.Context, instances []int64, status string, messages []int64) (news store.News, err error) {
	err = n.view(ctx, func(r *reader) error {
		r.each(appendTo(&news.Instances, itself), `select u from unnest($1::int8[]) u
			where coalesce((select ended is not null or status = $2 from instances where id = u), true)`, instances, []byte(status))
		r.each(appendTo(&news.Messages, itself), `select u from unnest($1::int8[]) u
			where coalesce((select outcome is not null from messages where id = u), true)`, messages)
		return r.send()
	})
	return news, err
}

// Leave fences the node itself. If that fails, the others do so when its lease has run out.
func (n *node) Leave() error {
	n.stop()
	n.keeping.Wait()
	defer func() { hangUp(n.writer) }()
	id := n.id.Load()
	if id == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), partingPatience)
	defer cancel()
	if err := n.prepare(ctx); err != nil {
		return err
	}
	s := session{ctx: ctx, conn: n.writer}
	// Others may be freeing it too, and a commit that was given up for lost may still be under way.
	s.queue(`set lock_timeout = 0`)
	s.queue(`select pg_advisory_xact_lock($1, $2)`, n.class, id)
	s.queue(`update nodes set slot = null where id = $1`, id)
	if err := s.send(); err != nil {
		return err
	}
	return n.free(ctx, n.writer, id)
}

// clock is the server's, carried on by this machine's monotonic one.
type clock struct {
	mu         sync.Mutex
	server, at time.Time
	last       time.Time
}

// set takes a reading of the server's clock, which is already a little old.
func (c *clock) set(server time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.server, c.at = server, time.Now()
}

// now hides the small steps back that a reading can cause, but follows a clock that has been put back.
func (c *clock) now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	if now := c.server.Add(time.Since(c.at)); now.After(c.last) || c.last.Sub(now) > time.Second {
		c.last = now
	}
	return c.last
}
