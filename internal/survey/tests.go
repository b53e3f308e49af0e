package survey

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/segnotest"
)

// TestFiles returns the test files that paths name or hold, each once. A path that gives none is an error.
func TestFiles(paths []string, limits source.Limits) ([]string, error) {
	var files []string
	seen := map[string]bool{}
	for _, path := range paths {
		found, err := testFilesAt(path, limits)
		if err != nil {
			return nil, err
		}
		for _, name := range found {
			if !seen[absolute(name)] {
				seen[absolute(name)] = true
				files = append(files, name)
			}
		}
	}
	return files, nil
}

func testFilesAt(path string, limits source.Limits) ([]string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		found, err := segnotest.Find(path)
		if err == nil && len(found) == 0 {
			err = fmt.Errorf("%s: there is no test file (*.test.yaml) in this folder", path)
		}
		return found, err
	}
	if !info.Mode().IsRegular() {
		// A pipe can be read only once.
		return []string{path}, nil
	}
	data, err := segno.Loader{Limits: limits}.ReadFile(path)
	kind := KindOf(source.Read(path, data, limits))
	if err != nil || kind != Process && kind != Decision {
		return []string{path}, nil //nolint:nilerr // It is counted as a file that does not load.
	}
	what, otherwise := "a process", fmt.Sprintf(", or run it with 'segno run %s'", path)
	if kind == Decision {
		what, otherwise = "a decision table", ""
	}
	tests := strings.TrimSuffix(path, filepath.Ext(path)) + ".test.yaml"
	if _, err := os.Stat(tests); err != nil {
		return nil, fmt.Errorf("%s is %s, not a test file; write its tests in %s%s", path, what, tests, otherwise)
	}
	return nil, fmt.Errorf("%s is %s, not a test file; did you mean 'segno test %s'?", path, what, tests)
}
