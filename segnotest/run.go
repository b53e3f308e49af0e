package segnotest

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/segno/segno/dsl/source"
)

// Run runs test files, or all those under folders, with a subtest for each file and in that one for each
// test. A path that has no test file is a failure.
func Run(t *testing.T, files ...string) {
	t.Helper()
	if len(files) == 0 {
		t.Error("segnotest.Run needs a test file or a folder")
	}
	for _, path := range files {
		found, err := Find(path)
		if err != nil {
			t.Error(err)
		} else if len(found) == 0 {
			t.Errorf("there is no *.test.yaml under %s", path)
		}
		for _, file := range found {
			t.Run(filepath.Base(file), func(t *testing.T) { runFile(t, file) })
		}
	}
}

func runFile(t *testing.T, file string) {
	f, err := Load(file)
	if mistakes, ok := errors.AsType[source.Errors](err); ok {
		var report strings.Builder
		mistakes.Render(&report, false)
		t.Fatalf("\n%s", &report)
	} else if err != nil {
		t.Fatal(err)
	}
	for _, test := range f.Tests {
		t.Run(test.Name, func(t *testing.T) {
			if result := f.Play(t.Context(), test); len(result.Failures) > 0 {
				t.Errorf("\n%s", result.Report())
			}
		})
	}
}
