package segno_test

import (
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
