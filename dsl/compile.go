package dsl

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"

	"github.com/segno/segno/dsl/decision"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/dsl/xmlfile"
)

// Options are what a process needs from its surroundings in order to compile.
type Options struct {
	Limits source.Limits
	// ReadFile reads a file that the process uses, by its slash path from the process's folder.
	// Without it a process can use no other file.
	ReadFile func(path string) ([]byte, error)
	// XML, if set, is shown each XML Schema and stylesheet. A version that was checked before needs none.
	XML XMLChecker
	// Library, if set, reads what stands under uses. A version that was checked before needs none.
	Library *Library
}

// Parse checks and compiles a process file. The error is source.Errors, with every mistake in the file.
func Parse(name string, data []byte, o Options) (*Process, error) {
	f := source.Read(name, data, o.Limits)
	if p := Compile(f, f.Root, o); p != nil {
		return p, nil
	}
	return nil, f.Err()
}

// Compile checks and compiles the process at root, which is all or part of f.
// It records mistakes in f, those of the files that it uses too, and returns nil if f then has any.
func Compile(f *source.File, root *source.Node, o Options) *Process {
	var p *Process
	if o.Library != nil {
		p = o.Library.compile(f, root, o)
	} else {
		p = compileAlone(f, root, o).process
	}
	if f.Err() != nil {
		return nil
	}
	return p
}

// compileAlone does all that needs no file under uses.
func compileAlone(f *source.File, root *source.Node, o Options) *compiler {
	c := &compiler{
		file:    f,
		options: o,
		process: &Process{File: f.Name, Source: f.Data, Files: map[string][]byte{}, Sheets: map[string]*xmlfile.Sheet{}},
		written: map[*Activity]*fields{},
		lost:    lost{words: map[string]bool{}, variables: map[string]bool{}},
		effort:  suggestionEffort,
	}
	if root == nil {
		if f.Err() == nil {
			c.errorf(source.Pos{File: f.Name, Line: 1, Col: 1}, "the file is empty: a process needs segno, process and do")
		}
		return c
	}
	if decision.Is(root) && root.Get("do") == nil {
		c.errorf(root.Pos, "this is a decision table, not a process").Suggestion = "list it under uses of a process, which evaluates it with decide"
	} else if c.parse(root) {
		c.resolve()
		c.check()
		c.process.Version = version(c.process)
	}
	return c
}

// compiler is what the passes share. Each pass goes on after a mistake, so that all are reported at once.
type compiler struct {
	file    *source.File
	options Options
	process *Process
	effort  int

	// Set by parse.

	// written has the map that each activity came from. That of a case, an arm or a handler stands under its Do.
	written map[*Activity]*fields
	// last has, by ID, the highest ID inside each activity.
	last []int
	lost lost

	// Set by resolve.

	named map[string][]*Activity
	// declared has the operations under operations, and inbounds the map that each receiver came from.
	declared  map[*Operation]*fields
	inbounds  map[*Inbound]*fields
	receivers []*Inbound
	sets      []*writtenSet
	links     []*writtenLink
	// linksBroken is true if some link could not be made, so that the order of activities is not fully known.
	linksBroken bool
	// usesBroken is true if something under uses is refused, so that it is no news if a process or a table is missing.
	usesBroken bool

	// uncompensating has the fault handlers that would drop the undo of a child, if there is one. Set by checkUndo.
	uncompensating []*Catch
}

// check applies the rules that need the whole resolved process.
func (c *compiler) check() {
	c.checkLinkBoundaries()
	order := c.orderActivities()
	if c.checkCycles(order) {
		c.checkStarts(order)
	}
	c.checkStartSets()
	c.checkHandlerActivities()
	c.checkCatches()
	c.checkUndo()
	c.checkIsolation()
	c.checkScopeNames()
	c.checkOperations()
	c.checkAddressing()
	c.checkKeys()
	c.checkAtomicScopes()
	c.checkMicroflow()
}

func (c *compiler) errorf(pos source.Pos, format string, args ...any) *source.Error {
	return c.file.Errorf(pos, format, args...)
}

func version(p *Process) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%d:%s", len(p.Source), p.Source)
	for _, path := range slices.Sorted(maps.Keys(p.Files)) {
		fmt.Fprintf(hash, "%d:%s%d:%s", len(path), path, len(p.Files[path]), p.Files[path])
	}
	return hex.EncodeToString(hash.Sum(nil))
}
