package durability_test

import (
	"errors"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/segno/segno"
)

var claimProcesses = sync.OnceValues(func() ([]*segno.Process, error) {
	claim, err := segno.Load("testdata/claims/claim.yaml")
	audit, auditErr := segno.Load("testdata/claims/audit.yaml")
	return []*segno.Process{claim, audit}, errors.Join(err, auditErr)
})

var ann = segno.Person{Name: "ann", Groups: []string{"managers"}}

// playClaims is playScenario for publishing, children, tasks, atomic sends and milestones.
func playClaims(t *testing.T, db *faultyStore, count int) outcome {
	processes, err := claimProcesses()
	must(t, err)
	claims, ledger := newClaims(count)
	ctx, s := t.Context(), &scenario{t: t, db: db, ledger: ledger}
	s.config = segno.Config{Processes: processes, Store: db, Logger: quiet, SequentialIDs: true, Partners: segno.Partners{"bank": segno.Func(s.answer)}}
	s.open()
	defer func() { s.engine.Close() }()
	for _, c := range claims {
		s.together(func() (func(), error) {
			_, err := s.engine.Publish(ctx, "filed", c.id, segno.IdempotencyKey(c.id))
			return nil, err
		})
	}

	// From here on, the callee and the table are only in the store.
	s.config.Processes = processes[1:]
	s.restartAfter(0)
	tasks := persist(s, func() ([]segno.Task, error) { return s.engine.Tasks(ctx, segno.TaskFilter{For: &ann, Pending: true}) })
	want(t, "open tasks", len(tasks), count)
	for i, task := range tasks {
		s.together(once(func() (segno.Task, error) { return s.engine.Claim(ctx, task.ID, ann) }))
		s.together(once(func() (segno.Task, error) { return s.engine.Complete(ctx, task.ID, ann, claims[i].approved) }))
	}
	for _, dead := range persist(s, func() ([]segno.Message, error) { return s.engine.Messages(ctx, segno.MessageFilter{Fate: segno.Dead}) }) {
		s.together(once(func() (segno.Receipt, error) { return s.engine.Resend(ctx, dead.ID) }))
	}
	ledger.checkClaims(t, claims)
	want(t, "what the store has", s.tally(), tallyOf(claims))

	s.restartAfter(8 * 24 * time.Hour)
	persist(s, func() (any, error) { return nil, s.engine.Purge(ctx, time.Now()) })
	s.notef("after a purge the store has %v", s.tally())
	slices.Sort(s.outcome)
	return s.outcome
}

// once is a request that has no idempotency key. If it was done although it failed, it is not allowed again.
func once[T any](ask func() (T, error)) request {
	inDoubt := false
	return func() (func(), error) {
		_, err := ask()
		if inDoubt && errors.Is(err, segno.ErrNotAllowed) {
			return nil, nil
		}
		inDoubt = err != nil
		return nil, err
	}
}

func (s *scenario) tally() tally {
	t, ctx, e := tally{}, s.t.Context(), s.engine
	for _, c := range persist(s, func() ([]segno.Count, error) { return e.Counts(ctx) }) {
		if t[c.Process+" "+c.Status] += c.Instances; c.Owing > 0 {
			t["owing"] += c.Owing
		}
	}
	for _, m := range persist(s, func() ([]segno.Message, error) { return e.Messages(ctx, segno.MessageFilter{}) }) {
		t[m.Operation+" "+string(m.Fate)]++
	}
	for _, task := range persist(s, func() ([]segno.Task, error) { return e.Tasks(ctx, segno.TaskFilter{}) }) {
		t["task "+string(task.Status)]++
	}
	for _, c := range persist(s, func() ([]segno.MilestoneCount, error) { return e.MilestoneCounts(ctx, segno.MilestoneFilter{}) }) {
		t["milestone "+c.Name] += c.Count
	}
	for _, m := range persist(s, func() ([]segno.Milestone, error) { return e.Milestones(ctx, segno.MilestoneFilter{}) }) {
		s.notef("the milestone %s has %s", m.Name, m.Data)
	}
	return t
}
