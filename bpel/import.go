// Package bpel translates a WS-BPEL 2.0 process into Segno's YAML.
// Section numbers in its comments are those of the OASIS Standard of 11 April 2007.
package bpel

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/segno/segno"
	"github.com/segno/segno/bpel/analysis"
	"github.com/segno/segno/bpel/document"
	"github.com/segno/segno/bpel/layout"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/source"
)

// Finding is a mistake in a process, or a warning about it.
type Finding struct {
	analysis.Finding
	// SourceLine is the line of Pos, unless that is too long to show.
	SourceLine string
}

// Result is what came of an import.
type Result struct {
	// YAML is nil unless all findings are warnings.
	YAML     []byte
	Findings []Finding
}

// Import translates a file into YAML that is to be kept in a folder. The error says why the file could not be read.
func Import(loader segno.Loader, file, folder string) (Result, error) {
	data, err := loader.ReadFile(file)
	if err != nil {
		return Result{}, err
	}
	if limit := loader.Limits.OrDefaults().FileBytes; len(data) > limit {
		return Result{}, fmt.Errorf("%s is larger than the limit of %d bytes", file, limit)
	}
	way, err := wayBetween(folder, filepath.Dir(file))
	if err != nil {
		return Result{}, err
	}
	process, err := document.Read(file, data, loader.Options(file).ReadFile)
	if mistakes, ok := errors.AsType[source.Errors](err); ok {
		var result Result
		for _, e := range mistakes {
			result.Findings = append(result.Findings, Finding{Finding: analysis.Finding{Pos: e.Pos, Message: e.Message}})
		}
		return result, nil
	} else if err != nil {
		return Result{}, err
	}

	findings := analysis.Check(process)
	var yaml []byte
	if !slices.ContainsFunc(findings, isMistake) {
		t := newTranslator(process, findings, way, loader.Options(filepath.Join(folder, "process.yaml")))
		yaml, findings = t.translate(), t.findings
	}
	if slices.ContainsFunc(findings, isMistake) {
		yaml = nil
	}
	return Result{yaml, withLines(findings, process.Source())}, nil
}

func isMistake(f analysis.Finding) bool { return !f.Warning }

// wayBetween returns the slash path from one folder to another.
func wayBetween(from, to string) (string, error) {
	from, fromErr := filepath.Abs(from)
	to, toErr := filepath.Abs(to)
	way, err := filepath.Rel(from, to)
	return filepath.ToSlash(way), cmp.Or(fromErr, toErr, err)
}

const longestShownLine = 200

func withLines(findings []analysis.Finding, text string) (all []Finding) {
	slices.SortStableFunc(findings, func(a, b analysis.Finding) int { return cmp.Or(a.Pos.Line-b.Pos.Line, a.Pos.Col-b.Pos.Col) })
	lines := strings.Split(text, "\n")
	for _, f := range slices.Compact(findings) {
		line := ""
		if i := f.Pos.Line - 1; i >= 0 && i < len(lines) && len(lines[i]) <= longestShownLine*utf8.UTFMax {
			line = strings.TrimRight(lines[i], "\r")
		}
		if utf8.RuneCountInString(line) > longestShownLine {
			line = ""
		}
		all = append(all, Finding{f, line})
	}
	return all
}

// translate returns the YAML, and reports whatever check would say of it at the element that it came from.
func (t *translator) translate() []byte {
	yaml, origins := layout.Write(t.process())
	_, err := dsl.Parse("", yaml, t.options)
	mistakes, _ := errors.AsType[source.Errors](err)
	for _, mistake := range mistakes {
		origin := t.root
		if i := mistake.Pos.Line - 1; i >= 0 && i < len(origins) && origins[i] != nil {
			origin = origins[i].(*document.Element)
		}
		if t.Abstract {
			t.warn(origin.Pos, "line %d of the YAML needs work: %s", mistake.Pos.Line, mistake.Message)
		} else {
			t.refuse(origin.Pos, "this cannot be imported: %s", mistake.Message)
		}
	}
	return yaml
}
