package dsl_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/source"
)

func glob(t testing.TB, patterns ...string) []string {
	t.Helper()
	var all []string
	for _, pattern := range patterns {
		found, err := filepath.Glob(pattern)
		if err != nil || len(found) == 0 {
			t.Fatalf("no files match %s: %v", pattern, err)
		}
		all = append(all, found...)
	}
	return all
}

func readFile(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func beside(path string) dsl.Options {
	folder := os.DirFS(filepath.Dir(path))
	return dsl.Options{
		ReadFile: func(name string) ([]byte, error) { return fs.ReadFile(folder, name) },
		Library:  &dsl.Library{ReadFile: os.ReadFile, Options: beside},
	}
}

func invalidFiles(t testing.TB) []string {
	return glob(t, "testdata/invalid/*.yaml", "../testdata/cases/invalid/*.yaml")
}

var marker = regexp.MustCompile(`# error: (.*)$`)

// A line marked "# error: WORDS" has exactly one error, which contains WORDS; "A && B" expects two. No other line has any.
func TestInvalidFiles(t *testing.T) {
	for _, path := range invalidFiles(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			data := readFile(t, path)
			process, err := dsl.Parse(path, data, beside(path))
			found, _ := errors.AsType[source.Errors](err)
			if process != nil || len(found) == 0 {
				t.Fatalf("accepted, or refused without source.Errors: %v", err)
			}
			for i, line := range strings.Split(string(data), "\n") {
				match := marker.FindStringSubmatch(line)
				if match == nil {
					continue
				}
				for words := range strings.SplitSeq(strings.TrimSpace(match[1]), " && ") {
					at := slices.IndexFunc(found, func(e *source.Error) bool {
						return e.Pos.Line == i+1 && strings.Contains(strings.ToLower(e.Message), strings.ToLower(words))
					})
					if at < 0 {
						t.Errorf("line %d has no error with %q", i+1, words)
						continue
					}
					found = slices.Delete(found, at, at+1)
				}
			}
			for _, e := range found {
				t.Errorf("unexpected: %v", e)
			}
		})
	}
}
