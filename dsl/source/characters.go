package source

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// yaml.v3 ends lines at three characters that YAML 1.2 and editors take for text, and may drop a fourth.
// They pass through it as noncharacters, which Unicode sets aside for such use. So does the filler that
// keeps columns true where a mask is shorter than its text.
const filler = "\uFDD4"

var (
	hide   = strings.NewReplacer("\u0085", "\uFDD0", "\u2028", "\uFDD1", "\u2029", "\uFDD2", "\uFEFF", "\uFDD3")
	unhide = strings.NewReplacer("\uFDD0", "\u0085", "\uFDD1", "\u2028", "\uFDD2", "\u2029", "\uFDD3", "\uFEFF", filler, "")
)

// maskEscapes rewrites, in a quoted scalar, the two escapes of JSON that yaml.v3 lacks: \/ and surrogate pairs.
func (s *scanner) maskEscapes(start, end int) {
	if s.text[start] != '"' {
		return
	}
	for i := start; i < end; i++ {
		if s.text[i] != '\\' {
			continue
		}
		mask := ""
		if s.at(i+1) == '/' {
			mask = filler + "/"
		} else if r, ok := s.surrogatePair(i); ok {
			mask = fmt.Sprintf(`\U%08X`, r) + filler + filler
		}
		s.hidden = s.hidden || mask != ""
		i += max(copy(s.masked[i:], []rune(mask))-1, 1)
	}
}

// surrogatePair reads two \u escapes that make one character.
func (f *File) surrogatePair(offset int) (rune, bool) {
	const size = len(`\uD83D`)
	if offset+2*size > len(f.text) || !f.has(offset, `\u`) || !f.has(offset+size, `\u`) {
		return 0, false
	}
	high, _ := strconv.ParseUint(string(f.text[offset+2:offset+size]), 16, 16)
	low, _ := strconv.ParseUint(string(f.text[offset+size+2:offset+2*size]), 16, 16)
	r := utf16.DecodeRune(rune(high), rune(low))
	return r, r != unicode.ReplacementChar
}
