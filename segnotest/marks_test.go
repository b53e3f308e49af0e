package segnotest

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/segno/segno/dsl/source"
)

// eachMarked runs check on the files of a folder, with the text after the marker by line. check deletes
// the marks that it finds met.
func eachMarked(t *testing.T, folder, marker string, check func(t *testing.T, file string, marks map[int]string)) {
	files, err := filepath.Glob(filepath.Join("testdata", folder, "*.yaml"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no files in %s: %v", folder, err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			data, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			marks := map[int]string{}
			for i, line := range strings.Split(string(data), "\n") {
				if _, mark, ok := strings.Cut(line, marker); ok {
					marks[i+1] = strings.TrimSpace(mark)
				}
			}
			check(t, file, marks)
			for line, mark := range marks {
				t.Errorf("%s:%d: nothing said %q", file, line, mark)
			}
		})
	}
}

// A mark is the start of "message | expected | actual".
func TestEachCheckCanFail(t *testing.T) {
	eachMarked(t, "fail", "# fails:", func(t *testing.T, file string, marks map[int]string) {
		f, err := Load(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, test := range f.Tests {
			result := f.Play(t.Context(), test)
			if len(result.Failures) == 0 {
				t.Errorf("%s passed", test.Pos)
			}
			for _, failure := range result.Failures {
				said := failure.Message + " | " + failure.Expected + " | " + failure.Actual
				if mark := marks[failure.Pos.Line]; mark == "" || !strings.HasPrefix(said, mark) {
					t.Errorf("%s: %s", failure.Pos, said)
				}
				delete(marks, failure.Pos.Line)
			}
		}
	})
}

func TestMistakesAreReportedAllAtOnce(t *testing.T) {
	eachMarked(t, "invalid", "# error:", func(t *testing.T, file string, marks map[int]string) {
		_, err := Load(file)
		mistakes, _ := errors.AsType[source.Errors](err)
		for _, mistake := range mistakes {
			if mark := marks[mistake.Pos.Line]; mark == "" || !strings.Contains(mistake.Message, mark) {
				t.Error(mistake)
			}
			delete(marks, mistake.Pos.Line)
		}
	})
}
