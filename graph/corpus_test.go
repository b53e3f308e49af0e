package graph

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/internal/generate"
)

func parse(t testing.TB, yaml string) *dsl.Process {
	t.Helper()
	p, err := dsl.Parse("p.yaml", []byte(yaml), dsl.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// processIn returns the valid process that a file is or that a test file holds, or nil.
func processIn(t testing.TB, path string) *dsl.Process {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	f := source.Read(path, data, source.Limits{})
	root := f.Root
	if root != nil && strings.HasSuffix(path, ".test.yaml") {
		root = root.Get("process")
	}
	if root == nil || root.Get("do") == nil {
		return nil
	}
	return dsl.Compile(f, root, dsl.Options{ReadFile: func(name string) ([]byte, error) {
		return os.ReadFile(filepath.Join(filepath.Dir(path), name))
	}})
}

// eachProcess checks every sample, every valid process of the test data, and some generated ones.
func eachProcess(t *testing.T, generated uint64, check func(*testing.T, *dsl.Process)) {
	for _, folder := range []string{"testdata", "../samples", "../testdata", "../dsl/testdata/valid"} {
		found := 0
		err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
			if filepath.Ext(path) == ".yaml" && !strings.Contains(path, "invalid") {
				if p := processIn(t, path); p != nil {
					found++
					t.Run(path, func(t *testing.T) { check(t, p) })
				}
			}
			return err
		})
		if err != nil || found == 0 {
			t.Fatalf("%s has %d processes: %v", folder, found, err)
		}
	}
	for seed := range generated {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			check(t, parse(t, generate.NewProcess(rand.New(rand.NewPCG(seed, 0))).YAML))
		})
	}
}

// tangle is a flow of so many branches of so many steps, each of which comes after one of an earlier row.
func tangle(branches, steps int) string {
	r := rand.New(rand.NewPCG(1, 0))
	var b strings.Builder
	b.WriteString("segno: 1\nprocess: tangle\ndo:\n  - flow:\n")
	for branch := range branches {
		b.WriteString("      - sequence:\n")
		for step := range steps {
			fmt.Fprintf(&b, "          - {log: step, name: b%ds%d", branch, step)
			if step > 0 {
				fmt.Fprintf(&b, ", after: b%ds%d", r.IntN(branches), step-1)
			}
			b.WriteString("}\n")
		}
	}
	return b.String()
}
