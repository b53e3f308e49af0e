package source

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// The most characters that are shown of a message, of the user's text within one, and of a source line.
const (
	maxMessage = 1000
	maxQuoted  = 120
	maxLine    = 160
)

// Error is one mistake in a file.
type Error struct {
	Pos Pos
	// Message says what is wrong, and Suggestion, which may be empty, what to write instead.
	Message, Suggestion string
	// SourceLine is the line of Pos, or of a very long line the part around Pos.
	SourceLine string
	// Limit names the field of Limits that the file is past, if that is the mistake.
	Limit string

	shift int // how many columns further left Pos is in SourceLine
}

// String is file:line:col: message.
func (e *Error) String() string { return printable(e.Pos.String() + ": " + e.Message) }

// Errors is all the mistakes in a file, sorted by position and without repeats.
type Errors []*Error

// Error gives a line of file:line:col: message for each mistake.
func (es Errors) Error() string {
	lines := make([]string, len(es))
	for i, e := range es {
		lines[i] = e.String()
	}
	return strings.Join(lines, "\n")
}

// Render writes each mistake with its source line, a caret and its suggestion.
func (es Errors) Render(w io.Writer, colour bool) {
	paint := func(code, text string) string {
		if !colour {
			return text
		}
		return "\x1b[" + code + "m" + text + "\x1b[0m"
	}
	const bold, red, faint, cyan = "1", "1;31", "2", "36"
	for _, e := range es {
		fmt.Fprintf(w, "%s %s\n", paint(bold, printable(e.Pos.String())+":"), printable(e.Message))
		number := strconv.Itoa(e.Pos.Line)
		margin := strings.Repeat(" ", len(number))
		if line := []rune(e.SourceLine); len(line) > 0 {
			before := line[:min(max(e.Pos.Col-e.shift-1, 0), len(line))]
			fmt.Fprintf(w, "  %s %s\n", paint(faint, number+" |"), printable(e.SourceLine))
			fmt.Fprintf(w, "  %s %s%s\n", paint(faint, margin+" |"), strings.Repeat(" ", cells(printable(string(before)))), paint(red, "^"))
		}
		if e.Suggestion != "" {
			fmt.Fprintf(w, "  %s %s\n", paint(faint, margin+" ="), paint(cyan, printable(shorten(e.Suggestion, maxMessage))))
		}
	}
}

// excerpt returns a line, or the part of it around a column, and how far that moves the column left.
func excerpt(line []rune, col int) (text string, shift int) {
	if len(line) <= maxLine {
		return string(line), 0
	}
	from := min(max(col-maxLine/2, 0), len(line)-maxLine)
	text = string(line[from : from+maxLine])
	if from+maxLine < len(line) {
		text += "…"
	}
	if from > 0 {
		return "…" + text, from - 1
	}
	return text, 0
}

// shorten cuts text to a number of characters.
func shorten(text string, limit int) string {
	for i := range text {
		if limit == 0 {
			return text[:i] + "…"
		}
		limit--
	}
	return text
}

// printable spells out the characters that a terminal would obey or hide.
func printable(text string) string {
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '\t':
			b.WriteString("    ")
		case unicode.IsGraphic(r):
			b.WriteRune(r)
		default:
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return b.String()
}

// cells is the width of printable text on a terminal.
func cells(text string) int {
	n := 0
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.In(r, unicode.Mn, unicode.Me):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			n += 2
		default:
			n++
		}
	}
	return n
}
