package docs_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode"
)

// root is the repository, from this package's folder.
const root = ".."

// page is as much of a Markdown file as the tests look at.
type page struct {
	// name is its slash path from the root.
	name   string
	blocks []block
	// prose has the lines outside fenced blocks.
	prose []line
}

// block is a fenced block, at the line of its opening fence.
type block struct {
	line     int
	language string
	text     string
}

type line struct {
	number int
	text   string
}

// row is a row of a table, with the cells of that table's header.
type row struct {
	line          int
	header, cells []string
}

var (
	fence    = regexp.MustCompile("^( *)(```+|~~~+) *(\\S*)")
	codeSpan = regexp.MustCompile("`[^`]+`")
	heading  = regexp.MustCompile(`^#+ +(.*)`)
)

func pages(t *testing.T) []*page {
	t.Helper()
	var all []*page
	for _, pattern := range []string{"*.md", "docs/*.md", "samples/*.md"} {
		files, err := filepath.Glob(filepath.Join(root, pattern))
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range files {
			all = append(all, readPage(t, strings.TrimPrefix(filepath.ToSlash(file), root+"/")))
		}
	}
	return all
}

func readPage(t *testing.T, name string) *page {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(root, name))
	if err != nil {
		t.Fatal(err)
	}
	p := &page{name: name}
	var open *block
	var indent, marks string
	for i, text := range strings.Split(strings.ReplaceAll(string(data), "\r\n", "\n"), "\n") {
		switch match := fence.FindStringSubmatch(text); {
		case open == nil && match == nil:
			p.prose = append(p.prose, line{i + 1, text})
		case open == nil:
			open, indent, marks = &block{line: i + 1, language: match[3]}, match[1], match[2]
		case strings.TrimSpace(text) == marks:
			p.blocks, open = append(p.blocks, *open), nil
		default:
			open.text += strings.TrimPrefix(text, indent) + "\n"
		}
	}
	if open != nil {
		t.Fatalf("%s: the block is never closed", p.at(open.line))
	}
	return p
}

func (p *page) at(line int) string { return fmt.Sprintf("%s:%d", p.name, line) }

func (p *page) rows() []row {
	var rows []row
	var header []string
	for _, l := range p.prose {
		switch {
		case !strings.HasPrefix(l.text, "|"):
			header = nil
		case header == nil:
			header = cells(l.text)
		case !strings.HasPrefix(l.text, "|-"):
			rows = append(rows, row{l.number, header, cells(l.text)})
		}
	}
	return rows
}

func cells(text string) []string {
	parts := strings.Split(strings.ReplaceAll(text, `\|`, "\x00"), "|")
	parts = parts[1 : len(parts)-1]
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(strings.TrimSpace(part), "\x00", "|")
	}
	return parts
}

// anchors returns the fragments by which GitHub links to the page's headings.
func (p *page) anchors() []string {
	var anchors []string
	for _, l := range p.prose {
		if match := heading.FindStringSubmatch(l.text); match != nil {
			anchors = append(anchors, strings.Map(anchorRune, match[1]))
		}
	}
	return anchors
}

func anchorRune(r rune) rune {
	switch {
	case r == ' ':
		return '-'
	case r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r):
		return unicode.ToLower(r)
	}
	return -1
}
