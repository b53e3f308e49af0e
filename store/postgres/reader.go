package postgres

import (
	"encoding/hex"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/segno/segno/store"
)

// reader implements store.Reader, and locks nothing.
type reader struct {
	session
	// flush, if set, queues the writes that a transaction has kept back.
	flush func()
}

// query runs a query that must see all of the transaction's writes.
func (r *reader) query(visit func(pgx.Rows) error, sql string, args ...any) error {
	if r.flush != nil {
		r.flush()
	}
	r.each(visit, sql, args...)
	return r.send()
}

func all[T any](r *reader, fields func(*T) []any, sql string, args ...any) (found []T, err error) {
	err = r.query(appendTo(&found, fields), sql, args...)
	return found, err
}

// first returns the first that was found, or ErrNotFound.
func first[T any](found []T, err error) (value T, _ error) {
	if value, err = firstOrZero(found, err); err == nil && len(found) == 0 {
		err = store.ErrNotFound
	}
	return value, err
}

func firstOrZero[T any](found []T, err error) (value T, _ error) {
	if err != nil || len(found) == 0 {
		return value, err
	}
	return found[0], nil
}

const instanceColumns = `id, parent, wake_order, whole_bytes, appended_bytes, entries, unreadable, owes,
	process, version, status, started, ended, wake, reason, trace, calling`

func instanceFields(in *store.Instance) []any {
	return []any{
		&in.ID, &in.Parent, &in.WakeOrder, &in.WholeBytes, &in.AppendedBytes, &in.Entries, &in.Unreadable, &in.Owes,
		(*text)(&in.Process), (*text)(&in.Version), (*text)(&in.Status), (*moment)(&in.Started), (*moment)(&in.Ended), (*moment)(&in.Wake),
		(*text)(&in.Reason), (*text)(&in.Trace), (*list)(&in.Calling),
	}
}

func (r *reader) Instance(id int64) (store.Instance, error) {
	return first(all(r, instanceFields, `select `+instanceColumns+` from instances where id = $1`, id))
}

func (r *reader) State(id int64) ([]byte, error) {
	parts, err := all(r, itself[[]byte], `select data from (
		select 0 as number, state as data from instances where id = $1 union all select number, data from appendices where instance = $1
	) parts order by number`, id)
	if len(parts) > 1 {
		return slices.Concat(parts...), err
	}
	return first(parts, err)
}

func (r *reader) Instances(q store.InstanceQuery) ([]store.Instance, error) {
	var f filter
	f.add(true, "id > ?", q.After)
	f.equal("process", q.Process)
	f.equal("status", q.Status)
	f.add(q.Parent != 0, "parent <> 0 and parent = ?", q.Parent)
	f.add(q.Calling != "", "? = any(string_to_array(calling, ','))", hex.EncodeToString([]byte(q.Calling)))
	f.add(q.Keys != nil, "id = any(array(select instance from keys where digest = any(?) and instance > ?))", digests(q.Keys), q.After)
	sql := `select ` + instanceColumns + ` from instances` + f.page("id", q.Limit)
	return all(r, instanceFields, sql, f.args...)
}

func (r *reader) Keys(instance int64) ([]store.Key, error) {
	return all(r, func(k *store.Key) []any { return []any{(*text)(&k.Key), &k.Held} },
		`select key, place is not null from keys where instance = $1 order by key`, instance)
}

func (r *reader) History(instance int64, from, limit int) ([]store.HistoryRecord, error) {
	// A record has at least one entry, so no more than limit of them are needed after the one that from falls in.
	return all(r, func(h *store.HistoryRecord) []any { return []any{&h.First, &h.Count, (*moment)(&h.Time), &h.Data} },
		`select first, count, time, data from (
			select *, coalesce(sum(first + count - greatest(first, $2)) over (order by first rows between unbounded preceding and 1 preceding), 0) as before
			from history where instance = $1 and first + count > $2
				and first >= coalesce((select max(first) from history where instance = $1 and first <= $2), 0)
			order by first limit nullif($3::int8, 0)
		) records where $3 = 0 or before < $3 order by first`, instance, from, limit)
}

const (
	envelopeColumns = `id, instance, original, request, outbound, process, operation, fate, arrived, since, expires,
		trace, address, keying, keys, identities, outcome`
	messageColumns = envelopeColumns + `, body`
)

func messageFields(m *store.Message) []any {
	return []any{
		&m.ID, &m.Instance, &m.Original, &m.Request, &m.Outbound, (*text)(&m.Process), (*text)(&m.Operation), (*text)(&m.Fate),
		(*moment)(&m.Arrived), (*moment)(&m.Since), (*moment)(&m.Expires), (*text)(&m.Trace), (*text)(&m.Address), (*text)(&m.Keying),
		(*list)(&m.Keys), (*list)(&m.Identities), &m.Outcome, &m.Body,
	}
}

func (r *reader) Message(id int64) (store.Message, error) {
	return first(all(r, messageFields, `select `+messageColumns+` from messages where id = $1`, id))
}

func (r *reader) Messages(q store.MessageQuery) ([]store.Message, error) {
	var f filter
	f.add(true, "id > ?", q.After)
	f.equal("process", q.Process)
	f.equal("fate", string(q.Fate))
	columns := messageColumns
	if q.WithoutBodies {
		columns = envelopeColumns + `, null::bytea`
	}
	sql := `select ` + columns + ` from messages` + f.page("id", q.Limit)
	return all(r, messageFields, sql, f.args...)
}
