package dsl_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/source"
)

func validFiles(t testing.TB) []string {
	return glob(t, "testdata/valid/*.yaml", "../testdata/cases/valid/*.yaml", "../testdata/cases/core/*.test.yaml")
}

// processIn reads a process file, or the process written inside a test file.
func processIn(t testing.TB, path string) (*source.File, *source.Node) {
	f := source.Read(path, readFile(t, path), source.Limits{})
	if strings.HasSuffix(path, ".test.yaml") {
		return f, f.Root.Get("process")
	}
	return f, f.Root
}

func TestValidFiles(t *testing.T) {
	for _, path := range validFiles(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			f, root := processIn(t, path)
			if dsl.Compile(f, root, beside(path)) == nil {
				t.Fatal(f.Err())
			}
		})
	}
}
