package segno_test

import (
	"fmt"
	"maps"
	"sync/atomic"
	"testing"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/store"
)

// trip calls leg, which calls seat. Both have completed by the time that it waits.
var trip = files{
	"p":    "uses: [leg.yaml]\noutput: ${leg}\ndo: [{call: leg, with: 1, into: leg}, wait: 1h]",
	"leg":  "uses: [seat.yaml]\noutput: ${seat + 1}\ndo: [{call: seat, with: '${input}', into: seat}]",
	"seat": "partners: {s: }\noutput: ${input + 1}\ndo: [{invoke: s.book, compensationHandler: [invoke: s.cancel]}]",
}

func TestParentsAndChildrenLinkToEachOther(t *testing.T) {
	onEachStore(t, func(t *testing.T, open opener) {
		r := open(segno.Config{Partners: (&spy{}).partners()}, trip.load(t, "p", "leg", "p")...)
		parent, err := r.Run(t.Context(), "p", nil)
		r.must(err)
		wantSame(t, "the output", parent.Output.String(), "3")
		wantSame(t, "the number of children", len(parent.Children), 1)
		leg := r.instance(parent.Children[0].ID)
		wantSame(t, "the parent", leg.Parent, parent.ID)
		seats, err := r.List(t.Context(), segno.Filter{Parent: leg.ID})
		r.must(err)
		wantEqual(t, "the children", seats, leg.Children)
		wantSame(t, "the process", seats[0].Process, "seat")
	})
}

func TestAChildIsUndoneAfterAPurgeAndItsRetirement(t *testing.T) {
	onEachStore(t, func(t *testing.T, open opener) {
		s := &spy{}
		r := open(segno.Config{Partners: s.partners()}, trip.load(t, "p")...)
		id := r.start(nil)
		time.Sleep(time.Minute)
		r.must(r.Purge(t.Context(), time.Now()))
		r.config.Processes = files{"seat": "do: [empty]"}.load(t, "seat")
		r.restart()
		r.wantStatuses(segno.Waiting, segno.Completed, segno.Completed)
		r.must(r.Cancel(t.Context(), id))
		r.wantStatuses(segno.Cancelled, segno.Cancelled, segno.Cancelled)
		s.wantOperations(t, "book", "cancel")
		wantSame(t, "the time of the child's end", r.instance("3").Ended, time.Now().UTC())
	})
}

func TestAPurgeTakesChildrenThatCannotBeUndone(t *testing.T) {
	onEachStore(t, func(t *testing.T, open opener) {
		f := maps.Clone(trip)
		f["idle"] = "do: [empty]"
		f["p"] = "uses: [leg.yaml, idle.yaml]\ndo: [call: idle, {call: leg, with: 1, autonomy: peer}, {call: leg, with: 1}, wait: 1h]"
		r := open(segno.Config{Partners: (&spy{}).partners()}, f.load(t, "p")...)
		r.start(nil)
		time.Sleep(time.Minute)
		r.must(r.Purge(t.Context(), time.Now()))
		r.wantStatuses(segno.Waiting, segno.Completed, segno.Completed)
		time.Sleep(time.Hour)
		r.must(r.Purge(t.Context(), time.Now().Add(-30*time.Minute)))
		r.wantStatuses(segno.Completed)
	})
}

func TestACalleeThatIsNoLongerServedStillRunsForOldCallers(t *testing.T) {
	onEachStore(t, func(t *testing.T, open opener) {
		f := maps.Clone(trip)
		f["p"] = "uses: [leg.yaml]\noutput: ${leg}\ndo: [wait: 1h, {call: leg, with: 1, into: leg}]"
		r := open(segno.Config{Partners: (&spy{}).partners()}, f.load(t, "p")...)
		id := r.start(nil)
		r.change("do: [empty]", true)
		r.wantOutput(id, "3")
		_, err := r.Start(t.Context(), "leg", 1)
		wantError(t, err, segno.ErrNotFound)
	})
}

func TestACallStartsTheNewestVersion(t *testing.T) {
	onEachStore(t, func(t *testing.T, open opener) {
		f := files{"p": "uses: [q.yaml]\noutput: ${q}\ndo: [wait: 1h, {call: q, into: q}]", "q": "output: old\ndo: [empty]"}
		r := open(segno.Config{}, f.load(t, "p")...)
		id := r.start(nil)
		f["q"] = "output: new\ndo: [empty]"
		r.reload(f.load(t, "p")...)
		r.wantOutput(id, `"new"`)

		id = r.start(nil)
		r.reload(files{"q": "do: [{receive: go, createInstance: true}]"}.load(t, "q")...)
		_, err := r.Wait(t.Context(), id)
		wantFault(t, err, "unavailable")
	})
}

func TestTerminateReachesChildrenButNoPeer(t *testing.T) {
	onEachStore(t, func(t *testing.T, open opener) {
		f := files{"p": "uses: [q.yaml]\ndo: [flow: [call: q, {call: q, autonomy: peer}]]", "q": "do: [wait: 1h]"}
		r := open(segno.Config{}, f.load(t, "p")...)
		r.must(r.Terminate(t.Context(), r.start(nil)))
		r.wantStatuses(segno.Terminated, segno.Terminated, segno.Waiting)
	})
}

func TestRecursionIsBounded(t *testing.T) {
	onEachStore(t, func(t *testing.T, open opener) {
		r := open(segno.Config{}, parse(t, "do: [call: p]"))
		_, err := r.Run(t.Context(), "p", nil)
		wantFault(t, err, "rejected")
		wantSame(t, "the number of instances", len(r.statuses()), 257)
	})
}

func TestEndlessCallsHarmNoOther(t *testing.T) {
	r := newRig(t, "output: done\ndo: [{while: input, do: [{call: p, with: false}]}]", segno.Config{})
	endless := r.start(true)
	r.wantOutput(r.start(false), `"done"`)
	r.must(r.Terminate(t.Context(), endless))
}

func TestManyChildrenAtOnce(t *testing.T) {
	onEachStore(t, func(t *testing.T, open opener) {
		f := files{
			"p": "uses: [q.yaml]\noutput: ${sum(all)}\ndo: [{forEach: i, from: 1, to: 300, parallel: true, collect: '${n}', into: all, do: [{call: q, with: '${i}', into: n}]}]",
			"q": "output: ${input}\ndo: [empty]",
		}
		r := open(segno.Config{}, f.load(t, "p")...)
		r.wantOutput(r.start(nil), fmt.Sprint(300*301/2))
	})
}

func TestAFailedUndoSuspendsTheChildWhileItsParentWaits(t *testing.T) {
	onEachStore(t, func(t *testing.T, open opener) {
		var mended atomic.Bool
		s := faulting(func(call segno.Call) string {
			if call.Operation == "cancel" && !mended.Load() {
				return "rejected"
			}
			return ""
		})
		r := open(segno.Config{Partners: s.partners()}, trip.load(t, "p")...)
		id := r.start(nil)
		time.Sleep(time.Minute)
		r.must(r.Cancel(t.Context(), id))
		r.wantStatuses(segno.Waiting, segno.Waiting, segno.Suspended)
		mended.Store(true)
		r.must(r.Retry(t.Context(), "3"))
		r.wantStatuses(segno.Cancelled, segno.Cancelled, segno.Cancelled)
	})
}

// replaceState stops the engine, gives an instance another state, starts it again, and returns the state that it had.
func (r *rig) replaceState(id int64, state []byte) (was []byte) {
	r.t.Helper()
	r.close()
	r.must(r.config.Store.Update(r.t.Context(), func(tx store.Tx) error {
		row, err := tx.Instance(id)
		if err == nil {
			was, err = tx.State(id)
		}
		if err != nil {
			return err
		}
		return tx.PutInstance(row, store.Change{State: state})
	}))
	r.restart()
	return was
}

func TestAFamilyWithAnUnreadableMember(t *testing.T) {
	f := files{"p": "uses: [q.yaml]\noutput: ${q}\ndo: [{call: q, into: q}]", "q": "output: done\ndo: [wait: 1h]"}
	t.Run("a parent hears later what it has missed", func(t *testing.T) {
		onEachStore(t, func(t *testing.T, open opener) {
			r := open(segno.Config{}, f.load(t, "p")...)
			id := r.start(nil)
			sound := r.replaceState(1, []byte("damaged"))
			time.Sleep(2 * time.Hour)
			r.wantStatuses(segno.Suspended, segno.Completed)
			r.replaceState(1, sound)
			r.must(r.Resume(t.Context(), id))
			r.wantOutput(id, `"done"`)
		})
	})
	for id, want := range map[int64]segno.Status{1: segno.Terminated, 2: segno.Faulted} {
		t.Run("to terminate it reaches the other", func(t *testing.T) {
			onEachStore(t, func(t *testing.T, open opener) {
				r := open(segno.Config{}, f.load(t, "p")...)
				r.start(nil)
				r.replaceState(id, []byte("damaged"))
				r.must(r.Terminate(t.Context(), fmt.Sprint(id)))
				r.wantStatuses(want, segno.Terminated)
			})
		})
	}
}

func TestAnUnreadableChildKeepsItsUndo(t *testing.T) {
	for name, mend := range map[string]bool{"until it can be read": true, "until it is terminated": false} {
		t.Run(name, func(t *testing.T) {
			onEachStore(t, func(t *testing.T, open opener) {
				s := &spy{}
				r := open(segno.Config{Partners: s.partners()}, trip.load(t, "p")...)
				id := r.start(nil)
				time.Sleep(time.Minute)
				sound := r.replaceState(3, []byte("damaged"))
				r.must(r.Cancel(t.Context(), id))
				time.Sleep(time.Minute)
				r.must(r.Purge(t.Context(), time.Now()))
				r.wantStatuses(segno.Waiting, segno.Waiting, segno.Suspended)
				if !mend {
					r.must(r.Terminate(t.Context(), "3"))
					r.wantStatuses(segno.Cancelled, segno.Cancelled, segno.Terminated)
					s.wantOperations(t, "book")
					return
				}
				r.replaceState(3, sound)
				r.must(r.Resume(t.Context(), "3"))
				r.wantStatuses(segno.Cancelled, segno.Cancelled, segno.Cancelled)
				s.wantOperations(t, "book", "cancel")
			})
		})
	}
}

func TestWhatAnUnreadableInstanceMissedIsMadeUp(t *testing.T) {
	// miss has an instance be unreadable for two hours, at the end of which all that can be is purged.
	miss := func(r *rig, id int64) {
		time.Sleep(time.Minute)
		sound := r.replaceState(id, []byte("damaged"))
		time.Sleep(2 * time.Hour)
		r.must(r.Purge(r.t.Context(), time.Now()))
		r.replaceState(id, sound)
	}
	t.Run("a child's end, in spite of a purge", func(t *testing.T) {
		onEachStore(t, func(t *testing.T, open opener) {
			f := files{"p": "uses: [q.yaml]\ndo: [call: q]", "q": "do: [wait: 1h, throw: late]"}
			r := open(segno.Config{}, f.load(t, "p")...)
			id := r.start(nil)
			miss(r, 1)
			r.must(r.Resume(t.Context(), id))
			r.wantStatuses(segno.Faulted, segno.Faulted)
			wantSame(t, "the fault", r.instance(id).Fault.Name, "late")
		})
	})
	t.Run("a child's end, while suspended at an activity", func(t *testing.T) {
		onEachStore(t, func(t *testing.T, open opener) {
			f := files{
				"p": "uses: [q.yaml]\nonFault: suspend\ndo: [flow: [call: q, throw: broken]]",
				"q": "partners: {s: }\ndo: [wait: 1h, {invoke: s.book, compensationHandler: [invoke: s.cancel]}]",
			}
			r := open(segno.Config{Partners: (&spy{}).partners()}, f.load(t, "p")...)
			id := r.start(nil)
			miss(r, 1)
			r.must(r.Skip(t.Context(), id))
			r.wantStatuses(segno.Completed, segno.Completed)
		})
	})
	t.Run("a caller's cancel", func(t *testing.T) {
		onEachStore(t, func(t *testing.T, open opener) {
			f := files{"p": "uses: [q.yaml]\ndo: [{call: q, timeout: 1h}]", "q": "do: [receive: never]"}
			r := open(segno.Config{}, f.load(t, "p")...)
			r.start(nil)
			miss(r, 2)
			r.must(r.Resume(t.Context(), "2"))
			r.wantStatuses(segno.Faulted, segno.Cancelled)
		})
	})
	t.Run("a caller's cancel, while suspended at an activity", func(t *testing.T) {
		onEachStore(t, func(t *testing.T, open opener) {
			f := files{"p": "uses: [q.yaml]\ndo: [{call: q, timeout: 1h}]", "q": "partners: {s: }\nonFault: suspend\ndo: [throw: broken, invoke: s.book]"}
			s := &spy{}
			r := open(segno.Config{Partners: s.partners()}, f.load(t, "p")...)
			r.start(nil)
			miss(r, 2)
			wantError(t, r.Skip(t.Context(), "2"), segno.ErrNotAllowed)
			r.wantStatuses(segno.Faulted, segno.Cancelled)
			s.wantOperations(t)
		})
	})
	t.Run("a caller's cancel, which goes on to a child of its own", func(t *testing.T) {
		onEachStore(t, func(t *testing.T, open opener) {
			f := files{
				"p": "uses: [q.yaml]\ndo: [{call: q, timeout: 1h}]",
				"q": "uses: [r.yaml]\npartners: {s: }\nonFault: suspend\ndo: [flow: [call: r, {invoke: s.book, timeout: 9h}, sequence: [wait: 1s, throw: broken]]]",
				"r": "do: [receive: never]",
			}
			r := open(segno.Config{Partners: failing("hang").partners()}, f.load(t, "p")...)
			r.start(nil)
			// It is next read for its call, and for no event.
			miss(r, 2)
			r.wantStatuses(segno.Faulted, segno.Cancelled, segno.Cancelled)
		})
	})
	t.Run("a child's end, but only once the child can be read", func(t *testing.T) {
		onEachStore(t, func(t *testing.T, open opener) {
			f := files{"p": "uses: [q.yaml]\noutput: ${n}\ndo: [{call: q, into: n}]", "q": "output: 7\ndo: [wait: 1h]"}
			r := open(segno.Config{}, f.load(t, "p")...)
			id := r.start(nil)
			miss(r, 1)
			sound := r.replaceState(2, []byte("damaged"))
			wantError(t, r.Resume(t.Context(), id), segno.ErrNotAllowed)
			r.wantStatuses(segno.Suspended, segno.Completed)
			r.replaceState(2, sound)
			r.must(r.Resume(t.Context(), id))
			r.wantOutput(id, "7")
		})
	})
	t.Run("that a child's undo was given up", func(t *testing.T) {
		onEachStore(t, func(t *testing.T, open opener) {
			f := files{"p": "uses: [q.yaml]\ndo: [call: q, receive: never]", "q": "do: [{scope: s, do: [empty], compensationHandler: [empty]}]"}
			var faults []string
			r := open(segno.Config{OnHistory: func(e segno.Entry) {
				if e.Fault != nil {
					faults = append(faults, e.Fault.Name)
				}
			}}, f.load(t, "p")...)
			id := r.start(nil)
			child := r.replaceState(2, []byte("damaged"))
			r.must(r.Cancel(t.Context(), id))
			r.wantStatuses(segno.Waiting, segno.Suspended)
			caller := r.replaceState(1, []byte("damaged"))
			r.must(r.Terminate(t.Context(), "2"))
			r.replaceState(1, caller)
			r.replaceState(2, child)
			r.must(r.Resume(t.Context(), id))
			r.wantStatuses(segno.Cancelled, segno.Terminated)
			wantEqual(t, "the faults in the history", faults, []string{"terminated"})
		})
	})
	t.Run("the next attempt of a send, after the end", func(t *testing.T) {
		onEachStore(t, func(t *testing.T, open opener) {
			up := time.Now().Add(time.Hour)
			s := faulting(func(segno.Call) string {
				if time.Now().Before(up) {
					return "unavailable"
				}
				return ""
			})
			r := open(segno.Config{Partners: s.partners()}, parse(t, "partners: {s: }\ndo: [send: s.pay]"))
			id := r.start(nil)
			miss(r, 1)
			time.Sleep(time.Hour)
			wantSame(t, "whether it owes", r.instance(id).Owes, false)
		})
	})
}

func TestAParentThatWasUnreadableWaitsForItsChildsUndo(t *testing.T) {
	onEachStore(t, func(t *testing.T, open opener) {
		f := files{"p": "uses: [q.yaml]\ndo: [call: q, wait: 1h]", "q": "do: [{scope: s, do: [empty], compensationHandler: [wait: 1h]}]"}
		r := open(segno.Config{}, f.load(t, "p")...)
		id := r.start(nil)
		sound := r.replaceState(1, []byte("damaged"))
		time.Sleep(2 * time.Hour)
		r.replaceState(1, sound)
		r.must(r.Cancel(t.Context(), id))
		r.wantStatuses(segno.Waiting, segno.Waiting)
		time.Sleep(2 * time.Hour)
		r.wantStatuses(segno.Cancelled, segno.Cancelled)
	})
}
