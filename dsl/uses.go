package dsl

import (
	"github.com/segno/segno/dsl/decision"
	"github.com/segno/segno/dsl/source"
)

// Use is an entry of uses. It has either a Process or a Table, or neither if the process was compiled without a Library.
type Use struct {
	// Path is the slash path from the folder of the process that has the entry.
	Path    string
	Pos     source.Pos
	Process *Process
	Table   *decision.Table
}

// Used returns all that p uses, directly or not, each once and without p itself.
// Unless they use each other, a process comes after those that it uses.
func (p *Process) Used() (processes []*Process, tables []*decision.Table) {
	seen := map[any]bool{p: true}
	var visit func(*Process)
	visit = func(user *Process) {
		for _, use := range user.Uses {
			switch {
			case use.Table != nil && !seen[use.Table]:
				seen[use.Table] = true
				tables = append(tables, use.Table)
			case use.Process != nil && !seen[use.Process]:
				seen[use.Process] = true
				visit(use.Process)
				processes = append(processes, use.Process)
			}
		}
	}
	visit(p)
	return processes, tables
}
