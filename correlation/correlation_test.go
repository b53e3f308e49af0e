package correlation_test

import (
	"slices"
	"testing"

	"github.com/segno/segno/correlation"
	"github.com/segno/segno/dsl"
)

func TestDifferentPartsMakeDifferentKeys(t *testing.T) {
	seen := map[correlation.Key][]string{correlation.Address("a"): nil}
	for _, parts := range [][]string{
		{"s", "a", "b"}, {"s", "a,b"}, {"s", `a\`, "b"}, {"s", `a\,b`}, {"s=a", "b"}, {"s", "a=b"}, {"s", "", "a"}, {"s", "a", ""}, {"s", "a"},
	} {
		key := correlation.NewKey(parts[0], parts[1:]...)
		if other, ok := seen[key]; ok {
			t.Errorf("%q and %q are both %s", parts, other, key)
		}
		if key.Of(&dsl.CorrelationSet{ID: "s"}) != (parts[0] == "s") {
			t.Errorf("%s is taken for the wrong set", key)
		}
		seen[key] = parts
	}
}

func TestANumberIsFoundHoweverItIsSpelt(t *testing.T) {
	for text, keys := range map[string][]correlation.Key{
		"7.0": {"s=7", "s=7.0"}, "s=70e-1": {"s=7"}, "a,1.50": {"s=a,1.5", "s=a,1.50"}, "s=7.0,a": {"s=7,a"},
	} {
		for _, key := range keys {
			if got := correlation.Spellings("s", text); !slices.Contains(got, key) {
				t.Errorf("%s gives %q, and not %s", text, got, key)
			}
		}
	}
	for _, text := range []string{"007", "other=7.0", "7.01"} {
		if slices.Contains(correlation.Spellings("s", text), "s=7") {
			t.Errorf("%s is taken for s=7", text)
		}
	}
}

func TestRoutes(t *testing.T) {
	start, later := &dsl.Inbound{CreateInstance: true}, &dsl.Inbound{}
	var (
		opens   = &dsl.Operation{Receivers: []*dsl.Inbound{start}}
		convoy  = &dsl.Operation{Receivers: []*dsl.Inbound{start, later}}
		oneWay  = &dsl.Operation{Receivers: []*dsl.Inbound{later}}
		request = &dsl.Operation{Receivers: []*dsl.Inbound{later}, Request: true}
	)
	type s = correlation.Situation
	for name, c := range map[string]struct {
		situation s
		route     correlation.Route
		reason    string
	}{
		"a start":                     {s{Operation: opens}, correlation.ToNewInstance, ""},
		"a second start":              {s{Operation: opens, Holder: true}, correlation.ToRefusal, "duplicate"},
		"the other of two starts":     {s{Operation: opens, Holder: true, Awaited: true}, correlation.ToHolder, ""},
		"an addressed start":          {s{Operation: opens, Addressed: true}, correlation.ToRefusal, "noInstance"},
		"a start of an old version":   {s{Operation: opens, Retired: true}, correlation.ToRefusal, "noInstance"},
		"a convoy's next":             {s{Operation: convoy, Holder: true}, correlation.ToHolder, ""},
		"a convoy's leftover":         {s{Operation: convoy, Leftover: true}, correlation.ToNewInstance, ""},
		"an early message":            {s{Operation: oneWay}, correlation.ToAwaitHolder, ""},
		"an early request":            {s{Operation: request}, correlation.ToRefusal, "noInstance"},
		"a leftover":                  {s{Operation: oneWay, Leftover: true}, correlation.ToDead, "noInstance"},
		"a leftover request":          {s{Operation: request, Leftover: true}, correlation.ToRefusal, "noInstance"},
		"an accepted start, too late": {s{Operation: opens, Holder: true, Leftover: true}, correlation.ToDead, "duplicate"},
	} {
		route, fault := correlation.Decide(c.situation)
		reason := ""
		if fault != nil {
			reason = fault.Name
		}
		if route != c.route || reason != c.reason {
			t.Errorf("%s: got %d %q, want %d %q", name, route, reason, c.route, c.reason)
		}
	}
}
