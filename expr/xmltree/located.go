package xmltree

import (
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Located is a document that knows where its parts are written. Lines and columns count from 1, and columns
// count characters.
type Located struct {
	*Node
	source  string
	offsets []int // of each part
	marks   []mark
}

// A mark is a known place, from which those after it are counted.
type mark struct{ offset, line, column int }

// markEvery keeps a look-up quick in a document that is one long line.
const markEvery = 256

// ParseLocated is Parse for a file whose mistakes are to be pointed at.
func ParseLocated(data []byte) (*Located, error) {
	text, err := Decode(data)
	if err != nil {
		return nil, err
	}
	root, err := ParseText(text)
	if err != nil {
		return nil, err
	}
	l := &Located{Node: root, source: strings.TrimPrefix(text, byteOrderMark)}
	l.findParts()
	for m := (mark{0, 1, 1}); m.offset < len(l.source); m = l.advance(m, min(m.offset+markEvery, len(l.source))) {
		l.marks = append(l.marks, m)
	}
	return l, nil
}

// Source returns the document as text, without a byte order mark.
func (l *Located) Source() string { return l.source }

// Position returns where a part begins: an element at its <, an attribute at its name.
func (l *Located) Position(at int) (line, column int) { return l.place(l.offsets[at]) }

// PositionIn returns where a byte of TextAt(at) is written, for an attribute or a text.
func (l *Located) PositionIn(at, offset int) (line, column int) {
	i, inCDATA := l.offsets[at], false
	if l.Kind(at) == Attribute {
		i += strings.IndexAny(l.source[i:], `"'`) + 1
	}
	for offset = min(offset, len(l.parts[at].data)); ; {
		switch rest := l.source[i:]; {
		case !inCDATA && strings.HasPrefix(rest, "<![CDATA["):
			i, inCDATA = i+len("<![CDATA["), true
		case inCDATA && strings.HasPrefix(rest, "]]>"):
			i, inCDATA = i+len("]]>"), false
		case offset <= 0:
			return l.place(i)
		case !inCDATA && rest[0] == '&':
			reference, _, _ := strings.Cut(rest, ";")
			i, offset = i+len(reference)+1, offset-referenceLength(reference)
		case strings.HasPrefix(rest, "\r\n"):
			i, offset = i+2, offset-1
		default:
			_, size := utf8.DecodeRuneInString(rest)
			i, offset = i+size, offset-size
		}
	}
}

// referenceLength is how many bytes a reference stands for.
func referenceLength(reference string) int {
	digits, base := strings.TrimPrefix(reference, "&#"), 10
	if hex, ok := strings.CutPrefix(digits, "x"); ok {
		digits, base = hex, 16
	}
	code, _ := strconv.ParseInt(digits, base, 32) // the named ones give 0, which is one byte, as they are
	return utf8.RuneLen(rune(code))
}

func (l *Located) place(offset int) (line, column int) {
	after := sort.Search(len(l.marks), func(i int) bool { return l.marks[i].offset > offset })
	m := l.advance(l.marks[after-1], offset)
	return m.line, m.column
}

func (l *Located) advance(m mark, to int) mark {
	for ; m.offset < to; m.offset++ {
		switch b := l.source[m.offset]; {
		case b == '\n' && m.offset > 0 && l.source[m.offset-1] == '\r':
		case b == '\n' || b == '\r':
			m.line, m.column = m.line+1, 1
		case utf8.RuneStart(b):
			m.column++
		}
	}
	return m
}

// findParts goes through the source a second time, so that ordinary parsing pays nothing. It is well-formed.
func (l *Located) findParts() {
	l.offsets = make([]int, 0, l.Len())
	past := func(from int, end string) int { return from + strings.Index(l.source[from:], end) + len(end) }
	for i, inText := 0, false; len(l.offsets) < l.Len(); {
		start, isText, isPart := i, false, len(l.offsets) > 0
		switch rest := l.source[i:]; {
		case rest[0] != '<':
			i, isText = past(i, "<")-1, true
		case strings.HasPrefix(rest, "<![CDATA[]]>"):
			i += len("<![CDATA[]]>")
			continue
		case strings.HasPrefix(rest, "<![CDATA["):
			i, isText = past(i, "]]>"), true
		case rest[1] == '!':
			i = past(i+len("<!--"), "-->")
		case rest[1] == '?':
			i = past(i, "?>")
		case rest[1] == '/':
			i, isPart = past(i, ">"), false
		default:
			i, isPart = l.findInTag(i), false
		}
		if isPart && (!isText || !inText) {
			l.offsets = append(l.offsets, start)
		}
		inText = isText
	}
}

// findInTag notes the element that starts at an offset, and its attributes. It returns the end of the tag.
func (l *Located) findInTag(i int) int {
	l.offsets = append(l.offsets, i)
	rest := l.source[i+strings.IndexAny(l.source[i:], whitespace+"/>"):]
	for {
		if rest = strings.TrimLeft(rest, whitespace+"/"); rest[0] == '>' {
			return len(l.source) - len(rest) + 1
		}
		if name := rest[:strings.IndexAny(rest, whitespace+"=")]; name != "xmlns" && !strings.HasPrefix(name, "xmlns:") {
			l.offsets = append(l.offsets, len(l.source)-len(rest))
		}
		quote := strings.IndexAny(rest, `"'`)
		_, rest, _ = strings.Cut(rest[quote+1:], rest[quote:quote+1])
	}
}
