// Package source reads the YAML files that users write: processes, tests and bindings. It gives a tree in
// which every node has its position, refuses what YAML would silently misread, and collects every error
// found in a file, by it or by its caller, for one report.
package source

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Limits bound what a file may cost to read. A zero field means its default.
type Limits struct {
	// FileBytes is the size of the file (4 MiB).
	FileBytes int
	// Nodes counts keys, values, lists and maps, with aliases expanded (1 million).
	Nodes int
	// Depth is the nesting of lists and maps, with aliases expanded (256).
	Depth int
}

// OrDefaults returns the limits with each default filled in.
func (l Limits) OrDefaults() Limits {
	return Limits{FileBytes: cmp.Or(l.FileBytes, 4<<20), Nodes: cmp.Or(l.Nodes, 1_000_000), Depth: cmp.Or(l.Depth, 256)}
}

// maxErrors keeps the report on a file that is wrong throughout readable, and quick to make.
const maxErrors = 1000

// File is a YAML file and the errors found in it so far. It is not safe for concurrent use.
type File struct {
	Name string
	// Data is the file as it was given.
	Data []byte
	// Root is nil if nothing could be read, and then there is an error.
	Root *Node

	text  []rune // Data decoded, each line ending in \n
	lines []int  // where each line starts in text
	// unterminated says that the last \n of text is not in Data.
	unterminated bool

	errors   Errors
	recorded map[mistake]bool
	reports  int
	compared int // names compared for suggestions
	// guessed holds, by line, the columns of values that were reported and then guessed at so that reading
	// could go on. Any further error there would be about the guess.
	guessed map[int][]columns
	cursor  cursor
}

type mistake struct {
	pos     Pos
	message string
}

type columns struct{ from, to int }

// Read parses a file. What is wrong with it is recorded for Err; where the writer's meaning is plain, Root
// is built all the same, so that the caller can add the errors that it finds.
func Read(name string, data []byte, limits Limits) *File {
	f := &File{Name: name, Data: data, recorded: map[mistake]bool{}, guessed: map[int][]columns{}}
	limits = limits.OrDefaults()
	if len(data) > limits.FileBytes {
		f.Errorf(f.pos(1, 1), "the file is too large: the limit is %d bytes", limits.FileBytes).Limit = "FileBytes"
		return f
	}
	if !f.decode() {
		return f
	}
	if strings.HasSuffix(strings.ToLower(name), ".bpel") && bytes.Contains(data, []byte("</")) {
		f.Errorf(f.pos(1, 1), "this is WS-BPEL, not YAML").Suggestion = "segno import turns it into YAML"
		return f
	}
	s := scan(f, limits)
	if s.hopeless {
		return f
	}
	if document := f.parse(s); document != nil {
		f.Root = build(f, document, s, limits)
	}
	return f
}

// Errorf records an error. The caller may set its Suggestion.
func (f *File) Errorf(pos Pos, format string, args ...any) *Error {
	f.reports++
	if f.full() || f.isGuessed(pos) {
		return &Error{Pos: pos}
	}
	e := &Error{Pos: pos, Message: printable(shorten(fmt.Sprintf(format, args...), maxMessage))}
	if f.recorded[mistake{pos, e.Message}] {
		return e
	}
	if f.recorded == nil {
		f.recorded = map[mistake]bool{}
	}
	f.recorded[mistake{pos, e.Message}] = true
	if len(f.errors) == maxErrors {
		e.Message = fmt.Sprintf("too many errors: only the first %d are shown", maxErrors)
	}
	if pos.File == f.Name {
		e.SourceLine, e.shift = excerpt(f.line(pos.Line), pos.Col)
	}
	f.errors = append(f.errors, e)
	return e
}

// Include records errors that were found in a file which this one needs, as they are.
func (f *File) Include(errs Errors) {
	for _, e := range errs {
		f.reports++
		if m := (mistake{e.Pos, e.Message}); !f.recorded[m] && !f.full() {
			f.recorded[m] = true
			f.errors = append(f.errors, e)
		}
	}
}

// Reports counts the calls of Errorf, those left out of Err as repeats or consequences too. If it has not
// grown while a part of the file was checked, that part is sound.
func (f *File) Reports() int { return f.reports }

// Err returns the errors recorded so far as Errors, or nil.
func (f *File) Err() error {
	if len(f.errors) == 0 {
		return nil
	}
	sorted := slices.Clone(f.errors)
	slices.SortStableFunc(sorted, func(a, b *Error) int {
		return cmp.Or(cmp.Compare(a.Pos.File, b.Pos.File), cmp.Compare(a.Pos.Line, b.Pos.Line), cmp.Compare(a.Pos.Col, b.Pos.Col))
	})
	return sorted
}

func (f *File) full() bool { return len(f.errors) > maxErrors }

// guess silences further errors from one offset of the text to another, both included.
func (f *File) guess(from, to int) {
	if f.full() {
		return
	}
	first, last := f.posAt(from), f.posAt(to)
	for line := first.Line; line <= last.Line; line++ {
		span := columns{1, len(f.text) + 1}
		if line == first.Line {
			span.from = first.Col
		}
		if line == last.Line {
			span.to = last.Col
		}
		f.guessed[line] = append(f.guessed[line], span)
	}
}

func (f *File) isGuessed(pos Pos) bool {
	return pos.File == f.Name && slices.ContainsFunc(f.guessed[pos.Line], func(c columns) bool {
		return c.from <= pos.Col && pos.Col <= c.to
	})
}
