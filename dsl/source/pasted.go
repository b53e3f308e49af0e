package source

import (
	"strings"
	"unicode"
)

// isFalseSpace reports whether a character looks like a space but is text to YAML, as a no-break space is.
func isFalseSpace(r rune) bool { return r != ' ' && unicode.Is(unicode.Zs, r) }

// pasted reports what comes along when YAML is copied from a web page, if that is next, and takes it
// for what it looks like. It returns true if there is no longer a token here.
func (s *scanner) pasted() bool {
	start := s.next
	switch {
	case start == s.lineStart && s.has(start, "```"):
		s.Errorf(s.posAt(start), "this line is a Markdown code fence, not YAML").Suggestion = "remove it"
		s.next = s.lineEnd(start)
		s.blank(start, s.next)
		return true
	case isFalseSpace(s.at(start)) && s.lastEnd <= s.lineStart:
		s.falseSpaces(start, "in the indentation")
		return true
	case !s.keyMay:
	case s.at(start) == '-' && isFalseSpace(s.at(start+1)):
		s.falseSpaces(start+1, `after "-"`)
	default:
		end := start
		for c := s.at(end); unicode.IsLetter(c) || unicode.IsDigit(c) || strings.ContainsRune("_-.$", c); c = s.at(end) {
			end++
		}
		if end > start && s.at(end) == ':' && isFalseSpace(s.at(end+1)) {
			s.falseSpaces(end+1, `after ":"`)
		}
	}
	return false
}

// falseSpaces reports a run of them, and makes spaces of it.
func (s *scanner) falseSpaces(offset int, where string) {
	name := "a special space"
	if s.text[offset] == '\u00A0' {
		name = "a no-break space"
	}
	s.Errorf(s.posAt(offset), "there is %s (U+%04X) %s, which YAML reads as text", name, s.text[offset], where).
		Suggestion = "type a plain space in its place, or put the text in quotes"
	for ; isFalseSpace(s.at(offset)) || s.at(offset) == ' '; offset++ {
		s.text[offset], s.masked[offset] = ' ', ' '
	}
}
