package postgres

import (
	"encoding/hex"

	"github.com/segno/segno/store"
)

const selectTasks = `select instance, number, process, name, status, candidates, assignee, created, closed, data from tasks`

func taskFields(t *store.Task) []any {
	return []any{
		&t.Instance, &t.Number, (*text)(&t.Process), (*text)(&t.Name), (*text)(&t.Status), (*list)(&t.Candidates), (*text)(&t.Assignee),
		(*moment)(&t.Created), (*moment)(&t.Closed), &t.Data,
	}
}

func (r *reader) Task(instance int64, number int) (store.Task, error) {
	return first(all(r, taskFields, selectTasks+` where instance = $1 and number = $2`, instance, number))
}

// Task locks the task's instance, whose lock is that of its tasks too.
func (t *tx) Task(instance int64, number int) (store.Task, error) {
	if _, err := t.instance(instance); err != nil {
		return store.Task{}, err
	}
	return t.reader.Task(instance, number)
}

func (r *reader) Tasks(q store.TaskQuery) ([]store.Task, error) {
	var f filter
	f.add(q.After != store.TaskID{}, "(instance, number) > (?, ?)", q.After.Instance, q.After.Number)
	f.equal("process", q.Process)
	f.equal("name", q.Name)
	f.equal("status", q.Status)
	f.add(q.Instance != 0, "instance = ?", q.Instance)
	f.add(q.Assignee != "", "assignee <> '' and sha256(assignee) = sha256(?)", []byte(q.Assignee))
	f.add(q.Open, "closed is null")
	if q.Candidates != nil && q.Open && q.Instance == 0 {
		// The first page of the whole is among the first pages of the candidates' inboxes.
		f.add(true, "instance = i and number = n and candidate = c")
		inbox := `select found.* from unnest(` + f.bind("?::bytea[]", digests(q.Candidates)) + `) c, lateral (
			select tasks.* from (select instance as i, number as n, candidate from inboxes) inbox, tasks` + f.page("i, n", q.Limit) + `) found`
		sql := `with tasks as (select distinct on (instance, number) * from (` + inbox + `) pages) ` + selectTasks +
			` order by instance, number` + f.bind(" limit nullif(?::int8, 0)", q.Limit)
		return all(r, taskFields, sql, f.args...)
	}
	candidates := make([]string, len(q.Candidates))
	for i, candidate := range q.Candidates {
		candidates[i] = hex.EncodeToString([]byte(candidate)) + "."
	}
	f.add(q.Candidates != nil, "string_to_array(replace(candidates, ',', '.,'), ',') && ?::text[]", candidates)
	sql := selectTasks + f.page("instance, number", q.Limit)
	return all(r, taskFields, sql, f.args...)
}

func (t *tx) PutTask(task store.Task) error {
	if _, err := t.instance(task.Instance); err != nil {
		return err
	}
	t.queue(`insert into tasks values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) on conflict (instance, number) do update set status = excluded.status,
		candidates = excluded.candidates, assignee = excluded.assignee, created = excluded.created, closed = excluded.closed, data = excluded.data`,
		task.Instance, task.Number, []byte(task.Process), []byte(task.Name), []byte(task.Status), encodeList(task.Candidates), []byte(task.Assignee),
		encodeTime(task.Created), encodeTime(task.Closed), task.Data)
	inboxes := digests(task.Candidates)
	if !task.Closed.IsZero() {
		inboxes = inboxes[:0]
	}
	t.queue(`with gone as (delete from inboxes where instance = $1 and number = $2 and candidate <> all($3))
		insert into inboxes select $1, $2, unnest($3::bytea[]) on conflict do nothing`, task.Instance, task.Number, inboxes)
	return t.relieve(len(task.Data))
}
