package postgres

import (
	"slices"

	"github.com/segno/segno/store"
)

// wishes is the needs of a transaction, each once.
type wishes struct {
	instances, messages     []int64
	keys, identities, marks []digest
}

func wishesOf(needs []store.Need) (w wishes) {
	seen := map[digest]bool{}
	wish := func(list *[]digest, d digest) {
		// Some locks are left for what nobody foresaw.
		if !seen[d] && len(seen) < mostLocks*3/4 {
			seen[d], *list = true, append(*list, d)
		}
	}
	for _, need := range needs {
		w.instances, w.messages = append(w.instances, need.Instances...), append(w.messages, need.Messages...)
		for _, name := range need.Keys {
			wish(&w.keys, keyDigest(name))
		}
		for _, name := range need.Identities {
			wish(&w.identities, identityDigest(name))
		}
		for _, name := range need.Marks {
			wish(&w.marks, markDigest(name))
		}
	}
	return w
}

// gather locks and reads what it can of the needs in one round trip. It never waits, so it is never part of a deadlock.
func (t *sharedTx) gather(needs []store.Need) error {
	w := wishesOf(needs)
	if t.trusting {
		w = t.unknown(w)
	}
	names := slices.Concat(w.keys, w.identities, w.marks)
	if t.trusting && len(names)+len(w.instances)+len(w.messages) == 0 {
		return nil
	}
	locks, encoded := make([]int64, len(names)), make([][]byte, len(names))
	for i, name := range names {
		locks[i], encoded[i] = t.lockOf(name), name.bytes()
	}
	var got []bool
	if len(locks) > 0 {
		t.each(appendTo(&got, itself), `select pg_try_advisory_xact_lock(lock) from unnest($1::int8[]) lock`, locks)
	}
	var keys []*key
	if n := len(w.keys); n > 0 {
		keys = t.readKeys(w.keys)
		t.each(t.keepInstance(nil), selectInstances+`where id = any(array(
			select (select instance from keys where name = u.name and place is not null order by place limit 1)
			from unnest($1::bytea[], $2::int8[]) u (name, lock) where pg_try_advisory_xact_lock(lock))) for update skip locked`, encoded[:n], locks[:n])
	}
	newest := new([]int64)
	if len(w.identities) > 0 {
		newest = t.readIdentities(w.identities)
	}
	if len(w.instances) > 0 {
		t.each(t.keepInstance(nil), selectInstances+`where id = any($1) for update skip locked`, w.instances)
	}
	if len(w.messages) > 0 {
		t.each(t.keepMessage(nil), selectMessages+`where id = any($1) for update skip locked`, w.messages)
	}
	if err := t.send(); err != nil {
		return err
	}
	t.busyNames = map[digest]bool{}
	for i, name := range names {
		switch t.busyNames[name] = !got[i]; {
		case !got[i]:
			continue
		case i < len(keys):
			t.keys[name] = keys[i]
			t.busyNames[name] = len(keys[i].holders) > 0 && t.instances[keys[i].holders[0]] == nil
		case i < len(keys)+len(*newest):
			t.newest[name] = (*newest)[i-len(keys)]
		}
		t.locked[name] = true
	}
	return t.findSkipped(w)
}

// findSkipped tells the rows that another node has locked from those that are not there.
func (t *sharedTx) findSkipped(w wishes) error {
	if missing := slices.DeleteFunc(w.instances, func(id int64) bool { return t.instances[id] != nil }); len(missing) > 0 {
		t.each(appendTo(&t.busyInstances, itself), `select id from instances where id = any($1)`, missing)
	}
	if missing := slices.DeleteFunc(w.messages, func(id int64) bool { return t.messages[id] != nil }); len(missing) > 0 {
		t.each(appendTo(&t.busyMessages, itself), `select id from messages where id = any($1)`, missing)
	}
	return t.send()
}

func (t *sharedTx) Busy(need store.Need) bool {
	return slices.ContainsFunc(need.Instances, func(id int64) bool { return slices.Contains(t.busyInstances, id) }) ||
		slices.ContainsFunc(need.Messages, func(id int64) bool { return slices.Contains(t.busyMessages, id) }) ||
		slices.ContainsFunc(need.Keys, func(n store.Name) bool { return t.busyNames[keyDigest(n)] }) ||
		slices.ContainsFunc(need.Identities, func(n store.Name) bool { return t.busyNames[identityDigest(n)] }) ||
		slices.ContainsFunc(need.Marks, func(name string) bool { return t.busyNames[markDigest(name)] })
}
