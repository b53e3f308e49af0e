package runs

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/segno/segno/server/api"
)

// paired checks that the steps lead through both, and counts those that are the same.
func paired(t *testing.T, a, b []int) (same int) {
	t.Helper()
	x, y := 0, 0
	for _, step := range align(a, b) {
		if step == Same {
			if same++; a[x] != b[y] {
				t.Fatalf("%v and %v: %d is paired with %d", a, b, x, y)
			}
		}
		if step != OnlyRight {
			x++
		}
		if step != OnlyLeft {
			y++
		}
	}
	if x != len(a) || y != len(b) {
		t.Fatalf("%v and %v: the steps end at %d and %d", a, b, x, y)
	}
	return same
}

func TestAlignmentIsALongestCommonSubsequence(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func(most int) []int {
		w := make([]int, random.IntN(most))
		for i := range w {
			w[i] = random.IntN(4)
		}
		return w
	}
	for range 3000 {
		a, b := word(14), word(14)
		row := make([]int, len(b)+1)
		for _, x := range a {
			for j, diagonal := 0, 0; j < len(b); j++ {
				best := max(row[j], row[j+1])
				if x == b[j] {
					best = diagonal + 1
				}
				diagonal, row[j+1] = row[j+1], best
			}
		}
		if got := paired(t, a, b); got != row[len(b)] {
			t.Fatalf("%v and %v: %d are paired, want %d", a, b, got, row[len(b)])
		}
	}
	// Past the horizon it is still an alignment.
	paired(t, word(20*horizon), word(20*horizon))
	paired(t, make([]int, 3*horizon), nil)
}

func read(t *testing.T, entries string) []api.Entry {
	t.Helper()
	found, err := Read([]byte(`{"entries": [` + entries + `]}`))
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestCompare(t *testing.T) {
	run := func(n int, value, last string) []api.Entry {
		return read(t, fmt.Sprintf(`
			{"kind": "started", "activity": "a%[1]d", "minor": true},
			{"kind": "waiting", "activity": "wait", "value": "203%[1]d", "line": %[1]d, "time": "203%[1]d-01-01T00:00:00Z"},
			{"kind": "spawned", "activity": "call", "text": "%[1]d", "value": %s},
			{"kind": %q, "trace": %[3]q}`, n, value, last))
	}
	long := strings.Repeat("x", 200)
	left := run(1, `{"a": [1, 12345678901234567890], "b": {}, "c": "`+long+`1", "same": null}`, "faulted")
	right := run(2, `{"same": null, "a": [1, 12345678901234567891, null], "b": [], "c": "`+long+`2"}`, "ended")
	got, _ := json.Marshal(Compare(left, right, false))
	want := `{"differences":3,"rows":[{"change":"same"},{"change":"changed","details":[` +
		`{"path":"value.a[1]","left":"12345678901234567890","right":"12345678901234567891"},{"path":"value.a[2]","left":"","right":"null"},` +
		`{"path":"value.b","left":"{}","right":"[]"},{"path":"value.c","left":"…` + long[:40] + `1\"","right":"…` + long[:40] + `2\""}]},` +
		`{"change":"left","left":"faulted"},{"change":"right","right":"ended"}]}`
	if string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if got := Compare(left, right, true).Differences; got != 5 {
		t.Errorf("with the minor entries there are %d differences", got)
	}
}

func TestRead(t *testing.T) {
	const saved = "{\r\n\"entries\": [{\"kind\": \"logged\", \"trace\": \"é\"}]}\r\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(saved)
	for _, file := range []string{saved, "\ufeff" + saved, wide} {
		if entries, err := Read([]byte(file)); err != nil || len(entries) != 1 || entries[0].Trace != "é" {
			t.Errorf("%q: got %v, %v", file, entries, err)
		}
	}
	for file, want := range map[string]string{
		"": "broken", saved[:20]: "broken at byte 20", "[]": "list of entries", "null": "list of entries",
		`{"entries": [{}]}`: "list of entries", `{"entries": [], "next": "99"}`: "only one page",
	} {
		if _, err := Read([]byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", file, err, want)
		}
	}
}
