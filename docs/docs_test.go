// Package docs_test holds the documentation to the code: it runs every example, and follows every link.
package docs_test

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/segno/segno"
	"github.com/segno/segno/dsl/decision"
	"github.com/segno/segno/dsl/source"
	"github.com/segno/segno/segnotest"
)

var fileComment = regexp.MustCompile(`^(?:#|<!--) ([\w.-]+\.(?:ya?ml|wsdl))(?: -->)?\n`)

// fileName is the name by which a page's later blocks refer to this one: that in a comment on its first line.
func (b block) fileName() string {
	if match := fileComment.FindStringSubmatch(b.text); match != nil {
		return match[1]
	}
	return "example.yaml"
}

// TestYAMLExamples plays each block that is a test file, and checks each that is a process, a table or a bindings file.
func TestYAMLExamples(t *testing.T) {
	for _, p := range pages(t) {
		folder := t.TempDir()
		for _, b := range p.blocks {
			isYAML := b.language == "yaml" || b.language == "yml"
			if !isYAML && !fileComment.MatchString(b.text) {
				continue
			}
			// The blank lines make a position in the file the same as in the page.
			file, text := filepath.Join(folder, b.fileName()), []byte(strings.Repeat("\n", b.line)+b.text)
			if err := os.WriteFile(file, text, 0o600); err != nil {
				t.Fatal(err)
			}
			if isYAML {
				t.Run(p.name+":"+strconv.Itoa(b.line), func(t *testing.T) { tryYAML(t, file, text) })
			}
		}
	}
}

func tryYAML(t *testing.T, file string, text []byte) {
	f := source.Read(file, text, source.Limits{})
	err := f.Err()
	switch {
	case err != nil:
	case f.Root.Get("tests") != nil:
		segnotest.Run(t, file)
	case decision.Is(f.Root):
		_, err = decision.Parse(file, text, source.Limits{})
	case f.Root.Get("segno") != nil:
		_, err = segno.Load(file)
	case f.Root.Get("partners") != nil || f.Root.Get("sources") != nil || f.Root.Get("people") != nil:
		_, err = segno.LoadBindings(file)
	default:
		t.Error("this block cannot be tested: make it a whole test file, process, decision table or bindings file")
	}
	if err != nil {
		t.Error(err)
	}
}

var link = regexp.MustCompile(`\]\(([^)\s]+)\)`)

func TestLinks(t *testing.T) {
	for _, p := range pages(t) {
		for _, l := range p.prose {
			for _, match := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(l.text, ""), -1) {
				if target := match[1]; !strings.Contains(target, ":") && !p.leadsSomewhere(t, target) {
					t.Errorf("%s: the link to %s is broken", p.at(l.number), target)
				}
			}
		}
	}
}

func (p *page) leadsSomewhere(t *testing.T, target string) bool {
	file, anchor, _ := strings.Cut(target, "#")
	name := p.name
	if file != "" {
		name = path.Join(path.Dir(p.name), file)
	}
	if _, err := os.Stat(filepath.Join(root, name)); err != nil {
		return false
	}
	return anchor == "" || path.Ext(name) != ".md" || slices.Contains(readPage(t, name).anchors(), anchor)
}

// TestTablesAreWhole catches a bar in a cell that should have been escaped.
func TestTablesAreWhole(t *testing.T) {
	for _, p := range pages(t) {
		for _, r := range p.rows() {
			if len(r.cells) != len(r.header) {
				t.Errorf("%s: the row has %d cells, and its header %d", p.at(r.line), len(r.cells), len(r.header))
			}
		}
	}
}
