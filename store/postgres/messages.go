package postgres

import (
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/segno/segno/store"
)

// message is a row that a transaction has locked. An ID of 0 means that there is none.
type message struct {
	store.Message
	// stored is the row as the database has it.
	stored  store.Message
	changed bool
}

const selectMessages = `select ` + messageColumns + ` from messages `

// keepMessage is the visit for selectMessages. It adds the ids to a list, unless that is nil.
func (t *tx) keepMessage(ids *[]int64) func(pgx.Rows) error {
	return func(row pgx.Rows) error {
		m := &message{}
		if err := row.Scan(messageFields(&m.Message)...); err != nil {
			return err
		}
		if m.stored = m.Message; t.messages[m.ID] == nil {
			t.messages[m.ID] = m
			t.bytes += len(m.Body)
		}
		if ids != nil {
			*ids = append(*ids, m.ID)
		}
		return nil
	}
}

func (t *tx) message(id int64) (*message, error) {
	if t.messages[id] == nil {
		if err := t.relieve(0); err != nil {
			return nil, err
		}
		t.each(t.keepMessage(nil), selectMessages+`where id = $1 for update`, id)
		if err := t.sendFor(store.Need{Messages: []int64{id}}); err != nil {
			return nil, err
		}
		if t.messages[id] == nil {
			t.messages[id] = &message{}
		}
	}
	return t.messages[id], nil
}

func (t *tx) Message(id int64) (store.Message, error) {
	m, err := t.message(id)
	switch {
	case err != nil:
		return store.Message{}, err
	case m.ID == 0:
		return store.Message{}, store.ErrNotFound
	}
	return m.Message, nil
}

// heldUnder returns the keys under which a message is found.
func heldUnder(m store.Message) []string {
	switch {
	case m.Fate != store.Held:
		return nil
	case m.Address != "":
		return []string{m.Address}
	}
	return m.Keys
}

func (t *tx) PutMessage(next store.Message) error {
	if err := t.relieve(len(next.Body) + len(next.Outcome)); err != nil {
		return err
	}
	m, err := t.message(next.ID)
	if err != nil {
		return err
	}
	for _, name := range without(heldUnder(next), heldUnder(m.Message)) {
		k, err := t.key(store.Name{Process: next.Process, Name: name})
		if err != nil {
			return err
		}
		k.held = append(k.held, heldMessage{next.ID, digestOf(next.Operation)})
		k.manyHeld = k.manyHeld || len(k.held) > mostRows
	}
	for _, name := range without(heldUnder(m.Message), heldUnder(next)) {
		if k := t.keys[keyDigest(store.Name{Process: next.Process, Name: name})]; k != nil {
			k.held = slices.DeleteFunc(k.held, func(h heldMessage) bool { return h.id == next.ID })
		}
	}
	for _, identity := range without(next.Identities, m.Identities) {
		name := store.Name{Process: next.Process, Name: identity}
		newest, err := t.newestWith(name)
		if err != nil {
			return err
		}
		t.newest[identityDigest(name)] = max(newest, next.ID)
	}
	t.countHeld(m.Message, -1)
	t.countHeld(next, +1)
	if m.Message = next; !m.changed {
		m.changed, t.changedMessages = true, append(t.changedMessages, m)
	}
	return nil
}

func (t *tx) DeleteMessage(id int64) error {
	m, err := t.message(id)
	if err != nil || m.ID == 0 {
		return err
	}
	t.flush()
	t.countHeld(m.Message, -1)
	var keys, identities [][]byte
	for _, key := range heldUnder(m.Message) {
		keys = append(keys, keyDigest(store.Name{Process: m.Process, Name: key}).bytes())
	}
	for _, identity := range m.Identities {
		d := identityDigest(store.Name{Process: m.Process, Name: identity})
		identities = append(identities, d.bytes())
		delete(t.newest, d)
	}
	t.queue(`with h as (delete from held where name = any($2) and message = $1), i as (delete from identities where name = any($3) and message = $1)
		delete from messages where id = $1`, id, keys, identities)
	*m = message{}
	return nil
}

// readIdentities is readKeys for identities, and gives the newest message of each.
func (t *tx) readIdentities(names []digest) *[]int64 {
	encoded := make([][]byte, len(names))
	for i, name := range names {
		encoded[i] = name.bytes()
	}
	newest := new([]int64)
	t.each(appendTo(newest, itself), `select (select coalesce(max(message), 0) from identities where name = u.name)
		from unnest($1::bytea[]) with ordinality u (name, i) order by i`, encoded)
	return newest
}

func (t *tx) newestWith(identity store.Name) (int64, error) {
	d := identityDigest(identity)
	if _, known := t.newest[d]; !known {
		t.lock(d)
		read := t.readIdentities([]digest{d})
		if err := t.sendFor(store.Need{Identities: []store.Name{identity}}); err != nil {
			return 0, err
		}
		t.newest[d] = (*read)[0]
	}
	return t.newest[d], nil
}

func (t *tx) Original(process, identity string) (store.Message, error) {
	id, err := t.newestWith(store.Name{Process: process, Name: identity})
	if err != nil || id == 0 {
		return store.Message{}, err
	}
	m, err := t.message(id)
	if err != nil {
		return store.Message{}, err
	}
	return m.Message, nil
}

const unnestMessages = `(select unnest($1::int8[]), unnest($2::int8[]), unnest($3::int8[]), unnest($4::bool[]), unnest($5::bool[]), unnest($6::bytea[]),
	unnest($7::bytea[]), unnest($8::bytea[]), unnest($9::bytea[]), unnest($10::bytea[]), unnest($11::bytea[]), unnest($12::bytea[]), unnest($13::bytea[]),
	unnest($14::bytea[]), unnest($15::text[]), unnest($16::text[]), unnest($17::bytea[]), unnest($18::bytea[])) u (` + messageColumns + `)`

func (t *tx) writeMessages() {
	var added, updated, taken, held, identities table
	for _, m := range t.changedMessages {
		rows, body := &added, m.Body
		if m.stored.ID != 0 {
			rows, body = &updated, nil
		}
		rows.add(m.ID, m.Instance, m.Original, m.Request, m.Outbound, m.Process, m.Operation, string(m.Fate), m.Arrived, m.Since, m.Expires,
			m.Trace, m.Address, m.Keying, m.Keys, m.Identities, m.Outcome, body)
		for _, key := range without(heldUnder(m.stored), heldUnder(m.Message)) {
			taken.add(keyDigest(store.Name{Process: m.Process, Name: key}), m.ID)
		}
		for _, key := range without(heldUnder(m.Message), heldUnder(m.stored)) {
			held.add(keyDigest(store.Name{Process: m.Process, Name: key}), m.ID, digestOf(m.Operation))
		}
		for _, identity := range without(m.Identities, m.stored.Identities) {
			identities.add(identityDigest(store.Name{Process: m.Process, Name: identity}), m.ID)
		}
		m.stored, m.changed = m.Message, false
	}
	t.changedMessages = nil
	s := &t.session
	added.write(s, `insert into messages (`+messageColumns+`) select * from `+unnestMessages)
	updated.write(s, `update messages r set instance = u.instance, original = u.original, request = u.request, fate = u.fate, arrived = u.arrived,
		since = u.since, expires = u.expires, trace = u.trace, address = u.address, keying = u.keying, keys = u.keys, outcome = u.outcome
		from `+located("messages", unnestMessages, "id = u.id"))
	taken.write(s, `delete from held r using `+located("held", "unnest($1::bytea[], $2::int8[]) u (name, message)", "name = u.name and message = u.message"))
	held.write(s, `insert into held select unnest($1::bytea[]), unnest($2::int8[]), unnest($3::bytea[])`)
	identities.write(s, `insert into identities select unnest($1::bytea[]), unnest($2::int8[])`)
}
