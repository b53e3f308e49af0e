// Package segnotest runs test files: it plays each test on the real engine, with a virtual clock and
// stand-ins for all partners, and checks what happened against what the test expects.
package segnotest

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/expr"
)

// File is a checked test file. Its tests may be played at the same time.
type File struct {
	Name string
	// It tests either a Process or a Decision.
	Process  *segno.Process
	Decision *segno.Decision
	Tests    []*Test
	// Source is the file as it is written, and Loader what read it.
	Source *source.Node
	Loader Loader

	zone   *time.Location
	always []condition
	limits limits
}

// Test is one test of a file.
type Test struct {
	Name string
	Pos  source.Pos
	// Source is the test as it is written.
	Source *source.Node
	// Unexplored is true if it says explore: false.
	Unexplored bool

	now, input *value
	// partners is by PARTNER.OP.
	partners map[string]script
	// people has the groups of each person, and is nil if the test names nobody.
	people map[string][]string
	// steps ends with the test's own expect, if it has one.
	steps  []step
	always []condition
}

// value is data in a test. It is computed when it is needed, so now() is the virtual time. A nil one was omitted.
type value struct {
	pos      source.Pos
	template *expr.Template
	// mistaken is true if an error has been reported in it.
	mistaken bool
}

// script is the answers of one operation of a stand-in.
type script struct {
	pos     source.Pos
	answers []dsl.Answer
	// written is one answer, or the list of them.
	written *source.Node
}

// step is something that a test does. An error fails the test at that step.
type step interface {
	position() source.Pos
	// checks reports whether the step says what must hold.
	checks() bool
	take(*player) error
}

type (
	sendStep struct {
		refusable
		// process is empty if the message is published.
		process, operation, instance string
		with                         *value
	}
	advanceStep struct {
		located
		by *value
	}
)

type located struct{ pos source.Pos }

func (l located) position() source.Pos { return l.pos }

func (located) checks() bool { return false }

// Find returns the test files (*.test.yaml, *.test.yml) under a folder, sorted, without looking in hidden
// folders. Given a file, it returns that file.
func Find(path string) ([]string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return []string{path}, nil
	}
	var files []string
	// The separator makes the walk enter a root that is a symbolic link.
	root := filepath.Clean(path) + string(filepath.Separator)
	err = filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || file == root:
			return err
		case entry.IsDir() && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case !entry.IsDir() && (strings.HasSuffix(file, ".test.yaml") || strings.HasSuffix(file, ".test.yml")):
			files = append(files, file)
		}
		return nil
	})
	slices.Sort(files)
	return files, err
}
