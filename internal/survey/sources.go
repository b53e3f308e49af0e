package survey

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/sources"
)

// bindingsFile is one that has no mistakes of its own. Its sources are checked once all processes are read.
type bindingsFile struct {
	*source.File
	sources []*dsl.Source
	people  []*dsl.Person
	// named is true if it was given by itself, and so perhaps without the processes that it is for.
	named bool
}

func (s *survey) readBindings(f *source.File, named bool) (segno.Bindings, error) {
	read, err := dsl.ParseBindings(f.Name, f.Data, s.loader.Limits)
	if err != nil {
		return nil, err
	}
	s.bindings = append(s.bindings, bindingsFile{f, read.Sources, read.People, named})
	return read.Partners, nil
}

func (s *survey) allSources() (all []*dsl.Source) {
	for _, f := range s.bindings {
		all = append(all, f.sources...)
	}
	return all
}

func (s *survey) allPeople() (all []*dsl.Person) {
	for _, f := range s.bindings {
		all = append(all, f.people...)
	}
	return all
}

// checkServedSources checks the sources of all files together, as they will run.
func (s *survey) checkServedSources() { s.noteSources(sources.Check(s.allSources(), s.processes)) }

// checkSources checks each file's sources by themselves, since two folders may never be served together.
func (s *survey) checkSources() {
	for _, f := range s.bindings {
		beside := slices.DeleteFunc(slices.Clone(s.processes), func(p *segno.Process) bool { return filepath.Dir(p.File) != filepath.Dir(f.Name) })
		mistakes := sources.Check(f.sources, append(beside, s.processes...))
		if f.named || s.brokenProcess || len(s.processes) == 0 {
			mistakes = slices.DeleteFunc(mistakes, func(e *source.Error) bool {
				return slices.ContainsFunc(f.sources, func(from *dsl.Source) bool { return from.ToPos == e.Pos && !s.hasProcessOf(from) })
			})
		}
		s.noteSources(mistakes)
	}
}

func (s *survey) hasProcessOf(from *dsl.Source) bool {
	return slices.ContainsFunc(s.processes, func(p *segno.Process) bool { return strings.HasPrefix(from.To+".", p.Name+".") })
}

// noteSources records mistakes, each with its line of its file.
func (s *survey) noteSources(mistakes source.Errors) {
	for _, f := range s.bindings {
		for _, e := range mistakes {
			if e.Pos.File == f.Name {
				f.Errorf(e.Pos, "%s", e.Message).Suggestion = e.Suggestion
			}
		}
		s.note(f.Name, f.Err())
	}
}
