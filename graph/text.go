package graph

import (
	"math"
	"strings"
	"unicode"
)

type font struct {
	class, colour string
	size, leading int
	bold          bool
}

var (
	headingFont = &font{"heading", ink, 15, 20, true}
	frameFont   = &font{"name", ink, 12, 16, true}
	nameFont    = &font{"name", ink, 12, 15, false}
	captionFont = &font{"caption", muted, 10, 13, false}
	guardFont   = &font{"guard", muted, 11, 14, false}
	linkFont    = &font{"link-name", linkColour, 10, 13, false}
	jumpFont    = &font{"link-name", linkColour, 9, 12, false}
)

// advance is the width of a character in hundredths of the font's size. The reader's fonts are not known,
// so it is that of the widest in common use.
func advance(r rune) int {
	switch {
	case strings.ContainsRune("ijlI.,:;'| ·", r):
		return 34
	case strings.ContainsRune(`frt()[]-/\!`, r):
		return 42
	case strings.ContainsRune("cksvxyz_", r):
		return 58
	case strings.ContainsRune("mMW@%…", r):
		return 102
	case strings.ContainsRune("w#&+<=>^~", r):
		return 84
	case r >= 'A' && r <= 'Z':
		return 79
	case r <= unicode.MaxASCII:
		return 64
	case r == '\uFDFD' || unicode.Is(unicode.Cuneiform, r):
		return 1000
	case r == '\u2E3A' || r == '\u2E3B' || r >= '\uFDF0' && r <= '\uFDFC' || unicode.In(r, unicode.Tamil, unicode.Malayalam, unicode.Myanmar, unicode.Javanese):
		return 300
	case unicode.IsLower(r) && r < '\u0460':
		return 95
	case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Hebrew, unicode.Thai):
		return 105
	}
	return 150
}

func (f *font) scale(hundredths int) int {
	size := float64(f.size)
	if f.bold {
		size *= 1.15
	}
	return int(math.Ceil(float64(hundredths) * size / 100))
}

func (f *font) width(s string) int {
	sum := 0
	for _, r := range s {
		sum += advance(r)
	}
	return f.scale(sum)
}

// plain makes one line of s, without what XML forbids or what would turn the text around it.
func plain(s string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(s, "\uFFFD"), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == 0xFFFE || r == 0xFFFF
	}), " ")
}

// set wraps s to a width, and cuts it if it needs more than so many lines.
func (f *font) set(s string, width, lines int) text {
	t := text{font: f}
	s = plain(s)
	for rest := s; rest != ""; {
		line := f.fitting(rest, width)
		switch {
		case line == rest:
			rest = ""
		case len(t.lines) == lines-1:
			line, rest, t.whole = strings.TrimSpace(f.fitting(rest, width-f.width("…")))+"…", "", s
		default:
			line = toLastBreak(line, rest)
			line, rest = strings.TrimSpace(line), strings.TrimSpace(rest[len(line):])
		}
		t.lines = append(t.lines, line)
		t.w, t.h = max(t.w, f.width(line)), t.h+f.leading
	}
	return t
}

// fitting returns the longest start of s that is no wider than width.
func (f *font) fitting(s string, width int) string {
	sum := 0
	for i, r := range s {
		if sum += advance(r); f.scale(sum) > width {
			return s[:i]
		}
	}
	return s
}

// toLastBreak shortens line, the start of s, to the end of a word or of a part of a name, unless little would be left.
func toLastBreak(line, s string) string {
	if s[len(line)] == ' ' {
		return line
	}
	for _, breaks := range []string{" ", "./:_-,("} {
		if i := strings.LastIndexAny(line, breaks); i > len(line)/4 {
			return line[:i+1]
		}
	}
	return line
}
