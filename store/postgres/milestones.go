package postgres

import "github.com/segno/segno/store"

func (r *reader) Milestones(q store.MilestoneQuery) ([]store.Milestone, error) {
	var f filter
	f.add(true, "id > ?", q.After)
	f.equal("process", q.Process)
	f.equal("name", q.Name)
	f.add(q.Instance != 0, "instance = ?", q.Instance)
	for _, term := range digests(q.Terms) {
		f.add(true, "exists (select from terms where term = ? and milestone = id and milestone > ?)", term, q.After)
	}
	// The zero time is stored as null.
	if zero := q.Spans(store.Milestone{}.Time); !q.From.IsZero() || !q.To.IsZero() {
		f.add(true, "case when time is null then ?::bool else coalesce(time >= ?, true) and coalesce(time < ?, true) end", zero, encodeTime(q.From), encodeTime(q.To))
	}
	data := "data"
	if q.WithoutData {
		data = "null::bytea"
	}
	sql := `select id, instance, process, name, time, terms, ` + data + ` from milestones` + f.page("id", q.Limit)
	return all(r, func(m *store.Milestone) []any {
		return []any{&m.ID, &m.Instance, (*text)(&m.Process), (*text)(&m.Name), (*moment)(&m.Time), (*list)(&m.Terms), &m.Data}
	}, sql, f.args...)
}

func (t *tx) PutMilestone(m store.Milestone) error {
	t.queue(`with found as (insert into terms select distinct unnest($8::bytea[]), $1::int8) insert into milestones values ($1, $2, $3, $4, $5, $6, $7)`,
		m.ID, m.Instance, []byte(m.Process), []byte(m.Name), encodeTime(m.Time), encodeList(m.Terms), m.Data, digests(m.Terms))
	t.count(counter{kind: ofMilestones, process: m.Process, name: m.Name}, 1, 0)
	return t.relieve(len(m.Data))
}

func (t *tx) LastMilestone() (id int64, err error) {
	err = t.query(into(&id), `select coalesce(max(id), 0) from milestones`)
	return id, err
}
