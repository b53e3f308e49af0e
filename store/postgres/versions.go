package postgres

import "github.com/segno/segno/store"

func (r *reader) Version(hash string) (store.Version, error) {
	return first(all(r, func(v *store.Version) []any { return []any{(*text)(&v.Hash), (*text)(&v.Process), &v.Files} },
		`select hash, process, files from versions where digest = $1`, digestOf(hash).bytes()))
}

func (r *reader) Versions() ([]store.ListedVersion, error) {
	return all(r, func(v *store.ListedVersion) []any { return []any{(*text)(&v.Hash), (*text)(&v.Process), &v.Latest} },
		`select hash, process, exists (select from latest where digest = substr(sha256(v.process), 1, 16) and hash = v.hash) from versions v order by hash`)
}

// PutVersion excludes the other nodes, so that each of their transactions has one set of versions from its start to its end.
func (t *tx) PutVersion(v store.Version) error {
	t.exclude()
	t.queue(`insert into versions values ($1, $2, $3, $4) on conflict do nothing`, digestOf(v.Hash).bytes(), []byte(v.Hash), []byte(v.Process), v.Files)
	t.queue(`insert into latest values ($1, $2, $3) on conflict (digest) do update set hash = excluded.hash`,
		digestOf(v.Process).bytes(), []byte(v.Process), []byte(v.Hash))
	t.queue(`update store set generation = generation + 1`)
	return t.send()
}

func (t *tx) Latest(process string) (hash string, err error) {
	err = t.query(into((*text)(&hash)), `select hash from latest where digest = $1`, digestOf(process).bytes())
	return hash, err
}

const selectMark = `select value from marks where digest = $1`

func (r *reader) Mark(name string) (value string, err error) {
	err = r.query(into((*text)(&value)), selectMark, digestOf(name).bytes())
	return value, err
}

func (r *reader) Marks() ([]store.Mark, error) {
	return all(r, func(m *store.Mark) []any { return []any{(*text)(&m.Name), (*text)(&m.Value)} },
		`select name, value from marks where value <> '' order by name`)
}

func (t *tx) Mark(name string) (value string, err error) {
	t.lock(markDigest(name))
	t.each(into((*text)(&value)), selectMark, digestOf(name).bytes())
	err = t.sendFor(store.Need{Marks: []string{name}})
	return value, err
}

func (t *tx) PutMark(name, value string) error {
	if d := markDigest(name); !t.locked[d] {
		t.lock(d)
		if err := t.sendFor(store.Need{Marks: []string{name}}); err != nil {
			return err
		}
	}
	t.queue(`insert into marks values ($1, $2, $3) on conflict (digest) do update set value = excluded.value`, digestOf(name).bytes(), []byte(name), []byte(value))
	return t.relieve(len(value))
}
