package source

import (
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Pos is a place in a file. Lines and columns count from 1, and columns count characters.
type Pos struct {
	File      string
	Line, Col int
}

func (p Pos) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Col) }

func (f *File) pos(line, col int) Pos { return Pos{File: f.Name, Line: line, Col: col} }

// posAt is the position of an offset in the text. The end of the text is on its last line.
func (f *File) posAt(offset int) Pos {
	offset = min(offset, len(f.text)-1)
	line := sort.SearchInts(f.lines, offset+1)
	return f.pos(line, offset-f.lines[line-1]+1)
}

func (f *File) offsetOf(line, col int) int {
	if line > len(f.lines) {
		return len(f.text) - 1
	}
	return min(f.lines[line-1]+col-1, len(f.text)-1)
}

// line returns a line without its ending, or nil if there is no such line.
func (f *File) line(number int) []rune {
	switch {
	case number < 1 || number > len(f.lines):
		return nil
	case number == len(f.lines):
		return f.text[f.lines[number-1] : len(f.text)-1]
	}
	return f.text[f.lines[number-1] : f.lines[number]-1]
}

// at is the character at an offset, or 0 outside the text.
func (f *File) at(offset int) rune {
	if offset < 0 || offset >= len(f.text) {
		return 0
	}
	return f.text[offset]
}

func (f *File) has(offset int, prefix string) bool {
	for i, r := range prefix {
		if f.at(offset+i) != r {
			return false
		}
	}
	return true
}

func (f *File) lineEnd(offset int) int {
	if offset >= len(f.text) {
		return len(f.text)
	}
	return offset + slices.Index(f.text[offset:], '\n')
}

func (f *File) skipBlanks(offset int) int {
	for isBlank(f.at(offset)) {
		offset++
	}
	return offset
}

func isBlank(r rune) bool { return r == ' ' || r == '\t' }

func isSpace(r rune) bool { return isBlank(r) || r == '\n' || r == '\r' || r == 0 }

// cursor is where PosIn last stopped, so that many errors in one long scalar take one pass over it.
type cursor struct {
	node       *Node
	text, file int
}

// PosIn returns the position of a byte of a scalar's text. Folding and indentation change only the white
// space of a scalar, so its other characters are matched one for one with those in the file.
func (f *File) PosIn(n *Node, offset int) Pos {
	if n.Text == "" || n.Pos.File != f.Name || n.Pos.Line < 1 || len(f.text) == 0 {
		return n.Pos
	}
	offset = min(max(offset, 0), len(n.Text))
	for offset < len(n.Text) && offset > 0 && !utf8.RuneStart(n.Text[offset]) {
		offset--
	}
	c := f.cursor
	if c.node != n || c.text > offset {
		c = cursor{node: n, file: f.offsetOf(n.Pos.Line, n.Pos.Col)}
		switch n.style {
		case '"', '\'':
			c.file++
		case '|':
			c.file = f.lineEnd(c.file) + 1
		}
	}
	for _, r := range n.Text[c.text:offset] {
		if !isSpace(r) {
			_, c.file = f.nextVisible(c.file, n.style)
		}
	}
	c.text = offset
	f.cursor = c
	if r, size := utf8.DecodeRuneInString(n.Text[offset:]); size > 0 && !isSpace(r) {
		start, _ := f.nextVisible(c.file, n.style)
		return f.posAt(start)
	}
	return f.posAt(c.file)
}

// nextVisible finds the next character of a scalar that is not white space, however it is escaped.
func (f *File) nextVisible(offset int, style rune) (start, end int) {
	for offset < len(f.text) {
		r, size := f.text[offset], 1
		switch {
		case style == '\'' && r == '\'':
			size = 2
		case style == '"' && r == '\\':
			r, size = f.escape(offset)
		}
		if !isSpace(r) {
			return offset, offset + size
		}
		offset += size
	}
	return offset, offset
}

// escape measures the escape at an offset, and gives a character that is white space if its own is.
func (f *File) escape(offset int) (r rune, size int) {
	letter := f.at(offset + 1)
	if i := strings.IndexRune("xuU", letter); i >= 0 {
		size = min(2+2<<i, len(f.text)-offset)
		code, _ := strconv.ParseInt(string(f.text[offset+2:offset+size]), 16, 32)
		if _, ok := f.surrogatePair(offset); ok {
			size *= 2
		}
		return rune(code), size
	}
	if strings.ContainsRune("tnr0", letter) {
		return ' ', 2
	}
	return letter, 2
}
