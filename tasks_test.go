package segno_test

import (
	"testing"
	"time"

	"github.com/segno/segno"
)

const approval = `
output: ${answer}
do:
  - task: approve
    with: {amount: 7}
    into: answer
    candidates: [managers, cat]
    exclude: ${input}
    schema: {type: object, required: [ok]}
    escalate: {after: 1h, to: dan}
    timeout: 2h`

var (
	ann, bob = segno.Person{Name: "ann", Groups: []string{"managers"}}, segno.Person{Name: "bob", Groups: []string{"managers"}}
	cat, dan = segno.Person{Name: "cat"}, segno.Person{Name: "dan"}
	approved = map[string]any{"ok": true}
)

// inbox returns the ids of a person's pending tasks, read one at a time.
func (r *rig) inbox(p segno.Person) (ids []string) {
	r.t.Helper()
	for filter := (segno.TaskFilter{For: &p, Pending: true, Limit: 1}); ; filter.After = ids[len(ids)-1] {
		page, err := r.Tasks(r.t.Context(), filter)
		if r.must(err); len(page) == 0 {
			return ids
		}
		ids = append(ids, page[0].ID)
	}
}

func errorOf[T any](_ T, err error) error { return err }

func TestPeopleSeeAndTouchOnlyTheirTasks(t *testing.T) {
	onEachStore(t, func(t *testing.T, open opener) {
		r := open(segno.Config{}, parse(t, approval))
		for _, excluded := range []string{"ann", "managers", "nobody"} {
			r.start(excluded)
		}
		all := r.inbox(cat)
		wantSame(t, "the number of tasks", len(all), 3)
		wantEqual(t, "ann's tasks", r.inbox(ann), all[2:])
		wantEqual(t, "bob's tasks", r.inbox(bob), []string{all[0], all[2]})
		for _, stranger := range []segno.Person{ann, dan, {}, {Groups: []string{"managers"}}, {Name: "ann", AnyTask: true}} {
			wantError(t, errorOf(r.Task(t.Context(), all[0], &stranger)), segno.ErrNotFound)
			wantError(t, errorOf(r.Claim(t.Context(), all[0], stranger)), segno.ErrNotFound)
			wantError(t, errorOf(r.Release(t.Context(), all[0], &stranger)), segno.ErrNotFound)
			wantError(t, errorOf(r.Complete(t.Context(), all[0], stranger, approved)), segno.ErrNotFound)
		}
		for _, id := range []string{"", "1", "1-", "1-9", "9-1", "1-01", "-1-1"} {
			wantError(t, errorOf(r.Claim(t.Context(), id, cat)), segno.ErrNotFound)
		}
	})
}

func TestATaskIsClaimedReleasedAndCompleted(t *testing.T) {
	onEachStore(t, func(t *testing.T, open opener) {
		r, ctx := open(segno.Config{}, parse(t, approval)), t.Context()
		id, task := r.start(nil), r.inbox(ann)[0]
		claimed, err := r.Claim(ctx, task, ann)
		r.must(err)
		wantSame(t, "the task", string(claimed.Status)+" "+claimed.Assignee+" "+claimed.Input.String(), `claimed ann {"amount":7}`)
		r.restart()
		r.must(errorOf(r.Claim(ctx, task, ann)))
		wantError(t, errorOf(r.Claim(ctx, task, bob)), segno.ErrNotAllowed)
		wantError(t, errorOf(r.Release(ctx, task, &bob)), segno.ErrNotAllowed)
		wantError(t, errorOf(r.Complete(ctx, task, bob, approved)), segno.ErrNotAllowed)
		r.must(errorOf(r.Release(ctx, task, nil)))
		wantFault(t, errorOf(r.Complete(ctx, task, bob, map[string]any{})), "invalidMessage")
		r.must(errorOf(r.Complete(ctx, task, bob, approved)))
		r.wantOutput(id, `{"by":"bob","data":{"ok":true}}`)
		wantError(t, errorOf(r.Complete(ctx, task, bob, approved)), segno.ErrNotAllowed)
		wantEqual(t, "the pending tasks", r.inbox(bob), nil)
		for viewer, want := range map[*segno.Person]string{nil: `{"ok":true}`, &bob: `{"ok":true}`, &ann: "null"} {
			seen, err := r.Task(ctx, task, viewer)
			r.must(err)
			wantSame(t, "the result", seen.Result.String(), want)
		}
	})
}

func TestATaskEscalatesExpiresOrIsWithdrawn(t *testing.T) {
	onEachStore(t, func(t *testing.T, open opener) {
		r, ctx := open(segno.Config{}, parse(t, approval)), t.Context()
		r.start(nil)
		r.must(r.Cancel(ctx, r.start(nil)))
		unreadable := r.start(nil)
		r.replaceState(3, []byte("damaged"))
		r.must(r.Terminate(ctx, unreadable))
		time.Sleep(90 * time.Minute)
		wantSame(t, "the number of dan's tasks", len(r.inbox(dan)), 1)
		time.Sleep(30 * time.Minute)
		wantError(t, errorOf(r.Complete(ctx, "1-1", dan, approved)), segno.ErrNotAllowed)
		tasks, err := r.Tasks(ctx, segno.TaskFilter{})
		r.must(err)
		var statuses []segno.TaskStatus
		for _, task := range tasks {
			statuses = append(statuses, task.Status)
		}
		wantEqual(t, "the statuses", statuses, []segno.TaskStatus{segno.TaskExpired, segno.TaskWithdrawn, segno.TaskWithdrawn})
	})
}

func TestATaskWithoutCandidatesIsForAnybody(t *testing.T) {
	onEachStore(t, func(t *testing.T, open opener) {
		r := open(segno.Config{}, parse(t, "do: [{task: look, exclude: ann}]"))
		id := r.start(nil)
		wantEqual(t, "ann's tasks", r.inbox(ann), nil)
		r.must(r.Suspend(t.Context(), id))
		r.must(errorOf(r.Complete(t.Context(), r.inbox(dan)[0], dan, nil)))
		r.must(r.Resume(t.Context(), id))
		r.wantOutput(id, "null")
	})
}
