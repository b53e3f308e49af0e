package source

import (
	"slices"
	"strings"
)

// scanner walks a file token by token before yaml.v3 does, to see what that library hides or stops at: tags,
// comments, and unquoted values that YAML cuts short. It reports each, and masks it with characters that
// YAML reads without trouble, one for one, so that a single parse gives the whole tree in true positions.
type scanner struct {
	*File
	limits Limits
	masked []rune
	// meant has the text of each masked scalar, by its offset.
	meant map[int]string
	// hopeless is set after an error that leaves the file's structure unknown.
	hopeless bool
	// hidden says that scalars come back from yaml.v3 with characters to unhide.
	hidden bool

	next      int   // the offset to scan
	lineStart int   // the offset of next's line
	lastEnd   int   // where the last token ended
	indents   []int // the columns of the open block lists and maps
	flow      int   // how many [ and { are open
	keyMay    bool  // a key may start here
	keyCol    int   // the column of the last token that may be a key
	keyTaken  bool  // a colon has followed the last key, so what comes now is its value
	nodes     int
	anchors   map[string]bool
	// unclosedUntil is how far a search for a closing bracket went in vain; none is repeated before there.
	unclosedUntil int
}

func scan(f *File, limits Limits) *scanner {
	s := &scanner{File: f, limits: limits, masked: slices.Clone(f.text), meant: map[int]string{}, keyMay: true, anchors: map[string]bool{}}
	for s.skipToToken(); s.next < len(s.text); s.skipToToken() {
		start := s.next
		if !s.pasted() {
			s.token()
			s.lastEnd = s.next
		}
		// build counts exactly; these counts are never too high, and spare the parse.
		switch {
		case len(s.indents)+s.flow > limits.Depth:
			f.tooDeep(f.posAt(start), limits)
		case s.nodes > limits.Nodes:
			f.tooManyNodes(f.posAt(start), limits)
		case !f.full():
			continue
		}
		s.hopeless = true
		break
	}
	return s
}

// indent is the column of the innermost open block, or -1.
func (s *scanner) indent() int {
	if len(s.indents) == 0 {
		return -1
	}
	return s.indents[len(s.indents)-1]
}

func (s *scanner) openBlock(col int) {
	if s.flow == 0 && col > s.indent() {
		s.indents = append(s.indents, col)
	}
}

// moveTo goes forward to an offset, which may be on a later line.
func (s *scanner) moveTo(offset int) {
	for ; s.next < min(offset, len(s.text)); s.next++ {
		if s.text[s.next] == '\n' {
			s.lineStart = s.next + 1
		}
	}
}

// blank masks text with spaces.
func (s *scanner) blank(from, to int) {
	for i := from; i < to; i++ {
		if s.text[i] != '\n' {
			s.masked[i] = ' '
		}
	}
}

func (s *scanner) skipToToken() {
	for s.next < len(s.text) {
		switch c := s.text[s.next]; {
		case isBlank(c):
			end := s.skipBlanks(s.next)
			tab := slices.Index(s.text[s.next:end], '\t')
			if tab >= 0 && s.next == s.lineStart && s.flow == 0 && s.at(end) != '\n' && s.at(end) != '#' {
				s.Errorf(s.posAt(s.next+tab), tabMessage)
				s.hopeless = true
			}
			s.blank(s.next, end) // yaml.v3 refuses tabs even where YAML allows them
			s.next = end
		case c == '\n':
			s.moveTo(s.next + 1)
			s.keyMay = s.keyMay || s.flow == 0
		case c == '#':
			s.comment()
		default:
			return
		}
	}
}

// tokenFrom returns the offset of the first token that yaml.v3 meets from an offset on.
func (s *scanner) tokenFrom(offset int) int {
	for ; offset < len(s.masked); offset++ {
		if c := s.masked[offset]; c == '#' {
			offset = s.lineEnd(offset)
		} else if !isSpace(c) {
			break
		}
	}
	return offset
}

const tabMessage = "this line is indented with a tab, which YAML does not allow: use spaces"

func (s *scanner) token() {
	c, col := s.text[s.next], s.next-s.lineStart
	for s.flow == 0 && s.indent() > col {
		s.indents = s.indents[:len(s.indents)-1]
	}
	alone := isSpace(s.at(s.next + 1))
	switch {
	case col == 0 && c == '%':
		end := s.lineEnd(s.next)
		if s.has(s.next, "%YAML 1.2") { // yaml.v3 knows only 1.1
			s.masked[s.next+len("%YAML 1.")] = '1'
		}
		s.next = end
	case s.isDocumentMark(s.next):
		s.indents, s.keyMay = nil, false
		s.next += len("---")
	case c == ']' || c == '}':
		s.flow, s.keyMay = max(s.flow-1, 0), false
		s.next++
	case c == ',':
		s.keyMay = true
		s.next++
	case c == '-' && alone, c == '?' && (alone || s.flow > 0):
		s.openBlock(col)
		s.keyMay = c == '-' || s.flow == 0
		s.next++
	case c == ':' && (alone || s.flow > 0):
		if s.keyMay { // the value of an explicit ? key
			s.openBlock(col)
		} else {
			s.openBlock(s.keyCol)
		}
		s.keyMay = s.keyMay && s.flow == 0
		s.keyTaken = true
		s.next++
	default:
		if s.keyMay {
			s.keyTaken = false
			if s.flow == 0 {
				s.keyCol = col
			}
		}
		s.keyMay = false
		s.node(c)
	}
}

func (s *scanner) node(c rune) {
	if c != '&' && c != '!' {
		s.nodes++
	}
	switch {
	case c == '[' || c == '{':
		s.flow++
		s.keyMay = true
		s.next++
	case c == '&' || c == '*':
		s.anchorOrAlias()
	case c == '!':
		s.tag()
	case c == '"' || c == '\'':
		s.quoted()
	case (c == '|' || c == '>') && s.flow == 0:
		s.block()
	case strings.ContainsRune("@`%|>", c):
		s.reserved()
	default:
		s.plain()
	}
}

func (s *scanner) isDocumentMark(offset int) bool {
	return (offset == 0 || s.at(offset-1) == '\n') && (s.has(offset, "---") || s.has(offset, "...")) && isSpace(s.at(offset+3))
}

// spaces counts the spaces from an offset.
func (s *scanner) spaces(offset int) int {
	n := 0
	for s.at(offset+n) == ' ' {
		n++
	}
	return n
}

// plainEnd returns where YAML ends the unquoted scalar that starts at an offset.
func (s *scanner) plainEnd(offset int) int {
	end := offset
	for offset < len(s.text) {
		switch c := s.text[offset]; {
		case c == '\n':
			offset++
			if s.at(s.skipBlanks(offset)) != '\n' && (s.flow == 0 && s.spaces(offset) <= s.indent() || s.isDocumentMark(offset)) {
				return end
			}
			s.blank(offset, s.skipBlanks(offset))
			offset = s.skipBlanks(offset)
		case isBlank(c):
			offset++
		case c == '#' && offset > end, c == ':' && isSpace(s.at(offset+1)), s.flow > 0 && strings.ContainsRune(",?[]{}", c):
			return end
		default:
			offset++
			end = offset
		}
	}
	return end
}

// quotedEnd returns the offset after the quote that closes the one at an offset, or -1.
func (s *scanner) quotedEnd(offset int) int {
	quote := s.text[offset]
	for i := offset + 1; i < len(s.text); i++ {
		switch c := s.text[i]; {
		case quote == '"' && c == '\\', quote == '\'' && s.has(i, "''"):
			i++
		case c == quote:
			return i + 1
		}
	}
	return -1
}

// block passes over a | or > scalar.
func (s *scanner) block() {
	header, indent := s.next+1, 0
	for ; strings.ContainsRune("+-123456789", s.at(header)); header++ {
		if c := s.at(header); c != '+' && c != '-' {
			indent = max(s.indent(), 0) + int(c-'0')
		}
	}
	header = s.skipBlanks(header)
	if c := s.at(header); c != '#' && c != '\n' {
		s.reserved()
		return
	}
	if s.next = header; s.at(header) == '#' {
		s.comment()
	}
	for least := max(s.indent()+1, 1); s.next+1 < len(s.text); {
		line := s.next + 1
		spaces := s.spaces(line)
		if indent == 0 {
			least = max(least, spaces)
		}
		if s.at(line+spaces) != '\n' {
			if indent == 0 {
				indent = least
			}
			if spaces < indent {
				return
			}
		}
		s.moveTo(s.lineEnd(line))
	}
}
