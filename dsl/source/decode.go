package source

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var lineEndings = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// decode turns Data into text and lines, and reports the characters that YAML does not allow, one a line.
// It returns false if the file is not text at all.
func (f *File) decode() bool {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), f.Data)
	if err != nil {
		f.Errorf(f.pos(1, 1), "the file cannot be read as text (%v): save it as UTF-8", err)
		return false
	}
	if bytes.IndexByte(data[:min(len(data), 4)], 0) >= 0 || bytes.IndexByte(data, 0) >= 0 && !utf8.Valid(data) {
		f.Errorf(f.pos(1, 1), "the file is binary, UTF-32, or UTF-16 without a byte order mark: save it as UTF-8")
		return false
	}
	text := strings.TrimLeft(lineEndings.Replace(string(data)), "\uFEFF")
	if !strings.HasSuffix(text, "\n") {
		text += "\n"
		f.unterminated = true
	}
	f.text = make([]rune, 0, utf8.RuneCountInString(text))
	for line := range strings.Lines(text) {
		f.lines = append(f.lines, len(f.text))
		for _, r := range line {
			f.text = append(f.text, r)
		}
		f.checkCharacters(line)
	}
	for i, r := range f.text {
		if !allowed(r) {
			f.text[i] = utf8.RuneError
		}
	}
	return true
}

// checkCharacters checks the line that was last added to the text.
func (f *File) checkCharacters(line string) {
	col := 0
	for i, r := range line {
		col++
		switch pos := f.pos(len(f.lines), col); {
		case r == utf8.RuneError && !strings.HasPrefix(line[i:], "\uFFFD"):
			f.Errorf(pos, "the byte 0x%02X is not UTF-8: the file has another encoding, such as Latin-1 or Windows-1252", line[i]).
				Suggestion = "save the file as UTF-8"
		case !allowed(r):
			f.Errorf(pos, "the control character U+%04X is not allowed in YAML", r).
				Suggestion = "remove it, or write it as a \\u escape in double quotes"
		default:
			continue
		}
		return
	}
}

// allowed is YAML's set of printable characters.
func allowed(r rune) bool {
	return r == '\t' || r == '\n' || r == 0x85 || ' ' <= r && r <= '~' || r >= 0xA0 && r != 0xFFFE && r != 0xFFFF
}
