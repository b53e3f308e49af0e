// Package survey finds Segno's files under some paths and checks each as what it is: a process, a decision
// table, a test file or bindings. It is what `segno check` does, and how `segno serve` finds its processes.
package survey

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/decision"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/segnotest"
)

// Report is what a check found.
type Report struct {
	// Files counts those that were checked.
	Files int
	// Mistakes has each once, though a process may be reached by its tests too.
	Mistakes source.Errors
	// Unchecked has the paths that could not be read or hold nothing to check.
	Unchecked []*fs.PathError
}

// Clean is true if nothing is wrong.
func (r Report) Clean() bool { return len(r.Mistakes)+len(r.Unchecked) == 0 }

// Error has a line for each thing that is wrong.
func (r Report) Error() string {
	var lines []string
	for _, e := range r.Mistakes {
		lines = append(lines, e.Pos.String()+": "+e.Message)
	}
	for _, err := range r.Unchecked {
		lines = append(lines, err.Path+": "+err.Err.Error())
	}
	return strings.Join(lines, "\n")
}

var errNothing = errors.New("there is no process, decision table, test file or bindings.yaml in this folder")

type survey struct {
	Report
	loader   segno.Loader
	library  *dsl.Library
	checked  map[string]bool
	reported map[mistake]bool
	// onlyProcesses passes over test files and bindings.
	onlyProcesses bool
	processes     []*segno.Process
	tables        []*decision.Table
	// found has those processes and tables.
	found map[any]bool
	// brokenProcess is true if some process is missing from those, for its mistakes.
	brokenProcess bool
	bindings      []bindingsFile
}

func newSurvey(limits source.Limits) *survey {
	loader := segno.Loader{Limits: limits}
	return &survey{
		loader: loader, library: loader.Library(), checked: map[string]bool{}, reported: map[mistake]bool{},
		found: map[any]bool{},
	}
}

type mistake struct {
	pos     source.Pos
	message string
}

// Check checks files, and the files in folders and all below them. In a folder it passes over what is hidden,
// and YAML that is plainly not Segno's.
func Check(paths []string, limits source.Limits) Report {
	s := newSurvey(limits)
	s.paths(paths)
	s.checkSources()
	return s.Report
}

func (s *survey) paths(paths []string) {
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil {
			s.note(path, err)
		} else if !info.IsDir() {
			s.file(path, true)
		} else if !s.folder(path) && !s.onlyProcesses {
			s.note(path, errNothing)
		}
	}
	s.addUsed()
}

// addUsed adds the processes and tables that lie outside the paths, and were checked with those that use them.
func (s *survey) addUsed() {
	for i := 0; i < len(s.processes); i++ {
		for _, use := range s.processes[i].Uses {
			if p := use.Process; p != nil && s.addProcess(p) {
				s.count(p.File)
			} else if t := use.Table; t != nil && s.addTable(t) {
				s.count(t.File)
			}
		}
	}
}

func (s *survey) count(name string) {
	if !s.checked[absolute(name)] {
		s.checked[absolute(name)] = true
		s.Files++
	}
}

// addProcess reports whether the process is new.
func (s *survey) addProcess(p *segno.Process) bool {
	if s.found[p] {
		return false
	}
	s.processes, s.found[p] = append(s.processes, p), true
	return true
}

// addTable reports whether the table is new.
func (s *survey) addTable(t *decision.Table) bool {
	if s.found[t] {
		return false
	}
	s.tables, s.found[t] = append(s.tables, t), true
	return true
}

// folder reports whether it found anything to check, or anything that it could not read.
func (s *survey) folder(path string) (found bool) {
	entries, err := os.ReadDir(path)
	s.note(path, err)
	found = err != nil
	for _, entry := range entries {
		name := filepath.Join(path, entry.Name())
		switch {
		case strings.HasPrefix(entry.Name(), "."):
		case entry.IsDir():
			found = s.folder(name) || found
		case isYAML(name):
			// Opening a pipe would wait for ever. A broken link is reported when it is read.
			if info, err := os.Stat(name); err != nil || info.Mode().IsRegular() {
				found = s.file(name, false) || found
			}
		}
	}
	return found
}

// file checks a file, unless it is foreign. A named one that shows no kind is taken for a process.
func (s *survey) file(name string, named bool) (found bool) {
	if s.checked[absolute(name)] {
		return true
	}
	data, err := s.loader.ReadFile(name)
	if err != nil {
		s.note(name, err)
		return true
	}
	f := source.Read(name, data, s.loader.Limits)
	kind := KindOf(f)
	if !named && (kind == Foreign || kind == Bindings && !isBindingsName(name)) || s.onlyProcesses && (kind == Tests || kind == Bindings) {
		return false
	}
	s.count(name)
	s.note(name, s.check(f, kind, named))
	return true
}

func (s *survey) check(f *source.File, kind Kind, named bool) (err error) {
	switch kind {
	case Tests:
		_, err = segnotest.Loader{Files: s.loader.Limits}.Load(f.Name)
	case Bindings:
		_, err = s.readBindings(f, named)
	case Decision:
		if t := s.library.Table(f); t != nil {
			s.addTable(t)
		}
		err = f.Err()
	default:
		options := s.loader.Options(f.Name)
		options.Library = s.library
		if p := dsl.Compile(f, f.Root, options); p != nil {
			s.addProcess(p)
		} else {
			s.brokenProcess = true
		}
		err = f.Err()
	}
	return err
}

// note records the outcome of reading or checking a path.
func (s *survey) note(path string, err error) {
	mistakes, ok := errors.AsType[source.Errors](err)
	if !ok && err != nil {
		unread, ok := errors.AsType[*fs.PathError](err)
		if !ok {
			unread = &fs.PathError{Op: "check", Path: path, Err: err}
		}
		s.Unchecked = append(s.Unchecked, unread)
	}
	for _, e := range mistakes {
		m := mistake{e.Pos, e.Message}
		if m.pos.File = absolute(m.pos.File); !s.reported[m] {
			s.reported[m] = true
			s.Mistakes = append(s.Mistakes, e)
		}
	}
}

func absolute(name string) string {
	if full, err := filepath.Abs(name); err == nil {
		return full
	}
	return name
}
