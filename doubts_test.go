package segno_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/segno/segno"
)

const charging = "partners: {s: }\ndo: [invoke: s.hold, invoke: s.charge]"

// uncached has every step read its instance from the store.
var uncached = segno.Limits{CachedInstances: -1}

func TestAProcessThatIsCalledAgainKeepsTheKeysInDoubt(t *testing.T) {
	callers := map[string]string{
		"by its retry":           "do: [{call: q, retry: {attempts: 9}}]",
		"as a peer":              "do: [{call: q, autonomy: peer, retry: {attempts: 9}}]",
		"by a scope's retry":     "do: [{scope: s, retry: {attempts: 9}, do: [call: q]}]",
		"through another":        "do: [{call: between, retry: {attempts: 9}}]",
		"by a microflow":         "durable: false\ndo: [{call: q, retry: {attempts: 9, delay: 0s}}]",
		"by an operator's retry": "onFault: suspend\ndo: [call: q]",
	}
	for kind, header := range map[string]string{"a durable one ": "", "a microflow ": "durable: false\n"} {
		for how, caller := range callers {
			if how == "by a microflow" && header == "" {
				continue
			}
			t.Run(kind+how, func(t *testing.T) {
				onEachStore(t, func(t *testing.T, open opener) {
					f := files{"p": "uses: [q.yaml, between.yaml]\n" + caller, "between": header + "uses: [q.yaml]\ndo: [call: q]", "q": header + charging}
					// The second run does not get as far as the charge, and the fourth learns its outcome.
					s := failing("", "timeout", "declined", "", "unavailable", "", "declined")
					r := open(segno.Config{Partners: s.partners(), Limits: uncached}, f.load(t, "p")...)
					id := r.start(nil)
					for in, _ := r.Wait(t.Context(), id); in.Status == segno.Suspended; in, _ = r.Wait(t.Context(), id) {
						r.must(r.Retry(t.Context(), id))
					}
					r.wantOutput(id, "null")
					wantEqual(t, "the keys", s.keys(), []string{"a", "b", "c", "d", "b", "e", "b", "f", "g"})
				})
			})
		}
	}
}

func TestAKeyInDoubtGoesToAMendedVersion(t *testing.T) {
	onEachStore(t, func(t *testing.T, open opener) {
		f, s := files{"p": "uses: [q.yaml]\nonFault: suspend\ndo: [call: q]", "q": charging}, failing("", "timeout")
		r := open(segno.Config{Partners: s.partners()}, f.load(t, "p")...)
		id := r.start(nil)
		r.wantStatus(id, segno.Suspended)
		f["q"] = "partners: {s: }\ndo: [invoke: s.check, invoke: s.hold, invoke: s.charge, invoke: s.charge]"
		r.reload(f.load(t, "p")...)
		r.must(r.Retry(t.Context(), id))
		r.wantOutput(id, "null")
		wantEqual(t, "the keys", s.keys(), []string{"a", "b", "c", "d", "b", "e"})
	})
}

func TestTheCallThatAStoppedChildGaveUpIsInDoubt(t *testing.T) {
	for _, terminated := range []bool{false, true} {
		onEachStore(t, func(t *testing.T, open opener) {
			s := failing("", "hang")
			f := files{"p": "uses: [q.yaml]\ndo: [{call: q, timeout: 1m, retry: {attempts: 2}}]", "q": charging}
			r := open(segno.Config{Partners: s.partners()}, f.load(t, "p")...)
			id := r.start(nil)
			if time.Sleep(time.Second); terminated {
				r.must(r.Terminate(t.Context(), "2"))
			}
			r.wantOutput(id, "null")
			wantEqual(t, "the keys", s.keys(), []string{"a", "b", "c", "b"})
		})
	}
}

func TestAChildThatCompletedInDoubtLeavesItsKeyToTheNextAttemptOnly(t *testing.T) {
	onEachStore(t, func(t *testing.T, open opener) {
		f := files{
			"p": "uses: [q.yaml]\npartners: {s: }\ndo: [{scope: s, retry: {attempts: 2}, do: [{forEach: i, from: 1, to: 2, do: [call: q]}, invoke: s.ship]}]",
			"q": "partners: {s: }\ndo: [{invoke: s.charge, faultHandlers: [catchAll: [empty]]}]",
		}
		s := failing("timeout", "", "declined")
		r := open(segno.Config{Partners: s.partners(), Limits: uncached}, f.load(t, "p")...)
		r.wantOutput(r.start(nil), "null")
		wantEqual(t, "the keys", s.keys(), []string{"a", "b", "c", "a", "d", "e"})
	})
}

// The rounds need not line up between attempts, and here only what the child sends tells them apart.
func TestAChildThatIsCalledInALoopGivesAKeyOnlyToTheSameMessage(t *testing.T) {
	for _, c := range []struct{ name, callee, orders, keys string }{
		{"the loop starts over", "q", "1 2 1", "a b c"},
		{"through another", "between", "1 2 1", "a b c"},
		{"the loop goes on where it was", "q", "1 2 2", "a b b"},
	} {
		t.Run(c.name, func(t *testing.T) {
			onEachStore(t, func(t *testing.T, open opener) {
				f := files{
					"p": "uses: [q.yaml, between.yaml]\nvariables: {n: 0}\n" +
						"do: [{scope: s, retry: {attempts: 2}, do: [{while: n < 2, do: [call: " + c.callee + ", assign: {n: '${n + 1}'}]}]}]",
					"between": "uses: [q.yaml]\ndo: [call: q]",
					"q":       "partners: {s: , orders: }\ndo: [{invoke: orders.next, into: order}, {invoke: s.charge, with: '${order}'}]",
				}
				s, orders := failing("", "timeout"), strings.Fields(c.orders)
				partners := s.partners()
				partners["orders"] = segno.Func(func(context.Context, any) (next string, _ error) {
					next, orders = orders[0], orders[1:]
					return next, nil
				})
				r := open(segno.Config{Partners: partners, Limits: uncached}, f.load(t, "p")...)
				r.wantOutput(r.start(nil), "null")
				wantEqual(t, "the keys", s.keys(), strings.Fields(c.keys))
			})
		})
	}
}

func TestAKeyThatWasUsedUpWithAnotherMessageIsNotLeftInDoubt(t *testing.T) {
	const loop = `{repeatUntil: true, do: [{scope: , retry: {attempts: 2}, do: [assign: {n: "${n + 1}"}, {invoke: s.charge, with: "${n}"}]}]}, invoke: s.ship`
	for name, f := range map[string]files{
		"for a scope":  {"p": "partners: {s: }\ndo: [{scope: s, variables: {n: 0}, retry: {attempts: 2}, do: [" + loop + "]}]"},
		"for a caller": {"p": "uses: [q.yaml]\ndo: [{call: q, retry: {attempts: 2}}]", "q": "partners: {s: }\nvariables: {n: 0}\ndo: [" + loop + "]"},
	} {
		t.Run(name, func(t *testing.T) {
			onEachStore(t, func(t *testing.T, open opener) {
				s := failing("timeout", "", "declined")
				r := open(segno.Config{Partners: s.partners(), Limits: uncached}, f.load(t, "p")...)
				r.wantOutput(r.start(nil), "null")
				wantEqual(t, "the keys", s.keys(), []string{"a", "a", "b", "c", "d"})
			})
		})
	}
}
