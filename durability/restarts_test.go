package durability_test

import (
	"path/filepath"
	"testing"

	"github.com/segno/segno"
	"github.com/segno/segno/segnotest"
	"github.com/segno/segno/store"
	"github.com/segno/segno/store/sqlite"
)

// TestARestartAfterEveryStepChangesNothing plays every test file on SQLite, with no instance kept in memory.
func TestARestartAfterEveryStepChangesNothing(t *testing.T) {
	t.Parallel()
	for _, folder := range []string{"../testdata/cases/core", "../testdata/cases/business", "../interp/testdata", "../samples"} {
		names, err := segnotest.Find(folder)
		if err != nil || len(names) == 0 {
			t.Fatalf("no test files under %s: %v", folder, err)
		}
		for _, name := range names {
			t.Run(filepath.Base(name), func(t *testing.T) {
				t.Parallel()
				file, err := segnotest.Loader{Engine: segno.Limits{CachedInstances: -1}}.Load(name)
				must(t, err)
				if file.Process == nil || file.Process.Microflow {
					t.Skip("a decision table and a microflow have nothing in the store to go on from")
				}
				for _, test := range file.Tests {
					t.Run(test.Name, func(t *testing.T) { playWithRestarts(t, file, test) })
				}
			})
		}
	}
}

func playWithRestarts(t *testing.T, file *segnotest.File, test *segnotest.Test) {
	path, opened := storeFile(t), 0
	result := file.PlayWithRestarts(t.Context(), test, func() (store.Store, error) {
		opened++
		return sqlite.Open(path)
	})
	if len(result.Failures) > 0 {
		t.Fatalf("\n%s", result.Report())
	}
	if opened < 3 {
		t.Errorf("the store was opened only %d times", opened)
	}
	want(t, "the activities reached", result.Reached, file.Play(t.Context(), test).Reached)
}
