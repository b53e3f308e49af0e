package postgres

import (
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/segno/segno/store"
)

// instance is a row that a transaction has locked. An ID of 0 means that there is none.
type instance struct {
	instanceRow
	// stored is the row as the database has it.
	stored instanceRow
	// state is the whole state, if that is known.
	state []byte
	// whole and appended are what has yet to be written of the state.
	whole, appended []byte
	changed         bool
}

type instanceRow struct {
	store.Instance
	revision   int64
	owner      store.Owner
	appendices int
}

// selectInstances brings a small state along, which saves a round trip if it is wanted.
const selectInstances = `select ` + instanceColumns + `, revision, owner, appendices,
	case when appendices = 0 and octet_length(state) < 2000 then state end from instances `

// keepInstance is the visit for selectInstances. It adds the ids to a list, unless that is nil.
func (t *tx) keepInstance(ids *[]int64) func(pgx.Rows) error {
	return func(row pgx.Rows) error {
		in := &instance{}
		if err := row.Scan(append(instanceFields(&in.Instance), &in.revision, (*int32)(&in.owner), &in.appendices, &in.state)...); err != nil {
			return err
		}
		if in.stored = in.instanceRow; t.instances[in.ID] == nil {
			t.instances[in.ID] = in
		}
		if ids != nil {
			*ids = append(*ids, in.ID)
		}
		return nil
	}
}

func (t *tx) instance(id int64) (*instance, error) {
	if t.instances[id] == nil {
		t.each(t.keepInstance(nil), selectInstances+`where id = $1 for update`, id)
		if err := t.sendFor(store.Need{Instances: []int64{id}}); err != nil {
			return nil, err
		}
		if t.instances[id] == nil {
			t.instances[id] = &instance{}
		}
	}
	return t.instances[id], nil
}

func (t *tx) existing(id int64) (*instance, error) {
	in, err := t.instance(id)
	if err == nil && in.ID == 0 {
		err = store.ErrNotFound
	}
	return in, err
}

func (t *tx) Instance(id int64) (store.Instance, error) {
	in, err := t.existing(id)
	if err != nil {
		return store.Instance{}, err
	}
	return in.Instance, nil
}

func (t *tx) State(id int64) ([]byte, error) {
	in, err := t.existing(id)
	switch {
	case err != nil:
		return nil, err
	case in.state != nil:
		return in.state, nil
	}
	return t.reader.State(id)
}

func (t *tx) PutInstance(row store.Instance, change store.Change) error {
	if err := t.relieve(len(change.State) + len(change.History.Data)); err != nil {
		return err
	}
	in, err := t.instance(row.ID)
	if err != nil {
		return err
	}
	in.Instance, in.revision = row, in.stored.revision+1
	if change.Append {
		in.state, in.appended = nil, append(in.appended, change.State...)
	} else if change.State != nil {
		in.state, in.whole, in.appended = change.State, change.State, nil
	}
	t.changeInstance(in)
	if h := change.History; h.Count > 0 {
		t.history.add(row.ID, h.First, h.Count, h.Time, h.Data)
	}
	if change.DropTo > change.DropFrom {
		t.writeHistory()
		t.queue(`delete from history where instance = $1 and first >= $2 and first < $3 and first + count <= $3`, row.ID, change.DropFrom, change.DropTo)
	}
	return nil
}

func (t *tx) changeInstance(in *instance) {
	if !in.changed {
		in.changed, t.changedInstances = true, append(t.changedInstances, in)
	}
}

func (t *tx) DeleteInstance(id int64) error {
	in, err := t.instance(id)
	if err != nil || in.ID == 0 {
		return err
	}
	t.flush()
	t.countInstance(in.Instance, -1)
	t.queue(`with a as (delete from appendices where instance = $1), h as (delete from history where instance = $1),
		k as (delete from keys where instance = $1), t as (delete from tasks where instance = $1), i as (delete from inboxes where instance = $1),
		o as (delete from offers where partner = any($2) and instance = $1) delete from instances where id = $1`, id, digests(in.offers()))
	*in = instance{}
	clear(t.keys)
	return nil
}

// offers returns the partners under which the instance is offered to the nodes.
func (r instanceRow) offers() []string {
	if r.owner >= store.Nobody || r.Unreadable {
		return nil
	}
	return r.Calling
}

// A step sends only the columns that can change.
const (
	changingColumns = `id, wake_order, whole_bytes, appended_bytes, entries, unreadable, owes, status, started, ended, wake, reason, trace, calling,
		revision, owner, appendices, state`
	changingArrays = `unnest($1::int8[]), unnest($2::int8[]), unnest($3::int8[]), unnest($4::int8[]), unnest($5::int8[]), unnest($6::bool[]),
		unnest($7::bool[]), unnest($8::bytea[]), unnest($9::bytea[]), unnest($10::bytea[]), unnest($11::bytea[]), unnest($12::bytea[]),
		unnest($13::bytea[]), unnest($14::text[]), unnest($15::int8[]), unnest($16::int8[]), unnest($17::int8[]), unnest($18::bytea[])`
)

func (t *tx) writeInstances() {
	var added, updated, superseded, appended, withdrawn, offered table
	updated.expected = len(t.changedInstances)
	for _, in := range t.changedInstances {
		if len(in.Calling) == 0 {
			in.owner = store.Nobody
		} else if in.owner == store.Nobody {
			in.owner = store.Orphaned
		}
		if in.whole != nil && in.appendices > 0 {
			superseded.add(in.ID)
			in.appendices = 0
		}
		if len(in.appended) > 0 {
			in.appendices++
			appended.add(in.ID, in.appendices, in.appended)
		}
		values := [...]any{
			in.ID, in.WakeOrder, in.WholeBytes, in.AppendedBytes, in.Entries, in.Unreadable, in.Owes, in.Status, in.Started, in.Ended, in.Wake,
			in.Reason, in.Trace, in.Calling, in.revision, int(in.owner), in.appendices, in.whole, in.Parent, in.Process, in.Version,
		}
		if t.countInstance(in.Instance, +1); in.stored.ID == 0 {
			added.add(values[:]...)
		} else {
			updated.add(values[:len(values)-3]...)
			t.countInstance(in.stored.Instance, -1)
		}
		for _, partner := range without(in.stored.offers(), in.offers()) {
			withdrawn.add(digestOf(partner), in.ID)
		}
		for _, partner := range without(in.offers(), in.stored.offers()) {
			offered.add(digestOf(partner), in.ID, in.Process)
		}
		in.stored, in.whole, in.appended, in.changed = in.instanceRow, nil, nil, false
	}
	t.changedInstances = nil
	s := &t.session
	added.write(s, `insert into instances (`+changingColumns+`, parent, process, version)
		select `+changingArrays+`, unnest($19::int8[]), unnest($20::bytea[]), unnest($21::bytea[])`)
	updated.write(s, `update instances r set wake_order = u.wake_order, whole_bytes = u.whole_bytes, appended_bytes = u.appended_bytes,
		entries = u.entries, unreadable = u.unreadable, owes = u.owes, status = u.status, started = u.started, ended = u.ended, wake = u.wake,
		reason = u.reason, trace = u.trace, calling = u.calling, revision = u.revision, owner = u.owner, appendices = u.appendices,
		state = coalesce(u.state, r.state) from `+located("instances", "(select "+changingArrays+") u ("+changingColumns+")", "id = u.id"))
	superseded.write(s, `delete from appendices where instance = any($1)`)
	appended.write(s, `insert into appendices select unnest($1::int8[]), unnest($2::int8[]), unnest($3::bytea[])`)
	withdrawn.write(s, `delete from offers r using `+
		located("offers", "unnest($1::bytea[], $2::int8[]) u (partner, instance)", "partner = u.partner and instance = u.instance"))
	offered.write(s, `insert into offers select unnest($1::bytea[]), unnest($2::int8[]), unnest($3::bytea[])`)
	t.writeHistory()
}

func (t *tx) writeHistory() {
	t.history.write(&t.session, `insert into history select unnest($1::int8[]), unnest($2::int8[]), unnest($3::int8[]), unnest($4::bytea[]), unnest($5::bytea[])`)
}

// without returns each of some strings once, unless it is among the others.
func without(some, others []string) (rest []string) {
	for _, s := range some {
		if !slices.Contains(others, s) && !slices.Contains(rest, s) {
			rest = append(rest, s)
		}
	}
	return rest
}
