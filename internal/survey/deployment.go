package survey

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/decision"
	"github.com/segno/segno/dsl/source"
)

// Deployment is what an engine is given to run.
type Deployment struct {
	// Processes and Decisions have those that were found and all that they use, each once.
	Processes []*segno.Process
	Decisions []*decision.Table
	Bindings  segno.Bindings
	Sources   []*dsl.Source
	People    []*dsl.Person
}

// Deploy reads the processes and tables that Check would find. Their bindings are in the file bind or, if that is empty,
// in the bindings.yaml beside each. The error is a Report.
func Deploy(paths []string, bind string, limits source.Limits) (Deployment, error) {
	s := newSurvey(limits)
	s.onlyProcesses = true
	s.paths(paths)
	if len(s.processes) == 0 && s.Clean() {
		s.note(strings.Join(paths, ", "), errors.New("there is no process to serve"))
	}
	files := map[string]segno.Bindings{}
	own := map[*segno.Process]segno.Bindings{}
	named := map[string]*segno.Process{}
	for _, p := range s.processes {
		f := source.Read(p.File, p.Source, limits)
		if first := named[p.Name]; first != nil {
			f.Errorf(f.Root.Get("process").Pos, "the process %s is also in %s", p.Name, first.File).Suggestion = "rename one, or serve only one of them"
		}
		named[p.Name] = p
		if own[p] = s.bindingsOf(p, bind, files); own[p] != nil {
			ReportUnbound(f, p, own[p])
		}
		s.note(p.File, f.Err())
	}
	s.checkTableNames()
	if s.Clean() {
		s.checkServedSources()
	}
	if !s.Clean() {
		return Deployment{}, s.Report
	}
	// Those of a single file also serve the instances of a process that has been removed.
	d := Deployment{Processes: s.processes, Decisions: s.tables, Bindings: own[s.processes[0]], Sources: s.allSources(), People: s.allPeople()}
	if len(files) > 1 {
		d.Bindings = apart(own)
	}
	return d, nil
}

func (s *survey) checkTableNames() {
	named := map[string]*decision.Table{}
	for _, t := range s.tables {
		if first := named[t.Name]; first != nil {
			f := source.Read(t.File, t.Source, s.loader.Limits)
			f.Errorf(t.Pos, "the decision table %s is also in %s", t.Name, first.File).Suggestion = "rename one, or serve only one of them"
			s.note(t.File, f.Err())
		}
		named[t.Name] = t
	}
}

// bindingsOf returns nil if their file is broken. It reads each file once.
func (s *survey) bindingsOf(p *segno.Process, bind string, files map[string]segno.Bindings) segno.Bindings {
	name := bind
	if bind == "" {
		name = filepath.Join(filepath.Dir(p.File), "bindings.yaml")
	}
	bindings, read := files[absolute(name)]
	if !read {
		data, err := s.loader.ReadFile(name)
		switch {
		case err == nil:
			bindings, err = s.readBindings(source.Read(name, data, s.loader.Limits), false)
		case bind == "" && errors.Is(err, fs.ErrNotExist):
			bindings, err = segno.Bindings{}, nil
		}
		s.note(name, err)
		files[absolute(name)] = bindings
	}
	return bindings
}

// ReportUnbound records in a process's file each partner that is invoked and has no binding.
func ReportUnbound(f *source.File, p *segno.Process, bindings segno.Bindings) {
	for name, partner := range p.Partners {
		if len(partner.Operations) == 0 || partner.Binding != nil || bindings[name] != nil || bindings[p.Name+"/"+name] != nil {
			continue
		}
		problem := f.Errorf(partner.Pos, "the partner %s is not bound", name)
		problem.Suggestion = fmt.Sprintf("bind it with {http: URL} or {mock: {%s: {reply: VALUE}}}: here, in bindings.yaml beside this file, or with --bind", partner.Operations[0])
		if near, ok := source.Nearest(name, slices.Sorted(maps.Keys(bindings))); ok && p.Partners[near] == nil {
			problem.Suggestion = fmt.Sprintf("%s binds %s: is that a misspelling?", bindings[near].Pos.File, near)
		}
	}
}

// apart binds each process by itself, so that none of them reaches the partner of another folder.
func apart(own map[*segno.Process]segno.Bindings) segno.Bindings {
	all := segno.Bindings{}
	for p, bindings := range own {
		for name, binding := range bindings {
			if strings.HasPrefix(name, p.Name+"/") {
				all[name] = binding
			} else if own := p.Name + "/" + name; bindings[own] == nil {
				all[own] = binding
			}
		}
	}
	return all
}
