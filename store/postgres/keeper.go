package postgres

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/segno/segno/store"
)

// keeper renews a node's lease, fences the nodes whose leases have run out, and listens for news. It runs beside
// the node's transactions, so a long one costs no lease.
type keeper struct {
	*node
	conn *pgx.Conn
	// known is the id by which others can find the connection.
	known int32
}

// connect fails with ErrInUse while the store is attached.
func (k *keeper) connect(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	conn, err := k.Store.connect(ctx)
	if err != nil {
		return err
	}
	var present bool
	if _, err = conn.Exec(ctx, `set lock_timeout = '500ms'; listen `+k.channel()); err == nil {
		err = conn.QueryRow(ctx, `select pg_try_advisory_lock_shared($1, $2)`, k.class, presenceLock).Scan(&present)
	}
	if err != nil || !present {
		hangUp(conn)
		return cmp.Or(err, store.ErrInUse)
	}
	k.conn, k.known = conn, 0
	return nil
}

// run reports no failure. The poll that follows each round has the engine begin a transaction, which meets the same one.
func (k *keeper) run(ctx context.Context) {
	defer func() { hangUp(k.conn) }()
	for ctx.Err() == nil {
		if !k.conn.IsClosed() || k.connect(ctx) == nil {
			_ = k.round(ctx)
		}
		k.listen(ctx, min(k.lease/5, time.Second))
		k.hear(store.News{Poll: true})
	}
}

func (k *keeper) listen(ctx context.Context, period time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, period)
	defer cancel()
	for ctx.Err() == nil {
		notification, err := k.conn.WaitForNotification(ctx)
		if err != nil {
			<-ctx.Done()
		} else if n := decodeNews(notification.Payload); n.From == 0 || n.From != k.id.Load() {
			k.hear(n.News)
		}
	}
}

// round is given time to end when the node leaves. A connection that is cut off in mid-statement keeps its locks for a while.
func (k *keeper) round(staying context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(staying), max(k.lease/2, time.Second))
	defer cancel()
	defer context.AfterFunc(staying, func() { time.AfterFunc(partingPatience, cancel) })()
	id := k.id.Load()
	s := session{ctx: ctx, conn: k.conn}
	if id != k.known && id != 0 {
		s.queue(`select pg_advisory_unlock($1, $2) where $2 <> 0`, k.class, -k.known)
		s.queue(`select pg_advisory_lock($1, $2)`, k.class, -id)
		k.known = id
	}
	s.queue(`update nodes set lease = clock_timestamp() + $2 where id = $1 and slot is not null`, id, k.lease)
	// After a restart of the server every lease may have run out, so the nodes get time to come back.
	var lapsed []int32
	s.each(appendTo(&lapsed, itself), `select id from nodes where id <> $1
		and (slot is null or lease < clock_timestamp() and pg_postmaster_start_time() < clock_timestamp() - $2::interval / 2)`, id, k.lease)
	errs := []error{s.send()}
	for _, other := range lapsed {
		errs = append(errs, k.reap(ctx, other))
	}
	return errors.Join(errs...)
}

// reap fences a node, unless it renews its lease first.
func (k *keeper) reap(ctx context.Context, id int32) error {
	// It may have stalled with locks in its hands. Without the right to end its connections, the server's timeout for idle transactions does.
	_, _ = k.conn.Exec(ctx, `select pg_terminate_backend(pid) from pg_locks where locktype = 'advisory' and objsubid = 2 and granted and pid <> pg_backend_pid()
		and database = (select oid from pg_database where datname = current_database()) and classid = $1::int4::oid and objid::int4 in ($2, -$2::int4)
		and exists (select from nodes where id = $2 and slot is not null and lease < clock_timestamp())`, k.class, id)
	s := session{ctx: ctx, conn: k.conn}
	var fenced bool
	s.queue(`select pg_advisory_xact_lock($1, $2)`, k.class, id)
	s.each(into(&fenced), `update nodes set slot = null where id = $1 and (slot is null or lease < clock_timestamp()) returning true`, id)
	if err := s.send(); err != nil || !fenced {
		return err
	}
	return k.free(ctx, k.conn, id)
}

// free offers a fenced node's instances to the others. While one is locked the node's row stays, so a later round comes back to it.
func (s *Store) free(ctx context.Context, conn *pgx.Conn, id int32) error {
	t := session{ctx: ctx, conn: conn}
	t.queue(`with freed as (
			update instances set owner = $2 where id = any(array(select id from instances where owner > 0 and owner = $1 for update skip locked))
			returning id, process, calling, unreadable
		) insert into offers select distinct substr(sha256(decode(partner, 'hex')), 1, 16), id, process
		from freed, unnest(string_to_array(left(calling, -1), ',')) partner where not unreadable`, id, int32(store.Orphaned))
	t.queue(`delete from nodes where id = $1 and not exists (select from instances where owner > 0 and owner = $1)`, id)
	t.queue(`delete from nudges where node = $1`, id)
	t.queue(`select pg_notify($1, $2)`, s.channel(), encodeNews(0, store.News{Poll: true}))
	return t.send()
}
