package source

import (
	"slices"
	"strings"
	"unicode"
)

const (
	cutByComment = `" #" starts a comment in YAML, which cuts this value short: put it in quotes`
	colonInValue = `an unquoted value cannot hold ": ": put it in quotes, or start a new line if this is a key`
)

// plain scans an unquoted scalar, and repairs it if YAML would end it before its writer did.
func (s *scanner) plain() {
	start, end := s.next, s.plainEnd(s.next)
	stop := s.skipBlanks(end)
	c := s.at(stop)
	hole, bracket := s.leftOpen(start, end)
	whole := end
	extend := func() bool {
		var closed bool
		whole, closed = s.meantEnd(start)
		return closed && whole > stop
	}
	switch {
	case s.has(stop, "#${"):
		s.repairWhole(stop, cutByComment)
	case s.flow > 0 && c == '{' && s.at(stop-1) == '$':
		s.repairWhole(stop-1, "YAML cannot read an unquoted ${…} inside {} or []: put the value in quotes")
	case hole && c == '#' && extend():
		s.repair(stop, whole, cutByComment)
	case hole && c == ':' && extend():
		s.repair(stop, whole, `YAML cannot read an unquoted ${…} that holds ": ": put the value in quotes`)
	case s.flow > 0 && (strings.ContainsRune("[{?", c) || c == ',' && bracket) && extend():
		s.repair(stop, whole, `inside {} or [], YAML ends an unquoted value at "`+string(c)+`": put it in quotes`)
	case c == ':' && s.keyTaken && !slices.Contains(s.text[start:end], '\n') && s.flow == 0:
		// With lines under it, this may be a map that was begun on its parent's line.
		s.hopeless = s.hopeless || s.blockFollows(stop)
		s.repairByGuess(stop, colonInValue)
	default:
		s.moveTo(max(end, start+1))
	}
}

// blockFollows says whether the line after that of an offset is indented as part of the same value.
func (s *scanner) blockFollows(offset int) bool {
	next := s.lineEnd(offset) + 1
	spaces := s.spaces(next)
	return spaces > s.indent() && !isSpace(s.at(next+spaces)) && s.at(next+spaces) != '#'
}

// leftOpen says whether a stretch of text ends within a ${…}, and whether within parentheses.
func (s *scanner) leftOpen(start, end int) (hole, parenthesis bool) {
	braces, parentheses := 0, 0
	var quote rune
	for i := start; i < end; i++ {
		switch c := s.text[i]; {
		case quote != 0 && c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case braces > 0 && isQuote(c):
			quote = c
		case c == '{' && (braces > 0 || s.opensHole(i)):
			braces++
		case c == '}' && braces > 0:
			braces--
		case c == '(':
			parentheses++
		case c == ')' && parentheses > 0:
			parentheses--
		}
	}
	return braces > 0, parentheses > 0
}

func (s *scanner) opensHole(brace int) bool { return s.at(brace-1) == '$' && s.at(brace-2) != '$' }

func isQuote(c rune) bool { return c == '"' || c == '\'' || c == '`' }

// meantEnd returns where the writer of an unquoted value meant it to end, taking brackets and strings as an
// expression would. If a bracket is never closed, there is no such place.
func (s *scanner) meantEnd(start int) (end int, closed bool) {
	if start < s.unclosedUntil {
		return start, false
	}
	var open []rune
	ternary := false
	end = start
	for i := start; i < len(s.text); i++ {
		c := s.text[i]
		ends := len(open) == 0 && i > start
		switch {
		case c == '\n' && len(open) > 0 && s.continues(i+1):
		case c == '\n' && len(open) > 0, s.flow > 0 && len(open) > 0 && strings.ContainsRune("]}", c) && !slices.Contains(open[max(len(open)-8, 0):], c):
			s.unclosedUntil = i
			return start, false
		case c == '\n',
			ends && c == '#' && isBlank(s.at(i-1)) && !s.has(i, "#${"),
			ends && s.flow > 0 && strings.ContainsRune(",]}", c),
			ends && c == ':' && isSpace(s.at(i+1)) && !s.keyTaken && !ternary:
			return end, true
		case c == '?' && len(open) == 0:
			ternary = ternary || isBlank(s.at(i-1)) && isBlank(s.at(i+1))
		case strings.ContainsRune("([{", c):
			open = append(open, rune(")]}"[strings.IndexRune("([{", c)]))
		case strings.ContainsRune(")]}", c):
			for j := len(open) - 1; j >= max(len(open)-8, 0); j-- {
				if open[j] == c {
					open = open[:j]
					break
				}
			}
		case isQuote(c) && !unicode.IsLetter(s.at(i-1)) && s.at(i-1) != '\\':
			i = s.stringEnd(i)
		}
		if !isSpace(c) {
			end = i + 1
		}
	}
	return end, len(open) == 0
}

// continues says whether a line can be the rest of a bracket that was opened above it.
func (s *scanner) continues(line int) bool {
	spaces := s.spaces(line)
	return line < len(s.text) && (spaces > s.indent() || strings.ContainsRune(")]}", s.at(line+spaces)))
}

// stringEnd returns the offset of the quote that closes a string on its line, or else that of the opening one.
func (s *scanner) stringEnd(opening int) int {
	for i := opening + 1; s.text[i] != '\n'; i++ {
		if s.text[i] == s.text[opening] && s.text[i-1] != '\\' {
			return i
		}
	}
	return opening
}

// repair reports a trap at an offset, and has the value from next to end read as if it were in quotes.
func (s *scanner) repair(offset, end int, message string) {
	start := s.next
	end = max(end, start+1)
	lines := strings.Split(string(s.text[start:end]), "\n")
	for i, line := range lines {
		lines[i] = strings.Trim(line, " \t")
	}
	text := strings.Join(lines, " ")
	s.Errorf(s.posAt(offset), "%s", message).Suggestion = "write " + inQuotes(text)
	s.meant[start] = text
	s.blank(start, end)
	s.masked[start] = 'x'
	s.moveTo(end)
}

// repairWhole is repair up to where the value was meant to end.
func (s *scanner) repairWhole(offset int, message string) {
	start := s.next
	end, closed := s.meantEnd(start)
	if !closed {
		end = s.lineEnd(start)
	}
	s.repair(offset, end, message)
	if !closed {
		s.guess(start, end)
		if s.flow > 0 { // there is no telling which of the line's brackets are YAML's
			s.hopeless, s.next = true, len(s.text)
		}
	}
}

// repairByGuess is repairWhole for a value whose meaning is not certain enough to check it further.
func (s *scanner) repairByGuess(offset int, message string) {
	start := s.next
	s.repairWhole(offset, message)
	s.guess(start, s.next)
}

// inQuotes writes text as a quoted YAML scalar.
func inQuotes(text string) string {
	text = shorten(text, maxQuoted)
	if !strings.ContainsAny(text, `"\`) {
		return `"` + text + `"`
	}
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}

func (s *scanner) comment() {
	const message = `YAML takes "#${" for a comment, and drops it: put the value in quotes, or a space after the # of a comment`
	start := s.next
	if s.has(start, "#${") && s.flow > 0 && s.at(s.lastEnd-1) == ':' {
		s.repairByGuess(start, message)
		return
	}
	if s.has(start, "#${") {
		s.Errorf(s.posAt(start), message)
		if s.lastEnd > s.lineStart {
			s.guess(s.lastEnd, start)
		}
	}
	s.next = s.lineEnd(start)
}

// tag reports a tag. Most are a negation, and so the start of a value; the rest stand before one.
func (s *scanner) tag() {
	const message = `YAML takes a leading "!" for a tag, and drops it: put the value in quotes`
	start, end := s.next, s.next
	for !isSpace(s.at(end)) && (s.flow == 0 || !strings.ContainsRune(",]}", s.at(end))) {
		end++
	}
	after := s.skipBlanks(end)
	if !s.tagsWhatFollows(after) {
		s.repairByGuess(start, message)
		if s.at(s.skipBlanks(s.next)) == ':' && after < s.next {
			s.meant[start] = string(s.text[after:s.next]) // a key keeps its name
		}
		return
	}
	s.Errorf(s.posAt(start), "YAML's tags are not supported: remove %s, or put the value in quotes", shorten(string(s.text[start:end]), maxQuoted))
	s.guess(start, after)
	s.blank(start, end)
	s.next = end
}

// tagsWhatFollows says whether the ! at next was meant as the tag of a value at or below an offset.
func (s *scanner) tagsWhatFollows(offset int) bool {
	switch s.at(offset) {
	case '\n', '#':
		return s.nodeFollows(offset)
	case '[', '{':
		return true
	case '&', '|':
		return s.at(offset+1) != s.at(offset)
	case '>':
		return s.flow == 0 && s.blockFollows(offset)
	}
	return s.keyTaken && s.has(s.next, "!!") && isAnchorCharacter(s.at(offset))
}

// nodeFollows says whether a value that has nothing more on the line of an offset goes on below it.
func (s *scanner) nodeFollows(offset int) bool {
	line := s.lineEnd(offset) + 1
	for line < len(s.text) && strings.ContainsRune("\n#", s.at(s.skipBlanks(line))) {
		line = s.lineEnd(line) + 1
	}
	spaces := s.spaces(line)
	return s.flow == 0 && line < len(s.text) && (spaces > s.indent() || s.keyTaken && spaces == s.indent() && s.has(line+spaces, "- "))
}

// reserved reports a value that starts with a character to which YAML gives a meaning.
func (s *scanner) reserved() {
	s.repairByGuess(s.next, `an unquoted value cannot start with "`+string(s.at(s.next))+`": put it in quotes`)
}

func (s *scanner) anchorOrAlias() {
	end := s.next + 1
	for isAnchorCharacter(s.at(end)) {
		end++
	}
	name := string(s.text[s.next+1 : end])
	switch {
	case name == "" || !isSpace(s.at(end)) && !strings.ContainsRune(":,]}", s.at(end)):
		s.reserved()
	case s.at(s.next) == '&':
		s.anchors[name] = true
		s.next = end
	case s.anchors[name]:
		s.next = end
	default:
		name = shorten(name, maxQuoted)
		s.repairByGuess(s.next, "the alias *"+name+" has no anchor &"+name+" before it; if it is text, put it in quotes")
	}
}

func isAnchorCharacter(c rune) bool {
	return c == '_' || c == '-' || c < unicode.MaxASCII && (unicode.IsLetter(c) || unicode.IsDigit(c))
}

// quoted scans a quoted scalar, and reports one that is not the whole value, such as "a" in b.
func (s *scanner) quoted() {
	start, end := s.next, s.quotedEnd(s.next)
	after := s.skipBlanks(max(end, 0))
	switch whole := strings.ContainsRune("\n#:", s.at(after)) || s.flow > 0 && strings.ContainsRune(",]}", s.at(after)); {
	case end < 0, !whole && slices.Contains(s.text[start:end], '\n'):
		s.Errorf(s.posAt(start), "this quote is not closed")
		s.hopeless, s.next = true, len(s.text)
	case !whole && s.flow == 0:
		s.repairByGuess(after, "the value goes on after its closing quote: put all of it in quotes of the other kind")
	default:
		s.maskEscapes(start, end)
		s.moveTo(end)
	}
}
