package postgres

import (
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/segno/segno/store"
)

// few is how many holders or held messages of a key are kept in memory. Where there are more, the database is asked each time.
const few = 16

// key is what a transaction knows of a key that it has locked. Nobody else can add to it, or take a holder
// away. But a message can be taken under another of its keys, so each is locked and looked at before it is believed.
type key struct {
	holders []int64
	held    []heldMessage
	// manyHolders and manyHeld mean that a list is not complete.
	manyHolders, manyHeld bool
}

type heldMessage struct {
	id        int64
	operation digest
}

type keyOf struct {
	instance int64
	key      string
}

// keyRow is a row of keys that has yet to be written.
type keyRow struct {
	name  digest
	place *int64
}

// readKeys queues the reading of some keys. The entries are good once that is sent, for the keys that were locked before it.
func (t *tx) readKeys(names []digest) []*key {
	keys, encoded := make([]*key, len(names)), make([][]byte, len(names))
	for i, name := range names {
		keys[i], encoded[i] = &key{}, name.bytes()
	}
	t.each(func(row pgx.Rows) error {
		var i int
		var holds bool
		var m heldMessage
		if err := row.Scan(&i, &holds, &m.id, &m.operation); err != nil {
			return err
		}
		if k := keys[i-1]; holds {
			k.holders = append(k.holders, m.id)
			k.manyHolders = len(k.holders) >= few
		} else {
			k.held = append(k.held, m)
			k.manyHeld = len(k.held) >= few
		}
		return nil
	}, `select u.i, found.* from unnest($1::bytea[]) with ordinality u (name, i), lateral (
		(select true, instance, null::bytea from keys where name = u.name and place is not null order by place limit $2) union all
		(select false, message, operation from held where name = u.name order by message limit $2)) found`, encoded, few)
	return keys
}

func (t *tx) key(name store.Name) (*key, error) {
	d := keyDigest(name)
	if t.keys[d] == nil {
		t.lock(d)
		read := t.readKeys([]digest{d})
		if err := t.sendFor(store.Need{Keys: []store.Name{name}}); err != nil {
			return nil, err
		}
		t.keys[d] = read[0]
	}
	return t.keys[d], nil
}

func (t *tx) Holder(process, key string, after int64) (holder int64, _ error) {
	name := store.Name{Process: process, Name: key}
	k, err := t.key(name)
	if err != nil {
		return 0, err
	}
	if k.manyHolders {
		err := t.query(into(&holder), `select coalesce(min(instance), 0) from (
			select instance from keys where name = $1 and place = 0 and instance > $2 union all
			(select instance from keys where name = $1 and place > greatest($2, 0) order by place limit 1)) found`, keyDigest(name).bytes(), after)
		return holder, err
	}
	for _, id := range k.holders {
		if id > after && (holder == 0 || id < holder) {
			holder = id
		}
	}
	return holder, nil
}

func (t *tx) PutKey(process string, instance int64, key store.Key) error {
	if key.Held {
		return t.putKey(process, instance, key.Key, &instance)
	}
	return t.putKey(process, instance, key.Key, nil)
}

func (t *tx) putKey(process string, instance int64, key string, place *int64) error {
	if err := t.relieve(len(key)); err != nil {
		return err
	}
	name := store.Name{Process: process, Name: key}
	k, err := t.key(name)
	if err != nil {
		return err
	}
	if k.holders = slices.DeleteFunc(k.holders, func(id int64) bool { return id == instance }); place != nil {
		k.holders = append(k.holders, instance)
	}
	t.changedKeys[keyOf{instance, key}] = keyRow{keyDigest(name), place}
	return nil
}

// writeKeys writes the released keys first, as the rule of one holder is checked row by row.
func (t *tx) writeKeys() {
	var released, held table
	for of, row := range t.changedKeys {
		rows := &held
		if row.place == nil {
			rows = &released
		}
		rows.add(of.instance, digestOf(of.key), row.name, of.key, row.place)
	}
	clear(t.changedKeys)
	for _, rows := range []*table{&released, &held} {
		rows.write(&t.session, `insert into keys select unnest($1::int8[]), unnest($2::bytea[]), unnest($3::bytea[]), unnest($4::bytea[]), unnest($5::int8[])
			on conflict (instance, digest) do update set place = excluded.place`)
	}
}

func (t *tx) NextHeld(process, key, operation string, after int64) (store.Message, error) {
	for {
		id, err := t.nextListed(store.Name{Process: process, Name: key}, operation, after)
		if err != nil || id == 0 {
			return store.Message{}, err
		}
		m, err := t.message(id)
		if err != nil {
			return store.Message{}, err
		}
		if slices.Contains(heldUnder(m.Message), key) {
			return m.Message, nil
		}
		after = id
	}
}

// nextListed returns the next message that was held under a key when that was locked, or has been since.
func (t *tx) nextListed(name store.Name, operation string, after int64) (next int64, _ error) {
	k, err := t.key(name)
	wanted := digestOf(operation)
	switch {
	case err != nil:
	case k.manyHeld && operation == "":
		err = t.query(into(&next), `select message from held where name = $1 and message > $2 order by message limit 1`, keyDigest(name).bytes(), after)
	case k.manyHeld:
		err = t.query(into(&next), `select message from held where name = $1 and operation = $2 and message > $3 order by message limit 1`,
			keyDigest(name).bytes(), wanted.bytes(), after)
	default:
		for _, m := range k.held {
			if m.id > after && (next == 0 || m.id < next) && (operation == "" || m.operation == wanted) {
				next = m.id
			}
		}
	}
	return next, err
}
