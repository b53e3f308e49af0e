package segno_test

import (
	"fmt"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/decision"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/internal/generate"
	"github.com/segno/segno/interp"
	"github.com/segno/segno/store/memory"
)

// callee books, waits and confirms, so that it can be stopped or fail with work to undo. Its undo may fail too.
const callee = `
partners: {p: }
output: ${booked}
do:
  - {invoke: p.book, with: "${input}", into: booked, compensationHandler: [{invoke: p.unbook, with: "${input}"}]}
  - wait: 1s
  - {invoke: p.confirm, with: "${input}"}`

const microflow = "durable: false\npartners: {p: }\noutput: ${quoted}\ndo: [{invoke: p.quote, with: '${input}', into: quoted}]"

// TestFamiliesEndTogether is TestEveryMessageHasOneFate with the business extensions. Callers and children both get commands.
func TestFamiliesEndTogether(t *testing.T) {
	t.Parallel()
	used := files{generate.Callee: callee, generate.Microflow: microflow}.load(t, generate.Callee, generate.Microflow)
	table, err := decision.Parse("table.yaml", []byte(generate.Table), source.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		generate.CheckBusiness(t, 200, []string{
			"a child told to cancel", "a child told to compensate", "a child told to terminate", "a completed child undone",
			"a caller that waits for a suspended instance", "a task completed", "a send delivered",
		}, func(c *generate.Case) {
			s := newStage(t.Context(), c, memory.New())
			s.config.Processes, s.config.Decisions = append(s.config.Processes, used...), []*segno.Decision{table}
			s.config.Partners = segno.Partners{generate.Partner: s, generate.OtherPartner: s}
			s.family = &family{stage: s, children: map[string]string{}, undone: map[string]bool{}, owed: map[string]int{}}
			s.play()
			s.family.finish()
		})
	})
}

// family checks that a caller waits only for a live instance, that no child outlives its caller, that a child which is
// told to compensate begins its undo once, and that each send ends as delivered or dead.
type family struct {
	*stage
	// children has the caller of each child.
	children map[string]string
	// undone is false of a child that has been told to compensate, until its undo begins.
	undone map[string]bool
	// owed counts each instance's sends that are neither delivered nor dead.
	owed map[string]int
}

func (f *family) observe(entries []segno.Entry) {
	for _, e := range entries {
		switch e.Kind {
		case interp.EntrySpawned:
			if def := f.definition(e).(*dsl.Call); !def.Peer && def.Process == generate.Callee {
				f.children[e.Text] = e.Instance
			}
		case interp.EntryRecalling:
			word := fmt.Sprint(e.Value.Raw())
			if f.Reach("a child told to " + word); word != string(interp.RecallCompensate) {
				continue
			}
			if _, before := f.undone[e.Text]; before {
				f.Failf("the child %s is told twice to compensate", e.Text)
			}
			f.undone[e.Text] = false
		case interp.EntryCompensating:
			if done, told := f.undone[e.Instance]; done {
				f.Failf("the child %s is undone twice", e.Instance)
			} else if told {
				f.Reach("a completed child undone")
				f.undone[e.Instance] = true
			}
		case interp.EntrySent, interp.EntryResent:
			f.owed[e.Instance]++
		case interp.EntryDead:
			f.owed[e.Instance]--
		case interp.EntryAnswered:
			if _, send := f.definition(e).(*dsl.Send); send && e.Fault == nil {
				f.Reach("a send delivered")
				f.owed[e.Instance]--
			}
		}
	}
	f.checkWaits()
}

// definition returns nil for an activity that is not the generated process's.
func (f *family) definition(e segno.Entry) dsl.Kind {
	if e.Process != generate.Name {
		return nil
	}
	return f.Compiled.Activities[e.Activity.ID].Kind
}

func (f *family) checkWaits() {
	live, awaited := f.live(), map[string]bool{}
	for _, caller := range live {
		for _, wait := range f.instance(caller.ID).WaitingFor {
			if wait.Instance == "" || wait.Call != generate.Callee {
				continue
			}
			awaited[wait.Instance] = true
			switch i := slices.IndexFunc(live, func(s segno.Summary) bool { return s.ID == wait.Instance }); {
			case i < 0:
				f.Failf("instance %s waits for %s, which has ended", caller.ID, wait.Instance)
			case live[i].Status == segno.Suspended:
				f.Reach("a caller that waits for a suspended instance")
			}
		}
	}
	for _, in := range live {
		if caller := f.children[in.ID]; caller != "" && !awaited[in.ID] {
			f.Failf("the child %s runs, and its caller %s does not wait for it", in.ID, caller)
		}
	}
}

func (f *family) complete(task string) {
	f.Notef("complete %s", task)
	_, err := f.engine.Complete(f.ctx, task, segno.Person{Name: "ann", Groups: []string{generate.Clerks}}, f.Message(f.anyKey()))
	if f.tolerate(err); err == nil {
		f.Reach("a task completed")
	}
}

func (f *family) finish() {
	for child, done := range f.undone {
		if !done {
			f.Failf("the child %s was told to compensate, and never did", child)
		}
	}
	for instance, owed := range f.owed {
		if owed != 0 {
			f.Failf("instance %s has %d sends that are neither delivered nor dead", instance, owed)
		}
	}
}
