package segno

import (
	"context"
	"io/fs"
	"maps"
	"math"
	"slices"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr/codec"
	"github.com/segno/segno/store"
)

// Count is the number of instances of one version of a process in one status.
type Count = store.Count

// Processes returns the current version of each process, in the order of their names.
func (e *Engine) Processes() []*Process {
	current := e.catalog.Load().current
	var processes []*Process
	for _, name := range slices.Sorted(maps.Keys(current)) {
		processes = append(processes, current[name].Process)
	}
	return processes
}

// Counts says how many instances there are of each version, in each status. It is quick however many there are.
func (e *Engine) Counts(ctx context.Context) (counts []Count, err error) {
	err = e.view(ctx, func(r store.Reader) (err error) {
		counts, err = r.Counts()
		return err
	})
	return counts, err
}

// Version returns a version of a process, current or not, by its hash.
func (e *Engine) Version(ctx context.Context, hash string) (*Process, error) {
	if d := e.catalog.Load().versions[hash]; d != nil {
		return d.Process, nil
	}
	if p, ok := e.shelf.Load(hash); ok {
		return p.(*Process), nil
	}
	var stored store.Version
	err := e.view(ctx, func(r store.Reader) (err error) {
		stored, err = r.Version(hash)
		return err
	})
	if err != nil {
		return nil, about("version", hash, err)
	}
	p, err := compileVersion(stored)
	if err == nil {
		e.shelf.Store(hash, p)
	}
	return p, about("version", hash, err)
}

// storedFile is one file of a stored version. The first is the process's own.
type storedFile struct{ name, content string }

func codeFiles(c *codec.Coder, files *[]storedFile) {
	codec.List(c, 1, files, func(c *codec.Coder, f *storedFile) {
		codec.String(c, 1, &f.name)
		codec.String(c, 2, &f.content)
	})
	c.End()
}

func bundle(file string, content []byte, others map[string][]byte) []byte {
	files := []storedFile{{file, string(content)}}
	for _, name := range slices.Sorted(maps.Keys(others)) {
		files = append(files, storedFile{name, string(others[name])})
	}
	c := codec.Writer(math.MaxInt)
	codeFiles(c, &files)
	data, _ := c.Bytes()
	return data
}

// storedLimits let through whatever was within the limits of its day.
var storedLimits = source.Limits{FileBytes: 1 << 28, Nodes: 1 << 28, Depth: 10_000}

func unbundle(v store.Version) (files []storedFile, _ error) {
	c := codec.Reader(v.Files)
	if codeFiles(c, &files); c.Err() != nil || len(files) == 0 {
		return nil, codec.ErrDamaged
	}
	return files, nil
}

func compileVersion(v store.Version) (*Process, error) {
	files, err := unbundle(v)
	if err != nil {
		return nil, err
	}
	p, err := dsl.Parse(files[0].name, []byte(files[0].content), dsl.Options{Limits: storedLimits, ReadFile: func(name string) ([]byte, error) {
		for _, f := range files[1:] {
			if f.name == name {
				return []byte(f.content), nil
			}
		}
		return nil, fs.ErrNotExist
	}})
	if err == nil && p.Version != v.Hash {
		return nil, codec.ErrDamaged
	}
	return p, err
}
