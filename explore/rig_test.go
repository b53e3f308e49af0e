package explore

import (
	"cmp"
	"runtime/debug"
	"testing"
	"time"

	"github.com/segno/segno/segnotest"
)

// TestMain collects garbage as seldom as segno explore does.
func TestMain(m *testing.M) {
	debug.SetGCPercent(800)
	m.Run()
}

func load(t testing.TB, name string) *segnotest.File {
	t.Helper()
	file, err := segnotest.Load(name)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func explored(t testing.TB, file *segnotest.File, test *segnotest.Test, o Options) *Result {
	t.Helper()
	// A busy machine must not cut a search short.
	o.MaxTime = cmp.Or(o.MaxTime, time.Hour)
	result, err := Test(t.Context(), file, test, o)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func parse(t *testing.T, text string) *segnotest.File {
	t.Helper()
	file, err := segnotest.Loader{}.Parse("testdata/case.test.yaml", []byte(text))
	must(t, err)
	return file
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func verdictOf(r *Result) string {
	if r.Bad != nil {
		return r.Bad.Report()
	}
	return cmp.Or(r.CutShort, "passes")
}
