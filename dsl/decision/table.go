// Package decision reads, checks and evaluates decision tables: YAML files of rules, with DMN's hit policies.
//
// The values that an input's cells name cut all values into numbered places, and each cell becomes a set of
// places. Evaluating and checking then compare only those numbers, and so cannot disagree.
package decision

import (
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

// Table is a checked decision table. It is safe for concurrent use.
type Table struct {
	Name, Description string
	// Pos is where Name is written.
	Pos source.Pos
	// File is the name of the file, Source its content, and Version a hash of that content.
	File    string
	Source  []byte
	Version string

	policy string
	// aggregate is empty, or what collect makes of its list.
	aggregate string
	constants map[string]expr.Value
	inputs    []*input
	rules     []*rule
	// fallback is the default, or nil.
	fallback *expr.Template
}

// The hit policies.
const (
	unique  = "unique"
	first   = "first"
	collect = "collect"
)

type rule struct {
	// row counts from 1.
	row  int
	name string
	pos  source.Pos
	// cells and condition, which may be nil, must both hold.
	cells     box
	condition *expr.Program
	then      *expr.Template
}

// Is reports whether the YAML at root is meant as a table, and not as a process or as the tests of a table.
func Is(root *source.Node) bool {
	if root.Get("process") != nil || root.Get("tests") != nil {
		return false
	}
	return root.Get("decision") != nil || root.Get("rules") != nil
}

// Parse checks and compiles a table's file. The error is source.Errors, with every mistake in the file.
func Parse(name string, data []byte, limits source.Limits) (*Table, error) {
	f := source.Read(name, data, limits)
	if t := Compile(f, f.Root); t != nil {
		return t, nil
	}
	return nil, f.Err()
}
