package dsl_test

import (
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/source"
)

func FuzzParse(f *testing.F) {
	for _, path := range append(invalidFiles(f), validFiles(f)...) {
		f.Add(readFile(f, path))
	}
	f.Add([]byte(""))
	f.Fuzz(func(t *testing.T, data []byte) {
		process, err := dsl.Parse("fuzz.yaml", data, dsl.Options{})
		found, _ := errors.AsType[source.Errors](err)
		if (process == nil) == (len(found) == 0) {
			t.Fatalf("want a process or errors, got %v and %v", process, err)
		}
		for _, e := range found {
			if e.Pos.Line < 1 || e.Pos.Col < 1 || e.Message == "" {
				t.Errorf("an error without a position or a message: %#v", e)
			}
		}
	})
}

// Most changes to bytes only break the YAML. Moving whole nodes about reaches the later passes.
func TestShuffledProcesses(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	paths := glob(t, "testdata/valid/*.yaml", "testdata/invalid/*.yaml")
	for round := range 2000 {
		f, root := processIn(t, paths[round%len(paths)])
		var keys, values []**source.Node
		var collect func(*source.Node)
		collect = func(n *source.Node) {
			for i, item := range n.Items {
				values = append(values, &n.Items[i])
				collect(item)
			}
			for i, e := range n.Entries {
				keys, values = append(keys, &n.Entries[i].Key), append(values, &n.Entries[i].Value)
				collect(e.Value)
			}
		}
		collect(root)
		for range 1 + random.IntN(3) {
			places := [][]**source.Node{keys, values}[random.IntN(2)]
			*places[random.IntN(len(places))] = clone(*places[random.IntN(len(places))])
		}
		if process := dsl.Compile(f, root, dsl.Options{}); (process == nil) == (f.Err() == nil) {
			t.Fatalf("round %d: want a process or errors, got %v and %v", round, process, f.Err())
		}
	}
}

func clone(n *source.Node) *source.Node {
	c := *n
	c.Items, c.Entries = nil, nil
	for _, item := range n.Items {
		c.Items = append(c.Items, clone(item))
	}
	for _, e := range n.Entries {
		c.Entries = append(c.Entries, source.Entry{Key: e.Key, Value: clone(e.Value)})
	}
	return &c
}
