package postgres

import "github.com/segno/segno/store"

// The kinds of counter. They are stored.
const (
	ofInstances = iota + 1
	ofHeld
	ofMilestones
)

// counter names what is counted. Its name is a version's, an operation's or a milestone's.
type counter struct {
	kind                  int
	process, name, status string
}

func (c counter) digest() digest { return digestOf(c.process, c.name, c.status) }

// tally is what a transaction has yet to add to a counter.
type tally struct{ total, owing int }

func (t *tx) count(c counter, total, owing int) {
	t.counters[c] = tally{t.counters[c].total + total, t.counters[c].owing + owing}
}

func (t *tx) countInstance(in store.Instance, change int) {
	owing := 0
	if in.Owes {
		owing = change
	}
	t.count(counter{ofInstances, in.Process, in.Version, in.Status}, change, owing)
}

func (t *tx) countHeld(m store.Message, change int) {
	if m.Fate == store.Held {
		t.count(counter{kind: ofHeld, process: m.Process, name: m.Operation}, change, 0)
	}
}

func (t *tx) writeCounters() {
	var rows table
	for c, change := range t.counters {
		if change != (tally{}) {
			rows.add(c.kind, c.digest(), int(t.slot), c.process, c.name, c.status, change.total, change.owing)
		}
		if stored, known := t.heldCounts[c]; known {
			t.heldCounts[c] = stored + change.total
		}
	}
	clear(t.counters)
	rows.write(&t.session, `insert into counters select unnest($1::int8[]), unnest($2::bytea[]), unnest($3::int8[]), unnest($4::bytea[]),
		unnest($5::bytea[]), unnest($6::bytea[]), unnest($7::int8[]), unnest($8::int8[])
		on conflict (kind, digest, slot) do update set total = counters.total + excluded.total, owing = counters.owing + excluded.owing`)
}

// CountHeld does not see what other nodes have yet to commit, so together they can pass a limit by a batch each.
func (t *tx) CountHeld(process, operation string) (int, error) {
	c := counter{kind: ofHeld, process: process, name: operation}
	stored, known := t.heldCounts[c]
	if !known {
		t.each(into(&stored), `select coalesce(sum(total), 0)::int8 from counters where kind = $1 and digest = $2`, c.kind, c.digest().bytes())
		if err := t.send(); err != nil {
			return 0, err
		}
		t.heldCounts[c] = stored
	}
	return stored + t.counters[c].total, nil
}

func (r *reader) Counts() ([]store.Count, error) {
	return all(r, func(c *store.Count) []any {
		return []any{(*text)(&c.Process), (*text)(&c.Version), (*text)(&c.Status), &c.Instances, &c.Owing}
	}, `select process, name, status, sum(total)::int8, sum(owing)::int8 from counters where kind = $1
		group by 1, 2, 3 having sum(total) <> 0 order by 1, 2, 3`, ofInstances)
}

func (t *tx) Counts() ([]store.Count, error) {
	t.flush()
	t.writeCounters()
	return t.reader.Counts()
}

func (r *reader) MilestoneCounts() ([]store.MilestoneCount, error) {
	return all(r, func(c *store.MilestoneCount) []any { return []any{(*text)(&c.Process), (*text)(&c.Name), &c.Count} },
		`select process, name, sum(total)::int8 from counters where kind = $1 group by 1, 2 order by 1, 2`, ofMilestones)
}

func (t *tx) MilestoneCounts() ([]store.MilestoneCount, error) {
	t.writeCounters()
	return t.reader.MilestoneCounts()
}
